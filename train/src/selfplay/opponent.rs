//! An agent that decides by itself: the fixed opponent of a best response, or a player whose search is not ours.

use evenboard_agent::plumbing::visits_and_policy;
use evenboard_agent::{Agent, AgentError, Contestant};
use evenboard_env::{Action, Game, Player};

use super::moment::Moment;

pub(super) struct Opponent<G: Game> {
    /// With none it plays both, and its choices are learned.
    pub side: Option<Player>,
    pub agent: Box<dyn Agent<G>>,
}

impl<G: Game> Opponent<G> {
    /// It takes each side in turn.
    pub fn for_game(contestant: &Contestant<G>, number: u64) -> Result<Self, AgentError> {
        Ok(Self { side: Some(Player::BOTH[(number % 2) as usize]), ..Self::on_both_sides(contestant)? })
    }

    pub fn on_both_sides(contestant: &Contestant<G>) -> Result<Self, AgentError> {
        let mut agent = contestant.spawn()?;
        agent.new_game()?;
        Ok(Self { side: None, agent })
    }

    /// What there is to learn from the decision that it has just made.
    pub fn moment(&self, game: &G, state: &G::State, ply: usize, chosen: Action) -> Option<Moment<G::State>> {
        if self.side.is_some() {
            return Some(Moment::of_value(state.clone(), ply, None));
        }
        let actions = Some(game.actions(state)).filter(|actions| actions.len() > 1)?;
        let (visits, policy) = visits_and_policy(&*self.agent, &actions, chosen);
        let moment = Moment::of_value(state.clone(), ply, self.agent.estimate());
        Some(Moment { actions, policy: policy.into(), visits: visits.into(), ..moment })
    }
}
