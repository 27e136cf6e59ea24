//! The map of first moves as a sentence.

use evenboard_env::Game;

use crate::explain::{Names, action_words};
use crate::study::MoveValue;

/// Moves that score within this of each other are not told apart.
const NO_DIFFERENCE: f64 = 0.08;

/// `moves` are the best for the mover first. Their scores are on the map, and are not said again.
pub(super) fn sentence<G: Game>(game: &G, names: &Names, moves: &[MoveValue]) -> Option<String> {
    let [best, .., worst] = moves else { return None };
    let start = game.start();
    let mover = game.mover(&start);
    let words = |value: &MoveValue| {
        let action = game.parse_action(&start, &value.action);
        action.map_or_else(|_| value.action.clone(), |action| action_words(game, &start, action))
    };
    let winning_score = f64::from(1.0 + mover.sign()) / 2.0;
    let winning = moves.iter().filter(|value| value.proven && value.score == winning_score).count();
    let is_complete = moves.len() == game.actions(&start).len();
    let side = names.side(mover);
    let are_alike = (best.score - worst.score).abs() < NO_DIFFERENCE;
    let sentence = match winning {
        _ if are_alike && is_complete => {
            return Some("No first move is much better than another.".to_owned());
        }
        _ if are_alike => return None,
        0 => format!("The strongest first move is {}.", words(best)),
        1 => format!("The first move {} forces a win for {side}.", words(best)),
        _ => {
            let least = if is_complete { "" } else { "At least " };
            format!("{least}{winning} of the first moves force a win for {side}, such as {}.", words(best))
        }
    };
    let fairest = moves.iter().find(|value| value.fairest && value.action != best.action);
    Some(sentence + &fairest.map(|value| format!(" The fairest is {}.", words(value))).unwrap_or_default())
}
