//! Plots of intervals. They are rows of HTML, so that their labels wrap and stay legible on a narrow screen.

use evenboard_support::words::{known_range, percent, percent_range, signed};
use maud::{Markup, html};

use crate::Verdict;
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
        let range = if interval[0] == interval[1] { "exact".to_owned() } else { known_range(interval) };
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
    ends: [&'static str; 2],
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
                div.ends { @for end in self.ends { span { (end) } } }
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

fn score_axis(margin: f64) -> Axis {
    Axis { centre: 0.5, reach: 0.5, margin, ends: ["← better for Black", "better for White →"] }
}

/// White's score as a reader first meets it: each side's share, and where that lies against the band that is fair.
pub(super) fn gauge(
    [white, black]: [&str; 2],
    score: f64,
    interval: [f64; 2],
    tone: Verdict,
    margin: f64,
) -> Markup {
    let [low, high] = interval;
    html! {
        div.gauge {
            div.ends {
                span { b { (percent(1.0 - score)) } " " (black) }
                span { (white) " " b { (percent(score)) } }
            }
            (score_axis(margin).track(&Row::score(html! {}, score, interval, tone)))
            p.note {
                "The green band is fair. "
                @if low == high { "The figure is exact." }
                @else if interval == [0.0, 1.0] { "There are too few bots to say how far off the figure may be." }
                @else { "The true figure for " (white) " is very likely " (percent_range(interval)) "." }
            }
        }
    }
}

/// White's scores, with the band that counts as fair.
pub(super) fn white_scores(rows: &[Row], margin: f64) -> Markup {
    score_axis(margin).plot(rows)
}

/// One player's scores against others.
pub(super) fn match_scores(rows: &[Row]) -> Markup {
    Axis { ends: ["← weaker", "stronger →"], ..score_axis(0.0) }.plot(rows)
}

/// Changes in White's score.
pub(super) fn differences(rows: &[Row]) -> Markup {
    let widest = rows.iter().flat_map(|row| row.interval).map(f64::abs).fold(0.01, f64::max);
    let reach = (widest * 10.0).ceil() / 10.0;
    Axis { centre: 0.0, reach, margin: 0.0, ends: ["← helps Black", "helps White →"] }.plot(rows)
}
