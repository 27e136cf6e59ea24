//! What an exported page tells its engine, and the back end that is made from that.

use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentSpec;
use evenboard_env::AnyGame;
use evenboard_env::plumbing::remember;
use serde::{Deserialize, Serialize};

use crate::backend::{Backend, read};
use crate::refusal::Answer;

#[derive(Serialize, Deserialize)]
pub(crate) struct ExportedGame {
    pub variant: String,
    /// The rules file, if the game is from one.
    pub rules: Option<String>,
    /// The game's page of the manual, if it has one.
    pub manual: Option<String>,
    /// What records call the bot.
    pub bot_name: String,
}

impl Backend<AnyGame> {
    /// The back end of an exported page, from the settings and the bot's file that the page carries.
    pub fn of_exported(settings: &[u8], bot: &[u8], seed: u64) -> Answer<Self> {
        let ExportedGame { variant, rules, manual, bot_name } = read(settings)?;
        rules.as_deref().map(remember).transpose()?;
        let mut catalogue = AnyGame::catalogue();
        let home = catalogue.parse(&variant)?;
        if let Some(manual) = manual {
            catalogue = catalogue.with_rules(home.variant().spec().name, manual.leak());
        }
        let bot = AgentSpec::of_bot(&bot_name, Bot::from_bytes(bot, &bot_name)?)?;
        Self::for_one_game(catalogue, home, Some(bot), seed)
    }
}
