//! The back ends of the page for playing: one for each pair of rules and bot.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use evenboard_agent::Bot;
use evenboard_agent::plumbing::AgentSpec;
use evenboard_env::AnyGame;
use evenboard_page::{Answer, Backend};
use evenboard_workshop::Workshop;
use serde::Deserialize;

const MAX_KEPT: usize = 4;
/// In place of a bot's file name.
const NO_BOT: &str = "search";

/// The part of an address that says what is played, and against which bot.
#[derive(Clone, PartialEq, Eq, Deserialize)]
pub struct Table {
    file: String,
    variant: String,
    bot: String,
}

/// A table with what it was made of. Its bot may be trained further, and the text of its rules may be edited.
#[derive(PartialEq)]
struct Key {
    table: Table,
    rules: String,
    bot_written_at: Option<SystemTime>,
}

#[derive(Default)]
pub struct Tables(Mutex<VecDeque<(Key, Arc<Backend<AnyGame>>)>>);

impl Tables {
    pub fn backend(&self, workshop: &Workshop, table: Table) -> Answer<Arc<Backend<AnyGame>>> {
        let bot = Some(table.bot.as_str()).filter(|&bot| bot != NO_BOT);
        let (rules, bot_file) = workshop.table(&table.file, &table.variant, bot)?;
        let bot_written_at = bot_file.as_ref().and_then(|file| file.metadata().ok()?.modified().ok());
        let key = Key { table, rules, bot_written_at };
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, backend)) = kept.iter().find(|(other, _)| *other == key) {
            return Ok(Arc::clone(backend));
        }
        let game = workshop.compile(&key.table.file, &key.rules)?;
        let bot = bot_file.map(|file| AgentSpec::of_bot("bot", Bot::load(file)?)).transpose()?;
        let backend = Arc::new(Backend::for_one_game(AnyGame::catalogue(), game, bot, rand::random())?);
        kept.truncate(MAX_KEPT - 1);
        kept.push_front((key, Arc::clone(&backend)));
        Ok(backend)
    }
}
