//! A bot's network as an ONNX model, described in docs/onnx.md.

mod cells;
mod graph;
mod parts;
mod patterns;
mod proto;

use evenboard_env::Game;
use prost::Message;
use proto::{Element, Entry, Graph, Model, OperatorSet};
pub(super) use proto::{Envelope, Interface};

use super::Bot;
use crate::network::cells::CellTensors;
use crate::network::{Architecture, Network};
use crate::{AgentError, PlayStyle};

pub(super) const FORMAT: &str = "evenboard-onnx";
pub(super) const FORMAT_VERSION: u32 = 1;
// Old enough for any runtime in use.
const IR_VERSION: i64 = 7;
const OPSET: i64 = 13;
/// The logit of an illegal action. It is finite so that an empty mask gives zeros, not NaN.
const ILLEGAL_LOGIT: f32 = -1e30;
const WDL: usize = 3;

impl Bot {
    /// The content of an `.onnx` file: `observation`, any `scalars` and `mask` in, `policy` and `wdl` out, for any batch size.
    pub fn to_onnx<G: Game>(&self, game: &G) -> Result<Vec<u8>, AgentError> {
        let game = &self.in_own_encoding(game);
        let network = self.network_for(game)?;
        let mut metadata = metadata(game, &self.variant, self.style, network.architecture().values_chance);
        metadata.push(("hash", self.hash.clone()));
        let model = Model {
            ir_version: IR_VERSION,
            producer_name: "evenboard".to_owned(),
            producer_version: env!("CARGO_PKG_VERSION").to_owned(),
            graph: graph_of(&network, game),
            opset_import: vec![OperatorSet { version: OPSET }],
            metadata_props: entries(metadata),
        };
        Ok(model.encode_to_vec())
    }
}

/// What a file says of a network that was trained on `variant`, and that reads `game` in its present encoding.
pub(super) fn metadata<G: Game>(
    game: &G,
    variant: &str,
    style: PlayStyle,
    values_chance: bool,
) -> Vec<(&'static str, String)> {
    let mut metadata = vec![
        ("format", FORMAT.to_owned()),
        ("format_version", FORMAT_VERSION.to_string()),
        ("variant", variant.to_owned()),
        ("encoding_version", game.encoding().version.to_string()),
        ("fingerprint", game.encoding().fingerprint.to_string()),
        ("play", serde_json::to_string(&style).expect("plain numbers")),
        ("values_chance", values_chance.to_string()),
    ];
    metadata.extend(game.variant().spec().rules_text().map(|rules| ("rules", rules.to_owned())));
    metadata
}

/// What adds the metadata to any file that it is appended to, since protocol buffers merge when they are joined.
pub(super) fn metadata_suffix(metadata: Vec<(&str, String)>) -> Vec<u8> {
    Envelope { graph: Vec::new(), metadata_props: entries(metadata) }.encode_to_vec()
}

fn entries(metadata: Vec<(&str, String)>) -> Vec<Entry> {
    metadata.into_iter().map(|(key, value)| Entry { key: key.to_owned(), value }).collect()
}

fn graph_of<G: Game>(network: &Network, game: &G) -> Graph {
    let encoding = game.encoding();
    let architecture = network.architecture();
    let mut graph = Graph { name: game.variant().spec().name.to_owned(), ..Graph::default() };
    let observation = graph.add_input("observation", Element::Float, &encoding.shape);
    let scalars =
        (encoding.scalars > 0).then(|| graph.add_input("scalars", Element::Float, &[encoding.scalars]));
    let mask = graph.add_input("mask", Element::Int8, &[encoding.actions]);
    let tensors: Vec<_> = (architecture.tensors().into_iter())
        .map(|slot| graph.floats(&slot.name, &slot.shape, &network.parameters()[slot.range]))
        .collect();
    let (sparse_tensors, cell_tensors) = tensors.split_at(architecture.sparse_tensors());

    let mut flat = graph.op("Flatten", &[&observation]);
    if let Some(scalars) = &scalars {
        flat = graph.op_with("Concat", &[scalars, &flat], &[("axis", 1)]);
    }
    let inputs = graph.columns(&flat, 0..encoding.inputs);
    let mut branches = Vec::new();
    if architecture.has_sparse_branch() {
        branches.push(sparse_outputs(&mut graph, game, architecture, sparse_tensors, [&flat, &inputs]));
    }
    if let Some(shape) = &architecture.cells {
        let weights = CellTensors::new(shape, cell_tensors.iter().map(String::as_str));
        // Only training reads it, and a runtime warns of a constant that nothing uses.
        graph.initializer.retain(|tensor| tensor.name != weights.owner);
        branches.push(cells::outputs(&mut graph, game, shape, &weights, &inputs));
    }
    let [value, logits] = [0, 1].map(|output| {
        graph.op("Sum", &Vec::from_iter(branches.iter().map(|branch| branch[output].as_str())))
    });

    let policy = masked_softmax(&mut graph, &logits, &mask);
    graph.add_output("policy", &policy, encoding.actions);
    let wdl_logits = graph.columns(&value, 0..WDL);
    let wdl = graph.op("Softmax", &[&wdl_logits]);
    graph.add_output("wdl", &wdl, WDL);
    graph
}

/// Gives the sparse branch's value outputs, and its logits for every action index.
fn sparse_outputs<G: Game>(
    graph: &mut Graph,
    game: &G,
    architecture: &Architecture,
    tensors: &[String],
    [flat_observation, inputs]: [&str; 2],
) -> [String; 2] {
    let hidden_layers = architecture.layers.len();
    let linear = |graph: &mut Graph, layer: usize, input: &str, attributes: &[(&str, i64)]| {
        graph.op_with("Gemm", &[input, &tensors[2 * layer], &tensors[2 * layer + 1]], attributes)
    };
    let hidden = |graph: &mut Graph, layer: usize, input: &str| {
        let sums = linear(graph, layer, input, &[]);
        graph.op("Relu", &[&sums])
    };
    let trunk = hidden(graph, 0, inputs);
    let mut logits = linear(graph, hidden_layers + 1, &trunk, &[("transB", 1)]);
    if let Some(layout) = &game.encoding().parts {
        logits = parts::logits(graph, game, layout, flat_observation, &logits);
    } else if architecture.reads_patterns {
        logits = patterns::logits(graph, game, flat_observation, &logits);
    }
    let last = (1..hidden_layers).fold(trunk, |input, layer| hidden(graph, layer, &input));
    [linear(graph, hidden_layers, &last, &[]), logits]
}

fn masked_softmax(graph: &mut Graph, logits: &str, mask: &str) -> String {
    let legal = graph.cast(mask, Element::Bool);
    let (lowest, zero) =
        (graph.floats("illegal_logit", &[], &[ILLEGAL_LOGIT]), graph.floats("zero", &[], &[0.0]));
    let masked = graph.op("Where", &[&legal, logits, &lowest]);
    let shares = graph.op("Softmax", &[&masked]);
    graph.op("Where", &[&legal, &shares, &zero])
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use evenboard_env::{AnyGame, Variant};

    use super::*;

    /// The Python tests run the models; this one needs no runtime.
    #[test]
    fn every_value_is_defined_once_and_before_its_use() {
        for spec in AnyGame::specs() {
            let game = AnyGame::new(Variant::new(spec)).unwrap();
            let model = Model::decode(&*Bot::untrained(&game, 1).to_onnx(&game).unwrap()).unwrap();
            assert!(
                model.metadata_props.iter().any(|entry| entry.key == "variant" && entry.value == spec.name)
            );
            let (graph, mut defined) = (model.graph, HashSet::new());
            let constants = graph.initializer.iter().map(|tensor| &tensor.name);
            assert!(
                graph.input.iter().map(|input| &input.name).chain(constants).all(|name| defined.insert(name))
            );
            for node in &graph.node {
                assert!(node.input.iter().all(|input| defined.contains(input)), "{}", node.name);
                assert!(defined.insert(&node.output[0]), "{}", node.name);
            }
            assert!(graph.output.iter().all(|output| defined.contains(&output.name)));
        }
    }
}
