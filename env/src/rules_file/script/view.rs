//! What a person sees of a game with formulas, beyond what a plain game shows.

use evenboard_support::words::capitalised;

use super::directions::each_bit;
use super::machine::Machine;
use super::position::ScriptState;
use super::step_move::StepMove;
use crate::geometry::BitBoard;
use crate::rules_file::engine::Phase;
use crate::rules_file::notation;
use crate::rules_file::rules::{Act, Kind, Op, Step, Verdict, When};
use crate::rules_file::words::what_happened;
use crate::view::{ActionView, Piece, View, title};
use crate::{Outcome, Player};

pub fn fill_view<const N: usize>(machine: &Machine<N>, state: &ScriptState<N>, view: &mut View) {
    let position = &state.position;
    let rules = &machine.engine().rules;
    for placed in &mut view.pieces {
        let Some(cell) = rules.geometry.cell(placed.square) else { continue };
        let Some(pile) = position.pile(cell) else { continue };
        placed.piece = piece(machine, pile.side, pile.kind);
        if machine.script.max_height > 1 {
            placed.stack = pile
                .owners()
                .map(|owner| if placed.piece.is_neutral { Player::White } else { owner })
                .collect();
        }
        let marks = machine.script.marks.iter().zip(position.marks).filter(|(_, cells)| cells.has(cell));
        placed.marks.extend(marks.map(|(mark, _)| mark.0).chain(pile.is_promoted.then_some("promoted")));
    }
    let frame = &mut machine.frame(position, &state.history);
    let scores = machine.has_score().then(|| machine.scores(position, frame, None));
    for side in Player::BOTH {
        for (&(name, _), count) in machine.script.counters.iter().zip(position.counters[side.index()]) {
            view.note(Some(side), name, count);
        }
        scores.into_iter().for_each(|scores| view.note(Some(side), "score", scores[side.index()]));
    }
    if position.die > 0 || position.after.is_some_and(|step| machine.step(step).rules.act == Act::Roll) {
        view.note(Some(position.side()), "rolled", position.die);
    }
    frame.side = position.side();
    let possible: Vec<_> = each_bit(position.due)
        .filter(|&step| machine.has_action(position, frame, step))
        .map(|step| &machine.step(step).rules)
        .collect();
    show_regions(machine, view);
    if position.base.is_over() {
        view.detail = why_over(machine, state);
    } else if !machine.steps.is_empty() {
        view.detail = prompt(machine, state, &possible);
    }
}

/// A region in which the sides differ is their goal if an ending reads it. Any other small one is a landmark.
fn show_regions<const N: usize>(machine: &Machine<N>, view: &mut View) {
    let geometry = &machine.engine().rules.geometry;
    for &(name, region) in &machine.script.named_regions {
        let decides = machine
            .script
            .endings
            .iter()
            .any(|ending| ending.condition.expr.uses(&Op::Region(Box::new(region))));
        let [white, black] = region.0;
        if decides && white != black {
            view.goals.extend(
                Player::BOTH
                    .into_iter()
                    .flat_map(|side| region[side].into_iter().map(move |cell| (geometry.square(cell), side))),
            );
        } else if 3 * (white | black).len() <= geometry.cells.len() {
            view.landmarks.extend((white | black).into_iter().map(|cell| (geometry.square(cell), name)));
        }
    }
}

fn piece<const N: usize>(machine: &Machine<N>, side: Player, kind: Kind) -> Piece {
    let rules = machine.engine().rules.piece(kind);
    if machine.world.neutral.has(kind) {
        Piece::neutral(rules.name, rules.letter)
    } else {
        Piece::new(side, rules.name, rules.letter)
    }
}

fn placed_piece<const N: usize>(
    machine: &Machine<N>,
    state: &ScriptState<N>,
    step: &Step,
    kind: Kind,
) -> Piece {
    let side = state.position.side();
    piece(machine, if step.places_theirs { !side } else { side }, kind)
}

fn label(step: &Step) -> String {
    capitalised(&step.name.replace('-', " "))
}

/// What the mover has to do, where there is more than one step to the game.
fn prompt<const N: usize>(machine: &Machine<N>, state: &ScriptState<N>, possible: &[&Step]) -> String {
    let names: Vec<_> = possible.iter().map(|step| step.name.replace('-', " ")).collect();
    match state.position.base.phase {
        _ if state.position.due == 0 => "No move is allowed: pass.".to_owned(),
        Phase::Moving if state.position.actions > 0 => format!("The turn goes on: {}.", names.join(" or ")),
        Phase::Moving if machine.steps.len() > 1 => format!("{}.", capitalised(&names.join(" or "))),
        _ => String::new(),
    }
}

fn why_over<const N: usize>(machine: &Machine<N>, state: &ScriptState<N>) -> String {
    let position = &state.position;
    let Phase::Over(outcome, id) = position.base.phase else { return String::new() };
    let rules = &machine.engine().rules;
    let ending = rules.endings.get(id);
    let winner = Player::BOTH.into_iter().find(|&side| outcome == Outcome::win(side));
    let player = match (ending.verdict, winner) {
        (Verdict::Win, Some(winner)) => winner,
        (Verdict::Loss, Some(winner)) => !winner,
        _ if ending.when > When::Formula => position.side(),
        _ => machine
            .engine()
            .goal_met_no_inline(&position.base, !position.side())
            .map_or(!position.side(), |met| met.1),
    };
    let cause = what_happened(rules, ending, title(player), player);
    let [white, black] = machine.scores(position, &mut machine.frame(position, &state.history), Some(id));
    if ending.verdict == Verdict::Count {
        format!("{cause}, so the scores count: White {white}, Black {black}.")
    } else {
        format!("{cause}.")
    }
}

pub fn action_view<const N: usize>(
    machine: &Machine<N>,
    state: &ScriptState<N>,
    played: StepMove,
) -> ActionView {
    let position = &state.position;
    if played == StepMove::DECLINE {
        return ActionView::new(if position.due == 0 { "Pass" } else { "End the turn" });
    }
    let step = &machine.step(played.step).rules;
    let square = |cell| machine.engine().rules.geometry.square(cell);
    let mut view = ActionView {
        from: played.from().map(square),
        to: played.to().map(square),
        ..ActionView::new(label(step))
    };
    match step.act {
        Act::Roll => view.label = format!("Roll {}", played.action.face()),
        Act::Place => {
            let piece = placed_piece(machine, state, step, played.action.kind());
            view.piece = Some(piece);
            view.label = if step.name == "place" || step.pieces.len() > 1 {
                format!("{} {}", view.label, piece.kind)
            } else {
                view.label
            };
        }
        Act::Move if step.uses_own_moves() => {
            view = notation::action_view(machine.engine(), &position.base, played.action);
            view.label = if step.name == "move" {
                view.label
            } else {
                format!("{}: {}", label(step), view.label.to_lowercase())
            };
        }
        _ => {}
    }
    let mut next = position.clone();
    machine.act(&mut next, &mut machine.frame(position, &state.history), played);
    let touched: BitBoard<N> = played.from().into_iter().chain(played.to()).collect();
    let occupied = position.base.board.occupied() | next.base.board.occupied();
    view.affects = (occupied - touched)
        .into_iter()
        .filter(|&cell| position.pile(cell) != next.pile(cell))
        .map(square)
        .collect();
    view
}
