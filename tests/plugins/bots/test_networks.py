"""The networks, their file, and their training."""

import json
import random
from hashlib import sha256

import numpy as np
import pytest
from click.testing import CliRunner

from cardcore import InputError, State
from cardcore.simulation.kernel import encode_view
from cardcore.testing import position
from cardcore_bots.policy import Policy
from cardcore_bots.search import Search
from cardcore_bots.search.networks import network, weights
from cardcore_bots.search.networks.basic import large_network, ratings, slots
from cardcore_bots.search.networks.basic.scorer import PASSING, POINTS
from cardcore_bots.search.networks.basic.shortlist import PLAY_TEMPERATURE
from cardcore_bots.search.networks.index import SHIPPED_BASIC
from cardcore_bots.search.training import command as train
from cardcore_bots.search.training.basic import course
from cardcore_tournaments import compare
from runs import flags, rows


def shipped_weights():
    return weights.load_weights(SHIPPED_BASIC).basic


def forward(own, situation, moves):
    inputs = np.hstack([np.tile(situation, (len(moves), 1)), moves])
    first = np.maximum(inputs @ own.first + own.first_bias, 0)
    return np.maximum(first @ own.second + own.second_bias, 0) @ own.output


@pytest.mark.kernel
def test_the_compiled_networks_are_the_ones_that_were_trained():
    view, shipped = position("9S 9H 4C", turned="2S", bids=[1, 0, 2, 0]), shipped_weights()
    listed = ratings.rated(encode_view(view, random.Random(1)), shipped).shortlist
    situation, moves = listed.situation, listed.inputs[: listed.size]
    small = forward(
        shipped.small[listed.network], situation[: network.SITUATION], moves[:, : network.MOVE]
    )
    large = forward(shipped.large[listed.network], situation, moves)
    assert listed.size > 1
    assert large.any()
    expected = PLAY_TEMPERATURE * (small - small[0]) + large
    assert listed.values[: listed.size] == pytest.approx(expected, abs=1e-4)


def test_the_named_features_fit_the_inputs():
    size = {name: np.dtype(fields).itemsize // 4 for name, fields in slots.SLOTS.items()}
    assert size["hand"] + size["play"] == size["hand"] + size["auction"] == network.SITUATION
    assert size["points"] == size["play"]
    assert size["bid"] <= size["card"] == network.MOVE
    assert network.SITUATION + size["table"] == large_network.SITUATION
    assert network.MOVE + size["detail"] == large_network.MOVE


@pytest.mark.kernel
@pytest.mark.parametrize(
    "name", ["oh-hell-hook", "oh-well", "joker", "hearts", "spades", "jesters"]
)
def test_policy_plays_its_best_move_and_the_same_when_it_is_given_whole_states(preset, name):
    """A batch gives it every hand and every sealed bid, of which it must use only its own."""
    rules, bot, rng, compared = preset(name).rules(4), Policy(), random.Random(1), 0
    state = State(rules, 1)
    while not state.over and len(state.history) < 5:
        if not state.legal:
            state.next_deal()
        move = bot.choose(view := state.view(state.actor))
        if view.question in ("bid", "play") and (values := bot.evaluate(view)):
            assert (values.keys(), values[move]) == ({*view.legal}, 0)
            encoded, moves = encode_view(view, rng), np.zeros(1, np.int64)
            whole = type(encoded.known).zeros(1)
            whole[0] = encoded.known
            for seat in {0, 1, 2, 3} - {view.seat}:
                whole[0].hand[seat] = encoded.rules.mask(state.hands[seat])
            bot._kernel_moves_(encoded.rules, whole, np.zeros(1, np.int64), moves)
            answers, options = encoded.options()
            assert answers[options.tolist().index(moves[0])] == move
            compared += 1
        state.apply(move)
    assert compared > 40


def test_weights_come_back_as_they_were_saved(tmp_path):
    weights.save_weights(shipped := weights.load_weights(SHIPPED_BASIC), tmp_path / "copy")
    for saved, own in zip(
        weights.load_weights(tmp_path / "copy").basic, shipped.basic, strict=True
    ):
        assert saved.tobytes() == own.tobytes()


def test_the_format_of_weights_is_the_released_one():
    """Users keep such files. Another header needs a reader for this one, and a test of that."""
    with np.load(SHIPPED_BASIC) as file:
        assert sha256(str(file["header"]).encode()).hexdigest()[:16] == "7628a0ac2178adea"


@pytest.mark.kernel
def test_both_bots_take_a_file_of_weights(cli, write):
    contrary = weights.BasicWeights.zeros()
    contrary.small[:] = shipped_weights().small
    contrary.small["output"] *= -1
    weights.save_weights(weights.Weights(contrary, []), write("mine.npz", ""))
    view = position("AS KS QS", turned="2S")
    for bot in (Policy, Search):
        assert (bot().bid(view), bot(weights="mine.npz").bid(view) < 3) == (3, True)
        with pytest.raises(InputError, match=r"no weights file absent\.npz"):
            bot(weights="absent.npz")
    result = cli(*flags("mine=policy:weights=mine.npz", "policy"), "--isolation", "sandbox")
    assert rows(result)["mine"]["margin"] < 0 == rows(result)["mine"]["faults"]


@pytest.mark.parametrize(("key", "value"), [("version", 0), ("shapes", {}), ("features", {})])
def test_weights_for_another_policy_are_refused(tmp_path, key, value):
    with np.load(SHIPPED_BASIC) as file:
        header = json.loads(str(file["header"])) | {key: value}
        np.savez(tmp_path / "other.npz", **{**file, "header": json.dumps(header)})
    with pytest.raises(InputError, match=rf"other\.npz .* in their {key}\. Train them again"):
        weights.load_weights(tmp_path / "other.npz")


def test_a_file_that_is_not_weights_is_refused(tmp_path):
    np.save(tmp_path / "bare.npy", np.zeros(3))
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(SHIPPED_BASIC.read_bytes()[:999])
    for name in ("bare.npy", "empty", "cut"):
        with pytest.raises(InputError, match="cannot be read as a weights file"):
            weights.load_weights(tmp_path / name)


def trained(*words, status=0):
    result = CliRunner().invoke(train.main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.kernel
def test_training_takes_a_plugin_file(write, monkeypatch):
    monkeypatch.setattr(train, "find_spec", lambda name: True)
    monkeypatch.setattr(course, "train", lambda *_: [1])
    write("own.py", "from cardcore import Section\nclass Own(Section):\n    key = 'own'")
    write("own.yaml", "extends: whist\nown: true")
    command = "--game", "own.yaml", "--rounds", "1", "--out", "own.npz"
    assert "pass --plugin" in trained(*command, status=2)
    assert "--game own.yaml --plugin own.py" in trained(*command, "--plugin", "own.py")


@pytest.mark.kernel
def test_training_replaces_only_the_weights_that_it_goes_on_from(write, monkeypatch):
    def learn(new, *_):
        new.large["output"][:] = 1
        yield 0.0

    monkeypatch.setattr(train, "find_spec", lambda name: True)
    monkeypatch.setattr(course, "train", learn)
    file = write("mine.npz", before := SHIPPED_BASIC.read_bytes())
    write("other.npz", before)
    command = "--game", "whist", "--rounds", "1", "--out", "mine.npz"
    for more in [], ["--start", "other.npz"], ["--start", "mine.npz", "--anew", "all"]:
        assert "already holds weights" in trained(*command, *more, status=2)
        assert file.read_bytes() == before
    trained(*command, "--start", str(file))
    assert (weights.load_weights(file).basic.large["output"] == 1).all()


@pytest.mark.slow
@pytest.mark.data_science
def test_training_adapts_the_policy_to_a_variant_and_repeats(write, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(course, "_TASKS", 40)
    write("mine.yaml", "extends: oh-hell\ndeals: 1..2\nscoring: {exact: 10 + 90 * bid, miss: 0}")
    for out in ("a.npz", "b.npz"):
        said = trained("--game", "mine.yaml", "--rounds", "20", "--out", out)
        assert f"compare policy:weights={out} policy --game mine.yaml\n" in said
    write("cup.db", "results")
    assert "is not a weights file" in trained("--out", "cup.db", status=2)
    first, second = (weights.load_weights(out).layers() for out in ("a.npz", "b.npz"))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert compare("policy:weights=a.npz", "policy", game="mine.yaml", seed=1).verdict == "better"
    assert "not run on the kernel" in trained("--game", "durak", "--out", "c.npz", status=2)


@pytest.mark.slow
@pytest.mark.parametrize("anew", ["large", "all"])
@pytest.mark.data_science
def test_training_anew_changes_the_networks_that_the_game_uses(write, monkeypatch, anew):
    pytest.importorskip("torch")
    monkeypatch.setattr(course, "_TASKS", 8)
    trained("--game", "hearts", "--anew", anew, "--rounds", "2", "--out", "new.npz")
    new, shipped = weights.load_weights("new.npz").basic, shipped_weights()
    assert new.large["output"].any(1).nonzero()[0].tolist() == [POINTS, PASSING]
    assert (new.small.tobytes() == shipped.small.tobytes()) == (anew == "large")
