//! The map of first moves as a sentence.

use evenboard_env::Game;

use crate::explain::{Names, action_words};
use crate::study::MoveValue;

/// Moves that score within this of each other are not told apart.
const NO_DIFFERENCE: f64 = 0.08;
/// A move that scores within this of the best counts as equally strong.
const NEAR_THE_BEST: f64 = NO_DIFFERENCE / 2.0;

/// `moves` are the best for the mover first. Their scores are on the map, and are not said again.
pub(super) fn sentence<G: Game>(
    game: &G,
    start: &G::State,
    names: &Names,
    moves: &[MoveValue],
) -> Option<String> {
    let [best, .., worst] = moves else { return None };
    let mover = game.mover(start);
    let words = |value: &MoveValue| {
        let action = game.parse_action(start, &value.action);
        action.map_or_else(|_| value.action.clone(), |action| action_words(game, start, action))
    };
    let winning_score = f64::from(1.0 + mover.sign()) / 2.0;
    let winning = moves.iter().filter(|value| value.proven && value.score == winning_score).count();
    let is_complete = moves.len() == game.actions(start).len();
    let side = names.side(mover);
    let are_alike = (best.score - worst.score).abs() < NO_DIFFERENCE;
    let strongest = moves.iter().take_while(|value| (best.score - value.score).abs() < NEAR_THE_BEST).count();
    let at_least = if is_complete { "" } else { "At least " };
    let sentence = match winning {
        _ if are_alike && is_complete => {
            return Some("No first move is much better than another.".to_owned());
        }
        _ if are_alike => return None,
        0 if strongest == 1 => format!("The strongest first move is {}.", words(best)),
        0 => format!("{at_least}{strongest} first moves are about equally strong, such as {}.", words(best)),
        1 => format!("The first move {} forces a win for {side}.", words(best)),
        _ => {
            format!("{at_least}{winning} of the first moves force a win for {side}, such as {}.", words(best))
        }
    };
    let fairest = moves[strongest..].iter().find(|value| value.fairest);
    Some(sentence + &fairest.map(|value| format!(" The fairest is {}.", words(value))).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use evenboard_env::AnyGame;

    use super::*;

    #[test]
    fn a_move_is_called_the_strongest_or_the_fairest_only_if_it_stands_out() {
        let game = AnyGame::parse("hexapawn").unwrap();
        let said = |scores: [f64; 3]| {
            let value = |(action, score): (&str, f64)| MoveValue {
                action: action.to_owned(),
                score,
                proven: false,
                games: 100,
                fairest: false,
            };
            let moves = ["a1a2", "b1b2", "c1c2"].into_iter().zip(scores).map(value).collect();
            let start = &game.start();
            sentence(&game, start, &Names::of(&game), &MoveValue::ranked(moves, &game, start)).unwrap()
        };
        assert_eq!(said([0.53, 0.51, 0.48]), "No first move is much better than another.");
        assert_eq!(said([0.53, 0.51, 0.3]), "2 first moves are about equally strong, such as pawn a1–a2.");
        assert_eq!(
            said([0.7, 0.51, 0.3]),
            "The strongest first move is pawn a1–a2. The fairest is pawn b1–b2."
        );
    }
}
