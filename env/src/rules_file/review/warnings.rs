//! What the rules allow, but an inventor seldom means.

use std::sync::atomic::Ordering;

use evenboard_support::words::percent;
use serde::Serialize;

use super::reach::{can_appear, is_out_of_reach};
use super::tally::Tally;
use crate::rules_file::file_game::FileGame;
use crate::rules_file::registry::build;
use crate::rules_file::rules::{MAX_ACTIONS_IN_A_TURN, Ruleset, Verdict, When};
use crate::rules_file::script::MAX_LOOK_AHEAD;
use crate::rules_file::words::ending_sentence;
use crate::view::title;
use crate::{Game, Outcome, Player, Rules, Turn, Variant};

/// A game that one side can win within this many actions is over at once.
const AT_ONCE: usize = 3;

/// Something that the rules allow, but that an inventor seldom means.
#[derive(Debug, Serialize)]
pub struct Warning {
    /// Such as `piece-never-moves`.
    pub kind: &'static str,
    /// The evidence, and what to do.
    pub message: String,
    /// The ending that it is about, if better play may yet bring that about.
    #[serde(skip)]
    pub awaited_ending: Option<&'static str>,
}

impl Warning {
    /// One that better play cannot refute.
    pub fn new(kind: &'static str, message: String) -> Self {
        Self { kind, message, awaited_ending: None }
    }
}

pub fn warnings(variant: &Variant, game: &FileGame, rules: &Ruleset, tally: &Tally) -> Vec<Warning> {
    let mut checker = Checker { rules, tally, warnings: Vec::new() };
    checker.limits(game);
    checker.pieces();
    checker.endings();
    checker.special_rules(game);
    checker.length(game);
    checker.options(variant);
    checker.warnings
}

struct Checker<'a> {
    rules: &'a Ruleset,
    tally: &'a Tally,
    warnings: Vec<Warning>,
}

impl Checker<'_> {
    fn warn(&mut self, kind: &'static str, message: String) {
        self.warnings.push(Warning::new(kind, message));
    }

    fn limits(&mut self, game: &FileGame) {
        let Some(passed) = game.passed_limits() else { return };
        if passed.look_ahead.load(Ordering::Relaxed) {
            let message = format!(
                "A step's `most` had to look through more than the limit of {MAX_LOOK_AHEAD} positions, so some actions are \
                 allowed or forbidden wrongly. Give the turn fewer choices, or say the rule with `only-if`."
            );
            self.warn("look-ahead-cut-short", message);
        }
        if passed.turn_length.load(Ordering::Relaxed) {
            let message = format!(
                "A turn was ended at the limit of {MAX_ACTIONS_IN_A_TURN} actions or `auto` steps. Give a step an `if` that ends it."
            );
            self.warn("turn-cut-short", message);
        }
    }

    fn pieces(&mut self) {
        let Self { rules, tally, .. } = *self;
        for kind in rules.every_kind().iter() {
            let piece = rules.piece(kind);
            let name = piece.name;
            if !tally.seen.has(kind) && rules.has_steps() {
                self.warn(
                    "piece-never-appears",
                    format!("No {name} was on the board in {} random games.", tally.games),
                );
            } else if !tally.seen.has(kind) && !can_appear(rules, kind) {
                let why = if Player::BOTH.iter().any(|&side| rules.held(side).has(kind)) {
                    "its `drops-in` or `stays-in` shares no square with `hands.region`. Widen one of them."
                        .to_owned()
                } else {
                    format!(
                        "it is not in the start or a hand, and nothing promotes to it. Put its letter, {}, in the start.",
                        piece.letter
                    )
                };
                self.warn("piece-never-appears", format!("No {name} is ever on the board: {why}"));
            } else if !piece.is_mobile() && rules.hands.is_none() && !rules.has_steps() {
                self.warn(
                    "piece-never-moves",
                    format!("The {name} has no moves. Give it some, such as moves = \"step any way\"."),
                );
            } else if piece.is_mobile() && (tally.seen - tally.moved).has(kind) {
                let message = format!(
                    "The {name} never moved in {} random games. It may be shut in, or its moves may lead off the board.",
                    tally.games
                );
                self.warn("piece-never-moves", message);
            }
        }
        if tally.cramped_set_ups > 0 {
            let message = format!(
                "In {} of random games a piece found no square in the set-up, and was lost. Give it more room, or put it in the start.",
                percent(tally.share(tally.cramped_set_ups))
            );
            self.warn("hand-does-not-fit", message);
        }
    }

    fn endings(&mut self) {
        let Self { rules, tally, .. } = *self;
        let endings = &rules.endings;
        let is_mate_a_draw =
            endings.checkmate.is_none() && endings.get(endings.no_move).verdict == Verdict::Draw;
        if let Some(royal) = rules.pieces.iter().find(|piece| piece.is_royal && is_mate_a_draw) {
            let message = format!(
                "The {} is royal, so it may not be left attacked, and trapping it is only a draw. Add [endings.checkmate], or remove `royal`.",
                royal.name
            );
            self.warn("royal-without-checkmate", message);
        }
        // A limit, or a rule for being blocked, is a safety net that may well go unused.
        let expected = endings.all.iter().filter(|ending| !ending.is_implied && ending.when < When::NoMove);
        for ending in expected.filter(|ending| tally.ended_by(ending.name) == 0) {
            let is_possible = rules.has_steps() || !is_out_of_reach(rules, ending);
            let why = if is_possible {
                "never happened"
            } else {
                "can never happen: no piece that it needs gets there"
            };
            let message =
                format!("The ending `{}` {why}. It says: {}", ending.name, ending_sentence(rules, ending));
            let awaited_ending = is_possible.then_some(ending.name);
            self.warnings.push(Warning { awaited_ending, ..Warning::new("ending-never-happens", message) });
        }
    }

    fn special_rules(&mut self, game: &FileGame) {
        for name in self.tally.unused_rules(game) {
            self.warn("rule-never-used", format!("No {name} happened in {} random games.", self.tally.games));
        }
    }

    fn length(&mut self, game: &FileGame) {
        let Self { rules, tally, .. } = *self;
        let endings = &rules.endings;
        let [at_cap, at_quiet] = [endings.length, endings.quiet]
            .map(|id| tally.share(id.map_or(0, |id| tally.ended_by(endings.get(id).name))));
        if at_cap > 0.1 || at_quiet > 0.9 {
            let (limit, rate) =
                if at_cap > 0.1 { ("cap on length", at_cap) } else { ("quiet limit", at_quiet) };
            let message = format!(
                "{} of random games ran to the {limit}. Bots learn little from such games: make the goal easier to reach, or let pieces go only forward.",
                percent(rate)
            );
            self.warn("runs-to-the-cap", message);
        }
        if endings.all.iter().all(|ending| ending.verdict == Verdict::Draw) {
            self.warn(
                "nobody-wins",
                "Every ending is a draw. Add one that wins, such as [endings.extinction].".to_owned(),
            );
        }
        if let Some(side) = Player::BOTH
            .into_iter()
            .find(|&side| wins_within(game, &game.start(), side, AT_ONCE, &mut 200_000))
        {
            self.warn(
                "over-at-once",
                format!("{} can force a win within the first {AT_ONCE} moves.", title(side)),
            );
        } else if tally.actions <= AT_ONCE * tally.games {
            self.warn("over-at-once", format!("Random games last {AT_ONCE} moves or fewer."));
        }
    }

    fn options(&mut self, variant: &Variant) {
        let changed: Vec<_> = variant.changes().into_iter().map(|(name, _)| name).collect();
        for option in variant.spec().options.iter().filter(|option| !changed.contains(&option.name)) {
            let name = option.name;
            for value in option.study {
                if let Err(error) = variant.with(name, value).and_then(build) {
                    let message = format!(
                        "The option {name}={value} cannot be used ({error}). If it is inherited, remove it with options.{name} = false."
                    );
                    self.warn("option-fails", message);
                }
            }
        }
    }
}

/// Whether `side` wins in `depth` actions whatever the dice and the opponent do. It gives up when `steps` run out.
fn wins_within<G: Game>(game: &G, state: &G::State, side: Player, depth: usize, steps: &mut usize) -> bool {
    if let Some(outcome) = game.turn(state).outcome() {
        return outcome == Outcome::win(side);
    }
    if depth == 0 || *steps == 0 {
        return false;
    }
    *steps -= 1;
    let mut actions = game.actions(state).into_iter();
    let wins = |action| wins_within(game, &game.after(state, action), side, depth - 1, steps);
    if game.turn(state) == Turn::Player(side) { actions.any(wins) } else { actions.all(wins) }
}
