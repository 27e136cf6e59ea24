//! Agents that the user brings to a study, in place of the bots that it would train.

use std::collections::HashSet;

use evenboard_agent::plumbing::AgentFile;
use evenboard_env::Game;
use evenboard_eval::EvalError;
use evenboard_eval::study::{BotOrder, Decide, Design};

use super::StudyRequest;
use crate::TrainError;

#[derive(Default)]
pub(super) struct Brought {
    /// Each with the variant that it was trained on, if that is known.
    agents: Vec<(AgentFile, Option<String>)>,
    /// The variants that have agents of their own. The others are played by the base's.
    varied: HashSet<String>,
}

impl Brought {
    /// Reads the agents, and fits the design to them: they are measured once, and are never trained.
    pub fn read<G: Game>(request: &StudyRequest, base: &G, design: &mut Design) -> Result<Self, TrainError> {
        let load = |(number, file)| {
            let agent = AgentFile::load(file)?;
            let variant = request.agent_variants.get(number).cloned().or(agent.variant().map(str::to_owned));
            Ok::<_, TrainError>((agent, variant))
        };
        let agents = request.agents.iter().enumerate().map(load).collect::<Result<_, _>>()?;
        let mut brought = Self { agents, varied: HashSet::new() };
        if !brought.agents.is_empty() {
            design.brought = brought.agents.iter().map(|(agent, _)| agent.hash().to_owned()).collect();
            let variants = || brought.agents.iter().filter_map(|(_, variant)| variant.as_deref());
            // If none was trained on the base, they all play it.
            if variants().any(|variant| variant == design.variant) {
                brought.varied =
                    variants().filter(|&variant| variant != design.variant).map(str::to_owned).collect();
            }
            design.settings.method.seeds = brought.check(base, design)?;
        }
        if design.brought.is_empty() {
            return Ok(brought);
        }
        let settings = &mut design.settings;
        if settings.screen || settings.exploit || settings.method.goal().is_some() {
            return Err(TrainError::refused(
                "--screen, --exploit and --half-width train bots, so they take no --agent".to_owned(),
            ));
        }
        settings.confirm = false;
        settings.method.decide = Decide::Nothing;
        Ok(brought)
    }

    /// Gives the number of agents for each variant.
    fn check<G: Game>(&self, base: &G, design: &Design) -> Result<usize, TrainError> {
        let refuse = |reason: String| Err(TrainError::refused(format!("--agent: {reason}")));
        let count = self.of(&design.variant).count();
        if count < 2 {
            return refuse(
                "a study needs at least two that were trained apart; `balance` measures one".to_owned(),
            );
        }
        if design.brought.iter().collect::<HashSet<_>>().len() < design.brought.len() {
            return refuse("one is given twice, which would make the interval too narrow".to_owned());
        }
        if let Some(variant) = self.varied.iter().filter(|variant| self.of(variant).count() != count).min() {
            return refuse(format!(
                "{variant} has {} of them, and the base has {count}",
                self.of(variant).count()
            ));
        }
        for agent in self.of(&design.variant) {
            agent.contestant(base, "--agent")?;
        }
        Ok(count)
    }

    fn of<'a>(&'a self, variant: &'a str) -> impl Iterator<Item = &'a AgentFile> {
        let has_own = self.varied.contains(variant);
        let plays = move |own: &Option<String>| match own {
            Some(own) if self.varied.contains(own) => own == variant,
            _ => !has_own,
        };
        self.agents.iter().filter(move |(_, own)| plays(own)).map(|(agent, _)| agent)
    }

    /// Refuses agents for a variant that the study lacks, since they would be left out in silence.
    pub fn check_all_play(&self, variants: &[&str]) -> Result<(), TrainError> {
        match self.varied.iter().filter(|variant| !variants.contains(&variant.as_str())).min() {
            Some(variant) => Err(TrainError::refused(format!(
                "--agent: some are for {variant}, which --vary does not give"
            ))),
            None => Ok(()),
        }
    }

    pub fn supply<G: Game>(&self, order: &BotOrder<G>) -> Result<AgentFile, EvalError> {
        let agent = self.of(&order.game.variant().to_string()).nth(order.number).cloned();
        agent.ok_or_else(|| {
            EvalError::training("this study judges agents that you brought; give them again as --agent", true)
        })
    }
}
