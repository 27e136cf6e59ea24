use super::rules::Rules;
use super::types::Action;
use crate::EnvError;
use crate::view::{ActionView, EndingRule, View};

/// How a game is written down and shown to people.
pub trait Notation: Rules {
    /// The state as text, which together with the variant describes it wholly.
    fn position(&self, state: &Self::State) -> String;

    /// Reads and validates the text of a position.
    ///
    /// ```
    /// # use evenboard_env::AnyGame;
    /// let game = AnyGame::parse("first-to-8:width=3,height=3,rows=1")?;
    /// assert_eq!(game.parse_position("ppp/3/PPP w -")?, game.start());
    /// assert!(game.parse_position("pppp/4/PPPP w -").is_err());
    /// # Ok::<(), evenboard_env::EnvError>(())
    /// ```
    fn parse_position(&self, text: &str) -> Result<Self::State, EnvError>;

    /// A legal action or chance outcome as text, with no spaces.
    fn action_text(&self, state: &Self::State, action: Action) -> String;

    /// The state as a person sees it. Unless the game draws a board, it holds just the position's text.
    fn view(&self, state: &Self::State) -> View {
        let mut view = View::new(self, state, 0, 0);
        view.note(None, "position", self.position(state));
        view
    }

    /// A legal action or chance outcome as a person sees it.
    fn action_view(&self, state: &Self::State, action: Action) -> ActionView {
        ActionView::new(self.action_text(state, action))
    }

    /// A short name for the rule that ended a finished game, such as `checkmate`.
    fn ending(&self, _state: &Self::State) -> &'static str {
        "end"
    }

    /// What each [ending](Self::ending) is for. Reports use it to tell a goal that is never reached, or a game that
    /// runs into a limit. It may be left empty.
    fn ending_rules(&self) -> Vec<EndingRule> {
        Vec::new()
    }

    /// Short names of the special rules whose use is worth counting, such as `multi-jump`. At most 32.
    fn special_rules(&self) -> &[&'static str] {
        &[]
    }

    /// The special rules that a legal action or chance outcome uses: bit `i` stands for `special_rules()[i]`.
    fn rules_used(&self, _state: &Self::State, _action: Action) -> u32 {
        0
    }
}
