//! When so many games are the same that an interval says little.

/// With fewer distinct games than this share, an interval from fixed policies is a seventh too narrow or worse.
const DISTINCT_SHARE: f64 = 0.75;

pub(crate) fn are_repetitive(distinct: u64, all: u64) -> bool {
    (distinct as f64) < DISTINCT_SHARE * all as f64
}

/// A warning, if few of the games or pairs that `who` played were distinct.
pub(crate) fn repeats_warning(who: &str, distinct: u64, all: u64, unit: &str) -> Option<String> {
    are_repetitive(distinct, all).then(|| {
        format!(
            "{who}: only {distinct} of the {all} {unit} were distinct. Repeats count as new evidence, so the interval \
             and any verdict hold for these few games only; vary them with more openings, as by --opening 4"
        )
    })
}
