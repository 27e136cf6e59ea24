//! The question that a proof answers, and what is known of a position.

use evenboard_env::{Outcome, Player};

/// White's score in half points.
type HalfPoints = u8;

/// Can this side force a win? The other side's aim is then a draw or better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Question(pub Player);

/// Proven bounds on White's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) struct Proven {
    lower: HalfPoints,
    upper: HalfPoints,
    /// The actions in the longest line of the proof.
    pub height: u16,
}

impl Proven {
    pub const NOTHING: Self = Self { lower: 0, upper: 2, height: 0 };

    #[inline]
    pub fn exactly(outcome: Outcome, height: u16) -> Self {
        let score = match outcome {
            Outcome::Black => 0,
            Outcome::Draw => 1,
            Outcome::White => 2,
        };
        Self { lower: score, upper: score, height }
    }

    /// The side that reaches its aim, if that is known.
    #[inline]
    pub fn answer(self, Question(side): Question) -> Option<Player> {
        let white_needs = if side == Player::White { 2 } else { 1 };
        if self.lower >= white_needs {
            Some(Player::White)
        } else if self.upper < white_needs {
            Some(Player::Black)
        } else {
            None
        }
    }

    pub fn bounds(self) -> [f64; 2] {
        [self.lower, self.upper].map(|score| f64::from(score) / 2.0)
    }

    /// What follows for the position before, where `mover` can choose this one.
    #[inline]
    pub fn as_option_of(self, mover: Player) -> Self {
        let height = self.height.saturating_add(1);
        match mover {
            Player::White => Self { lower: self.lower, height, ..Self::NOTHING },
            Player::Black => Self { upper: self.upper, height, ..Self::NOTHING },
        }
    }

    /// What follows for a position where these are all of the mover's options.
    #[inline]
    pub fn best_of(options: impl Iterator<Item = Self>, mover: Player) -> Self {
        let better = if mover == Player::White { HalfPoints::max } else { HalfPoints::min };
        options.fold(Self::exactly(Outcome::win(!mover), 0), |best, option| Self {
            lower: better(best.lower, option.lower),
            upper: better(best.upper, option.upper),
            height: best.height.max(option.height.saturating_add(1)),
        })
    }

    /// Both this and an `earlier` proof about the same position.
    #[inline]
    pub fn and(self, earlier: Self) -> Self {
        if self.lower >= earlier.lower && self.upper <= earlier.upper {
            return self;
        }
        Self {
            lower: self.lower.max(earlier.lower),
            upper: self.upper.min(earlier.upper),
            height: self.height.max(earlier.height),
        }
    }

    /// Whether the proof ends before a limit on turns can.
    #[inline]
    pub fn fits_within(self, turns_left: u32) -> bool {
        self.height < u16::MAX && u32::from(self.height) < turns_left
    }
}

/// For each side, an estimate of the work of proving that it reaches its aim: the proof and disproof numbers.
pub(super) type Costs = [f32; 2];

/// How a search of a position ended.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    /// These bounds answer the question.
    Settled(Proven),
    Open(Costs),
}

impl Finding {
    #[inline]
    pub fn proof(self) -> Option<Proven> {
        match self {
            Self::Settled(proven) => Some(proven),
            Self::Open(_) => None,
        }
    }
}
