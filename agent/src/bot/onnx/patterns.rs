//! [`Game::pattern_rules`] as operators, for every action index at once.

use evenboard_env::{Game, PATTERNS_PER_ACTION};

use super::proto::{Element, Graph};

const COLUMNS: &[(&str, i64)] = &[("axis", 1)];

/// Turns the scores of the policy's rows (batch × rows) into logits (batch × actions).
pub(super) fn logits<G: Game>(graph: &mut Graph, game: &G, flat_observation: &str, scores: &str) -> String {
    let actions = game.encoding().actions;
    let rules: Vec<_> = (0..actions).map(|index| game.pattern_rules(index)).collect();
    let entries = graph.cast(flat_observation, Element::Int32);
    let mut terms = vec![graph.columns(scores, 0..actions)];
    for pattern in 0..PATTERNS_PER_ACTION {
        let rules = || rules.iter().map(|rules| &rules[pattern]);
        let mut rows = graph.indices(
            &format!("pattern{pattern}_base"),
            &[actions],
            rules().map(|rule| actions + usize::from(rule.base)),
        );
        // A rule with fewer terms than the longest adds nothing for the rest.
        for term in 0..rules().map(|rule| rule.terms.len()).max().unwrap_or_default().max(1) {
            let of_rules = || rules().map(|rule| rule.terms.get(term).copied().unwrap_or_default());
            let name = format!("pattern{pattern}_term{term}");
            let features = graph.indices(
                &format!("{name}_entries"),
                &[actions],
                of_rules().map(|(feature, _)| feature.into()),
            );
            let worths = graph.indices(
                &format!("{name}_worths"),
                &[actions],
                of_rules().map(|(_, worth)| worth.into()),
            );
            let set = graph.op_with("Gather", &[&entries, &features], COLUMNS);
            let added = graph.op("Mul", &[&set, &worths]);
            rows = graph.op("Add", &[&rows, &added]);
        }
        terms.push(graph.op_with("GatherElements", &[scores, &rows], COLUMNS));
    }
    graph.op("Sum", &terms.iter().map(String::as_str).collect::<Vec<_>>())
}
