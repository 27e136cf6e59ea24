//! The games that an inventor can begin from.

use evenboard_env::plumbing::{library_names, remember, template};
use evenboard_env::{AnyGame, Variant};
use evenboard_page::{Answer, drawn, picture};
use serde_json::{Value, json};

const SQUARES: &str = "blank-squares";
const HEXAGONS: &str = "blank-hexagons";

/// The text of a new game called `name`.
pub fn first_text(name: &str, from: &str) -> Answer<String> {
    let blank = template(name, None)?;
    Ok(match from {
        SQUARES => blank,
        HEXAGONS => {
            let heading = &blank[..blank.find("about = ").unwrap_or_default()];
            heading.to_owned() + include_str!("../starters/hexagons.toml")
        }
        _ => template(name, Some(from))?,
    })
}

pub fn cards() -> Answer {
    let card_of = |from: &str| -> Answer {
        let mut card = card(&AnyGame::new(Variant::new(&remember(&first_text(from, from)?)?))?);
        card["from"] = from.into();
        Ok(card)
    };
    Ok(json!({
        "blanks": [card_of(SQUARES)?, card_of(HEXAGONS)?],
        "library": library_names().into_iter().map(card_of).collect::<Answer<Vec<_>>>()?,
    }))
}

pub fn card(game: &AnyGame) -> Value {
    json!({ "about": game.variant().spec().summary, "view": drawn(&picture(game)) })
}
