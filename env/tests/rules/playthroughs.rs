//! One recorded game for each encoding, so that a change of rules, text, features or indices shows as a diff.

use std::fmt::Write;

use evenboard_env::{AnyGame, Game, GameRng, Turn, Variant};

const RECORDED_ACTIONS: usize = 120;

#[test]
fn recorded_games_play_out_the_same() {
    for spec in AnyGame::specs() {
        let game = AnyGame::new(Variant::new(spec)).unwrap();
        let (mut state, mut rng, mut record) = (game.start(), GameRng::new(1), String::new());
        for step in 0..RECORDED_ACTIONS {
            // Chosen by text, so that the order of generation is free to change.
            let mut actions = game.actions(&state);
            actions.sort_by_key(|&action| game.action_text(&state, action));
            let Some(&action) = actions.get(rng.below(actions.len())) else { break };
            if step % 10 == 0 {
                let mut features = Vec::new();
                game.features(&state, &mut features);
                features.sort_unstable();
                writeln!(record, "\n{}\n{features:?}", game.position(&state)).unwrap();
            }
            write!(record, "{}", game.action_text(&state, action)).unwrap();
            if game.turn(&state) != Turn::Chance {
                write!(record, "={}", game.action_index(&state, action)).unwrap();
            }
            record.push(if step % 10 == 9 { '\n' } else { ' ' });
            game.apply(&mut state, action);
        }
        insta::assert_snapshot!(format!("{}-encoding-{}", spec.name, game.encoding().version), record);
    }
}
