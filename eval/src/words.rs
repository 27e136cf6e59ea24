//! Numbers as the terminal and the reports write them.

/// A fraction as a percentage.
pub fn percent(score: f64) -> String {
    format!("{:.1}%", 100.0 * score)
}

/// An interval of fractions as percentages.
pub fn percent_range([low, high]: [f64; 2]) -> String {
    format!("{} to {}", percent(low), percent(high))
}
