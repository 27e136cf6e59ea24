//! The size of the cell branch, the board that it is made for, and its tensors.

use std::ops::{Range, RangeInclusive};

use evenboard_env::{Feature, Game, GameRng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::PATTERN_ROWS;
use super::lanes::{LANE, TAPS};
use crate::network::VALUE_OUTPUTS;

/// What the hidden layer tells the policy, in rows of channels.
pub const READERS: usize = 3;
/// Moves are told apart by their direction, and by whether they go one cell or more.
pub(super) const MAX_OFFSET: usize = 2;
pub(crate) const OFFSETS: usize = (2 * MAX_OFFSET + 1).pow(2);

const MAX_CHANNELS: usize = 512;
const MAX_BLOCKS: usize = 64;
/// The most ranks, files, pieces or kinds of action. A part of an action fits a byte.
pub(crate) const MAX_COUNT: usize = 255;

/// All that the cell branch needs to know. A bot file holds it as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellShape {
    /// The numbers that each cell carries.
    pub channels: usize,
    /// The residual blocks.
    pub blocks: usize,
    /// Of a plane.
    pub ranks: usize,
    /// Of a plane.
    pub files: usize,
    /// The places of a plane that are no cell of the board, in order.
    pub gaps: Vec<usize>,
    /// The inputs that belong to no cell. They come first.
    pub scalars: usize,
    /// The planes among the inputs. They begin with the mover's `pieces` and the opponent's.
    pub planes: usize,
    /// The kinds of piece.
    pub pieces: usize,
    /// The kinds of action.
    pub kinds: usize,
}

/// One residual block's tensors, or whatever stands for them.
#[derive(Clone, Debug)]
pub struct BlockTensors<T> {
    /// Taps × channels.
    pub depthwise: T,
    /// Added to the depthwise sums.
    pub bias: T,
    /// Inputs × outputs.
    pub pointwise: T,
}

/// The branch's tensors, or whatever stands for them. A dense layer is its weight, inputs × outputs, and its bias.
#[derive(Clone, Debug)]
pub struct CellTensors<T> {
    /// A row of channels for each pattern.
    pub patterns: T,
    /// The same for each plane.
    pub planes: T,
    /// The same for each scalar.
    pub scalars: T,
    /// The same for each place of a plane.
    pub places: T,
    /// In the order in which they run.
    pub blocks: Vec<BlockTensors<T>>,
    /// From the means and the maxima to the hidden layer.
    pub hidden: [T; 2],
    /// From the hidden layer to the value outputs.
    pub value: [T; 2],
    /// From the hidden layer to the readers.
    pub readers: [T; 2],
    /// For each class of action, its three rows of channels.
    pub classes: T,
    /// Reads from a cell's channels whose piece will stand there at the end. Only training uses it.
    pub owner: T,
}

impl<T> CellTensors<T> {
    /// Takes the tensors in the order of [`CellShape::tensors`].
    pub fn new(shape: &CellShape, tensors: impl IntoIterator<Item = T>) -> Self {
        let mut tensors = tensors.into_iter();
        let mut next = || tensors.next().expect("the branch has all its tensors");
        Self {
            patterns: next(),
            planes: next(),
            scalars: next(),
            places: next(),
            blocks: (0..shape.blocks)
                .map(|_| BlockTensors { depthwise: next(), bias: next(), pointwise: next() })
                .collect(),
            hidden: [next(), next()],
            value: [next(), next()],
            readers: [next(), next()],
            classes: next(),
            owner: next(),
        }
    }
}

impl CellShape {
    /// The branch of this size for a game, if the game's encoding lays its inputs out on a board.
    pub fn new<G: Game>(game: &G, channels: usize, blocks: usize) -> Option<Self> {
        let encoding = game.encoding();
        // An encoding without names packs other facts into its planes.
        game.schema()?;
        let parts =
            encoding.parts.filter(|parts| [parts.own_plane, parts.enemy_plane] == [0, parts.pieces])?;
        let [_, ranks, files] = encoding.shape;
        let drawing = game.view(&game.start()).drawing;
        let cells: Vec<_> = (drawing.cells.iter())
            .map(|cell| usize::from(cell.square.rank) * files + usize::from(cell.square.file))
            .collect();
        let shape = Self {
            channels,
            blocks,
            ranks,
            files,
            gaps: (0..ranks * files).filter(|place| !cells.contains(place)).collect(),
            scalars: encoding.scalars,
            planes: encoding.input_planes(),
            pieces: parts.pieces,
            kinds: parts.kinds,
        };
        shape.has_sound_board().then_some(shape)
    }

    /// Says what is wrong with a number of channels. None at all means that there is no such branch.
    pub fn check_channels(channels: usize) -> Result<(), String> {
        if channels <= MAX_CHANNELS && channels.is_multiple_of(LANE) {
            return Ok(());
        }
        Err(format!("{channels} is not a multiple of {LANE} up to {MAX_CHANNELS}"))
    }

    /// The numbers of blocks that a branch may have.
    pub const BLOCKS: RangeInclusive<usize> = 0..=MAX_BLOCKS;

    /// Whether a branch can be built from it, wherever it was read from.
    pub(crate) fn is_sound(&self) -> bool {
        self.channels > 0
            && Self::check_channels(self.channels).is_ok()
            && Self::BLOCKS.contains(&self.blocks)
            && self.has_sound_board()
    }

    fn has_sound_board(&self) -> bool {
        [self.ranks, self.files, self.pieces, self.kinds].iter().all(|count| (1..=MAX_COUNT).contains(count))
            && self.scalars.max(self.planes) <= u16::MAX.into()
            && self.planes >= 2 * self.pieces
            && self.inputs() <= Feature::MAX.into()
            && self.gaps.len() < self.area()
            && self.gaps.is_sorted_by(|one, next| one < next)
            && self.gaps.iter().all(|&place| place < self.area())
    }

    /// The places of a plane.
    pub fn area(&self) -> usize {
        self.ranks * self.files
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.scalars + self.planes * self.area()
    }

    /// The width of the hidden layer.
    pub fn hidden(&self) -> usize {
        2 * self.channels
    }

    /// The classes of each kind of action: an offset, or else a piece or none.
    pub(super) fn classes_of_kind(&self) -> usize {
        OFFSETS + self.pieces + 1
    }

    /// The number of classes of action.
    pub fn classes(&self) -> usize {
        self.kinds * self.classes_of_kind()
    }

    /// Each tensor's name and dimensions.
    pub(crate) fn tensors(&self) -> Vec<(String, Vec<usize>)> {
        let channels = self.channels;
        let mut tensors = Vec::new();
        let mut add = |name: &str, shape: &[usize]| tensors.push((format!("cells.{name}"), shape.to_vec()));
        add("patterns", &[PATTERN_ROWS, channels]);
        add("planes", &[self.planes, channels]);
        add("scalars", &[self.scalars, channels]);
        add("places", &[self.area(), channels]);
        for block in 0..self.blocks {
            add(&format!("block{block}.depthwise"), &[TAPS, channels]);
            add(&format!("block{block}.bias"), &[channels]);
            add(&format!("block{block}.pointwise"), &[channels, channels]);
        }
        for (name, inputs, outputs) in [
            ("hidden", 2 * channels, self.hidden()),
            ("value", self.hidden(), VALUE_OUTPUTS),
            ("readers", self.hidden(), READERS * channels),
        ] {
            add(&format!("{name}.weight"), &[inputs, outputs]);
            add(&format!("{name}.bias"), &[outputs]);
        }
        add("classes", &[READERS * self.classes(), channels]);
        add("owner", &[channels]);
        tensors
    }

    /// Writes untrained weights. The blocks start nearer to the identity the more there are, which lets a deep stack
    /// learn without normalisation (Zhang, Dauphin and Ma, 2019).
    pub(crate) fn randomise(
        &self,
        tensors: &CellTensors<Range<usize>>,
        parameters: &mut [f32],
        rng: &mut GameRng,
    ) {
        let mut fill = |range: &Range<usize>, bound: f32| {
            parameters[range.clone()].fill_with(|| rng.random_range(-bound..bound));
        };
        let keeping_variance = |inputs: usize| (3.0 / inputs as f32).sqrt();
        // A rare pattern keeps its first value for long, so that is small.
        fill(&tensors.patterns, 0.1);
        fill(&tensors.planes, 0.4);
        fill(&tensors.scalars, 0.02);
        fill(&tensors.places, 0.02);
        for block in &tensors.blocks {
            fill(&block.depthwise, keeping_variance(TAPS));
            fill(&block.pointwise, 0.4 * keeping_variance(self.channels * self.blocks));
        }
        fill(&tensors.hidden[0], keeping_variance(self.channels));
        fill(&tensors.value[0], 0.1 * keeping_variance(self.hidden()));
        fill(&tensors.readers[0], 0.3 * keeping_variance(self.hidden()));
        fill(&tensors.classes, 0.01);
        fill(&tensors.owner, 0.1 * keeping_variance(self.channels));
    }
}
