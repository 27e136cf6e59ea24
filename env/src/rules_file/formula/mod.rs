//! From the text of a formula to a checked [`Expr`](super::rules::Expr).
//!
//! `syntax` parses, and `checker` resolves each name: to one of the file's, to one of the `primitives`, or to one of
//! the named `parts`, which are themselves formulas.

mod checked;
mod checker;
mod errors;
mod parts;
mod primitives;
mod reference;
mod syntax;

pub use checker::{Names, check, check_definition, is_reserved};
pub(super) use primitives::directions_named;
pub(super) use reference::formula_names;
pub use reference::formula_table;
