//! Pig, whose first player wins 53.06% of the games under optimal play (Neller and Presser, "Optimal Play of the
//! Dice Game Pig", The UMAP Journal 25.1, 2004). Try `cargo run --release -p pig -- study pig --half-width 0.004`.

mod game;

use evenboard_env::Catalogue;

fn main() -> std::process::ExitCode {
    let catalogue = Catalogue::new(&[&game::SPEC], game::Pig::new);
    evenboard::main(&catalogue.with_preset("pig", "games = 20_000"))
}
