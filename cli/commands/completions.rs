use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::Cli;
use crate::failure::Result;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, output: Output) -> Result {
    // Into a buffer, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "evenboard", &mut script);
    let script = String::from_utf8_lossy(&script);
    output.print(&json!({ "shell": args.shell.to_string(), "script": script }), || script.to_string())
}
