//! The commands, for a game that Evenboard has never heard of.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

fn json(folder: &TempDir, line: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twelve"));
    let output = command.current_dir(folder).args(line.split(' ')).arg("--json").output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_trained_bot_finds_the_value_that_the_solver_proves_and_exports() {
    let folder = TempDir::new().unwrap();
    let exact = json(&folder, "solve twelve")["value"].as_f64().unwrap();
    let run = json(&folder, "train twelve --out run --balance-games 10000");
    let white = run["balance"]["levels"][0]["score"].as_f64().unwrap();
    assert!(run["games"] == 15_000 && (white - exact).abs() < 0.02, "{white}, {exact}");
    assert_eq!(json(&folder, "export run --out twelve.onnx")["hash"], run["hash"]);
    assert!(json(&folder, "match twelve run/final.bot random --games 2000")["score"].as_f64() > Some(0.8));
}

#[test]
fn a_study_trains_and_varies_it() {
    let line = "study twelve --vary limit=8 --no-solve --seeds 2 --games 200 --set study.pairing_games=4";
    let study = json(&TempDir::new().unwrap(), line);
    assert!(study["effects"][0]["variant"] == "twelve:limit=8" && study["variants"][1]["bots"] == 2);
}

#[test]
fn the_page_is_served_for_it() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twelve"));
    let mut server = command.args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let greeting = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = greeting.split('/').nth(2).unwrap();
    let body = r#"{"variant": "twelve", "action": "roll"}"#;
    let mut stream = TcpStream::connect(address).unwrap();
    let head = format!("POST /api/act HTTP/1.0\r\nHost: {address}\r\nContent-Type: application/json\r\n");
    write!(stream, "{head}Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(answer.contains(r#""position":"0 0 white-rolls""#), "{answer}");
}
