//! A game from a rules file as a person sees it.

use super::draughts::numbered_cells;
use super::write::{cell_named, move_text};
use crate::Player;
use crate::geometry::BitBoard;
use crate::rules_file::encode::symmetry::black_view;
use crate::rules_file::engine::{Engine, Move, MoveType, Phase, Royal, State};
use crate::rules_file::evaluation::Evaluation;
use crate::rules_file::rules::{Ending, Kind, Ruleset, Verdict, When};
use crate::rules_file::words::{aim, what_happened};
use crate::view::{ActionView, CASTLING_LABEL, Die, Drawing, EndingRole, EndingRule, Piece, View, title};

pub fn drawing(rules: &Ruleset) -> Drawing {
    let mut drawing = rules.geometry.drawing(rules.is_drawn_on_points);
    let numbered = numbered_cells(rules).unwrap_or_default();
    let black_view = black_view(rules);
    for (drawn, cell) in drawing.cells.iter_mut().zip(rules.geometry.cells) {
        drawn.opposite = rules.geometry.square(black_view[cell]);
        let place = numbered.iter().position(|&cell| rules.geometry.square(cell) == drawn.square);
        drawn.number = place.map(|place| place as u16 + 1);
    }
    drawing
}

pub fn ending_rules(rules: &Ruleset) -> Vec<EndingRule> {
    let rule = |ending: &Ending| {
        let role = match (ending.when, ending.verdict) {
            (When::Repetition | When::Quiet | When::Length, _) => EndingRole::Limit,
            (When::NoMove, _) | (_, Verdict::Draw) => EndingRole::Blocked,
            (When::Extinction, Verdict::Win) => EndingRole::Giveaway,
            _ => EndingRole::Goal,
        };
        EndingRule { name: ending.name, role, compares_scores: ending.verdict == Verdict::Count }
    };
    rules.endings.all.iter().map(rule).collect()
}

/// Fills in a view that has its board and its headline.
pub fn fill_view<const N: usize>(
    engine: &Engine<N>,
    evaluation: &Evaluation<N>,
    state: &State<N>,
    view: &mut View,
) {
    let rules = &engine.rules;
    let board = &state.board;
    for side in Player::BOTH {
        let royals = engine.royals(board, side).when(state.phase != Phase::Placing);
        for cell in board.of(side) {
            let marks = [
                ("frozen", engine.frozen(board).has(cell)),
                ("must jump", state.phase == Phase::Chain(cell)),
                ("in check", royals.has(cell) && engine.is_attacked(state, cell, !side)),
            ];
            view.place(rules.geometry.square(cell), piece(rules, side, board.kind_at(cell)), &marks);
        }
        let held = |kind| (piece(rules, side, kind), engine.hands.count(state.hands, side, kind));
        view.hands
            .extend(evaluation.kinds_by_value(engine).into_iter().map(held).filter(|&(_, count)| count > 0));
        show_goals(engine, state, side, view);
    }
    for (side, name) in Player::BOTH.into_iter().zip(rules.side_names) {
        name.into_iter().for_each(|name| view.note(Some(side), "plays", name));
    }
    if rules.endings.komi_halves != 0 {
        view.note(Some(Player::Black), "komi", format!("{:+}", f64::from(rules.endings.komi_halves) / 2.0));
    }
    if let Some(limit) =
        rules.endings.limit(rules.endings.quiet).filter(|limit| u32::from(state.quiet) > limit / 2)
    {
        view.note(None, "quiet turns", format!("{}/{limit}", state.quiet));
    }
    let faces: Vec<_> = state.dice.faces().collect();
    if let [face @ 1..=6] = faces[..] {
        view.die = piece_on_face(rules, state.side, face).map(|piece| Die::new(face, piece));
    }
    if view.die.is_none() && !faces.is_empty() {
        let names: Vec<_> = faces.iter().map(|&face| face_name(rules, face)).collect();
        view.note(Some(state.side), "dice", names.join(", "));
    }
    view.has_gravity = rules.has_gravity();
    view.aim = aim(rules);
    if !rules.has_steps() {
        view.detail = detail(engine, state);
    }
}

fn show_goals<const N: usize>(engine: &Engine<N>, state: &State<N>, side: Player, view: &mut View) {
    let rules = &engine.rules;
    for (_, goal) in rules.endings.goals().filter(|(_, goal)| goal.applies_to(side)) {
        view.goals.extend(goal.region[side].into_iter().map(|cell| (rules.geometry.square(cell), side)));
        let wanted = goal.count_for(side);
        let reached = match goal.when {
            When::Reach if wanted > 1 => {
                (engine.counted(&state.board, side, goal.pieces) & goal.region.of(side)).len()
            }
            When::Checks => state.checks_by(side).into(),
            _ => continue,
        };
        view.note(Some(side), goal.name, format!("{reached}/{wanted}"));
    }
}

fn piece(rules: &Ruleset, side: Player, kind: Kind) -> Piece {
    Piece::new(side, rules.piece(kind).name, rules.piece(kind).letter)
}

fn piece_on_face(rules: &Ruleset, side: Player, face: u8) -> Option<Piece> {
    rules.dice.as_ref()?.kind_on(face).map(|kind| piece(rules, side, kind))
}

fn face_name(rules: &Ruleset, face: u8) -> &'static str {
    piece_on_face(rules, Player::White, face).map_or("any piece", |piece| piece.kind)
}

fn detail<const N: usize>(engine: &Engine<N>, state: &State<N>) -> String {
    let rules = &engine.rules;
    let mut actions = Vec::new();
    engine.list_no_inline(state, &mut actions);
    let first = actions.first().copied().map(Move::of);
    let is_capture =
        |action| engine.victim(state, state.side, action).intersects(state.board.of(!state.side));
    match state.phase {
        Phase::Over(..) => why_over(engine, state),
        Phase::Placing => "Place a piece.".to_owned(),
        Phase::Chain(_) => "The same piece must jump again.".to_owned(),
        Phase::Pending(attack) => format!("The attack {} needs a roll.", move_text(engine, state, attack)),
        Phase::Moving if first == Some(Move::PASS) => "No move is allowed: pass.".to_owned(),
        Phase::Moving if rules.forced_captures && first.is_some_and(is_capture) => {
            "A capture must be made.".to_owned()
        }
        Phase::Moving if rules.dice.is_some() && state.allowed == rules.every_kind() => {
            "Any piece may move.".to_owned()
        }
        Phase::Moving | Phase::Rolling => String::new(),
    }
}

fn why_over<const N: usize>(engine: &Engine<N>, state: &State<N>) -> String {
    let Some((ending, player)) = engine.why_over(state) else { return String::new() };
    let cause = what_happened(&engine.rules, ending, title(player), player);
    let [white, black] = engine.counts(&state.board);
    match ending.verdict {
        Verdict::Count => format!("{cause}, so the pieces are counted: White {white}, Black {black}."),
        _ => format!("{cause}."),
    }
}

pub fn action_view<const N: usize>(engine: &Engine<N>, state: &State<N>, action: Move) -> ActionView {
    let rules = &engine.rules;
    let side = state.side;
    let square = |cell| rules.geometry.square(cell);
    let mut changed = engine.victim(state, side, action);
    let mut view = match action.move_type() {
        MoveType::Pass => return ActionView::new("Pass"),
        MoveType::Attack => return ActionView::new(if action == Move::HIT { "Hit" } else { "Miss" }),
        MoveType::Roll => {
            let label = format!("Roll {}: {}", action.face(), face_name(rules, action.face()));
            return ActionView { piece: piece_on_face(rules, side, action.face()), ..ActionView::new(label) };
        }
        MoveType::Drop => {
            let piece = piece(rules, side, action.kind());
            let label = format!("Place {}", piece.kind);
            return ActionView {
                to: Some(square(action.to())),
                piece: Some(piece),
                ..ActionView::new(label)
            };
        }
        MoveType::Castle => {
            changed.insert(action.to());
            changed |= rules
                .castling
                .iter()
                .flat_map(|castling| castling.landings(&rules.geometry, action.from(), action.to()))
                .collect();
            ActionView::new(CASTLING_LABEL)
        }
        MoveType::EnPassant => ActionView::new("Capture en passant"),
        MoveType::Jump => ActionView::new("Jump"),
        MoveType::Plain => ActionView::new(if changed.is_empty() { "Move" } else { "Capture" }),
    };
    let to = cell_named(engine, state, action);
    view.from = Some(square(action.from()));
    view.to = Some(square(to));
    view.affects =
        (changed - BitBoard::of(action.from()) - BitBoard::of(to)).into_iter().map(square).collect();
    if let Some(kind) = action.promotion() {
        view.piece = Some(piece(rules, side, kind));
        view.label = format!("Promote to {}", rules.piece(kind).name);
    }
    if let Some(attack) = engine.roll_needed(state, side, action) {
        view.odds = Some((7 - u32::from(attack.needs), 6));
        let mut missed = State { phase: Phase::Pending(action), ..*state };
        engine.miss(&mut missed, action);
        let cost = if attack.loses_attacker { "attacker" } else { "move" };
        view.detail = match missed.royals[side.index()] {
            Royal::Safe => format!("On a miss, the {cost} is lost."),
            Royal::Capturable => {
                format!("On a miss, the {cost} is lost, and the royal piece can be captured.")
            }
            Royal::Lost => "On a miss, the royal piece is lost, and so is the game.".to_owned(),
        };
    }
    view
}
