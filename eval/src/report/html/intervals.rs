//! Plots of intervals. They are rows of HTML, so that their labels wrap and stay legible on a narrow screen.

use evenboard_env::Player;
use evenboard_support::words::{capitalised, percent, percent_range, signed};
use maud::{Markup, html};

use crate::Verdict;
use crate::explain::Names;
use crate::report::text::Level;
use crate::study::Difference;

pub(super) struct Row {
    label: Markup,
    value: f64,
    interval: [f64; 2],
    /// The verdict whose colour it has.
    tone: Verdict,
    value_text: String,
    interval_text: String,
}

impl Row {
    pub fn score(label: Markup, value: f64, interval: [f64; 2], tone: Verdict) -> Self {
        let range = match interval {
            [0.0, 1.0] => "too few bots to say more".to_owned(),
            [low, high] if low == high => "exact".to_owned(),
            _ => percent_range(interval),
        };
        Self { label, value, interval, tone, value_text: percent(value), interval_text: range }
    }

    pub fn difference(
        label: Markup,
        difference @ Difference { change, interval, significant, .. }: Difference,
    ) -> Self {
        let tone = match (significant, change > 0.0) {
            (false, _) => Verdict::Unclear,
            (true, true) => Verdict::White,
            (true, false) => Verdict::Black,
        };
        Self {
            label,
            value: change,
            interval,
            tone,
            value_text: signed(change),
            interval_text: difference.range(),
        }
    }
}

/// Symmetric about `centre`, with a band of `margin` either side of it.
struct Axis {
    centre: f64,
    reach: f64,
    margin: f64,
    /// What the two ends mean.
    ends: [String; 2],
}

impl Axis {
    /// In percent of the axis, from the left.
    fn position(&self, value: f64) -> f64 {
        (50.0 + 50.0 * (value - self.centre) / self.reach).clamp(0.0, 100.0)
    }

    fn span(&self, class: &str, [low, high]: [f64; 2]) -> Markup {
        let left = self.position(low);
        let width = self.position(high) - left;
        html! { i class=(class) style=(format!("left:{left:.2}%;width:{width:.2}%")) {} }
    }

    fn track(&self, row: &Row) -> Markup {
        html! {
            div class={ "track " (row.tone) } aria-hidden="true" {
                (self.span("band", [self.centre - self.margin, self.centre + self.margin]))
                (self.span("range", row.interval))
                (self.span("dot", [row.value; 2]))
            }
        }
    }

    fn ticks(&self) -> Markup {
        let tick = |step: f64| match 100.0 * (self.centre + step * self.reach) {
            value if self.centre > 0.0 => format!("{value:.0}%"),
            0.0 => "0".to_owned(),
            value => format!("{value:+.0}"),
        };
        html! {
            div.axis aria-hidden="true" {
                div.ticks { @for step in [-1.0, -0.5, 0.0, 0.5, 1.0] { span { (tick(step)) } } }
                div.ends { @for end in &self.ends { span { (end) } } }
            }
        }
    }

    fn plot(&self, rows: &[Row]) -> Markup {
        html! {
            @if !rows.is_empty() {
                div.intervals {
                    @for row in rows {
                        div.row {
                            div.name { (row.label) }
                            (self.track(row))
                            div.figure { b { (row.value_text) } " " span { (row.interval_text) } }
                        }
                    }
                    div.row { (self.ticks()) }
                }
            }
        }
    }
}

fn score_axis(names: &Names, margin: f64) -> Axis {
    let ends =
        [format!("← better for {}", names.side(Player::Black)), format!("better for {} →", names.white())];
    Axis { centre: 0.5, reach: 0.5, margin, ends }
}

/// White's scores as a reader first meets them: each side's share, and where that lies against the band that is fair.
pub(super) fn gauges<'a>(levels: impl IntoIterator<Item = (&'a Names, Level)>, margin: f64) -> Markup {
    let levels: Vec<_> = levels.into_iter().collect();
    let has_range = |(_, level): &(_, Level)| level.interval.is_some_and(|[low, high]| low < high);
    html! {
        div.gauges {
            @for (names, level) in &levels {
                @let interval = level.interval.unwrap_or([level.score; 2]);
                div.gauge {
                    p { (level.name) " " b { (capitalised(&level.finding(names))) } }
                    (score_axis(names, margin).track(&Row::score(html! {}, level.score, interval, level.verdict)))
                    div.ends {
                        span { (names.title(Player::Black)) " " b { (percent(1.0 - level.score)) } }
                        span { (names.title(Player::White)) " " b { (percent(level.score)) } }
                    }
                }
            }
            p.note {
                "Each side's share of the wins, with a draw as half. The green band is fair."
                @if levels.iter().any(has_range) { " A bar shows how far off its dot may be." }
            }
        }
    }
}

/// White's scores in the game's own names, with the band that counts as fair.
pub(super) fn scores_of(names: &Names, rows: &[Row], margin: f64) -> Markup {
    score_axis(names, margin).plot(rows)
}

/// The same for White and Black.
pub(super) fn white_scores(rows: &[Row], margin: f64) -> Markup {
    scores_of(&Names::default(), rows, margin)
}

/// One player's scores against others.
pub(super) fn match_scores(rows: &[Row]) -> Markup {
    Axis { centre: 0.5, reach: 0.5, margin: 0.0, ends: ["← weaker", "stronger →"].map(str::to_owned) }
        .plot(rows)
}

/// Changes in White's score.
pub(super) fn differences(rows: &[Row]) -> Markup {
    let widest = rows.iter().flat_map(|row| row.interval).map(f64::abs).fold(0.01, f64::max);
    let reach = (widest * 10.0).ceil() / 10.0;
    Axis { centre: 0.0, reach, margin: 0.0, ends: ["← helps Black", "helps White →"].map(str::to_owned) }
        .plot(rows)
}
