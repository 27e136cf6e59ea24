//! Loopholes that show in how well-played games end.

use evenboard_env::plumbing::Warning;
use evenboard_env::view::{EndingRole, View};
use evenboard_env::{Game, Outcome, Player};

/// How one game ended.
#[derive(Clone, Copy, Debug)]
pub struct GameEnd {
    /// Who won.
    pub outcome: Outcome,
    /// The rule that ended it.
    pub ending: &'static str,
    /// Its length, with rolls.
    pub actions: usize,
    /// Each seat's pieces on the board at the end.
    pieces: [usize; 2],
}

impl GameEnd {
    /// `state` is the game's last.
    pub fn new<G: Game>(game: &G, state: &G::State, outcome: Outcome, actions: usize) -> Self {
        Self { outcome, ending: game.ending(state), actions, pieces: pieces(&game.view(state)) }
    }
}

fn pieces(view: &View) -> [usize; 2] {
    let owned = || view.pieces.iter().map(|placed| placed.piece).filter(|piece| !piece.is_neutral);
    let colour = |seat: Player| if view.is_swapped { !seat } else { seat };
    Player::BOTH.map(|seat| owned().filter(|piece| piece.side == colour(seat)).count())
}

/// A warning if most games are won by the side that has shed its pieces, and no ending means that.
pub fn wins_by_giving_away<G: Game>(game: &G, games: &[GameEnd]) -> Option<Warning> {
    let at_start = pieces(&game.view(&game.start()));
    let rules = game.ending_rules();
    let has_given_all = |end: &&GameEnd| {
        let Some(winner) = Player::BOTH.into_iter().find(|&side| end.outcome == Outcome::win(side)) else {
            return false;
        };
        let [winner_has, loser_has] = [winner, !winner].map(|side| end.pieces[side.index()]);
        let is_meant = rules.iter().any(|rule| rule.name == end.ending && rule.role == EndingRole::Giveaway);
        at_start[winner.index()] >= 3 && winner_has <= 1 && winner_has < loser_has && !is_meant
    };
    let given: Vec<_> = games.iter().filter(has_given_all).collect();
    (2 * given.len() > games.len()).then(|| {
        let message = format!(
            "In {} of {} games the winner gave away all its pieces, or all but one, and won by `{}`. If that is not \
             meant, let a side lose when it has too few, with [endings.extinction].",
            given.len(),
            games.len(),
            given[0].ending
        );
        Warning::new("wins-by-giving-away", message)
    })
}

/// A warning if all the games are equally long. A game that fills its board and then counts is meant to be.
pub fn one_length<G: Game>(game: &G, games: &[GameEnd]) -> Option<Warning> {
    let first = games.first()?;
    let rules = game.ending_rules();
    let is_counted = |end: &GameEnd| rules.iter().any(|rule| rule.name == end.ending && rule.compares_scores);
    games.iter().all(|end| end.actions == first.actions && !is_counted(end)).then(|| {
        let message = format!(
            "Every game lasts {} actions, however well it is played, and ends by `{}`. The result may follow from that number \
             alone: give the players a way to end it sooner.",
            first.actions, first.ending
        );
        Warning::new("one-length", message)
    })
}
