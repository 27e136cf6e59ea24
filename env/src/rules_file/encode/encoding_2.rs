//! Encoding 2. It has a plane or a scalar for each thing that the game's rules make matter.

use std::sync::Arc;

use super::cues::Cues;
use super::forces::{Force, MAX_COUNT};
use super::space::{ACTION_KINDS, ActionSpace};
use super::{Encoder, Observe, symmetry};
use crate::encoding::{Layout, Namer, Observer};
use crate::geometry::BitBoard;
use crate::native::natively;
use crate::rules_file::engine::{Engine, Phase, Royal, State};
use crate::rules_file::evaluation::Evaluation;
use crate::rules_file::rules::{PieceRules, Ruleset, Script, When};
use crate::{Observation, Player, Variant};

/// A side's pieces are counted up to this many in all, in equal shares for the kinds.
const COUNTED_PIECES: i32 = 32;

pub fn encoder<const N: usize>(
    variant: &Variant,
    engine: &Arc<Engine<N>>,
    evaluation: &Arc<Evaluation<N>>,
) -> Encoder<N> {
    let rules = &engine.rules;
    let describer = Describer::new(engine, evaluation);
    let mut namer = Namer::new(variant, action_kinds(rules));
    describer.describe(&engine.start, &mut namer);
    let black_view = symmetry::black_view(rules);
    let layout = Layout::new(namer, &rules.geometry, |cell| black_view[cell]);
    let space =
        ActionSpace::new(rules, Layout::action_kind(0), |side, cell| layout.places[side.index()][cell]);
    Encoder {
        encoding: layout.encoding(rules.pieces.len(), space.len()),
        schema: Some(layout.schema.clone()),
        space,
        symmetries: symmetry::of_rules(rules),
        observer: Box::new((describer, layout)),
    }
}

pub fn action_kinds(rules: &Ruleset) -> Vec<String> {
    let promotions = rules.pieces.iter().map(|piece| format!("promote to {}", piece.name));
    ACTION_KINDS.map(String::from).into_iter().chain(promotions).collect()
}

impl<const N: usize> Observe<N> for (Describer<N>, Layout) {
    fn observe(&self, state: &State<N>, observation: &mut Observation<'_>) {
        let (describer, layout) = self;
        natively(
            #[inline(always)]
            || describer.describe(state, &mut layout.writer(state.side, observation)),
        );
    }
}

#[derive(Debug)]
pub struct Describer<const N: usize> {
    engine: Arc<Engine<N>>,
    evaluation: Arc<Evaluation<N>>,
    has_captures: bool,
    /// Whether a side can lose pieces, to a move or to a formula.
    has_losses: bool,
}

impl<const N: usize> Describer<N> {
    pub fn new(engine: &Arc<Engine<N>>, evaluation: &Arc<Evaluation<N>>) -> Self {
        let has_captures = engine.rules.pieces.iter().any(PieceRules::can_capture);
        let has_losses = has_captures || engine.rules.script.as_ref().is_some_and(Script::takes_pieces);
        Self { engine: engine.clone(), evaluation: evaluation.clone(), has_captures, has_losses }
    }

    #[inline(always)]
    fn describe(&self, state: &State<N>, observer: &mut impl Observer) {
        self.describe_inputs(state, observer);
        if observer.begin_cues() {
            self.describe_cues(state, observer);
        }
    }

    #[inline(always)]
    pub fn describe_inputs(&self, state: &State<N>, observer: &mut impl Observer) {
        let sides = [("my", state.side), ("their", !state.side)];
        let rules = &self.engine.rules;
        for (whose, side) in sides {
            for kind in rules.every_kind().iter() {
                observer.plane(
                    format_args!("{whose} {}", rules.piece(kind).name),
                    state.board.pieces(side, kind),
                );
            }
        }
        let forces = [
            Force::new(&self.engine, state, "my", state.side),
            Force::new(&self.engine, state, "their", !state.side),
        ];
        for (force, other) in [(&forces[0], &forces[1]), (&forces[1], &forces[0])] {
            self.describe_side(state, force, other, observer);
        }
        self.describe_leads(state, &forces, observer);
        self.describe_turn(state, observer);
    }

    #[inline(always)]
    fn describe_leads(&self, state: &State<N>, forces: &[Force<N>; 2], observer: &mut impl Observer) {
        let engine = &*self.engine;
        if self.has_losses {
            let lead = self.evaluation.material_lead(engine, state, state.side).round() as i32;
            observer.count("my lead in material", Some(lead), -MAX_COUNT, MAX_COUNT);
        }
        if engine.mobile.any() {
            let mut moves = [0; 2];
            for (count, force) in moves.iter_mut().zip(forces) {
                *count = force.moves(engine, state);
                observer.count(format_args!("{} moves", force.whose), Some(*count), 0, MAX_COUNT);
            }
            observer.count("my lead in moves", Some(moves[0] - moves[1]), -MAX_COUNT, MAX_COUNT);
        }
        if engine.rules.endings.has(When::Reach) {
            let steps = self.steps_to_goal(state, !state.side).zip(self.steps_to_goal(state, state.side));
            observer.count(
                "my lead in steps to the goal",
                steps.map(|(their, my)| their - my),
                -MAX_COUNT,
                MAX_COUNT,
            );
        }
        if self.has_captures && engine.rules.dice.is_some() {
            forces[0].describe_allowed_attacks(engine, state, observer);
        }
        observer.flag("the empty cells are odd", (engine.cells - state.board.occupied()).len() % 2 == 1);
    }

    /// The steps that a side's nearest pieces need to meet its goal, if it has enough of them.
    #[inline(always)]
    fn steps_to_goal(&self, state: &State<N>, side: Player) -> Option<i32> {
        let (_, goal) = self.engine.rules.endings.goal(side, When::Reach)?;
        let pieces = self.engine.counted(&state.board, side, goal.pieces);
        self.evaluation.steps_to_goal(side, pieces, goal.count_for(side)).map(|steps| steps as i32)
    }

    #[inline(always)]
    fn describe_goals(
        &self,
        state: &State<N>,
        force: &Force<N>,
        other: &Force<N>,
        observer: &mut impl Observer,
    ) {
        let Force { whose, side, .. } = *force;
        let engine = &*self.engine;
        let endings = &engine.rules.endings;
        if endings.has(When::Row) {
            let gaps = engine.row_gaps(&state.board, side)[0];
            let open = gaps & engine.drop_cells(engine.cells - state.board.occupied(), side);
            observer.plane(format_args!("cells that complete {whose} row"), gaps);
            for (what, cells) in [("cells", gaps), ("open cells", open)] {
                observer.count(
                    format_args!("{what} that complete {whose} row"),
                    Some(cells.len() as i32),
                    0,
                    MAX_COUNT,
                );
            }
        }
        if endings.has(When::Reach) {
            let goal = endings.goal(side, When::Reach);
            let pieces =
                goal.map_or(BitBoard::EMPTY, |(_, goal)| engine.counted(&state.board, side, goal.pieces));
            let rings = &self.evaluation.rings[side.index()];
            let arrived = Some((pieces & rings[0]).len() as i32);
            observer.count(format_args!("{whose} pieces at the goal"), arrived, 0, MAX_COUNT);
            for (which, pieces) in [("next", pieces), ("next safe", pieces - other.all_attacks)] {
                let nearest = rings.iter().skip(1).position(|ring| ring.intersects(pieces));
                let steps = nearest.map(|steps| steps as i32 + 1);
                observer.count(
                    format_args!("{whose} {which} piece's steps to the goal"),
                    steps,
                    1,
                    MAX_COUNT,
                );
            }
        }
    }

    #[inline(always)]
    fn describe_side(
        &self,
        state: &State<N>,
        force: &Force<N>,
        other: &Force<N>,
        observer: &mut impl Observer,
    ) {
        let Force { whose, side, .. } = *force;
        let engine = &*self.engine;
        let rules = &engine.rules;
        if self.has_captures {
            let goal = self.evaluation.rings[side.index()].first().copied().unwrap_or_default();
            force.describe_attacks(other, engine, state, goal, observer);
        }
        if self.has_losses {
            let most = (COUNTED_PIECES / rules.pieces.len() as i32).max(MAX_COUNT);
            for (kind, piece) in rules.every_kind().iter().zip(&rules.pieces) {
                let count = state.board.pieces(side, kind).len() as i32;
                observer.count(format_args!("{whose} {} count", piece.name), Some(count), 0, most);
            }
        }
        self.describe_goals(state, force, other, observer);
        if engine.hands.at_start != 0 || rules.hands.is_some_and(|hands| hands.gained.any()) {
            for kind in rules.every_kind().iter() {
                let count = engine.hands.count(state.hands, side, kind) as i32;
                observer.count(
                    format_args!("{whose} {} in hand", rules.piece(kind).name),
                    Some(count),
                    0,
                    MAX_COUNT,
                );
            }
        }
        if engine.counts_checks {
            observer.count(format_args!("{whose} checks given"), Some(state.checks_by(side).into()), 0, 15);
        }
        if engine.royal.any() && rules.has_gambles() {
            observer.flag(
                format_args!("{whose} royal piece is open"),
                state.royals[side.index()] == Royal::Capturable,
            );
        }
    }

    #[inline(always)]
    fn describe_turn(&self, state: &State<N>, observer: &mut impl Observer) {
        let engine = &*self.engine;
        let rules = &engine.rules;
        observer.flag("Black is to move", state.side == Player::Black);
        if rules.has_set_up() {
            observer.flag("the set-up is under way", state.phase == Phase::Placing);
        }
        if rules.chains || !rules.attacks.is_empty() {
            let (from, to) = match state.phase {
                Phase::Chain(jumper) => (BitBoard::<N>::of(jumper), BitBoard::<N>::EMPTY),
                Phase::Pending(attack) => (BitBoard::of(attack.from()), BitBoard::of(attack.to())),
                _ => Default::default(),
            };
            observer.plane("the piece that is capturing", from);
            if !rules.attacks.is_empty() {
                observer.plane("where the attack that awaits its roll ends", to);
            }
        }
        if engine.en_passant.any() {
            observer
                .plane("en passant", BitBoard::<N>::from_iter(state.double_step().map(|step| step.skipped)));
        }
        if rules.castling.is_some() || rules.pieces.iter().any(PieceRules::tracks_first_move) {
            observer.plane("pieces that have not moved", state.unmoved);
        }
        let endings = &rules.endings;
        for (name, id, turns) in [
            ("quiet", endings.quiet, state.quiet.into()),
            ("length", endings.length, engine.turns_played(state)),
        ] {
            if let Some(limit) = endings.limit(id) {
                let left = limit.saturating_sub(turns).next_power_of_two().ilog2() as i32;
                observer.count(format_args!("log2 of the turns to the {name} limit"), Some(left), 0, 8);
            }
        }
        if let Some(dice) = &rules.dice {
            observer.flag("a die is to be rolled", state.phase == Phase::Rolling);
            let mut faces = state.dice.faces();
            for die in 1..=dice.count {
                observer.count(
                    format_args!("die {die}"),
                    faces.next().map(i32::from),
                    1,
                    engine.faces().into(),
                );
            }
            for kind in rules.every_kind().iter() {
                observer
                    .flag(format_args!("my {} may move", rules.piece(kind).name), state.allowed.has(kind));
            }
        }
    }

    pub fn describe_cues(&self, state: &State<N>, observer: &mut impl Observer) {
        let engine = &*self.engine;
        let cues = Cues::new(engine, &self.evaluation, state);
        for (piece, threats) in engine.rules.pieces.iter().zip(cues.threats) {
            observer.plane(format_args!("where my {} would threaten", piece.name), threats & engine.cells);
        }
        observer.plane("cells that they attack", cues.attacked & engine.cells);
        observer.plane("the board", engine.cells);
    }
}
