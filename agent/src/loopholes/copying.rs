//! Whether a side wins by answering each action with its mirror image.

use std::collections::VecDeque;
use std::time::Instant;

use evenboard_env::plumbing::Warning;
use evenboard_env::view::{Square, title};
use evenboard_env::{Action, Game, GameRng, Outcome, Player, Turn};

use crate::{Agent, AgentError, Contestant};

/// Random play refutes most mirrors at once, and so spares the search.
const RANDOM_GAMES: usize = 50;

/// Maps a file and a rank, given the last of each.
type Mirror = fn([i16; 2], [i16; 2]) -> [i16; 2];

const MIRRORS: [(&str, Mirror); 5] = [
    ("turned about the centre", |[file, rank], [files, ranks]| [files - file, ranks - rank]),
    ("mirrored between left and right", |[file, rank], [files, _]| [files - file, rank]),
    ("mirrored between the first rank and the last", |[file, rank], [_, ranks]| [file, ranks - rank]),
    ("mirrored in the diagonal through a1", |[file, rank], _| [rank, file]),
    ("mirrored in the other diagonal", |[file, rank], [files, ranks]| [ranks - rank, files - file]),
];

/// Where an action begins and ends.
type Path = [Option<[i16; 2]>; 2];

struct Copier<'a, G> {
    game: &'a G,
    side: Player,
    mirror: Mirror,
    far_corner: [i16; 2],
    /// No searched game goes on past this.
    deadline: Option<Instant>,
}

pub fn warning<G: Game>(
    game: &G,
    searcher: &mut dyn Agent<G>,
    searched_games: usize,
    rng: &mut GameRng,
    deadline: Instant,
) -> Result<Option<Warning>, AgentError> {
    let view = game.view(&game.start());
    let far_corner = [view.width, view.height].map(|count| i16::from(count) - 1);
    let mut random = Contestant::parse("random", game, |_| None)?.spawn()?;
    for side in Player::BOTH {
        for (words, mirror) in MIRRORS {
            let copier = Copier { game, side, mirror, far_corner, deadline: None };
            if copier.wins_all(&mut *random, RANDOM_GAMES, rng)?
                && (Copier { deadline: Some(deadline), ..copier }).wins_all(searcher, searched_games, rng)?
            {
                let opening = if side == game.mover(&game.start()) {
                    ", after a first move that is its own image"
                } else {
                    ""
                };
                let message = format!(
                    "{} won all of {} games by copying each move, {words}{opening}. Break the symmetry: change the board's size \
                     by one, or make the start uneven.",
                    title(side),
                    RANDOM_GAMES + searched_games
                );
                return Ok(Some(Warning::new("wins-by-copying", message)));
            }
        }
    }
    Ok(None)
}

impl<G: Game> Copier<'_, G> {
    fn wins_all(
        &self,
        opponent: &mut dyn Agent<G>,
        games: usize,
        rng: &mut GameRng,
    ) -> Result<bool, AgentError> {
        for _ in 0..games {
            if !self.wins(opponent, rng)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Both sides take a win that is at hand. The copier gives up where it cannot copy.
    fn wins(&self, opponent: &mut dyn Agent<G>, rng: &mut GameRng) -> Result<bool, AgentError> {
        let game = self.game;
        let mut state = game.start();
        let mut to_copy = VecDeque::new();
        let mut has_copied = false;
        loop {
            let action = match game.turn(&state) {
                Turn::Over(outcome) => return Ok(has_copied && outcome == Outcome::win(self.side)),
                Turn::Chance => return Ok(false),
                _ if self.deadline.is_some_and(|deadline| Instant::now() > deadline) => return Ok(false),
                Turn::Player(side) if side != self.side => {
                    let win = game.winning_action(&state, &game.actions(&state));
                    let action = win.map_or_else(|| opponent.act(game, &state, rng), Ok)?;
                    to_copy.push_back(self.path(&state, action));
                    action
                }
                Turn::Player(_) => {
                    let actions = game.actions(&state);
                    let original = to_copy.pop_front();
                    // With nothing to copy, it plays an action that is its own image.
                    let is_copy = |&action: &Action| {
                        let own = self.path(&state, action);
                        own == self.image(original.unwrap_or(own))
                    };
                    let copy = actions.iter().copied().find(is_copy);
                    has_copied |= original.is_some() && copy.is_some();
                    let Some(action) = game.winning_action(&state, &actions).or(copy) else {
                        return Ok(false);
                    };
                    action
                }
            };
            game.apply(&mut state, action);
        }
    }

    fn path(&self, state: &G::State, action: Action) -> Path {
        let view = self.game.action_view(state, action);
        [view.from, view.to].map(|end| end.map(|Square { file, rank }| [file.into(), rank.into()]))
    }

    fn image(&self, path: Path) -> Path {
        path.map(|end| end.map(|place| (self.mirror)(place, self.far_corner)))
    }
}
