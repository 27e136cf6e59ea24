//! A checkpoint: one safetensors file with all that a run needs to go on as if it had never stopped.

use std::collections::HashMap;
use std::sync::Arc;

use evenboard_agent::plumbing::cells::CellShape;
use evenboard_agent::plumbing::{Network, PolicyRows, VALUE_OUTPUTS, serialize_tensors};
use evenboard_env::Game;
use evenboard_support::format::check_version;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::metrics::Metrics;
use crate::learner::{Learner, LearnerState};
use crate::model::Model;
use crate::replay::{Replay, Sample};
use crate::setup::{Setup, Student};
use crate::training_loop::{Counters, Totals, TrainingLoop};
use crate::{Config, TrainError};

const FORMAT: &str = "evenboard-checkpoint";
const FORMAT_VERSION: u32 = 1;

/// What a run keeps besides its training.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct History {
    pub seconds: f64,
    /// The share of the budget that was spent at the last line of metrics.
    pub reported: f64,
    pub metrics: Vec<Metrics>,
}

#[derive(Serialize, Deserialize)]
struct Scalars {
    encoding_version: u32,
    steps: u64,
    counters: Counters,
    totals: Totals,
    history: History,
    /// What the run learned by, since its config file can be edited.
    #[serde(default)]
    recipe: serde_json::Value,
}

/// A run as a checkpoint holds it.
pub(super) struct Restored<'a, G: Game> {
    pub training: TrainingLoop<'a, G>,
    pub history: History,
    /// The config that it was written by, if it says.
    pub config: Option<Config>,
}

pub(super) enum Unusable {
    /// An earlier checkpoint may do instead.
    Damaged(String),
    /// Going back to an earlier one would throw good work away.
    Refused(String),
}

impl From<&str> for Unusable {
    fn from(reason: &str) -> Self {
        Self::Damaged(reason.to_owned())
    }
}

fn floats<'a>(values: impl IntoIterator<Item = &'a f32>) -> (Dtype, Vec<u8>) {
    (Dtype::F32, values.into_iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn shorts<'a>(values: impl IntoIterator<Item = &'a u16>) -> (Dtype, Vec<u8>) {
    (Dtype::U16, values.into_iter().flat_map(|value| value.to_le_bytes()).collect())
}

/// Over the scalars' text and the tensors in the order of their names.
fn checksum<'a>(scalars: &str, tensors: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> String {
    let mut tensors: Vec<_> = tensors.into_iter().collect();
    tensors.sort_by_key(|&(name, _)| name);
    let seed = crc32c::crc32c(scalars.as_bytes());
    tensors.into_iter().fold(seed, |sum, (_, data)| crc32c::crc32c_append(sum, data)).to_string()
}

pub(super) fn encode<G: Game>(
    config: &Config,
    training: &TrainingLoop<'_, G>,
    history: &History,
) -> Result<Vec<u8>, TrainError> {
    let samples = &training.replay.samples;
    let owners = samples.iter().flat_map(|sample| &sample.owners).map(|owner| owner.cast_unsigned());
    let sizes = samples.iter().flat_map(|sample| [sample.views, sample.features.len(), sample.policy.len()]);
    let mut tensors = match &training.model {
        Model::Own { learner, network } => {
            let [parameters, means, squares] = learner.parameters_and_moments();
            vec![
                ("learner.parameters", floats(&parameters)),
                ("learner.mean", floats(&means)),
                ("learner.square", floats(&squares)),
                ("player.parameters", floats(network.parameters())),
            ]
        }
        Model::Module { module, .. } => vec![("module.state", (Dtype::U8, module.save()?))],
    };
    tensors.extend([
        ("replay.layouts", (Dtype::U8, samples.iter().map(|sample| sample.layout).collect())),
        ("replay.sizes", (Dtype::U32, sizes.flat_map(|size| (size as u32).to_le_bytes()).collect())),
        ("replay.features", shorts(samples.iter().flat_map(|sample| &sample.features))),
        ("replay.rows", shorts(samples.iter().flat_map(|sample| &sample.rows))),
        ("replay.owners", (Dtype::I8, owners.collect())),
        ("replay.policy", floats(samples.iter().flat_map(|sample| &sample.policy))),
        ("replay.value", floats(samples.iter().flat_map(|sample| &sample.value))),
    ]);
    let scalars = Scalars {
        encoding_version: training.setup.game.encoding().version,
        steps: training.model.steps(),
        counters: training.counters.clone(),
        totals: training.totals.clone(),
        history: history.clone(),
        recipe: serde_json::json!(config.recipe()),
    };
    let scalars = serde_json::to_string(&scalars).expect("plain data");
    let metadata = HashMap::from([
        ("format".to_owned(), FORMAT.to_owned()),
        ("format_version".to_owned(), FORMAT_VERSION.to_string()),
        ("crc32c".to_owned(), checksum(&scalars, tensors.iter().map(|(name, (_, data))| (*name, &data[..])))),
        ("state".to_owned(), scalars),
    ]);
    let views = tensors.iter().map(|(name, (dtype, data))| {
        (
            (*name).to_owned(),
            TensorView::new(*dtype, vec![8 * data.len() / dtype.bitsize()], data)
                .expect("the data fits its shape"),
        )
    });
    Ok(serialize_tensors(views, metadata))
}

pub(super) fn decode<'a, G: Game>(
    bytes: &[u8],
    setup: &'a Setup<G>,
    config: &Config,
) -> Result<Restored<'a, G>, Unusable> {
    let unreadable = |_| Unusable::from("it is cut short, or is no checkpoint");
    let metadata =
        SafeTensors::read_metadata(bytes).map_err(unreadable)?.1.metadata().clone().unwrap_or_default();
    let text = |key: &str| metadata.get(key).map_or("", String::as_str);
    let version: u64 = text("format_version")
        .parse()
        .ok()
        .filter(|&version| version > 0 && text("format") == FORMAT)
        .ok_or("it is no checkpoint")?;
    check_version(version, FORMAT_VERSION).map_err(Unusable::Refused)?;
    let tensors = SafeTensors::deserialize(bytes).map_err(unreadable)?;
    if checksum(text("state"), tensors.iter().map(|(name, view)| (name, view.data()))) != text("crc32c") {
        return Err("its checksum is wrong".into());
    }
    let scalars: Scalars = serde_json::from_str(text("state")).map_err(|_| "its state cannot be read")?;
    config.check_can_resume_recipe(&scalars.recipe).map_err(Unusable::Refused)?;
    let mut training = TrainingLoop::new(setup, decode_model(&tensors, setup, &scalars)?);
    training.replay = decode_replay(&tensors, setup).ok_or("its replay is inconsistent")?;
    training.counters = scalars.counters;
    training.totals = scalars.totals;
    Ok(Restored { training, history: scalars.history, config: config.of_recipe(&scalars.recipe) })
}

fn decode_model<G: Game>(
    tensors: &SafeTensors<'_>,
    setup: &Setup<G>,
    scalars: &Scalars,
) -> Result<Model, Unusable> {
    let steps = scalars.steps;
    let architecture = match &setup.student {
        Student::Own(architecture) => architecture,
        Student::Module(module) => {
            let state = tensors.tensor("module.state").map_err(|_| "it has no module")?;
            module.load(state.data()).map_err(|error| Unusable::Refused(error.to_string()))?;
            return Ok(Model::Module { module: Arc::clone(module), steps });
        }
    };
    let parameters = |name: &str| {
        let values: Vec<f32> = values(tensors, name, f32::from_le_bytes).collect();
        let fits = values.len() == architecture.parameter_len()
            && scalars.encoding_version == setup.game.encoding().version;
        fits.then_some(values).ok_or_else(|| {
            Unusable::Refused(
                "it is of another network than the config describes; undo the config's change".into(),
            )
        })
    };
    let network = |name: &str| {
        parameters(name)
            .map(|values| Network::new(architecture.clone(), |room| room.copy_from_slice(&values)))
    };
    let moments = [parameters("learner.mean")?, parameters("learner.square")?];
    let learner = LearnerState { network: network("learner.parameters")?, moments, steps };
    let network = Arc::new(network("player.parameters")?);
    Ok(Model::Own { learner: Learner::new(learner, &setup.settings), network })
}

/// A missing tensor reads as empty, which the callers' length checks then refuse.
fn values<'a, T, const N: usize>(
    tensors: &SafeTensors<'a>,
    name: &str,
    read: fn([u8; N]) -> T,
) -> impl Iterator<Item = T> + use<'a, T, N> {
    tensors.tensor(name).map_or(&[][..], |view| view.data()).as_chunks().0.iter().copied().map(read)
}

fn decode_replay<G: Game>(tensors: &SafeTensors<'_>, setup: &Setup<G>) -> Option<Replay> {
    fn take<T>(values: impl Iterator<Item = T>, count: usize) -> Option<Box<[T]>> {
        Some(values.take(count).collect::<Box<[T]>>()).filter(|taken| taken.len() == count)
    }
    let below = |bound: usize| move |index: &u16| usize::from(*index) < bound;
    let sizes: Vec<_> =
        values(tensors, "replay.sizes", u32::from_le_bytes).map(|size| size as usize).collect();
    let mut layouts = values(tensors, "replay.layouts", u8::from_le_bytes);
    let [mut features, mut rows] =
        ["replay.features", "replay.rows"].map(|name| values(tensors, name, u16::from_le_bytes));
    let mut owners = values(tensors, "replay.owners", i8::from_le_bytes);
    let [mut policy, mut value] =
        ["replay.policy", "replay.value"].map(|name| values(tensors, name, f32::from_le_bytes));
    let encoding = setup.game.encoding();
    let sample = |&[views, feature_count, actions]: &[usize; 3]| {
        // A checkpoint without layouts has only the run's own.
        let layout =
            Some(layouts.next().unwrap_or(0)).filter(|&own| usize::from(own) < setup.variants.layouts())?;
        let architecture = setup.architecture(layout);
        let inputs = architecture.map_or(encoding.observation_len(), |own| own.inputs);
        let policy_rows = architecture.map_or(encoding.actions, |own| own.policy_rows);
        let parts = architecture.map_or(1, |own| PolicyRows::per_action(&encoding, own));
        let area = architecture.and_then(|own| own.cells.as_ref()).map_or(0, CellShape::area);
        let row_count = views.checked_mul(actions)?.checked_mul(parts)?;
        Some(Sample {
            layout,
            views: Some(views).filter(|&views| views > 0)?,
            features: take(features.by_ref().take_while(below(inputs)), feature_count)?,
            rows: take(rows.by_ref().take_while(below(policy_rows)), row_count)?,
            owners: take(&mut owners, views.checked_mul(area)?)?,
            policy: take(&mut policy, actions)?,
            value: take(&mut value, VALUE_OUTPUTS)?[..].try_into().ok()?,
        })
    };
    Some(Replay { samples: sizes.as_chunks().0.iter().map(sample).collect::<Option<_>>()? })
}
