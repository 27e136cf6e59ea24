use std::path::{Path, PathBuf};

use evenboard_agent::plumbing::write_atomically;
use evenboard_agent::{Bot, Precision};
use evenboard_env::AnyGame;
use serde_json::json;

use crate::arguments::ForceArg;
use crate::failure::{Failure, Result};
use crate::output::{Output, shell_word};

#[derive(clap::Args)]
pub struct Args {
    /// A finished run's folder, or a bot file
    #[arg(value_name = "RUN|FILE.bot")]
    source: PathBuf,
    /// The file to write; its extension, .bot or .onnx, chooses the format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Store the weights of a .bot as 16-bit floats, at half the size
    #[arg(long)]
    half: bool,
    #[command(flatten)]
    force: ForceArg,
}

pub fn run(args: Args, output: Output) -> Result {
    let out = args.out.display().to_string();
    let is =
        |format: &str| args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format));
    if !is("bot") && !is("onnx") {
        return Err(Failure::BadInput(format!(
            "--out {out}: the extension chooses the format (allowed: .bot, .onnx)"
        )));
    }
    if args.half && is("onnx") {
        return Err(Failure::BadInput(format!("--half is for .bot files; {out} would hold 32-bit floats")));
    }
    let bot = load(&args.source)?;
    args.force.check(&args.out)?;
    let written = if is("onnx") {
        write_atomically(&args.out, &bot.to_onnx(&AnyGame::parse(bot.variant())?)?)?;
        bot
    } else {
        bot.save(&args.out, if args.half { Precision::Half } else { Precision::Full })?;
        Bot::load(&args.out)?
    };
    output.print(&json!({ "file": out, "variant": written.variant(), "hash": written.hash() }), || {
        format!("Wrote {out}: a bot for {}, hash {}.", written.variant(), written.hash())
    })
}

fn load(source: &Path) -> Result<Bot> {
    if !source.is_dir() {
        return Ok(Bot::load(source)?);
    }
    let (finished, config) = (source.join("final.bot"), source.join("config.toml"));
    if finished.exists() {
        return Ok(Bot::load(finished)?);
    }
    let [folder, config_word] = [source, &config].map(|path| shell_word(&path.display().to_string()));
    Err(Failure::BadInput(if config.exists() {
        format!(
            "the run in {folder} is not finished; go on with: evenboard train {config_word} --out {folder} --resume"
        )
    } else {
        format!("{folder} is not a run's folder: it has no final.bot")
    }))
}
