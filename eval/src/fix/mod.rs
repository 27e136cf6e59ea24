//! The search for small changes that make a game fair. docs/balance.md gives the method.
//!
//! `changes` derives them from the rules, `tester` has three tests of rising cost, and `search` decides which change gets
//! which test. Only the figure of the last test is quoted, since the earlier ones picked the change.

mod board_edits;
mod changes;
mod reading;
mod results;
mod search;
mod tester;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use evenboard_env::plumbing::as_rules_file;
use evenboard_env::{Game, GameSpec, Player};
use evenboard_support::files::{read_text, write_atomically};
use evenboard_support::lock::FolderLock;
use evenboard_support::refresh::refresh;
use reading::{Reading, estimate_for};
pub use results::{Fix, Proposal, Rejection, Test, Trial};
use search::Search;
use tester::Tester;

use crate::play::game_profile::GameProfile;
use crate::study::design::settings;
use crate::study::{Builder, Decide, Design, Host, Progress, RULES_FILE, holds_work, other_bots, store};
use crate::{EvalError, VERSION, Verdict};

const DESIGN_FILE: &str = "fix-design.json";
/// The base and each confirmation may take this share of the time.
const VERDICT_SHARE: f64 = 0.22;
/// The glances may go on until this share of it is spent.
const GLANCE_SHARE: f64 = 0.7;
/// Fine-tuning ends here, so that the last one still leaves time for a confirmation.
const TUNING_SHARE: f64 = 1.0 - 1.2 * VERDICT_SHARE;
const MAX_RULES_BYTES: u64 = 1 << 20;

/// The folder of a search for fairer rules, which no other process can open meanwhile.
pub struct Fixer<G> {
    folder: PathBuf,
    /// With the aim, and with the time that one verdict may take.
    design: Design,
    max_minutes: f64,
    base: G,
    build: Builder<G>,
    lock: FolderLock,
}

impl<G: Game> Fixer<G> {
    /// The limit of time, unless another is given.
    pub const DEFAULT_MINUTES: f64 = 27.0;

    /// Starts a search in a new or empty folder. With `resume`, the folder may hold an earlier state of it. The design's
    /// `max_minutes` is for the whole search.
    pub fn open(
        folder: &Path,
        mut design: Design,
        spec: &GameSpec,
        build: Builder<G>,
        resume: bool,
    ) -> Result<Self, EvalError> {
        settings::check(&design.settings).map_err(EvalError::Setting)?;
        let base = build(design.base(spec)?)?;
        design.settings.method.reference(&base)?;
        let lock = store::claim(folder, DESIGN_FILE)?;
        if let Some(earlier) = stored_design(folder)?.filter(|_| holds_work(folder)) {
            let refusal = match other_bots(&earlier, &design) {
                _ if !resume => Some("add --resume to go on with it, or name another folder".to_owned()),
                conflict => conflict,
            };
            if let Some(reason) = refusal {
                return Err(EvalError::Setting(format!(
                    "{} already holds a search; {reason}",
                    folder.display()
                )));
            }
        }
        store::write(&folder.join(DESIGN_FILE), &design)?;
        let method = &mut design.settings.method;
        let max_minutes = method.max_minutes;
        method.max_minutes *= VERDICT_SHARE;
        // Perfect play gives a game without chance only 0, ½ or 1.
        if method.decide == Decide::BestPlay && GameProfile::measure(&base).chance == 0.0 {
            method.decide = Decide::Ordinary;
        }
        Ok(Self { folder: folder.to_owned(), design, max_minutes, base, build, lock })
    }

    /// Between whom the game should be fair.
    pub fn aim(&self) -> Decide {
        if self.design.settings.method.decide == Decide::BestPlay {
            Decide::BestPlay
        } else {
            Decide::Ordinary
        }
    }

    /// Measures the game and, if it is unfair, looks for changes.
    pub fn run(&self, host: &Host<G>) -> Result<Fix, EvalError> {
        let began = Instant::now();
        let spent = || began.elapsed().as_secs_f64() / (60.0 * self.max_minutes).max(f64::MIN_POSITIVE);
        let subject = Mutex::new("Measuring the game as it is.".to_owned());
        let on_progress = &|progress: Progress| {
            let subject = subject.lock().map(|subject| subject.clone()).unwrap_or_default();
            let doing = format!("{subject} {}", progress.doing);
            (host.on_progress)(Progress { doing, done: spent().min(0.99), is_detail: true, ..progress });
        };
        let may_test = |test: Test, change: &str| {
            let (until, doing) = match test {
                Test::Glance => (GLANCE_SHARE, "A first look:"),
                Test::FineTuned => (TUNING_SHARE, "A closer look:"),
                Test::Fresh => (1.0 - VERDICT_SHARE, "Confirming with fresh bots:"),
            };
            if spent() > until {
                return false;
            }
            let progress = Progress::new(format!("{doing} {change}"), spent());
            if let Ok(mut subject) = subject.lock() {
                subject.clone_from(&progress.doing);
            }
            (host.on_progress)(Progress { is_detail: test == Test::Glance, ..progress });
            true
        };
        let host = Host { on_progress, ..host.clone() };
        let (tester, base) = Tester::new(&self.base, &self.folder, &self.design, &host)?;
        let margin = self.design.settings.margin;
        let estimate = estimate_for(self.aim(), &base.measurement);
        let mut search = Search {
            base_game: &self.base,
            base: Reading::of(Decide::Ordinary, &base.measurement),
            favoured: if estimate.score > 0.5 { Player::White } else { Player::Black },
            offset: 0.0,
            aim: self.aim(),
            margin,
            build: self.build,
            tester: &tester,
            may_test: &may_test,
            candidates: Vec::new(),
            seen: HashSet::new(),
        };
        let is_unfair = (estimate.score - 0.5).abs() > margin;
        let finished = !is_unfair || search.run()?;
        self.lock.check_in_place()?;
        if let Some(rules) = self.base.variant().spec().rules_text() {
            refresh(&self.folder.join(RULES_FILE), rules.as_bytes())?;
        }
        Ok(Fix {
            variant: self.design.variant.clone(),
            aim: self.aim(),
            proposals: self.proposals(&search)?,
            tried: trials(&search),
            base,
            finished,
            seed: self.design.seed,
            version: VERSION,
        })
    }

    /// Those that are shown to be fair come first, the smallest of them first.
    fn proposals(&self, search: &Search<G>) -> Result<Vec<Proposal>, EvalError> {
        let order = |index: usize| match search.verdict(index) {
            Some(Verdict::Fair) => (0, search.size(index)),
            _ => (1, search.cost(index)),
        };
        let mut indices: Vec<_> = search.confirmed().collect();
        indices.sort_by(|&a, &b| order(a).0.cmp(&order(b).0).then(order(a).1.total_cmp(&order(b).1)));
        let mut proposals = Vec::new();
        for index in indices {
            let candidate = &search.candidates[index];
            let (Some(judged), Some(verdict)) = (&candidate.confirmation, search.verdict(index)) else {
                continue;
            };
            let estimate = estimate_for(search.aim, &judged.measurement);
            let reading = Reading::of(search.aim, &judged.measurement);
            let canonical = candidate.game.variant().to_string();
            let rules =
                as_rules_file(candidate.game.variant()).map(|text| self.keep_rules(&text)).transpose()?;
            let variant = match &rules {
                Some(file) => self.folder.join(file).display().to_string(),
                None => self.playable(&canonical),
            };
            proposals.push(Proposal {
                variant,
                canonical,
                change: candidate.change.words.clone(),
                score: estimate.score,
                interval: estimate.interval,
                verdict,
                draw_rate: reading.draw_rate,
                mean_length: reading.mean_length,
                rules,
                bot: judged.bot.clone(),
            });
        }
        Ok(proposals)
    }

    /// Gives the name of the file that holds these rules. One that holds anything else may be the user's, and stays.
    fn keep_rules(&self, text: &str) -> Result<String, EvalError> {
        for number in 1.. {
            let name = format!("fair-{number}.toml");
            let file = self.folder.join(&name);
            if !file.exists() {
                write_atomically(&file, text.as_bytes())?;
            }
            if read_text(&file, MAX_RULES_BYTES).is_ok_and(|kept| kept == text) {
                return Ok(name);
            }
        }
        unreachable!("some name is free")
    }

    /// A variant of the user's own file is named through the folder's copy of that file.
    fn playable(&self, canonical: &str) -> String {
        match canonical.split_once(':') {
            Some((name, options)) if name.contains('@') => {
                format!("{}:{options}", self.folder.join(RULES_FILE).display())
            }
            _ => canonical.to_owned(),
        }
    }
}

/// The design of the search in `folder`, if there is one.
pub fn stored_design(folder: &Path) -> Result<Option<Design>, EvalError> {
    store::read_if_there(&folder.join(DESIGN_FILE))
}

fn trials<G: Game>(search: &Search<G>) -> Vec<Trial> {
    let trial = |(index, candidate): (usize, &search::Candidate<G>)| {
        let (evidence, reading) = candidate.last_test?;
        Some(Trial {
            change: candidate.change.words.clone(),
            canonical: candidate.game.variant().to_string(),
            evidence,
            score: reading.score.clamp(0.0, 1.0),
            rejected: search.rejection(index),
        })
    };
    let mut trials: Vec<_> = search.candidates.iter().enumerate().filter_map(trial).collect();
    trials.sort_by(|a, b| {
        b.evidence.cmp(&a.evidence).then((a.score - 0.5).abs().total_cmp(&(b.score - 0.5).abs()))
    });
    trials
}
