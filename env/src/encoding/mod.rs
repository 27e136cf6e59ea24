//! How states and actions look to a network.

mod observation;
mod observer;
mod options;
mod parts;
mod relabelling;

pub(crate) use observation::list_entries;
pub use observation::{Observation, list_bits};
pub(crate) use observer::{Layout, Namer, Observer};
pub use parts::{ActionParts, ActionShape, PATTERNS_PER_ACTION, PartLayout, PatternRule};
pub(crate) use relabelling::{Relabeller, Relabelling};
use serde::Serialize;
use sha2::{Digest, Sha256};

/// The index of an entry of the flat observation that is 1. All other entries are 0.
pub type Feature = u16;

/// In encoding 2, the first two scalars and the first two kinds of action belong to the pie rule.
pub(crate) const PIE_ENTRIES: u8 = 2;

/// A game's observation and action spaces. A flat observation holds the scalars, and then the planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// Numbered per game. A released encoding never changes.
    pub version: u32,
    /// Planes, ranks and files.
    pub shape: [usize; 3],
    /// The number of entries that belong to no cell.
    pub scalars: usize,
    /// How many leading entries of the flat observation feed the network's first layer. The rest are cues:
    /// planes such as threats and attacked cells, which only the policy reads, through [`ActionParts`].
    pub inputs: usize,
    /// The number of action indices.
    pub actions: usize,
    /// Whether the features of a chance node tell all about it, so that a network can value it before the roll.
    pub observes_chance: bool,
    /// How actions decompose, if they do. Otherwise a network learns each action index on its own.
    pub parts: Option<PartLayout>,
    /// How many local patterns there are, if the game [has them](crate::Encode::action_patterns) in place of parts.
    pub patterns: usize,
    /// Stands for what the inputs and the kinds of action mean. Two variants share a network only if theirs agree.
    pub fingerprint: u64,
    /// Whether it keeps room for the pie rule, which otherwise adds a plane.
    pub(crate) has_pie_entries: bool,
}

impl Encoding {
    /// The planes that a network reads, which leaves out the cues.
    pub fn input_planes(&self) -> usize {
        (self.inputs - self.scalars) / (self.shape[1] * self.shape[2])
    }

    /// An encoding whose whole observation is input and whose actions do not decompose.
    pub const fn new(version: u32, shape: [usize; 3], actions: usize) -> Self {
        Self {
            version,
            shape,
            scalars: 0,
            inputs: shape[0] * shape[1] * shape[2],
            actions,
            observes_chance: false,
            parts: None,
            patterns: 0,
            fingerprint: 0,
            has_pie_entries: false,
        }
    }

    /// The number of entries in a flat observation.
    pub const fn observation_len(&self) -> usize {
        self.scalars + self.shape[0] * self.shape[1] * self.shape[2]
    }

    /// Whether a network for one of the two reads the other as it was meant.
    pub fn shares_network_with(&self, other: &Self) -> bool {
        let policy_rows = |encoding: &Self| encoding.parts.ok_or((encoding.actions, encoding.patterns));
        self.version == other.version
            && self.fingerprint == other.fingerprint
            && self.inputs == other.inputs
            && policy_rows(self) == policy_rows(other)
    }
}

/// What each part of an encoding means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Schema {
    /// The name of each scalar.
    pub scalars: Vec<String>,
    /// The name of each plane.
    pub planes: Vec<String>,
    /// The name of each [kind of action](ActionShape::kind).
    pub action_kinds: Vec<String>,
    /// For each place of a plane as White sees the board, where Black sees that cell. A place off the board has none.
    pub black_places: Vec<Option<u16>>,
    /// For each rotation and reflection of the board, where it takes each place. The rules need not allow it.
    pub board_symmetries: Vec<Vec<u16>>,
}

/// An [`Encoding::fingerprint`] for a description of the inputs.
pub(crate) fn fingerprint(meaning: &str) -> u64 {
    Sha256::digest(meaning).iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
}
