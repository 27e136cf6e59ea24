//! The workshop and its back end, over HTTP.

mod routes;
mod tables;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use evenboard_workshop::{Settings, Workshop};
use serde_json::json;

use crate::background::launcher;
use crate::failure::{Failure, Result};
use crate::http::{self, Guard};
use crate::output::{Output, log};

/// A browser keeps unsaved text and played games by port, so the same one is tried first.
const USUAL_PORTS: [u16; 2] = [8090, 0];

#[derive(clap::Args)]
pub struct Args {
    /// The rules file to open, or the folder to work in
    #[arg(default_value = ".", value_name = "FILE.toml")]
    file: PathBuf,
    /// The port to listen on; 0 picks a free one [default: 8090 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// How long the bot for each set of rules trains
    #[arg(long, default_value_t = 1.0, value_name = "M", value_parser = minutes)]
    bot_minutes: f64,
    /// The --max-minutes of each study and fix
    #[arg(long, value_name = "M", value_parser = minutes)]
    max_minutes: Option<f64>,
    /// Set a key of each study's and fix's config, such as study.margin=0.1; may be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

fn minutes(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&minutes: &f64| minutes > 0.0 && minutes.is_finite())
        .ok_or("not a number above 0")
}

pub fn run(args: Args, has_rules_files: bool, output: Output) -> Result {
    if !has_rules_files {
        return Err(Failure::BadInput(
            "the workshop is for rules files, and this program has only games in Rust; use `serve`"
                .to_owned(),
        ));
    }
    let limit = args.max_minutes.map(|minutes| format!("--max-minutes={minutes}"));
    let study_words = args.set.iter().map(|setting| format!("--set={setting}")).chain(limit).collect();
    let settings = Settings { launcher: launcher()?, bot_minutes: args.bot_minutes, study_words };
    let workshop = Workshop::open(&args.file, settings)?;

    let ports = args.port.as_ref().map_or(&USUAL_PORTS[..], std::slice::from_ref);
    let wanted: Vec<_> = ports.iter().map(|&port| SocketAddr::from((Ipv4Addr::LOCALHOST, port))).collect();
    let listener = TcpListener::bind(&wanted[..]).map_err(|error| {
        Failure::BadInput(format!("cannot listen on {}: {error}; choose another --port", wanted[0]))
    })?;
    let address = listener.local_addr()?;

    let token = secret();
    let url = format!("http://{address}/{token}/");
    output.print(&json!({ "url": url }), || format!("The workshop is at {url} (Ctrl-C closes it)"))?;
    // Other users can read a browser's command line, so that gets a ticket, which leads to the token just once.
    let ticket = secret();
    if !args.no_browser && open::that_detached(format!("http://{address}/{ticket}")).is_err() {
        log("note: no browser could be started; open that address in one");
    }
    let router = routes::router(workshop, &token, &ticket);
    Ok(http::serve(listener, router, Guard::new(address.ip(), &[]))?)
}

fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
