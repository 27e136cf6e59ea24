//! An explanation of a study's base, or of a variant by given players.

use std::path::{Path, PathBuf};

use evenboard_agent::Contestant;
use evenboard_env::{Catalogue, Game};
use evenboard_eval::plumbing::{Explanation, Games, Names, explain, fallback_player};
use evenboard_eval::report::explanation_page;
use evenboard_eval::study::{Design, base_players};
use evenboard_support::files::write_atomically;
use evenboard_support::lock::OutputLock;
use serde::Serialize;

use super::Frontend;
use super::edited_rules::note_on_edits;
use super::recipe::read_recipe;
use crate::TrainError;

/// The arguments of `evenboard explain`.
#[derive(Clone, Debug)]
pub struct ExplainRequest {
    /// A study's folder, or a variant.
    pub source: String,
    pub agents: Vec<String>,
    pub games: Option<u64>,
    pub seed: u64,
    /// The page to write. A study has one in its folder by default.
    pub out: Option<PathBuf>,
    /// Whether the page in a study's folder may be replaced. The front end asks about `out`.
    pub force: bool,
}

/// The keys of `explain --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub explanation: Explanation,
    pub report: Option<String>,
    #[serde(skip)]
    pub names: Names,
}

impl ExplainRequest {
    /// The game that is to be explained.
    pub fn game<G: Game>(&self, catalogue: &Catalogue<G>) -> Result<G, TrainError> {
        Ok(subject(self, catalogue)?.2)
    }
}

fn subject<'a, G: Game>(
    request: &'a ExplainRequest,
    catalogue: &Catalogue<G>,
) -> Result<(Option<&'a Path>, Option<Design>, G), TrainError> {
    let folder = Some(Path::new(&request.source))
        .filter(|path| catalogue.names_file(&request.source) && path.is_dir());
    let no_study = || {
        TrainError::refused(format!(
            "{} is a folder that holds no study; for a run, give its variant, and its bot as --agent",
            request.source
        ))
    };
    let design = folder.map(|folder| Design::stored_in(folder)?.ok_or_else(no_study)).transpose()?;
    let game = match &design {
        Some(design) => catalogue.build(read_recipe(&design.recipe, catalogue)?.variant().clone())?,
        None => catalogue.load(&request.source)?,
    };
    Ok((folder, design, game))
}

/// Plays the games on the current rayon pool, and writes the page.
pub fn run_explain<G: Game>(
    request: &ExplainRequest,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
) -> Result<Explained, TrainError> {
    run_explain_with(request, Vec::new(), catalogue, frontend)
}

/// The same, but the `seated` players take the place of the request's, if there are any.
pub fn run_explain_with<G: Game>(
    request: &ExplainRequest,
    seated: Vec<Contestant<G>>,
    catalogue: &Catalogue<G>,
    frontend: &dyn Frontend,
) -> Result<Explained, TrainError> {
    let (folder, design, game) = subject(request, catalogue)?;
    if folder.is_none() && Design::stored_in(Path::new(&request.source)).is_ok_and(|study| study.is_some()) {
        frontend
            .note(&format!("`{0}` means the game; for the study of that name, give ./{0}", request.source));
    }
    let mut cautions = Vec::new();
    if let Some(note) = folder.and_then(|study| note_on_edits(study, game.variant(), catalogue)) {
        frontend.note(&note);
        // The note names a file, which a page that is shared must not.
        cautions.push(
            "These are the rules as they were when the study began, without any later edit.".to_owned(),
        );
    }
    let parse = |agent: &str| Contestant::parse(agent, &game, |variant| catalogue.bot(variant));
    let players = match folder.zip(design.as_ref()) {
        _ if !seated.is_empty() => seated,
        _ if !request.agents.is_empty() => {
            request.agents.iter().map(|agent| parse(agent)).collect::<Result<_, _>>()?
        }
        Some((folder, design)) => base_players(folder, design, &game)?,
        None if catalogue.bot(game.variant()).is_some() => vec![parse("bot")?],
        None => {
            let player = fallback_player(&game)?;
            if player.name() != "perfect" {
                cautions.push(format!(
                    "The player, {}, is weak. For better play explain a study, or give trained bots as `--agent`.",
                    player.name()
                ));
            }
            vec![player]
        }
    };

    let games = request.games.map_or(Games::AtMost(u64::MAX), Games::Exactly);
    let mut explanation = explain(&game, &players, games, request.seed, &|batch, schedule| {
        frontend.watch_games(batch, schedule, 1)
    })?;
    explanation.cautions.extend(cautions);
    let page = || explanation_page(&game, &explanation);
    let report = match (&request.out, folder) {
        (Some(path), _) => Some(write_atomically(path, page().as_bytes()).map(|()| path.clone())?),
        (None, Some(study)) => Some(write_in_study(study, &page(), request.force)?),
        (None, None) => None,
    };
    let report = report.map(|path| path.display().to_string());
    Ok(Explained { explanation, report, names: Names::of(&game) })
}

/// Writes the first of explain.html, explain-2.html and so on that holds no other page, and gives its path.
fn write_in_study(study: &Path, page: &str, force: bool) -> Result<PathBuf, TrainError> {
    let mut path = study.join("explain.html");
    for next in 2.. {
        let lock = OutputLock::claim(&path)?;
        let is_free = force || !path.exists() || std::fs::read(&path).is_ok_and(|old| old == page.as_bytes());
        if lock.is_some() && is_free {
            write_atomically(&path, page.as_bytes())?;
            break;
        }
        path = study.join(format!("explain-{next}.html"));
    }
    Ok(path)
}
