//! The game's own names for its sides, moves and endings.

use evenboard_env::view::title;
use evenboard_env::{Action, Game, OptionSpec, Player};
use evenboard_support::words::capitalised;

const SHORT_AIM: usize = 130;

/// What a reader is told that the sides are called, and what they play for.
///
/// A name may be plural, as `the hounds` is, so a sentence must not make a verb in the present tense agree with it.
#[derive(Clone, Debug)]
pub struct Names {
    /// What the rules call each side, if not White or Black.
    own: [Option<String>; 2],
    /// With the pie rule a score belongs to a seat, and not to a colour.
    has_pie: bool,
    first_mover: Player,
    /// How the game is won, in its own words. It may be empty.
    pub aim: String,
}

impl Default for Names {
    /// White and Black, where the game is not at hand.
    fn default() -> Self {
        Self { own: [None, None], has_pie: false, first_mover: Player::White, aim: String::new() }
    }
}

impl Names {
    /// Reads them from the game's start.
    pub fn of<G: Game>(game: &G) -> Self {
        let start = game.start();
        let view = game.view(&start);
        let own = Player::BOTH.map(|side| {
            let note = view.notes.iter().find(|note| note.side == Some(side) && note.label == "plays");
            note.map(|note| note.value.clone())
        });
        Self {
            own,
            has_pie: game.variant().flag(OptionSpec::PIE.name),
            first_mover: game.first_mover(&start),
            aim: view.aim,
        }
    }

    /// The name of the side whose score is kept as `side`'s.
    pub fn side(&self, side: Player) -> &str {
        match (self.has_pie, side == self.first_mover) {
            (true, true) => "the first player",
            (true, false) => "the second player",
            (false, _) => self.own[side.index()].as_deref().unwrap_or(title(side)),
        }
    }

    /// Short for the side whose score every figure gives.
    pub fn white(&self) -> &str {
        self.side(Player::White)
    }

    /// A side's name at the start of a sentence.
    pub fn title(&self, side: Player) -> String {
        capitalised(self.side(side))
    }

    /// One of the game's own sentences, with each side's name beside the first mention of its colour, and
    /// with quotes in place of backticks.
    pub fn gloss(&self, sentence: &str) -> String {
        // Both places are found first, since a side's name may itself be a colour.
        let mut mentions: Vec<_> = Player::BOTH
            .into_iter()
            .filter_map(|side| {
                Some((sentence.find(title(side))? + title(side).len(), self.own[side.index()].as_ref()?))
            })
            .collect();
        mentions.sort();
        let mut glossed = sentence.to_owned();
        for (end, name) in mentions.into_iter().rev() {
            glossed.insert_str(end, &format!(" ({name})"));
        }
        let parts = glossed.split('`').enumerate();
        parts.map(|(index, part)| if index % 2 == 1 { quoted(part) } else { part.to_owned() }).collect()
    }

    /// Whether the aim fits beside a verdict.
    pub fn has_short_aim(&self) -> bool {
        (1..=SHORT_AIM).contains(&self.aim.len())
    }

    /// Who is who, and who moves first.
    pub fn introduction(&self) -> String {
        let [first, second] = [self.first_mover, !self.first_mover].map(title);
        let sentence = if self.has_pie {
            format!("The first player begins as {first}, and the second may then swap sides.")
        } else if self.own.iter().any(Option::is_some) {
            format!("{first} is the first player, and {second} the second.")
        } else {
            format!("{first} is the first player.")
        };
        self.gloss(&sentence)
    }
}

/// The name of an ending, a rule or a counter as it stands in a sentence.
pub fn quoted(name: &str) -> String {
    format!("“{}”", name.replace(['-', '_'], " "))
}

/// One of the game's labels or sentences as it stands within another sentence.
pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// A legal action or roll as a player would say it, such as `dragon g1 takes pawn g7`.
pub fn action_words<G: Game>(game: &G, state: &G::State, action: Action) -> String {
    let view = game.view(state);
    let shown = game.action_view(state, action);
    let label = uncapitalised(&shown.label);
    let words = match (shown.from, shown.to, shown.piece) {
        (Some(from), Some(to), _) => {
            let Some(mover) = view.piece_at(from).map(|placed| placed.piece) else {
                return format!("{label} {from}–{to}");
            };
            let verb = if shown.odds.is_some() { "attacks" } else { "takes" };
            match view.piece_at(to).filter(|at| from != to && at.stack.is_empty()).map(|at| at.piece) {
                Some(victim) if victim.side != mover.side || victim.is_neutral => {
                    format!("{} {from} {verb} {} {to}", mover.kind, victim.kind)
                }
                // A castling may be written as a move onto the rook, and changes other squares.
                Some(own) if shown.affects.is_empty() => {
                    format!("{} {from} {verb} own {} {to}", mover.kind, own.kind)
                }
                _ => format!("{} {from}–{to}", mover.kind),
            }
        }
        (None, Some(to), Some(piece)) => format!("{} on {to}", piece.kind),
        (None, Some(square), None) | (Some(square), None, _) => return format!("{label} {square}"),
        (None, None, _) => return label,
    };
    let has_twin = game.actions(state).into_iter().filter(|&other| other != action).any(|other| {
        let other = game.action_view(state, other);
        (other.from, other.to) == (shown.from, shown.to)
    });
    if shown.from.is_some() && (has_twin || !shown.affects.is_empty()) {
        format!("{words} ({label})")
    } else {
        words
    }
}

/// The words for the action at `index` of a game from the start.
pub(super) fn words_at<G: Game>(game: &G, actions: &[Action], index: usize) -> String {
    let state = actions[..index].iter().fold(game.start(), |state, &action| game.after(&state, action));
    action_words(game, &state, actions[index])
}

#[cfg(test)]
mod tests {
    use evenboard_env::AnyGame;

    use super::*;

    fn last_words(variant: &str, line: &str) -> String {
        let game = AnyGame::parse(variant).unwrap();
        let mut state = game.start();
        let mut words = String::new();
        for text in line.split(' ') {
            let action = game.parse_action(&state, text).unwrap();
            words = action_words(&game, &state, action);
            game.apply(&mut state, action);
        }
        words
    }

    #[test]
    fn moves_name_their_pieces() {
        assert_eq!(last_words("chess", "g1f3"), "knight g1–f3");
        assert_eq!(last_words("chess", "e2e4 d7d5 e4d5"), "pawn e4 takes pawn d5");
        assert_eq!(last_words("hex", "c3"), "stone on c3");
        assert_eq!(last_words("dragon-chess", "aggressive:dark"), "aggressive on dark squares");
    }

    #[test]
    fn sides_have_their_own_names_and_the_pie_rule_names_seats() {
        let names = |variant| Names::of(&AnyGame::parse(variant).unwrap());
        assert_eq!(names("fox-and-hounds").title(Player::Black), "The hounds");
        assert_eq!(
            names("fox-and-hounds").introduction(),
            "White (the fox) is the first player, and Black (the hounds) the second."
        );
        assert_eq!(names("hex").side(Player::Black), "Black");
        assert_eq!(names("hex:pie=true").side(Player::Black), "the second player");
    }
}
