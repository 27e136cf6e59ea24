//! Which of a position's actions keep its proven value.

use evenboard_env::{Action, Game, Outcome, Player, Turn};

use super::budget::Exhausted;
use super::forced_win::{SHORT_WIN_BUDGET, forced_win};
use super::prover::Prover;

/// Values closer than this count as equal, since sums of sixths depend on their order.
pub(super) const TIE: f64 = 1e-12;
/// Judging may take this many steps, or this many times all the steps before, if that is more.
const JUDGING_STEPS: u64 = 20_000_000;
const JUDGING_FACTOR: u64 = 3;
/// The steps for each action in the first round, which is enough to find those that are already proven.
const FIRST_ROUND_STEPS: u64 = 1000;
const ROUND_GROWTH: u64 = 4;
/// The positions for all the looks for a short win, where the full search could not judge an action.
const UNDECIDED_BUDGET: u64 = 256 * SHORT_WIN_BUDGET;

/// Whether an action keeps the value, or else the limit that its search met.
type Verdict = Result<bool, Exhausted>;

/// The actions that keep the value, and those that could not be judged.
pub(super) fn judge_actions<G: Game>(
    game: &G,
    prover: &mut Prover<G>,
    state: &G::State,
    value: f64,
    known_best: Option<Action>,
) -> Result<[Vec<Action>; 2], Exhausted> {
    let Turn::Player(player) = game.turn(state) else { return Ok(Default::default()) };
    let actions = game.actions(state);
    if value == Outcome::win(!player).score(Player::White) {
        return Ok([actions, Vec::new()]);
    }
    let sign = f64::from(player.sign());
    let enough = value - sign * TIE;
    let is_enough = |bound: f64| sign * (bound - enough) >= 0.0;
    let window = [enough - TIE / 2.0, enough + TIE / 2.0];
    let verdicts = in_rounds(prover, &actions, |prover, action| {
        if known_best == Some(action) {
            return Ok(true);
        }
        prover.value(&game.after(state, action), window).map(is_enough)
    });
    if verdicts.contains(&Err(Exhausted::Stopped)) {
        return Err(Exhausted::Stopped);
    }

    let look = SHORT_WIN_BUDGET.min(UNDECIDED_BUDGET / actions.len() as u64);
    let mut best = Vec::new();
    let mut undecided = Vec::new();
    for (action, verdict) in actions.into_iter().zip(verdicts) {
        let by_short_win = || {
            let (winner, _) = forced_win(game, &game.after(state, action), look, &prover.budget.interrupt)?;
            Some(is_enough(Outcome::win(winner).score(Player::White)))
        };
        match verdict.ok().or_else(by_short_win) {
            Some(true) => best.push(action),
            Some(false) => {}
            None => undecided.push(action),
        }
    }
    Ok([best, undecided])
}

/// The actions take turns, with ever more steps, so that a hard one does not starve the rest.
fn in_rounds<G: Game>(
    prover: &mut Prover<G>,
    actions: &[Action],
    judge: impl Fn(&mut Prover<G>, Action) -> Verdict,
) -> Vec<Verdict> {
    const WAITING: Verdict = Err(Exhausted::Steps);
    let steps_before = prover.budget.steps();
    let allowed = JUDGING_STEPS.max(JUDGING_FACTOR * steps_before).min(prover.budget.steps_left());
    let mut verdicts = vec![WAITING; actions.len()];
    let mut share = FIRST_ROUND_STEPS;
    while share >= FIRST_ROUND_STEPS {
        for (&action, verdict) in
            actions.iter().zip(&mut verdicts).filter(|(_, verdict)| **verdict == WAITING)
        {
            prover.budget.allow(share);
            *verdict = judge(prover, action);
        }
        let waiting = verdicts.iter().filter(|&&verdict| verdict == WAITING).count() as u64;
        let left = allowed.saturating_sub(prover.budget.steps() - steps_before);
        share = left.checked_div(waiting).unwrap_or(0).min(ROUND_GROWTH * share);
    }
    verdicts
}
