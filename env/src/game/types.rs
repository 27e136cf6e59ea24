use std::fmt;
use std::ops::Not;

use evenboard_support::names::{expected, normalise};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A seat at the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// Acts first from the usual start.
    White,
    /// Acts second from the usual start.
    Black,
}

impl Player {
    /// Both seats, White first.
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// 0 for White and 1 for Black, to index per-player arrays.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The factor that turns a value for White into one for this player, and back.
    #[inline]
    pub const fn sign(self) -> f32 {
        match self {
            Self::White => 1.0,
            Self::Black => -1.0,
        }
    }
}

impl Not for Player {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["white", "black"][self.index()])
    }
}

/// How a finished game came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// White won.
    White,
    /// Nobody won.
    Draw,
    /// Black won.
    Black,
}

impl Outcome {
    /// A win for `player`.
    #[inline]
    pub const fn win(player: Player) -> Self {
        match player {
            Player::White => Self::White,
            Player::Black => Self::Black,
        }
    }

    /// The result of comparing White's count with Black's.
    #[inline]
    pub fn by_count(white: i32, black: i32) -> Self {
        match white.cmp(&black) {
            std::cmp::Ordering::Greater => Self::White,
            std::cmp::Ordering::Equal => Self::Draw,
            std::cmp::Ordering::Less => Self::Black,
        }
    }

    /// 1 if `player` won, 0 for a draw and −1 for a loss.
    #[inline]
    pub const fn reward(self, player: Player) -> f32 {
        match (self, player) {
            (Self::Draw, _) => 0.0,
            (Self::White, Player::White) | (Self::Black, Player::Black) => 1.0,
            _ => -1.0,
        }
    }

    /// 1 if `player` won, ½ for a draw and 0 for a loss.
    #[inline]
    pub const fn score(self, player: Player) -> f64 {
        (1.0 + self.reward(player) as f64) / 2.0
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["white", "draw", "black"][*self as usize])
    }
}

impl<'de> Deserialize<'de> for Player {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_of("side", &Self::BOTH, deserializer)
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_of("result", &[Self::White, Self::Draw, Self::Black], deserializer)
    }
}

/// The value whose name is read, in either letter case.
fn one_of<'de, T, D>(what: &str, values: &[T], deserializer: D) -> Result<T, D::Error>
where
    T: Copy + fmt::Display,
    D: Deserializer<'de>,
{
    let name = String::deserialize(deserializer)?;
    values.iter().copied().find(|value| value.to_string() == normalise(&name)).ok_or_else(|| {
        de::Error::custom(format!(
            "`{name}` is not a {what}{}",
            expected(&name, values.iter().map(T::to_string))
        ))
    })
}

/// What happens next. A state is always exactly one of these three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// This player decides, among at least one legal action. A player may decide several times in a row.
    Player(Player),
    /// Chance decides, by [`Rules::chance_weight`](crate::Rules::chance_weight).
    Chance,
    /// The game has ended.
    Over(Outcome),
}

impl Turn {
    /// The result, if the game has ended.
    #[inline]
    pub const fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Over(outcome) => Some(outcome),
            _ => None,
        }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(player) => player.fmt(f),
            Self::Chance => f.pad("chance"),
            Self::Over(_) => f.pad("over"),
        }
    }
}

/// The turns until a limit ends the game. `u32::MAX` stands for no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TurnsLeft {
    /// If none of them makes progress.
    pub quiet: u32,
    /// Whatever is played.
    pub length: u32,
}

impl TurnsLeft {
    /// Neither limit applies.
    pub const UNLIMITED: Self = Self { quiet: u32::MAX, length: u32::MAX };

    /// The turns until the nearer limit.
    #[inline]
    pub fn fewest(self) -> u32 {
        self.quiet.min(self.length)
    }
}

/// A decision or a chance outcome, packed as its game sees fit.
///
/// It has a meaning only in the state that offered it. The packing of the built-in games may change: store an
/// action's [text](crate::Notation::action_text) or [index](crate::Encode::action_index).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Action(pub u32);
