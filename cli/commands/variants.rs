use evenboard_env::{AnyGame, Game, OptionKind, OptionSpec, Variant};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::output::{Output, table};

#[derive(clap::Args)]
pub struct Args {
    /// List this game alone
    game: Option<String>,
}

pub fn run(args: Args, output: Output) -> Result {
    let specs = match &args.game {
        Some(name) => vec![AnyGame::load(name)?.variant().spec()],
        None => AnyGame::specs().to_vec(),
    };
    let games =
        specs.into_iter().map(|spec| Ok(AnyGame::new(Variant::new(spec))?)).collect::<Result<Vec<_>>>()?;
    output.print(&json!({ "games": games.iter().map(game_json).collect::<Vec<_>>() }), || {
        games.iter().map(game_text).collect::<Vec<_>>().join("\n")
    })
}

pub fn game_json(game: &AnyGame) -> Value {
    let (spec, encoding) = (game.variant().spec(), game.encoding());
    json!({
        "game": spec.name,
        "summary": spec.summary,
        "options": spec.options.iter().map(|option| option_json(option, game.variant())).collect::<Vec<_>>(),
        "observation_shape": encoding.shape,
        "actions": encoding.actions,
        "encoding_version": encoding.version,
    })
}

fn option_json(option: &OptionSpec, defaults: &Variant) -> Value {
    let (kind, range, step, values) = match option.kind {
        OptionKind::Flag => ("boolean", None, None, json!([true, false])),
        OptionKind::Integer(min, max) => ("integer", Some([min, max]), Some(1.0), Value::Null),
        OptionKind::Halves(min, max) => ("number", Some([min, max]), Some(0.5), Value::Null),
        OptionKind::Choice(choices) => ("choice", None, None, json!(choices)),
        _ => ("position", None, None, Value::Null),
    };
    json!({
        "name": option.name,
        "type": kind,
        "range": range,
        "step": step,
        "values": values,
        "default": defaults.get(option.name),
        "default_follows": option.default.strip_prefix('='),
        "help": option.help,
        "applies_when": option.applies_when.map(|(option, value)| json!({ "option": option, "value": value })),
        "study": option.study,
    })
}

fn game_text(game: &AnyGame) -> String {
    let (spec, encoding) = (game.variant().spec(), game.encoding());
    let rows = spec.options.iter().map(|option| {
        let values = match option.kind {
            OptionKind::Flag => "true, false".to_owned(),
            OptionKind::Integer(min, max) => format!("{min} to {max}"),
            OptionKind::Halves(min, max) => format!("{min} to {max} by 0.5"),
            OptionKind::Choice(choices) => choices.join(", "),
            other => other.to_string(),
        };
        let when = option
            .applies_when
            .map(|(option, value)| format!(" (with {option}={value})"))
            .unwrap_or_default();
        [option.name.to_owned(), option.default.to_owned(), values, format!("{}{when}", option.help)]
    });
    let ([planes, ranks, files], actions) = (encoding.shape, encoding.actions);
    format!(
        "{}: {}\nObservation {planes}x{ranks}x{files}, {actions} actions.\n\n{}",
        spec.name,
        spec.summary,
        table(["option", "default", "values", "meaning"], rows)
    )
}
