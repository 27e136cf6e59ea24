//! The moves that a tree of openings has refuted, in a form that can be sent to another machine.

use evenboard_env::Action;
use serde::{Deserialize, Serialize};

/// They are sorted by their lines.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Refutations(Vec<Refutation>);

#[derive(Clone, Serialize, Deserialize)]
struct Refutation {
    line: Vec<Action>,
    better: Action,
    /// Whether a move that is not among the exceptions is refuted.
    refutes_others: bool,
    exceptions: Vec<Action>,
}

impl Refutations {
    /// Adds the position after `line`. Each move that was tried there comes with whether it is refuted.
    pub fn add(
        &mut self,
        line: &[Action],
        better: Action,
        tried: impl Iterator<Item = (Action, bool)>,
        refutes_others: bool,
    ) {
        let exceptions: Vec<_> =
            tried.filter(|&(_, is_refuted)| is_refuted != refutes_others).map(|(action, _)| action).collect();
        if refutes_others || !exceptions.is_empty() {
            let place = self.0.partition_point(|other| other.line[..] < *line);
            self.0.insert(place, Refutation { line: line.to_vec(), better, refutes_others, exceptions });
        }
    }

    /// The action that is played when a bot chooses this one after `line`.
    pub fn overrule(&self, line: &[Action], chosen: Action) -> Action {
        let Ok(place) = self.0.binary_search_by(|other| other.line[..].cmp(line)) else { return chosen };
        let Refutation { better, refutes_others, exceptions, .. } = &self.0[place];
        if *refutes_others != exceptions.contains(&chosen) { *better } else { chosen }
    }
}
