//! The page of one training run.

use std::path::Path;

use evenboard_env::Player;
use evenboard_support::files::read_text;
use evenboard_support::words::{counted, variant_word};
use maud::{Markup, html};

use super::charts::elo_chart;
use super::curves::learning_curves;
use super::elements::{page, panel, section, warnings};
use super::games::{first_moves, games};
use super::intervals::gauges;
use crate::explain::Names;
use crate::matches::learning_curve::EloPoint;
use crate::report::text::{self, training_advice};
use crate::{Balance, Level, Verdict};

const MAX_CONFIG_BYTES: u64 = 1 << 20;

pub(crate) fn run_page(
    folder: &Path,
    hash: &str,
    training_games: u64,
    balance: &Balance,
    curve: &[EloPoint],
) -> String {
    let curves = learning_curves(&[("this bot", folder)]);
    let body = html! {
        @if let Some(level) = balance.levels.last() { (answer(training_games, balance, level)) }
        @if let Some(advice) = training_advice(curve) {
            (section("Would more training help?", &advice, strength(curve)))
        }
        (section("How it learned", "Each chart runs over the self-play games.", curves))
        @if let Some(level) = balance.levels.last() {
            @let games = html! { (games(&level.profile, &Names::default())) (first_moves(&level.profile, balance.margin)) };
            (section("What its games are like", "The finished bot against itself.", games))
        }
        @if let Ok(config) = read_text(&folder.join("config.toml"), MAX_CONFIG_BYTES) {
            (how_to_repeat(hash, balance, &config))
        }
    };
    page("Training run", &balance.variant, body)
}

fn answer(training_games: u64, balance: &Balance, level: &Level) -> Markup {
    let title = match level.verdict {
        Verdict::White => "This bot does better as White",
        Verdict::Black => "This bot does better as Black",
        Verdict::Fair => "This bot does as well in either seat",
        Verdict::Unclear => "This bot shows no clear edge for either seat",
    };
    let first_mover = match balance.first_mover {
        Player::White => "White is the first player.",
        Player::Black => "Black moves first in this variant.",
    };

    let shown = text::Level {
        name: "Against itself",
        score: level.score,
        interval: Some(level.interval),
        verdict: level.verdict,
    };
    let training = counted(training_games, "game");
    html! {
        section.answer {
            code { (balance.variant) }
            h1 { (title) }
            (gauges([(&Names::default(), shown)], balance.margin))
            p {
                "After " (training) " of training, it played itself " (counted(level.profile.games, "time")) ". "
                (first_mover)
                @if balance.opening > 0 { " Each game began with " (counted(balance.opening.into(), "random decision")) "." }
            }
            (warnings(&balance.warnings, true))
            p {
                "That is true of this bot only: another one trained the same way can give quite another figure. "
                "To judge the game itself, run in this folder "
                code.command { "evenboard study " (variant_word(&balance.variant, "final.bot")) }
            }
        }
    }
}

fn strength(curve: &[EloPoint]) -> Markup {
    let title = "Elo over the run";
    let note = "Each snapshot against the final bot, which stands at 0, with its 95% interval. Some of the late gain \
                comes from the falling learning rate, which a shorter run would have had too.";
    html! { div.charts { (panel(title, note, elo_chart(title, curve))) } }
}

fn how_to_repeat(hash: &str, balance: &Balance, config: &str) -> Markup {
    let lead = format!("The bot's hash is {hash}, and the closing games had seed {}.", balance.seed);
    section("To repeat it", &lead, html! { details { summary { "config.toml" } pre { (config) } } })
}
