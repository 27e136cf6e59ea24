//! A finished study: verdicts, effects and the ranking.

use serde::Serialize;

use super::effects::Comparison;
use crate::explain::Explanation;
use crate::study::design::layout::Layout;
use crate::study::{
    Combination, Design, Difference, Effect, Evidence, Exploit, FairKomi, Judgement, Settings, Skipped,
};
use crate::{VERSION, Verdict};

/// The study's copy of a rules file, whose original may be elsewhere or edited by now.
pub const RULES_FILE: &str = "studied-rules.toml";

/// What a study found. It holds no times and no paths outside the study's folder, so equal studies are equal.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    /// The base variant.
    pub variant: String,
    /// Each variant, the base first.
    pub variants: Vec<Judgement>,
    /// Each single change against the base.
    pub effects: Vec<Effect>,
    /// In a grid, each set of several changes against the base.
    pub combinations: Vec<Combination>,
    /// In a study that screens: the base's bots, fine-tuned on the base.
    pub control: Option<Judgement>,
    /// The variants that were left out.
    pub skipped: Vec<Skipped>,
    /// The variant to prefer.
    pub fairest: Fairest,
    /// How the base is won.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// The komi that should make the base even, if it has one that matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fair_komi: Option<FairKomi>,
    /// How far the base's bots can be exploited, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploit: Option<Exploit>,
    /// How the study was set up.
    pub settings: Settings,
    /// The seed.
    pub seed: u64,
    /// Evenboard's version.
    pub version: &'static str,
}

/// A study's judged cells, but for the second look at the fairest.
pub(crate) struct Cells {
    pub variants: Vec<Judgement>,
    pub control: Option<Judgement>,
    /// For each variant that was confirmed, the effect that screening gave.
    pub screened: Vec<Option<Difference>>,
}

/// The variant that comes nearest to being fair.
#[derive(Clone, Debug, Serialize)]
pub struct Fairest {
    /// The variant, in canonical form.
    pub variant: String,
    /// The file of its best bot within the study's folder; `None` if it has no bots.
    pub bot: Option<String>,
    /// A second measurement with fresh bots. The first has selection bias, since it was picked as the best.
    pub confirmation: Option<Judgement>,
    /// False if it is lopsided or unreliable, even though no other variant is better.
    pub recommended: bool,
}

impl Findings {
    pub(crate) fn new(
        design: &Design,
        layout: &Layout,
        Cells { mut variants, control, screened }: Cells,
        confirmation: Option<Judgement>,
    ) -> Self {
        for (rank, index) in (1..).zip(ranking(&variants)) {
            variants[index].rank = Some(rank);
        }
        let (effects, combinations) =
            Comparison { layout, variants: &variants, control: control.as_ref() }.effects(&screened);
        let chosen = &variants[fairest(&variants)];
        let last = confirmation.as_ref().unwrap_or(chosen);
        let bot = last.bot.clone();
        let recommended = last.reliable && may_be_fair(last) && may_be_fair(chosen);
        Self {
            variant: design.variant.clone(),
            fairest: Fairest { variant: chosen.measurement.variant.clone(), bot, confirmation, recommended },
            variants,
            effects,
            combinations,
            control,
            skipped: layout.skipped.clone(),
            explanation: None,
            fair_komi: None,
            exploit: None,
            settings: design.settings.clone(),
            seed: design.seed,
            version: VERSION,
        }
    }

    /// The variants, the fairest first.
    pub fn ranked(&self) -> Vec<&Judgement> {
        ranking(&self.variants).into_iter().map(|index| &self.variants[index]).collect()
    }

    /// The cells that are not ranked: the control, and the second look at the fairest.
    pub fn unranked(&self) -> impl Iterator<Item = &Judgement> {
        self.control.iter().chain(&self.fairest.confirmation)
    }

    /// Every change against the base with its `option=value,...`, single ones first.
    pub fn differences(&self) -> Vec<(String, Difference, &Evidence)> {
        let singles = self
            .effects
            .iter()
            .map(|one| (format!("{}={}", one.option, one.value), one.difference, &one.evidence));
        singles
            .chain(self.combinations.iter().map(|set| (set.options.clone(), set.difference, &set.evidence)))
            .collect()
    }

    /// The variant to try out, which is the base unless another is recommended, and the file of its best bot.
    pub fn to_play(&self) -> (&str, Option<&str>) {
        let base = &self.variants[0];
        let fairest = &self.fairest;
        if fairest.recommended && base.verdict != Verdict::Fair {
            (&fairest.variant, fairest.bot.as_deref())
        } else {
            (&self.variant, base.bot.as_deref())
        }
    }

    /// The effect of the single change `option=value`.
    pub fn effect(&self, change: &str) -> Option<&Effect> {
        self.effects.iter().find(|effect| change == format!("{}={}", effect.option, effect.value))
    }
}

pub(crate) fn may_be_fair(judged: &Judgement) -> bool {
    matches!(judged.verdict, Verdict::Fair | Verdict::Unclear)
}

/// By the largest edge that is not ruled out, so that a lucky score with a wide interval does not come first.
fn ranking(variants: &[Judgement]) -> Vec<usize> {
    let mut indices: Vec<_> = (0..variants.len()).collect();
    indices.sort_by(|&a, &b| variants[a].largest_edge.total_cmp(&variants[b].largest_edge));
    indices
}

/// The first in the ranking that may be fair without being a dead draw or unreliable. Failing that, the first, though
/// a dead draw gives way to any that may be fair.
pub(crate) fn fairest(variants: &[Judgement]) -> usize {
    let indices = ranking(variants);
    let is_lively = |&index: &usize| !variants[index].is_drawish() && may_be_fair(&variants[index]);
    let passed_over = variants[indices[0]].is_drawish();
    let lively = || indices.iter().copied().filter(is_lively);
    lively()
        .find(|&index| variants[index].reliable)
        .or(lively().next().filter(|_| passed_over))
        .unwrap_or(indices[0])
}

#[cfg(test)]
mod tests {
    use evenboard_env::{AnyGame, Player};

    use super::*;
    use crate::Estimate;
    use crate::study::Measurement;

    fn fairest_of(variants: &[([f64; 2], f64)]) -> usize {
        let game = AnyGame::parse("first-to-8").unwrap();
        let spec =
            Design::new(game.variant(), 1, Settings::default(), String::new()).cell("first-to-8", false);
        let judged = |&(interval, draw_rate): &([f64; 2], f64)| {
            let estimate = Estimate { interval, ..Estimate::exact((interval[0] + interval[1]) / 2.0) };
            let measurement = Measurement::bare(&spec.variant, estimate, Some(draw_rate), Player::White);
            Judgement::new(&spec, spec.name(), measurement, String::new(), Verdict::DEFAULT_MARGIN)
        };
        fairest(&variants.iter().map(judged).collect::<Vec<_>>())
    }

    #[test]
    fn neither_a_wide_interval_nor_a_dead_draw_passes_for_the_fairest() {
        let vague = ([0.3, 0.7], 0.1);
        let slight = ([0.51, 0.56], 0.1);
        let lopsided = ([0.8, 0.9], 0.1);
        let dead = ([0.49, 0.51], 0.95);
        assert_eq!(fairest_of(&[vague, slight]), 1);
        assert_eq!(fairest_of(&[dead, lopsided, vague]), 2);
        assert_eq!(fairest_of(&[lopsided, dead]), 1);
        assert_eq!(fairest_of(&[slight, ([0.43, 0.57], 0.1)]), 1);
    }
}
