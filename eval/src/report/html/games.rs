//! What the games were like.

use evenboard_env::Player;
use evenboard_support::words::{counted, percent};
use maud::{Markup, html};

use super::charts::histogram;
use super::elements::{panel, table};
use super::intervals::{Row, white_scores};
use crate::explain::Names;
use crate::{Lengths, Profile, Verdict};

const FIRST_MOVES_SHOWN: usize = 8;

pub(super) fn games(profile: &Profile, names: &Names) -> Markup {
    html! {
        (results(profile, names))
        (tiles(profile))
        div.charts {
            (panel("Length", "Games by actions, rolls included.", histogram(&profile.lengths)))
            (panel("Endings", "The rule that ended each game.", endings(profile, names)))
            (panel("Special rules", "How often each came into play.", special_rules(profile)))
        }
    }
}

fn results(profile: &Profile, names: &Names) -> Markup {
    let parts = [
        ("black", format!("won by {}", names.side(Player::Black)), profile.black),
        ("unclear", "drawn".to_owned(), profile.draws),
        ("white", format!("won by {}", names.white()), profile.white),
    ];
    html! {
        div.results aria-hidden="true" {
            @for (class, _, games) in &parts { i class=(class) style={ "flex:" (games) } {} }
        }
        div.legend {
            @for (class, name, games) in parts {
                span { i class=(class) {} (percent(games as f64 / profile.games as f64)) " " (name) }
            }
        }
    }
}

fn tiles(profile: &Profile) -> Markup {
    let Lengths { p10, median, p90, .. } = profile.lengths;
    let comebacks = profile.lead.comeback_rate.map_or("–".to_owned(), percent);
    html! {
        div.tiles {
            div { b { (median) } "actions in the median game; 80% have " (p10) " to " (p90) }
            div { b { (format!("{:.1}", profile.branching)) } "legal actions in a decision" }
            div { b { (format!("{:.2}", profile.lead.changes)) } "lead changes in a game" }
            div { b { (comebacks) } "of wins came from far behind" }
            div { b { (profile.distinct_games) } "of " (counted(profile.games, "game")) " are distinct" }
        }
    }
}

fn endings(profile: &Profile, names: &Names) -> Markup {
    let rows = profile.endings.iter().map(|end| {
        let [white, draws, black] = [end.white, end.draws, end.black].map(|games| games.to_string());
        [end.ending.replace('-', " "), percent(end.share), white, draws, black]
    });
    table(["", "share", names.white(), "draw", names.side(Player::Black)], rows)
}

fn special_rules(profile: &Profile) -> Markup {
    let rules = profile.rules.iter();
    let rows =
        rules.map(|rule| [rule.rule.replace('-', " "), format!("{:.2}", rule.per_game), percent(rule.share)]);
    table(["", "uses a game", "in games"], rows)
}

/// Those of one player's games.
pub(super) fn first_moves(profile: &Profile, margin: f64) -> Markup {
    let rows = profile.first_moves.iter().take(FIRST_MOVES_SHOWN).map(|first| {
        let label = html! { code { (first.action) } " " small { (counted(first.games, "game")) } };
        Row::score(label, first.score, first.interval, Verdict::Unclear)
    });
    let note = format!(
        "The commonest of {}, with intervals over games. The scores show this bot's skill with each move as much as the \
         move's worth. The commonest opening, in any order, is {} ({} of the games).",
        counted(profile.first_moves.len() as u64, "first move"),
        profile.opening().actions.join(" "),
        percent(profile.opening().share)
    );
    panel("White's score by first move", &note, white_scores(&rows.collect::<Vec<_>>(), margin))
}
