import numpy as np
import pytest

import evenboard
from evenboard import Game, render_rgb
from helpers import SMALL, random_game


def test_pictures_keep_their_size_and_follow_the_game(variant):
    states = random_game(variant, 2)
    pictures = [render_rgb(state) for state in [states[0], states[len(states) // 2], states[-1]]]
    assert len({picture.shape for picture in pictures}) == 1
    assert (pictures[0].dtype, pictures[0].shape[2]) == (np.uint8, 3)
    assert len({picture.tobytes() for picture in pictures}) == 3


def test_a_move_changes_the_picture_where_it_is_made():
    state = Game("first-to-8").start()
    before, after = render_rgb(state), render_rgb(state.after("a3a4"))
    board = slice(24, 24 + 8 * 48)
    rows, columns = np.nonzero((before != after)[board, board].any(axis=2))
    assert (set(columns // 48), set(8 - rows // 48)) == ({0}, {3, 4})


@pytest.mark.parametrize("kind", [evenboard.AECEnv, evenboard.GymEnv, evenboard.VectorEnv])
def test_human_mode_prints_the_board(kind, capsys):
    kind(SMALL, render_mode="human").reset(seed=1)
    assert "1 |" in capsys.readouterr().out
    with pytest.raises(ValueError, match="render_mode 'svg'"):
        kind(SMALL, render_mode="svg")
