//! Encoding 1, which games on a whole board of up to 8×8 squares have. Stored bots read it, so it never changes.
//!
//! Its shape depends only on the number of kinds of piece. The inputs are a plane for each of the mover's kinds and
//! then the opponent's, five planes of marked squares, packed facts about each side and the turn, and with few kinds
//! the tactics. The cues follow, and three planes that make the state exact.

mod facts;
mod features;
mod grid;
mod last_move;
mod shots;
mod threats;

use std::sync::Arc;

use facts::{Facts, Marks, TACTIC_PLANES, TACTIC_WORDS};
use features::{Features, input_planes, tactic_words};
use grid::Grid;
use last_move::LastMove;

use super::cues::Cues;
use super::space::{ACTION_KINDS, ActionSpace};
use super::{Encoder, Observe, symmetry};
use crate::geometry::{BitBoard, Symmetry};
use crate::native::natively;
use crate::rules_file::engine::{Engine, State};
use crate::rules_file::evaluation::Evaluation;
use crate::rules_file::rules::{Verdict, When};
use crate::{Encoding, Observation, PartLayout};

/// After the cues: what is unmoved, the hands, and the counters, exactly.
const EXACT_PLANES: usize = 3;

pub fn encoder(engine: &Arc<Engine<1>>, evaluation: &Arc<Evaluation<1>>) -> Option<Encoder<1>> {
    let rules = &engine.rules;
    if !rules.geometry.is_plain_chessboard() {
        return None;
    }
    let grid = Grid::new(rules);
    let space = ActionSpace::new(rules, 0, |side, cell| {
        grid.seen_by(side, BitBoard::of(cell)).trailing_zeros() as u16
    });
    let kinds = rules.pieces.len();
    let inputs = input_planes(kinds);
    let layout = PartLayout::on_chessboard(kinds, ACTION_KINDS.len() + kinds, inputs);
    let shape = [layout.attacked_plane + 1 + EXACT_PLANES, 8, 8];
    let encoding = Encoding {
        inputs: 64 * inputs,
        observes_chance: true,
        parts: Some(layout),
        ..Encoding::new(1, shape, space.len())
    };
    let mut symmetries = symmetry::of_rules(rules);
    symmetries.retain(Symmetry::is_left_right_mirror);
    let observer = Observer {
        engine: engine.clone(),
        evaluation: evaluation.clone(),
        grid,
        inputs,
        last_move: LastMove::new(engine),
    };
    Some(Encoder { encoding, schema: None, space, symmetries, observer: Box::new(observer) })
}

#[derive(Debug)]
struct Observer {
    engine: Arc<Engine<1>>,
    evaluation: Arc<Evaluation<1>>,
    grid: Grid,
    /// In words.
    inputs: usize,
    last_move: Option<LastMove>,
}

impl Observe<1> for Observer {
    fn observe(&self, state: &State<1>, observation: &mut Observation<'_>) {
        let wants_cues = observation.wanted() > 64 * self.inputs;
        let (inputs, rest) = observation.words().split_at_mut(self.inputs);
        natively(
            #[inline(always)]
            || self.write_inputs(state, inputs),
        );
        if wants_cues {
            self.write_rest(state, rest);
        }
    }
}

impl Observer {
    #[inline(always)]
    fn write_inputs(&self, state: &State<1>, words: &mut [u64]) {
        let (words, tactics) = words.split_at_mut(words.len() - tactic_words(self.engine.rules.pieces.len()));
        if let Ok(tactics) = tactics.try_into() {
            self.write_tactics(state, tactics);
        }
        Features { engine: &self.engine, evaluation: &self.evaluation, grid: self.grid, state }.write(words);
    }

    /// What these inputs mean depends on the sort of game.
    #[inline(always)]
    fn write_tactics(&self, state: &State<1>, words: &mut [u64; TACTIC_WORDS]) {
        let engine = &*self.engine;
        let (planes, facts) = words.split_at_mut(TACTIC_PLANES);
        let facts = &mut Facts::new(facts);
        let row = |side| {
            let (id, goal) = engine.rules.endings.goal(side, When::Row)?;
            (goal.verdict == Verdict::Win && goal.pieces == engine.rules.every_kind()).then_some(id)
        };
        let rows = || Some([row(state.side)?, row(!state.side)?]);
        let marks = if !engine.has_only_moves || state.is_over() {
            Marks::default()
        } else if let Some(last_move) = &self.last_move {
            last_move.write_groups(state, facts)
        } else if let Some(rows) = rows().filter(|_| engine.mobile.is_empty()) {
            threats::write(engine, state, rows, facts)
        } else if engine.rules.forced_captures && engine.royal.is_empty() {
            shots::write(engine, &self.evaluation, self.grid, state, facts)
        } else {
            Marks::default()
        };
        for (plane, marks) in planes.iter_mut().zip(marks) {
            *plane = self.grid.seen_by(state.side, BitBoard([marks]));
        }
    }

    fn write_rest(&self, state: &State<1>, planes: &mut [u64]) {
        let engine = &*self.engine;
        let kinds = engine.rules.pieces.len();
        let seen = |squares| self.grid.seen_by(state.side, squares);
        let cues = Cues::new(engine, &self.evaluation, state);
        for (plane, &threats) in planes.iter_mut().zip(&cues.threats[..kinds]) {
            *plane = seen(threats);
        }
        let turns = if engine.rules.endings.length.is_some() { engine.turns_played(state) } else { 0 };
        let counters = u64::from(state.quiet)
            | u64::from(turns) << 16
            | u64::from(state.checks) << 40
            | u64::from(state.en_passant.victim.0) << 48
            | (state.royals[state.side.index()] as u64) << 56
            | (state.royals[(!state.side).index()] as u64) << 58;
        planes[kinds..][..1 + EXACT_PLANES].copy_from_slice(&[
            seen(cues.attacked),
            seen(state.unmoved),
            state.hands,
            counters,
        ]);
    }
}
