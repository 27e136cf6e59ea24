"""Single-thread rates of OpenSpiel, by CPU time. Run alone, it prints them as JSON."""

import json
import random
import time
from collections.abc import Callable

import pyspiel

ROLLOUTS = 25
SIMULATIONS = 200


def rate(work: Callable[[], float], seconds: float = 1.5) -> float:
    """Repeat `work`, which returns how much it did."""
    done, start = 0.0, time.process_time()
    while time.process_time() - start < seconds:
        done += work()
    return done / (time.process_time() - start)


def open_spiel(name: str) -> dict[str, float]:
    game = pyspiel.load_game(name)

    def episode(observe: bool = True) -> float:
        state = game.new_initial_state()
        while not state.is_terminal():
            if observe:
                state.observation_tensor()
                state.legal_actions_mask()
            state.apply_action(random.choice(state.legal_actions()))
        return len(state.history())

    def search(rollouts: int, simulations: int, work: float) -> Callable[[], float]:
        evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1000, False, 1, False)

        def step() -> float:
            bot.step(game.new_initial_state())
            return work

        return step

    length = sum(episode(False) for _ in range(150)) / 150
    return {
        # Two simulations of many rollouts: the only way to OpenSpiel's all-C++ playout loop from Python.
        "playout_steps_per_s": rate(search(ROLLOUTS, 2, 2 * ROLLOUTS * length)),
        "python_observed_steps_per_s": rate(episode),
        "mcts_sims_per_s": rate(search(1, SIMULATIONS, SIMULATIONS)),
        "mean_length": length,
    }


if __name__ == "__main__":
    print(json.dumps({name: open_spiel(name) for name in ("breakthrough", "chess")}, indent=1))
