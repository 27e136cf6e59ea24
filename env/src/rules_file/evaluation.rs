//! The plain evaluation, from nothing but the rules: a piece's value follows its mobility, and rises near a goal.

use rand::Rng;

use super::engine::{Engine, State};
use super::rules::{Kind, MAX_KINDS, Verdict, When};
use crate::geometry::{BitBoard, CellMap};
use crate::{GameRng, Player};

/// Boards with a quarter of their cells taken, over which a piece's mobility is averaged.
const SAMPLE_BOARDS: u32 = 8;
/// A capture counts for this much of a piece's mobility, and a quiet move for the rest.
const CAPTURE_SHARE: f32 = 0.67;
/// Value grows a little more slowly than mobility. This gives chess's pieces about their usual values.
const GROWTH: f32 = 0.85;
/// For standing on the cell that most rows pass through.
const CENTRE_OF_ROWS: f32 = 1.0;
const CHECK_GIVEN: f32 = 2.0;

#[derive(Debug)]
pub struct Evaluation<const N: usize> {
    /// By kind. The weakest has 1.
    pub piece_values: [f32; MAX_KINDS],
    /// For each side, the cells at each distance from the region that it races to. There are at least two.
    pub rings: [Vec<BitBoard<N>>; 2],
    /// By side and kind.
    piece_square_tables: [Vec<CellMap<f32, N>>; 2],
}

impl<const N: usize> Evaluation<N> {
    /// The steps that the nearest `wanted` of these pieces need to reach their side's goal, if there are so many.
    #[inline(always)]
    pub fn steps_to_goal(&self, side: Player, pieces: BitBoard<N>, mut wanted: u32) -> Option<u32> {
        let mut steps = 0;
        for (distance, &ring) in (0..).zip(&self.rings[side.index()]) {
            let found = (ring & pieces).len().min(wanted);
            steps += distance * found;
            wanted -= found;
        }
        (wanted == 0).then_some(steps)
    }

    pub fn new(engine: &Engine<N>) -> Self {
        let mut evaluation = Self {
            piece_values: piece_values(engine),
            rings: Player::BOTH.map(|side| rings(engine, side)),
            piece_square_tables: Default::default(),
        };
        evaluation.piece_square_tables = Player::BOTH.map(|side| {
            engine
                .rules
                .every_kind()
                .iter()
                .map(|kind| evaluation.piece_square_table(engine, side, kind))
                .collect()
        });
        evaluation
    }

    /// White's lead.
    #[inline]
    pub fn of(&self, engine: &Engine<N>, state: &State<N>) -> f32 {
        let mut lead = 0.0;
        for side in Player::BOTH {
            let mut score = CHECK_GIVEN * f32::from(state.checks_by(side));
            for (kind, table) in (0..).map(Kind).zip(&self.piece_square_tables[side.index()]) {
                score += state.board.pieces(side, kind).into_iter().map(|cell| table[cell]).sum::<f32>();
                if state.hands != 0 && engine.mobile.any() {
                    score +=
                        engine.hands.count(state.hands, side, kind) as f32 * self.piece_values[kind.index()];
                }
            }
            lead += side.sign() * score;
        }
        lead
    }

    /// The value of a side's pieces on the board, less that of the other's.
    #[inline(always)]
    pub fn material_lead(&self, engine: &Engine<N>, state: &State<N>, side: Player) -> f32 {
        let count = |side, kind| state.board.pieces(side, kind).len() as f32;
        let lead = |kind: Kind| self.piece_values[kind.index()] * (count(side, kind) - count(!side, kind));
        engine.rules.every_kind().iter().map(lead).sum()
    }

    /// The kinds with the strongest first, and a royal one before all.
    pub fn kinds_by_value(&self, engine: &Engine<N>) -> Vec<Kind> {
        let mut kinds: Vec<_> = engine.rules.every_kind().iter().collect();
        kinds
            .sort_by_key(|&kind| (!engine.royal.has(kind), -(10.0 * self.piece_values[kind.index()]) as i32));
        kinds
    }

    fn piece_square_table(&self, engine: &Engine<N>, side: Player, kind: Kind) -> CellMap<f32, N> {
        let endings = &engine.rules.endings;
        let wants_to_lose_pieces = endings.all.iter().any(|ending| {
            let is_bare =
                ending.when == When::NoMove || ending.when == When::Extinction && ending.pieces.has(kind);
            is_bare && ending.verdict == Verdict::Win
        });
        // Pieces that are only ever dropped cannot be won or lost.
        let value = if engine.mobile.is_empty() { 0.0 } else { self.piece_values[kind.index()] };
        let mut table = CellMap::from_fn(|_| if wants_to_lose_pieces { -value } else { value });
        let sign =
            |verdict| if verdict == Verdict::Loss { -1.0 } else { f32::from(verdict != Verdict::Draw) };
        let goal = |when| endings.goal(side, when).filter(|(_, goal)| goal.pieces.has(kind));
        if let Some((_, goal)) = goal(When::Reach) {
            let rings = &self.rings[side.index()];
            let farthest = rings.iter().rposition(|ring| ring.any()).unwrap_or_default().max(1) as f32;
            for (distance, &ring) in rings.iter().enumerate() {
                for cell in ring {
                    table[cell] += sign(goal.verdict) * (1.0 - distance as f32 / farthest);
                }
            }
        }
        if let Some((id, goal)) = goal(When::Row) {
            let mut rows_through = CellMap::<f32, N>::default();
            engine.rows(id).all().flatten().for_each(|cell| rows_through[cell] += 1.0);
            let most = engine.cells.into_iter().map(|cell| rows_through[cell]).fold(1.0, f32::max);
            for cell in engine.cells {
                table[cell] += sign(goal.verdict) * CENTRE_OF_ROWS * rows_through[cell] / most;
            }
        }
        table
    }
}

fn piece_values<const N: usize>(engine: &Engine<N>) -> [f32; MAX_KINDS] {
    let mut mobility = [0.0; MAX_KINDS];
    let mut rng = GameRng::new(0);
    for _ in 0..SAMPLE_BOARDS {
        let occupied = engine.cells & BitBoard::from_words(|_| rng.next_u64() & rng.next_u64());
        for kind in engine.rules.every_kind().iter() {
            let tables = engine.tables(Player::White, kind);
            for from in engine.cells {
                let reach = tables.reach(from, occupied, false);
                let captures = reach.captures | tables.jump_victims(BitBoard::of(from), !occupied);
                mobility[kind.index()] +=
                    CAPTURE_SHARE * captures.len() as f32 + (1.0 - CAPTURE_SHARE) * reach.moves.len() as f32;
            }
        }
    }
    let least = mobility.iter().copied().filter(|&mobility| mobility > 0.0).fold(f32::INFINITY, f32::min);
    // Tenths, so that no library's rounding of a power can change a game.
    mobility.map(|mobility| (10.0 * (mobility / least).max(1.0).powf(GROWTH)).round() / 10.0)
}

fn rings<const N: usize>(engine: &Engine<N>, side: Player) -> Vec<BitBoard<N>> {
    let goal = engine.rules.endings.goal(side, When::Reach);
    let mut ring = goal.map_or(BitBoard::EMPTY, |(_, goal)| goal.region.of(side));
    let mut nearer = ring;
    let mut rings = Vec::new();
    while ring.any() || rings.len() < 2 {
        rings.push(ring);
        ring = ring.into_iter().map(|cell| engine.neighbours[cell]).collect::<BitBoard<N>>() - nearer;
        nearer |= ring;
    }
    rings
}
