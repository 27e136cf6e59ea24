//! Learning curves, from the metrics.jsonl of runs.

use std::path::Path;

use evenboard_support::files::read_text;
use evenboard_support::refresh::latest;
use maud::{Markup, html};
use serde_json::Value;

use super::charts::{Line, legend, line_chart};
use super::elements::{is_empty, panel};

const MAX_BYTES: u64 = 16 << 20;
const MAX_POINTS: usize = 25;
/// The key, the title, a note, and whether it is a share. No times, so that equal runs have equal reports.
const CURVES: [(&str, &str, &str, bool); 9] = [
    ("white_score", "White's score in training", "With noise and random openings.", true),
    ("draw_rate", "Draws in training", "A climb to the top means shuffling.", true),
    ("mean_length", "Game length in training", "Actions, rolls included.", false),
    ("policy_loss", "Policy loss", "How far the network is from its own search.", false),
    ("value_loss", "Value loss", "How well it foresees the result.", false),
    ("policy_entropy", "Policy entropy", "How widely the network spreads its choices.", false),
    (
        "search_distance",
        "What search adds",
        "The KL divergence of the search's policy from the network's.",
        false,
    ),
    ("calibration_error", "Calibration error", "How far its foreseen scores are from the real ones.", true),
    ("wrong_resignations", "Wrong resignations", "Games that it would have given up and did not lose.", true),
];

/// A chart of each figure against games, with a line for each run. Runs without metrics are left out.
pub(super) fn learning_curves(runs: &[(&str, &Path)]) -> Markup {
    let read = |folder: &Path| -> Vec<Value> {
        let text = read_text(&latest(&folder.join("metrics.jsonl")), MAX_BYTES).unwrap_or_default();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    };
    let metrics: Vec<_> = runs.iter().map(|&(name, folder)| (name, read(folder))).collect();
    let chart = |title: &str, note: &str, is_share: bool, value_of: &dyn Fn(&Value) -> Option<f64>| {
        let point = |line: &Value| Some([line["games"].as_f64()?, value_of(line)?]);
        let line = |(name, lines): &(&str, Vec<Value>)| Line {
            name: (*name).to_owned(),
            points: smoothed(&lines.iter().filter_map(point).collect::<Vec<_>>()),
        };
        panel(title, note, line_chart(title, &metrics.iter().map(line).collect::<Vec<_>>(), is_share))
    };

    let checks = metrics.iter().flat_map(|(_, lines)| lines).flat_map(baselines);
    let mut opponents: Vec<_> = checks.filter_map(|check| check["agent"].as_str()).collect();
    opponents.sort_unstable();
    opponents.dedup();
    let score_against = |opponent: &str| {
        let score =
            |line: &Value| baselines(line).find(|check| check["agent"] == opponent)?["score"].as_f64();
        chart(&format!("Score against {opponent}"), "Short matches, so expect some noise.", true, &score)
    };
    let charts = html! {
        @for (key, title, note, is_share) in CURVES {
            (chart(title, note, is_share, &|line| line[key].as_f64()))
        }
    };
    html! {
        @if !is_empty(&charts) {
            @if runs.len() > 1 { (legend(runs.iter().map(|&(name, _)| name))) }
            div.charts {
                @for opponent in opponents { (score_against(opponent)) }
                (charts)
            }
        }
    }
}

/// Means of neighbouring points, since one line of metrics can rest on a handful of games.
fn smoothed(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mean = |run: &[[f64; 2]]| {
        [0, 1].map(|axis| run.iter().map(|point| point[axis]).sum::<f64>() / run.len() as f64)
    };
    points.chunks(points.len().div_ceil(MAX_POINTS).max(1)).map(mean).collect()
}

fn baselines(line: &Value) -> impl Iterator<Item = &Value> {
    line["baselines"].as_array().into_iter().flatten()
}
