"""The networks that learn any trick game: what they may see, their file, and their training."""

import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

from cardcore import InputError, State, load_game, play_game
from cardcore.simulation.kernel import encode_state, encode_view, kernel_rules
from cardcore_bots.heuristic import Heuristic
from cardcore_bots.policy import Policy
from cardcore_bots.search import Search
from cardcore_bots.search.networks import weights
from cardcore_bots.search.networks.general import ratings, records
from cardcore_bots.search.networks.guides import guide_for
from cardcore_bots.search.networks.index import SHIPPED_BASIC, SHIPPED_GENERAL
from cardcore_bots.search.networks.trust import deferral, source_for
from cardcore_bots.search.networks.workspace import Workspace
from cardcore_bots.search.training import command
from cardcore_bots.search.training.general import course
from cardcore_bots.search.training.general.examples import TRIED, TriedDecision
from cardcore_bots.search.training.general.fitting import Fitter

GAMES = ["euchre", "briscola", "sueca", "tarneeb", "pirates", "skat"]
VARIANT = "extends: euchre\ndeals: 4\nend: {max_deals: 4}\n"


def forward(network, inputs):
    first = np.maximum(inputs @ network["first"] + network["first_bias"], 0)
    return np.maximum(first @ network["second"] + network["second_bias"], 0) @ network["output"]


def positions(rules, deals, bot):
    state = State(rules, 1)
    while not state.over and len(state.history) < deals:
        if not state.legal:
            state.next_deal()
        yield state
        state.apply(bot.choose(state.view(state.actor)))


def test_the_named_features_fit_the_inputs():
    size = {name: np.dtype(fields).itemsize // 4 for name, fields in records.SLOTS.items()}
    assert max(size["play"], size["table"]) <= records.SITUATION
    assert max(size["card"], size["choice"]) <= records.MOVE


@pytest.mark.kernel
def test_the_compiled_network_is_the_one_that_is_trained(preset):
    state = next(positions(preset("euchre").rules(), 1, Heuristic()))
    view, work = state.view(state.actor), Workspace.new()
    valuer = guide_for(view.rules, view.deal, None).player
    found = ratings._value(valuer, encode_view(view, random.Random(1)).known, work)
    expected = forward(valuer.networks[records.DECLARING], work.general.inputs)
    assert work.values[found - 1] == pytest.approx(expected, abs=1e-4)
    assert abs(expected) > 1e-3


@pytest.mark.kernel
@pytest.mark.parametrize("name", GAMES)
def test_they_rate_moves_alike_from_a_view_and_from_the_whole_state(preset, name):
    """Training and batches show them every hand and the stock, of which they must use nothing."""
    rules, bot, questions = preset(name).rules(), Policy(), set()
    for state in positions(rules, 6, bot):
        view = state.view(state.actor)
        if view.question == "call" or not (encoded := encode_view(view, random.Random(1))):
            continue
        valuer, rated = guide_for(view.rules, view.deal, None).player, []
        for twin in encoded.known, encode_state(state):
            found = ratings._value(valuer, twin, work := Workspace.new())
            rated.append((work.moves[:found].tolist(), work.values[:found].tolist()))
        assert rated[0] == rated[1]
        values = bot.evaluate(view)
        assert (values.keys(), values[bot.choose(view)]) == ({*view.legal}, 0)
        questions.add(view.question)
    wanted = {"euchre": "order discard alone", "tarneeb": "auction trump", "pirates": "bid"}
    assert questions >= {"play", *wanted.get(name, "").split()}


def test_the_gradients_are_those_of_the_weighted_error():
    rng, network = np.random.default_rng(1), weights.new_networks()[0]
    fitter, batch = Fitter(network, rng), TriedDecision.zeros(30)
    batch["size"] = rng.integers(2, TRIED + 1, len(batch))
    for field in "situation", "moves", "margins":
        batch[field] = rng.normal(size=batch[field].shape)

    def loss(layers):
        # At a very high temperature the moves of a decision weigh the same.
        total = 0
        for row in batch:
            situations = np.tile(row.situation, (row.size, 1))
            values = forward(layers, np.hstack([situations, row.moves[: row.size]]))
            errors = values - row.margins[: row.size] / 2
            total += (1 / row.size + 0.03) * np.square(errors - errors.mean()).sum() / 2
        return total

    layers = {name: network[name].astype(float) for name in network.dtype.names}
    for name, gradient in fitter.gradients(batch, 2, 1e9).items():
        nudge = 1e-6 * rng.normal(size=gradient.shape)
        change = loss(layers | {name: layers[name] + nudge}) - loss(layers)
        assert change == pytest.approx((gradient * nudge).sum(), rel=0.02, abs=1e-11)


def test_the_shipped_weights_are_small_and_come_back_as_they_were_saved(tmp_path):
    assert SHIPPED_GENERAL.stat().st_size + SHIPPED_BASIC.stat().st_size < 5_000_000
    general, basic = map(weights.load_weights, (SHIPPED_GENERAL, SHIPPED_BASIC))
    weights.save_weights(both := general._replace(basic=basic.basic), tmp_path / "both")
    saved = weights.load_weights(tmp_path / "both")
    assert [game.repertoire for game in saved.games] == [game.repertoire for game in both.games]
    assert all(np.array_equal(layer, saved.layers()[name]) for name, layer in both.layers().items())


@pytest.mark.parametrize("key", ["version", "general shapes", "general features"])
def test_weights_for_other_networks_are_refused(tmp_path, key):
    with np.load(SHIPPED_GENERAL) as file:
        header = json.loads(str(file["header"])) | {key: 9}
        np.savez(tmp_path / "other.npz", **{**file, "header": json.dumps(header)})
    with pytest.raises(InputError, match=rf"other\.npz .* in their {key}\. Train them again"):
        Policy(tmp_path / "other.npz")


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("keys", "is_trusted"),
    [
        ({"end": {"target": 5}, "seating": {"direction": "anticlockwise"}}, True),
        ({"makers": {"stick_the_dealer": False}}, True),
        ({"makers": {"euchred": -2}}, False),
        ({"end": {"winner": "lowest"}}, False),
        ({"deck": {"ranks": "A..7"}}, False),
        ({"bowers": False}, False),
    ],
)
def test_they_are_trusted_only_under_the_rules_that_they_learned(keys, is_trusted):
    rules = load_game({"extends": "euchre"} | keys).rules()
    assert kernel_rules(rules, rules.deals[0])
    # Weights of version 2 know nothing of such games, and change nothing.
    for file in None, SHIPPED_BASIC:
        assert ("no network was trained on these rules" in deferral(rules, file)) != is_trusted


def trained(*words, status=0):
    result = CliRunner().invoke(command.main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.slow
def test_training_needs_no_pytorch_keeps_other_games_and_repeats(write, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    monkeypatch.setattr(course, "ROUND", 500)
    rules = load_game(write("mine.yaml", VARIANT)).rules()
    for out in "a.npz", "b.npz":
        trained("--game", "mine.yaml", "--rounds", "2", "--out", out)
    first, second = (weights.load_weights(out).layers() for out in ("a.npz", "b.npz"))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert deferral(rules) != "" == deferral(rules, "a.npz")
    assert not play_game(rules, [Policy("a.npz"), Search(2, None, "a.npz")] * 2, 1).faults

    assert "needs PyTorch" in trained("--game", "whist", "--out", "c.npz", status=2)
    more = "--game", "skat", "--game", "whist", "--general", "--rounds", "1"
    trained(*more, "--start", "a.npz", "--out", "a.npz")
    for own in rules, load_game("skat").rules(), load_game("whist").rules():
        assert source_for(own, own.deals[0], "a.npz").file.path.name == "a.npz"


def lead(rules, one, other, seeds):
    """Points a game by which one bot leads the other, in alternate seats and then swapped."""
    total = 0
    for seed in seeds:
        for first in 0, 1:
            seats = [(one, other)[(seat + first) % 2]() for seat in range(rules.players)]
            totals = play_game(rules, seats, seed).totals
            total += np.mean(totals[first::2]) - np.mean(totals[1 - first :: 2])
    return total / (2 * len(seeds))


@pytest.mark.slow
def test_training_learns_a_variant_that_reverses_the_aim(write):
    rules = load_game(write("mine.yaml", VARIANT.replace("4}", "4, winner: lowest}"))).rules()
    trained("--game", "mine.yaml", "--rounds", "4", "--out", "mine.npz")
    assert lead(rules, lambda: Policy("mine.npz"), Heuristic, range(30)) < -1


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_policy_beats_heuristic(preset, name):
    assert lead(preset(name).rules(), Policy, Heuristic, range(60)) > 0
