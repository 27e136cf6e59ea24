//! The try at solving an endgame, which every bot makes before it searches.

use evenboard_agent::{Contestant, Solver};
use evenboard_env::testing::random_states;
use evenboard_env::{AnyGame, GameRng, Outcome, Turn};

#[test]
fn even_an_untrained_bot_keeps_a_win_near_the_end_of_any_game() {
    for (variant, plies_left) in [("clobber:width=4,height=4", 4), ("othello:size=4", 5), ("hex:size=3", 3)] {
        let game = AnyGame::parse(variant).unwrap();
        let mut solver = Solver::new(&game, 256);
        let mut agent = Contestant::parse("untrained:sims=290", &game, |_| None).unwrap().spawn().unwrap();
        let mut wins = 0;
        for seed in 0..20 {
            for state in random_states(&game, &mut GameRng::new(seed)).iter().rev().take(plies_left + 1) {
                let Turn::Player(mover) = game.turn(state) else { continue };
                let solution = solver.solve(state).unwrap();
                if solution.result == Some(Outcome::win(mover)) {
                    let action = agent.act(&game, state, &mut GameRng::new(1)).unwrap();
                    assert!(solution.best.contains(&action), "{variant}: {}", game.position(state));
                    assert_eq!(agent.estimate().unwrap().win, 1.0, "{variant}: {}", game.position(state));
                    wins += 1;
                }
            }
        }
        assert!(wins > 20, "{variant}: {wins}");
    }
}
