//! A game from a rules file as people read and write it.

mod dialects;
mod draughts;
mod read;
mod validate;
mod view;
mod write;

pub use dialects::{parse_any_dialect, with_jumper_field, without_jumper_field};
pub use draughts::is_pdn;
pub use read::{Strictness, is_tag};
pub use view::{action_view, drawing, ending_rules, fill_view};
pub use write::{move_text, position};
