pub(crate) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

pub(crate) fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

/// A clean sweep is rated as if one more game had been drawn, which keeps it finite.
pub(crate) fn elo_of_score(score: f64, games: u64) -> f64 {
    let least = 0.5 / (games as f64 + 1.0);
    let score = score.clamp(least, 1.0 - least);
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}
