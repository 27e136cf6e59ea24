import copy
import gc
import json
import pickle
import threading
import weakref

import numpy as np
import onnxruntime
import pytest

import evenboard
from evenboard import Bot, Game, GymEnv, Network, balance, match, search, self_play
from helpers import SMALL, knows_nothing, random_game

THRONE = "dice-chess:mode=throne"


def decisions(variant, count):
    states = (state for seed in range(20) for state in random_game(variant, seed))
    return [state for state in states if state.player is not None][:count]


@pytest.mark.parametrize("variant", ["first-to-8", THRONE])
def test_a_shipped_bots_network_plays_the_bots_own_games(variant, tmp_path, monkeypatch):
    def games(agent):
        match(variant, agent, "random", games=2, opening=2, record=tmp_path / "games.jsonl", force=True)
        return evenboard.read_records(tmp_path / "games.jsonl")["actions"]

    monkeypatch.chdir(tmp_path)
    for file in ["my.bot", "my.onnx"]:
        Bot.shipped(variant).save(file)
    session = onnxruntime.InferenceSession("my.onnx")

    def without_logarithm(observations, masks):
        return session.run(None, {"observation": observations, "mask": masks})

    def predict(observations, masks):
        policy, wdl = without_logarithm(observations, masks)
        with np.errstate(divide="ignore"):
            return np.log(policy), wdl

    network = Network(predict, search="gumbel", **Bot.load("my.bot").style)
    assert games(network) == games("my.bot:search=gumbel")
    with pytest.raises(ValueError, match="return their logarithm"):
        games(Network(without_logarithm))


@pytest.mark.parametrize("sims", [1, 12])
def test_a_batch_is_searched_as_each_state_alone(variant, sims):
    sizes, weights = [], np.random.default_rng(1).integers(-8, 9, Game(variant).observation_shape)

    def by_weights(observations, masks):
        sizes.append(len(masks))
        # Sums of whole numbers are exact, whatever the batch.
        sums = (observations * weights).sum((1, 2, 3))
        return np.arange(masks.shape[1]) * sums[:, None] % 7 / 2, (sums % 21 - 10) / 10

    network, states = Network(by_weights, sims), decisions(variant, 20)
    actions, policies, values = search(network, states, seed=5)
    assert len(sizes) <= sims + 1
    assert actions.tolist() == [network.act(state, seed=5 + number) for number, state in enumerate(states)]
    assert policies.sum(1) == pytest.approx(1, abs=1e-5)
    for state, policy, value in zip(states, policies, values, strict=True):
        assert set(np.flatnonzero(policy)) <= set(state.legal_actions())
        assert abs(value) <= 1 or len(state.legal_actions()) == 1


def test_the_function_gets_what_a_state_gives(variant):
    states = [state for state in decisions(variant, 30) if len(state.legal_actions()) > 1]
    seen = []
    search(Network(lambda *arrays: seen.append(arrays) or knows_nothing(*arrays), 1), states)
    ((observations, masks),) = seen
    assert (observations.dtype, masks.dtype) == (np.float32, np.int8)
    assert np.array_equal(observations, [state.observation() for state in states])
    assert np.array_equal(masks, [state.action_mask() for state in states])


@pytest.mark.parametrize("method", ["gumbel", "alpha-beta"])
def test_a_value_is_for_the_side_to_move(method):
    def by_material(observations, masks):
        lead = observations[:, 0].sum((1, 2)) - observations[:, 1].sum((1, 2))
        return np.zeros(masks.shape), np.tanh(lead / 3)[:, None]

    result = match("first-to-8", Network(by_material, 24, search=method), "random", games=10)
    assert result["agents"][0]["agent"] == "by_material:sims=24"
    assert result["score"] >= 0.8


def test_threads_share_calls_on_the_calling_thread_and_change_no_result():
    calls = []

    def counted(observations, masks):
        calls.append((threading.get_ident(), len(masks)))
        return knows_nothing(observations, masks)

    alone, spread = (balance(SMALL, Network(counted, 8), games=40, threads=count) for count in [1, 16])
    assert alone == spread
    assert alone["levels"][0]["lead"]["source"] == "estimate"
    assert {thread for thread, _ in calls} == {threading.get_ident()}
    assert max(size for _, size in calls) > 1


def test_a_network_is_an_opponent_that_can_be_pickled_and_collected():
    network = Network(knows_nothing, 4, name="mine", search="gumbel", candidates=3, values_chance=True)
    env = GymEnv(SMALL, network, side="black")
    env.reset(seed=1)
    restored = pickle.loads(pickle.dumps(env))
    restored.reset(seed=1)
    assert restored.game_state == env.game_state != env.game.start()
    assert copy.deepcopy(network).__getnewargs_ex__() == network.__getnewargs_ex__()

    class Trainer:
        def __init__(self):
            self.env, self.games = GymEnv(SMALL, Network(self.predict)), self_play(SMALL, self.predict)

        def predict(self, observations, masks):
            return knows_nothing(observations, masks)

    trainer = weakref.ref(Trainer())
    gc.collect()
    assert trainer() is None


def test_self_play_gives_samples_that_fit_the_rules(variant):
    game = Game(variant)
    games = list(self_play(variant, knows_nothing, games=3, sims=2, batch=2))
    assert sorted(each.number for each in games) == [0, 1, 2]
    for each in games:
        assert each.observations.shape == (len(each.values), *game.observation_shape)
        assert each.policies.sum(1) == pytest.approx(1, abs=1e-5)
        assert not each.policies[each.masks == 0].any()
        assert each.wdl.sum(1) == pytest.approx(1, abs=1e-5)
        assert each.values == pytest.approx(each.wdl[:, 0] - each.wdl[:, 2])


def test_with_a_lambda_of_one_a_value_is_the_result_for_the_mover():
    black_to_move = (slice(None), 7, 1, 5)
    results = set()
    for each in self_play(SMALL, knows_nothing, games=40, set={"targets.lambda": 1}):
        for_white = {"white": 1, "draw": 0, "black": -1}[each.result]
        assert each.values == pytest.approx(for_white * (1 - 2 * each.observations[black_to_move]), abs=1e-6)
        results.add(each.result)
    assert {"white", "black"} <= results


def test_a_mirror_image_follows_each_sample():
    keys = {"selfplay.opening_share": 0}
    (both,) = self_play("first-to-8", knows_nothing, games=1, sims=2, set=keys)
    (plain,) = self_play(
        "first-to-8", knows_nothing, games=1, sims=2, set=keys | {"targets.symmetries": False}
    )
    assert np.array_equal(plain.observations[0], Game("first-to-8").start().observation())
    assert np.array_equal(both.policies[::2], plain.policies)
    assert np.array_equal(both.observations[1::2, :2], plain.observations[:, :2, :, ::-1])
    steps_left, steps_right = plain.policies[:, :64], both.policies[1::2, 128:192]
    assert np.array_equal(steps_left.reshape(-1, 8, 8)[:, :, ::-1], steps_right.reshape(-1, 8, 8))


def test_only_a_network_that_values_chance_sees_positions_before_the_roll():
    for values_chance in [False, True]:
        (game,) = self_play(THRONE, Network(knows_nothing, 2, values_chance=values_chance), games=1)
        rolls = ~game.masks.any(1)
        assert rolls.any() == values_chance
        assert not game.policies[rolls].any()


def test_the_games_depend_on_the_seed_and_not_on_the_batch_or_an_exception():
    def played(games):
        return {each.number: each.policies.tobytes() for each in games}

    def fails_once(observations, masks):
        calls.append(None)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return knows_nothing(observations, masks)

    calls, expected = [], played(self_play(THRONE, knows_nothing, games=4, sims=2, batch=1))
    games = self_play(THRONE, fails_once, games=4, sims=2)
    with pytest.raises(KeyboardInterrupt):
        next(games)
    assert played(games) == expected != played(self_play(THRONE, knows_nothing, games=4, sims=2, seed=2))


def spoiled(logits=lambda logits: logits, values=lambda values: values):
    def mine(observations, masks):
        given = knows_nothing(observations, masks)
        return logits(given[0]), values(given[1])

    return mine


def stop(*_):
    raise StopIteration


USES = {
    "act": lambda network, _: network.act(Game(SMALL).start()),
    "search": lambda network, _: search(network, [Game(SMALL).start()] * 2),
    "self_play": lambda network, _: list(self_play(SMALL, network, games=2, sims=4)),
    "match": lambda network, file: match(SMALL, network, "random", threads=4, record=file),
    "analyze": lambda network, _: evenboard.analyze(SMALL, agent=network, progress=False),
    "opponent": lambda network, _: GymEnv(SMALL, network, side="black").reset(),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda *_: {}["missing"], KeyError, "missing"),
        (stop, (StopIteration, RuntimeError), None),
        (lambda *_: None, TypeError, r"`<lambda>` returns must be the pair \(logits, values\), not NoneType"),
        (spoiled(logits=lambda x: x + np.nan), ValueError, "`mine` returned NaN in row 0 of its logits"),
        (spoiled(logits=lambda x: x + np.inf), ValueError, "infinity in row 0 of its logits"),
        (spoiled(logits=lambda x: x - np.inf), ValueError, "-infinity for every legal action"),
        (spoiled(logits=lambda x: x[:, 1:]), ValueError, r"logits of shape \(\d, 320\), where \(\d, 321\)"),
        (spoiled(logits=lambda x: "many"), TypeError, "logits that NumPy cannot read"),
        (spoiled(values=lambda x: x + np.nan), ValueError, "NaN in row 0 of its values"),
        (spoiled(values=lambda x: x + 3), ValueError, "the value 3 in row 0, which is not from -1 to 1"),
        (spoiled(values=lambda x: np.ones((len(x), 3))), ValueError, "not probabilities that add up to 1"),
        (spoiled(values=lambda x: 0.0), ValueError, r"values of shape \(\), where \(\d,\)"),
        (spoiled(values=lambda x: None), TypeError, "the values of network `mine` must be an array"),
    ],
)
def test_a_functions_mistake_is_raised_by_name(use, function, error, message, tmp_path):
    for sims in [8, 400]:
        with pytest.raises(error, match=message):
            USES[use](Network(function, sims), tmp_path / "games.jsonl")
    assert not list(tmp_path.iterdir())


def test_extreme_logits_and_any_layout_are_taken():
    def awkward(observations, masks):
        logits = np.where(np.arange(masks.shape[1]) % 2, 3e38, -np.inf) * np.ones((len(masks), 1))
        logits[np.arange(len(masks)), masks.argmax(1)] = -3e38
        return [np.asfortranarray(logits), [0] * len(masks)]

    for each in self_play(SMALL, awkward, games=10):
        assert each.policies.sum(1) == pytest.approx(1, abs=1e-5)
    assert json.dumps(match(SMALL, Network(awkward, 400), "random", games=2), allow_nan=False)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Network("bot"), TypeError, "a network must be a function"),
        (lambda: Network(knows_nothing, 10_001), ValueError, "sims=10001 is not from 1 to 10000"),
        (lambda: Network(knows_nothing, search="puct"), ValueError, "search `puct`"),
        (lambda: Network(knows_nothing, tolerance=float("nan")), ValueError, "tolerance=NaN"),
        (lambda: search(knows_nothing, []), ValueError, "no state"),
        (lambda: search(knows_nothing, [random_game(SMALL, 1)[-1]]), ValueError, "state 0: no player"),
        (lambda: search(knows_nothing, [Game(SMALL).start(), Game(THRONE).start()]), ValueError, "state 1"),
        (lambda: self_play(SMALL, knows_nothing, batch=0), ValueError, "batch=0"),
        (lambda: self_play(SMALL, knows_nothing, sims=1), ValueError, "selfplay.simulations"),
        (lambda: self_play(SMALL, knows_nothing, sims=10_000), ValueError, "that fit at once"),
        (lambda: self_play(SMALL, knows_nothing, set={"learner.reuse": 1}), ValueError, "has no effect"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
