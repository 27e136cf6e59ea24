import json
import pickle

import numpy as np
import pytest

import evenboard
from evenboard import Dataset, Game, Network
from helpers import SMALL, first_legal, knows_nothing


def written(variant, agent, out, **keywords):
    return evenboard.write_dataset(variant, agent, out=out, progress=False, **keywords)


def joined(batches):
    return evenboard.Batch(*map(np.concatenate, zip(*batches, strict=True)))


@pytest.mark.parametrize("encoding", [1, 2])
def test_each_row_says_what_its_position_does(tmp_path, encoding):
    game = Game("dice-chess:mode=throne", encoding)
    data = written(game, "bot:sims=4", tmp_path, games=4, shard_rows=40)
    rows, moves, dense = data.records(), data.records("moves"), joined(data.batches(7))
    assert len(data.info["shards"]) > 1
    assert len(rows) == len(data)
    assert {game.state(text.decode()).turn for text in rows["position"]} == {"white", "black", "chance"}
    for number, row in enumerate(rows):
        state = game.state(row["position"].decode())
        own = moves[row["first_move"] :][: row["moves"]]
        assert np.array_equal(dense.observations[number], state.observation())
        assert np.array_equal(dense.scalars[number], state.scalars())
        assert np.array_equal(dense.masks[number], state.action_mask())
        assert np.allclose(dense.policies[number, own["action"]], own["policy"], atol=1e-3)
        assert own["visits"].sum() <= 4
        assert row["player"] == state.mover
        if row["action"] >= 0:
            assert state.action_text(row["action"]) == row["move"].decode()
        assert all(map(np.array_equal, data[number], (column[number] for column in dense)))
    assert moves["visits"].any()
    assert np.allclose(dense.wdl.sum(1), 1)
    games = data.records("games")
    assert np.array_equal(rows["game"][games["first_row"]], games["game"])


def test_a_shuffle_has_every_row_once_and_a_pickle_reads_the_same(tmp_path):
    data = written(SMALL, "untrained:sims=4", tmp_path, games=20, shard_rows=30)
    plain = joined(data.batches(8)).wdl
    shuffled = joined(pickle.loads(pickle.dumps(data)).batches(8, seed=1)).wdl
    assert not np.array_equal(plain, shuffled)
    assert sorted(map(tuple, plain)) == sorted(map(tuple, shuffled))


def test_a_row_of_dragon_chess_takes_under_a_kilobyte(tmp_path):
    data = written("dragon-chess", "bot:sims=4", tmp_path, games=8)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) / len(data) < 1000


def test_counts_of_visits_beyond_16_bits_are_kept(tmp_path):
    tiny = "first-to-8:width=2,height=3,rows=1"
    keys = {"selfplay.opening_share": 0}
    data = written(tiny, "mcts:sims=140000", tmp_path / "data", games=1, set=keys)
    assert data.records("moves")["visits"][: data.records()["moves"][0]].sum() == 140_000
    assert data.records("moves")["visits"].max() > 65_535


def test_a_network_and_a_policy_write_data_that_trains_a_bot(tmp_path):
    for name, agent in [("network", Network(knows_nothing, 4)), ("policy", first_legal)]:
        data = written(SMALL, agent, tmp_path / name, games=20)
        keys = {"monitor.checks": 0, "learner.batch_size": 16}
        run = evenboard.train(
            SMALL, data=data, out=tmp_path / f"{name}-run", set=keys, balance_games=2, progress=False
        )
        assert run["steps"] > 0
    assert set(data.records("moves")["policy"]) == {0, 1}


def test_what_is_no_whole_data_set_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="is not a data set"):
        Dataset(tmp_path)
    data = written(SMALL, "random", tmp_path, games=2)
    np.save(tmp_path / "moves-00000.npy", np.load(tmp_path / "moves-00000.npy")[::-1])
    with pytest.raises(ValueError, match="is damaged or was changed"):
        data[0]
    np.save(tmp_path / "moves-00000.npy", np.zeros(1))
    with pytest.raises(ValueError, match=r"moves-00000\.npy has 1 records"):
        next(data.batches())
    (tmp_path / "dataset.json").write_text(json.dumps(data.info | {"format_version": 2}))
    with pytest.raises(ValueError, match="later Evenboard"):
        Dataset(tmp_path)
