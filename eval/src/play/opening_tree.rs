//! A tree of openings that several bots share. It is grown best first from their games, and backed up by minimax.
//!
//! A mean over bots averages their blind spots. With the tree, each meets the refutations that any of them has found.

use evenboard_env::{Action, Game, GameRng, Player, Turn};

use super::refutations::Refutations;
use crate::stats::Scores;

/// A move's value is drawn toward that of its position as if it had this many more games there.
const PRIOR_GAMES: f64 = 4.0;
/// The tree chooses the move in a position that has this many games. Below it, the bots do.
const KNOWN_FROM: f64 = 3.0;
/// With this many games, the moves after a set-up are worth a map.
const MAPPED_FROM: f64 = 50.0;
/// The constant of PUCT (Rosin, 2011), for scores from 0 to 1.
const EXPLORATION: f64 = 0.8;
/// The share of the prior that is spread evenly, so that a move which every bot overlooks is still tried.
const EVEN_SHARE: f64 = 0.25;
/// A bot's move is overruled only if another is better by this many standard errors, and by `LEAST_LOSS`.
const REFUTED_FROM: f64 = 2.0;
const LEAST_LOSS: f64 = 0.02;
const LEAST_VARIANCE: f64 = 0.01;

/// The bots' probability for each of a decision's legal actions.
pub(crate) type Policy<'a, G> = dyn Fn(&<G as evenboard_env::Rules>::State) -> Vec<f32> + 'a;

#[derive(Default)]
pub(crate) struct OpeningTree {
    root: Node,
}

#[derive(Default)]
struct Node {
    /// Who decides here; nobody at a roll or at the end.
    mover: Option<Player>,
    /// What the games through here were worth to White.
    games: Scores,
    /// White's score here by minimax.
    value: f64,
    /// Games through here that were chosen and are not yet played.
    pending: f64,
    children: Vec<(Action, Node)>,
    /// Empty until the tree first chooses here.
    priors: Vec<(Action, f64)>,
}

impl Node {
    fn child(&self, action: Action) -> Option<&Self> {
        self.children.iter().find(|(own, _)| *own == action).map(|(_, child)| child)
    }

    fn child_or_new(&mut self, action: Action) -> &mut Self {
        let index = self.children.iter().position(|(own, _)| *own == action).unwrap_or(self.children.len());
        if index == self.children.len() {
            self.children.push((action, Self::default()));
        }
        &mut self.children[index].1
    }

    /// The mean of the posterior of a move's value. The greatest of these is not flattered by being the greatest.
    fn value_of(&self, child: Option<&Self>) -> f64 {
        let games = child.map_or(0.0, |child| child.games.count);
        let value = child.map_or(0.0, |child| child.value);
        (games * value + PRIOR_GAMES * self.games.mean()) / (games + PRIOR_GAMES)
    }

    fn best(&self, mover: Player) -> Option<&(Action, Self)> {
        let worth = |child: &Self| f64::from(mover.sign()) * self.value_of(Some(child));
        self.children
            .iter()
            .filter(|(_, child)| child.games.count > 0.0)
            .max_by(|a, b| worth(&a.1).total_cmp(&worth(&b.1)))
    }

    /// Whether a move, which may never have been tried, is clearly worse than the best.
    fn refutes(&self, mover: Player, best: &Self, own: Option<&Self>) -> bool {
        let loss = f64::from(mover.sign()) * (self.value_of(Some(best)) - self.value_of(own));
        let weights =
            [Some(best), own].map(|child| child.map_or(0.0, |child| child.games.count) + PRIOR_GAMES);
        let variance = self.games.variance().max(LEAST_VARIANCE) * (weights[0].recip() + weights[1].recip());
        loss > LEAST_LOSS.max(REFUTED_FROM * variance.sqrt())
    }

    fn list_refutations(&self, line: &mut Vec<Action>, refutations: &mut Refutations) {
        if let Some(mover) = self.mover
            && let Some((better, best)) = self.best(mover)
        {
            let tried =
                self.children.iter().map(|(action, own)| (*action, self.refutes(mover, best, Some(own))));
            refutations.add(line, *better, tried, self.refutes(mover, best, None));
        }
        for (action, child) in &self.children {
            line.push(*action);
            child.list_refutations(line, refutations);
            line.pop();
        }
    }

    fn back_up(&mut self) {
        self.pending = 0.0;
        self.children.iter_mut().for_each(|(_, child)| child.back_up());
        if self.games.count == 0.0 {
            return;
        }
        self.value = match self.mover {
            Some(mover) => self.value_of(self.best(mover).map(|(_, child)| child)),
            None => {
                let gain = |(_, child): &(Action, Self)| match child.games.count {
                    0.0 => 0.0,
                    games => games * (child.value - child.games.mean()),
                };
                self.games.mean() + self.children.iter().map(gain).sum::<f64>() / self.games.count
            }
        };
    }

    fn discount(&mut self, factor: f64) {
        self.games = self.games.times(factor);
        self.priors.clear();
        self.children.iter_mut().for_each(|(_, child)| child.discount(factor));
    }

    /// The action with the greatest Q + c · P · √N / (1 + n).
    fn most_promising(&self, mover: Player) -> Action {
        let visits = |node: &Self| node.games.count + node.pending;
        let urgency = |&(action, prior): &(Action, f64)| {
            let child = self.child(action);
            f64::from(mover.sign()) * self.value_of(child)
                + EXPLORATION * prior * visits(self).sqrt() / (1.0 + child.map_or(0.0, visits))
        };
        self.priors
            .iter()
            .max_by(|a, b| urgency(a).total_cmp(&urgency(b)))
            .expect("a decision has an action")
            .0
    }
}

impl OpeningTree {
    /// The opening that most needs another game, among those that begin with `first` if that is given.
    pub fn choose<G: Game>(
        &mut self,
        game: &G,
        mut first: Option<Action>,
        policy: &Policy<G>,
        rng: &mut GameRng,
    ) -> Vec<Action> {
        let mut node = &mut self.root;
        let mut state = game.start();
        let mut line = Vec::new();
        loop {
            node.pending += 1.0;
            let action = match (first.take(), game.turn(&state)) {
                (Some(action), _) => action,
                (None, Turn::Over(_)) => return line,
                _ if node.games.count < KNOWN_FROM => return line,
                (None, Turn::Chance) => game.random_action(&state, rng, &mut Vec::new()),
                (None, Turn::Player(mover)) => {
                    if node.priors.is_empty() {
                        let actions = game.actions(&state);
                        let even = EVEN_SHARE / actions.len() as f64;
                        let priors = policy(&state)
                            .into_iter()
                            .map(|prior| even + (1.0 - EVEN_SHARE) * f64::from(prior));
                        node.priors = actions.into_iter().zip(priors).collect();
                    }
                    node.most_promising(mover)
                }
            };
            game.apply(&mut state, action);
            line.push(action);
            node = node.child_or_new(action);
        }
    }

    /// Adds games, each as its first actions and what it was worth to White.
    pub fn add<G: Game>(&mut self, game: &G, games: &[(Vec<Action>, f64)]) {
        for (line, worth) in games {
            let mut node = &mut self.root;
            let mut state = game.start();
            node.games.add(*worth);
            for &action in line {
                if let Turn::Player(mover) = game.turn(&state) {
                    node.mover = Some(mover);
                }
                game.apply(&mut state, action);
                node = node.child_or_new(action);
                node.games.add(*worth);
            }
        }
        self.root.back_up();
    }

    /// Makes the games so far count for less, since stronger bots will play the next.
    pub fn discount(&mut self, factor: f64) {
        self.root.discount(factor);
        self.root.back_up();
    }

    /// The moves that it has found to be clearly worse than another.
    pub fn refutations(&self) -> Refutations {
        let mut refutations = Refutations::default();
        self.root.list_refutations(&mut Vec::new(), &mut refutations);
        refutations
    }

    /// The position of the first move, and each action that was tried there, with White's score after it and the weight
    /// of its games. It is the start, unless the tree knows what follows its favourite set-up.
    pub fn first_actions<G: Game>(&self, game: &G) -> (G::State, Vec<(Action, f64, f64)>) {
        let (state, node, least_games) = match self.after_set_up(game) {
            // At the start every move was given several games. After a set-up, those with too few are left out.
            Some((state, node)) if state != game.start() => (state, node, KNOWN_FROM),
            _ => (game.start(), &self.root, f64::MIN_POSITIVE),
        };
        let tried = node.children.iter().filter(|(_, child)| child.games.count >= least_games);
        (state, tried.map(|(action, child)| (*action, child.value, child.games.count)).collect())
    }

    fn after_set_up<G: Game>(&self, game: &G) -> Option<(G::State, &Node)> {
        let mut node = &self.root;
        let mut state = game.start();
        while game.is_setting_up(&state) {
            let (action, child) =
                node.children.iter().max_by(|a, b| a.1.games.count.total_cmp(&b.1.games.count))?;
            game.apply(&mut state, *action);
            node = child;
        }
        (node.mover.is_some() && node.games.count >= MAPPED_FROM).then_some((state, node))
    }
}

#[cfg(test)]
mod tests {
    use evenboard_agent::Solver;
    use evenboard_env::{AnyGame, AnyState};

    use super::*;

    /// From random games alone.
    fn grown(game: &AnyGame, batches: usize) -> OpeningTree {
        let mut tree = OpeningTree::default();
        let rng = &mut GameRng::new(1);
        let even = |state: &AnyState| vec![1.0 / game.actions(state).len() as f32; game.actions(state).len()];
        for _ in 0..batches {
            let play = |_| {
                let mut line = tree.choose(game, None, &even, rng);
                let mut state = line.iter().fold(game.start(), |state, &action| game.after(&state, action));
                while game.turn(&state).outcome().is_none() {
                    line.push(game.random_action(&state, rng, &mut Vec::new()));
                    game.apply(&mut state, line[line.len() - 1]);
                }
                (line, game.turn(&state).outcome().unwrap().score(Player::White))
            };
            let games: Vec<_> = (0..32).map(play).collect();
            tree.add(game, &games);
        }
        tree
    }

    #[test]
    fn it_finds_the_result_that_random_play_gets_wrong_and_overrules_only_the_moves_that_lose_it() {
        // White wins most random games of hexapawn, and loses with perfect play.
        let game = AnyGame::parse("hexapawn").unwrap();
        let tree = grown(&game, 60);
        assert!(tree.root.value < 0.2, "{}", tree.root.value);
        let mut solver = Solver::new(&game, 16);
        let refutations = tree.refutations();
        let mut overruled = 0;
        for first in game.actions(&game.start()) {
            let state = game.after(&game.start(), first);
            let winning = solver.solve(&state).unwrap().best;
            for reply in game.actions(&state) {
                let played = refutations.overrule(&[first], reply);
                assert!(played == reply || winning.contains(&played));
                overruled += usize::from(played != reply);
            }
        }
        assert!(overruled >= 3, "{overruled}");
    }

    #[test]
    fn the_first_moves_are_those_after_a_set_up_that_is_short_enough_to_know() {
        // The games part at their third action. One goes its own way, and the others take one of two.
        let first_actions = |variant, games: usize| {
            let game = AnyGame::parse(variant).unwrap();
            let line = |number: usize| {
                let mut state = game.start();
                let action = |index: usize| {
                    let action = game.actions(&state)[index];
                    game.apply(&mut state, action);
                    action
                };
                ([0, 0, if number == 0 { 2 } else { number % 2 }].map(action).to_vec(), 0.5)
            };
            let mut tree = OpeningTree::default();
            tree.add(&game, &(0..games).map(line).collect::<Vec<_>>());
            let (state, actions) = tree.first_actions(&game);
            (game.is_setting_up(&state), actions.len())
        };
        assert_eq!(first_actions("dragon-chess", 60), (false, 2));
        assert_eq!(first_actions("dragon-chess", 20), (true, 1));
        assert_eq!(first_actions("dice-chess", 60), (true, 1));
        assert_eq!(first_actions("chess", 1), (false, 1));
    }

    #[test]
    fn an_empty_tree_overrules_nothing() {
        assert_eq!(OpeningTree::default().refutations().overrule(&[], Action(7)), Action(7));
    }
}
