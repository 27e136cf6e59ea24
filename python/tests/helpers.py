import random
from pathlib import Path

import numpy as np

import evenboard

ROOT = Path(__file__).resolve().parents[2]
VARIANTS = ["first-to-8", "dice-chess", "dice-chess:mode=throne", "dice-chess:mode=home-row", "dragon-chess"]
SMALL = "first-to-8:height=4,rows=1,width=4"


def random_game(variant, seed):
    """Every state of one random game, the last included."""
    rng, states = (
        random.Random(seed),
        [(variant if isinstance(variant, evenboard.Game) else evenboard.Game(variant)).start()],
    )
    while (state := states[-1]).turn != "over":
        states.append(state.after(rng.choice(state.legal_actions() or list(state.chance_outcomes()))))
    return states


def first_legal(state):
    return state.legal_actions()[0]


def knows_nothing(observations, masks):
    return np.zeros(masks.shape, np.float32), np.zeros(len(masks), np.float32)
