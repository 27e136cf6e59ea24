//! The page and its back end, over HTTP.

mod routes;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use evenboard_agent::plumbing::AgentSpec;
use evenboard_env::{Catalogue, Game};
use evenboard_page::Backend;
use serde_json::json;

use crate::arguments::{load_game, names_player};
use crate::failure::{Failure, Result};
use crate::http::{self, Guard};
use crate::output::{Output, log};

#[derive(clap::Args)]
pub struct Args {
    /// The variant that the page opens with, or a bot file to meet in its game [default: that of the first --agent, or the first game]
    variant: Option<String>,
    /// One more opponent, such as FILE.bot; may be repeated
    #[arg(long = "agent", value_name = "AGENT")]
    agents: Vec<String>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 8080, value_name = "N")]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets anyone on your network play
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into(), value_name = "ADDRESS")]
    host: IpAddr,
    /// A host name that the page may be reached by, besides its address; may be repeated
    #[arg(long = "allow-host", value_name = "NAME")]
    allowed_hosts: Vec<String>,
    /// The seed of the dice and of the agents' choices [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
}

pub fn run<G: Game>(args: Args, catalogue: &Catalogue<G>, output: Output) -> Result {
    let home = args.variant.as_deref().map(|text| load_game(catalogue, text)).transpose()?;
    let named_bot =
        args.variant.iter().filter(|text| names_player(catalogue, text) && !args.agents.contains(text));
    let guests = named_bot
        .chain(&args.agents)
        .map(|text| AgentSpec::read(text))
        .collect::<std::result::Result<_, _>>()?;
    let backend = Backend::new(catalogue.clone(), home, guests, args.seed.unwrap_or_else(rand::random))?;
    for note in backend.notes() {
        log(format_args!("note: {note}"));
    }

    let wanted = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(wanted).map_err(|error| {
        Failure::BadInput(format!("cannot listen on {wanted}: {error}; choose another --port or --host"))
    })?;
    let mut address = listener.local_addr()?;
    if !args.host.is_loopback() {
        log(format_args!("note: there is no password: anyone who can reach {address} can play, on this CPU"));
    }
    if args.host.is_unspecified() {
        address.set_ip(if args.host.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let url = format!("http://{address}/");
    output.print(&json!({ "url": url }), || format!("Play at {url} (Ctrl-C stops the server)"))?;

    Ok(http::serve(listener, routes::router(backend), Guard::new(args.host, &args.allowed_hosts))?)
}
