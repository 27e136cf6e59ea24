//! How sure are we?

use evenboard_support::words::{percent, percent_range};

use super::commands::Place;
use crate::VarianceShares;
use crate::explain::Names;
use crate::study::results::warnings::Remedy;
use crate::study::{BestPlay, Direction, Exploit, Findings, Judgement, Metric, Projection, WarningKind};

/// What the base's measurement rests on, what it leaves open, and what would close that.
pub(super) fn how_sure(findings: &Findings, names: &Names, place: Place) -> Vec<String> {
    let base = &findings.variants[0];
    let mut sentences = Vec::from_iter((!base.reliable).then(|| "This result is unreliable.".to_owned()));
    // An open question is part of the verdict.
    let warnings = base.shown_warnings().filter(|warning| warning.kind() != WarningKind::Open);
    sentences.extend(warnings.map(|warning| warning.text()));
    sentences.extend(base.basis(names));
    sentences.extend(base.settling());
    sentences.extend(base.measurement.variance_shares.map(largest_variance_source));
    sentences.extend(findings.exploit.iter().map(Exploit::words));
    // A second command beside a remedy would only confuse.
    let remedy = base.remedy();
    sentences.extend(remedy.map(|remedy| place.remedy(remedy)).or_else(|| base.to_halve(place)));
    sentences
}

impl Judgement {
    /// What its figures rest on.
    pub(crate) fn basis(&self, names: &Names) -> Vec<String> {
        let measured = &self.measurement;
        let mut sentences = Vec::new();
        if let Some(BestPlay { sims, training, opening_games, trained_side, .. }) = &measured.best_play {
            let training =
                if *training > 1 { format!(" and {training} times the training") } else { String::new() };
            let openings = if *opening_games > 0 {
                format!(" They share openings that {opening_games} more games found.")
            } else {
                String::new()
            };
            sentences.push(format!(
                "The best play is {} games between {} bots with {sims} simulations a move{training}.{openings}",
                measured.estimate.games, measured.estimate.bots
            ));
            sentences.extend(trained_side.map(|side| {
                format!("At first they played {} badly, so they were trained further.", names.side(side))
            }));
        }
        sentences.extend(measured.ordinary.as_ref().map(|ordinary| {
            format!(
                "Ordinary play is {} games between {} {} bots ({}).",
                ordinary.estimate.games,
                ordinary.estimate.bots,
                if self.screened { "fine-tuned" } else { "independently trained" },
                ordinary.level
            )
        }));
        sentences
    }

    /// The first thing to do about its warnings. More games are of no use while the bots are too weak.
    pub(super) fn remedy(&self) -> Option<Remedy> {
        let remedies = self.shown_warnings().filter_map(|warning| warning.remedy);
        remedies.min_by_key(|remedy| !matches!(remedy, Remedy::TrainingGames(_)))
    }

    fn to_halve(&self, place: Place) -> Option<String> {
        let Projection { bots, games, cost } = self.measurement.to_halve.filter(|_| !self.proven)?;
        let purpose = format!(
            "To halve the interval, which takes at least {bots} bots and {games} games and adds {cost:.1} times the work so far"
        );
        let half_width = (self.measurement.estimate.half_width() / 2.0).max(0.001);
        Some(place.resume(&purpose, &format!("--half-width {half_width:.3}")))
    }

    /// The trends are of ordinary play, and say nothing once stronger play has been measured.
    fn settling(&self) -> Option<String> {
        let of_score: Vec<_> =
            self.measurement.trends.iter().filter(|trend| trend.metric == Metric::Score).collect();
        let has_stronger = self.proven || self.measurement.best_play.is_some();
        if has_stronger || of_score.is_empty() || of_score.iter().any(|trend| trend.is_moving()) {
            return None;
        }
        let has_settled =
            of_score.len() > 1 && of_score.iter().all(|trend| trend.direction == Direction::Settled);
        Some(if has_settled {
            "A little more training or search hardly moves the score.".to_owned()
        } else {
            "It is not known whether stronger bots would give another score.".to_owned()
        })
    }
}

impl VarianceShares {
    /// Each source in words, with its share.
    pub(crate) fn sources(self) -> [(&'static str, f64); 4] {
        [
            ("the habits of single bots", self.runs),
            ("habits that change during training", self.snapshots),
            ("how two bots suit each other", self.pairings),
            ("the luck of single games", self.games),
        ]
    }
}

fn largest_variance_source(variance_shares: VarianceShares) -> String {
    let (source, _) =
        variance_shares.sources().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    format!("The largest part of the doubt comes from {source}.")
}

impl Exploit {
    fn words(&self) -> String {
        let meaning = if self.interval[0] > 0.5 {
            let [low, high] = self.white.map(percent);
            format!(
                "White scores {low} when that bot plays Black and {high} when it plays White, so perfect play could lie anywhere \
                 between those, or beyond."
            )
        } else {
            "It found no weakness, though a longer search for one might.".to_owned()
        };
        format!(
            "A bot trained only to beat one of these bots scores {} ({}) against it. {meaning}",
            percent(self.score),
            percent_range(self.interval)
        )
    }
}
