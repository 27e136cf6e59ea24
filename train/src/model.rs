//! What a run trains: our own network, or a module of the user's.

use std::sync::Arc;
use std::time::Instant;

use evenboard_agent::plumbing::{AgentFile, Network, OnnxFile, Outside};
use evenboard_agent::{Bot, PlayStyle};
use evenboard_env::{Game, GameRng};

use crate::TrainError;
use crate::config::keys::LearnerKeys;
use crate::learner::{Learner, LearnerState, Losses};
use crate::module::{Module, ModuleBatch};
use crate::replay::{Example, Replay};
use crate::selfplay::Inference;
use crate::setup::Setup;

pub(crate) enum Model {
    Own {
        learner: Learner,
        /// The weights that play.
        network: Arc<Network>,
    },
    Module {
        module: Arc<dyn Module>,
        steps: u64,
    },
}

impl Model {
    pub fn steps(&self) -> u64 {
        match self {
            Self::Own { learner, .. } => learner.steps,
            Self::Module { steps, .. } => *steps,
        }
    }

    /// Whether games can be played while it learns, with the weights from before.
    pub fn plays_a_copy(&self) -> bool {
        matches!(self, Self::Own { .. })
    }

    pub fn inference<G: Game>(&self, setup: &Setup<G>, layout: u8) -> Inference<G> {
        match self {
            Self::Own { network, .. } => {
                let adapted = setup
                    .variants
                    .adaptation(layout)
                    .map(|other| Arc::new(other.network(network.parameters())));
                Inference::of_network(adapted.as_ref().unwrap_or(network), &setup.settings)
            }
            Self::Module { module, .. } => Inference::Outside(Outside {
                network: Arc::clone(module) as _,
                values_chance: setup.values_chance(),
            }),
        }
    }

    /// Takes this many steps. Gives the sum of their losses, and the seconds of work that any thread could take.
    pub fn learn<G: Game>(
        &mut self,
        setup: &Setup<G>,
        replay: &Replay,
        count: u64,
        rate: f64,
    ) -> Result<(Losses, f64), TrainError> {
        let settings = &setup.settings;
        let keys = &settings.learner;
        let batch = |step: u64, layout: u8| -> Vec<Example<'_>> {
            let mut rng = GameRng::stream(settings.seed, step, "batch");
            (0..keys.batch_size).map(|_| replay.draw_in(layout, &mut rng)).collect()
        };
        let (learner, network) = match self {
            Self::Own { learner, network } => (learner, network),
            Self::Module { module, steps } => {
                let encoding = setup.game.encoding();
                let step = |_| {
                    let batch = ModuleBatch::new(&encoding, &batch(*steps, 0), rate, keys);
                    let [policy, value] = module.learn(&encoding, batch)?;
                    *steps += 1;
                    let losses = Losses { policy, value, ..Losses::default() };
                    if losses.is_finite() { Ok(losses) } else { Err(TrainError::Diverged { step: *steps }) }
                };
                return Ok(((0..count).map(step).sum::<Result<_, _>>()?, 0.0));
            }
        };

        // A batch has one layout, and each gets steps by its share of the replay.
        let mut steps_by_layout = vec![0; setup.variants.layouts()];
        let mut rng = GameRng::stream(settings.seed, learner.steps, "layouts");
        (0..count).for_each(|_| steps_by_layout[usize::from(replay.draw(&mut rng).sample.layout)] += 1);
        let mut losses = Losses::default();
        let mut parallel_seconds = 0.0;
        for (layout, steps) in (0..=u8::MAX).zip(steps_by_layout).filter(|&(_, steps)| steps > 0) {
            let mut take_steps = |learner: &mut Learner| -> Result<(), TrainError> {
                for _ in 0..steps {
                    let examples = batch(learner.steps, layout);
                    let began = Instant::now();
                    losses += learner.step(&examples, rate, keys)?;
                    parallel_seconds += began.elapsed().as_secs_f64();
                }
                Ok(())
            };
            let Some(adaptation) = setup.variants.adaptation(layout) else {
                take_steps(learner)?;
                continue;
            };
            let mut own = learner.parameters_and_moments();
            let moments = [adaptation.gather(&own[1]), adaptation.gather(&own[2])];
            let state = LearnerState { network: adaptation.network(&own[0]), moments, steps: learner.steps };
            let mut adapted = Learner::new(state, settings);
            take_steps(&mut adapted)?;
            for (own, copies) in own.iter_mut().zip(adapted.parameters_and_moments()) {
                adaptation.scatter(&copies, own);
            }
            let [parameters, means, squares] = own;
            let weights =
                Network::new(network.architecture().clone(), |room| room.copy_from_slice(&parameters));
            let state = LearnerState { network: weights, moments: [means, squares], steps: adapted.steps };
            *learner = Learner::new(state, settings);
        }
        Ok((losses, parallel_seconds))
    }

    pub fn play_learned_weights(&mut self, keys: &LearnerKeys) -> Result<(), TrainError> {
        if let Self::Own { learner, network } = self {
            *network = Arc::new(learner.snapshot(network, keys.averaging as f32)?);
        }
        Ok(())
    }

    /// The player that it is now.
    pub fn file<G: Game>(
        &self,
        setup: &Setup<G>,
        training: serde_json::Value,
    ) -> Result<AgentFile, TrainError> {
        let play = &setup.settings.play;
        let style = PlayStyle {
            candidates: play.candidates,
            value_scale: play.value_scale as f32,
            tolerance: play.tolerance as f32,
            // Alpha-beta would ask a module about one position at a time.
            alpha_beta_from: if self.plays_a_copy() { play.alpha_beta_from } else { PlayStyle::NEVER },
        };
        Ok(match self {
            Self::Own { network, .. } => Bot::new(&setup.game, Arc::clone(network), style, training).into(),
            Self::Module { module, .. } => {
                let name = format!("the export of {}", module.name());
                let model = module.to_onnx()?;
                AgentFile::Onnx(OnnxFile::new(
                    model,
                    &name,
                    &setup.game,
                    style,
                    setup.values_chance(),
                    &training,
                )?)
            }
        })
    }
}
