"""Views and stored games as arrays, and the layouts that the manual gives."""

import numpy as np
import pytest

from cardcore import Card, InputError, State, load_game, play_game
from cardcore.rl import PolicyBot, action_of, dataset, observe
from cardcore.testing import position
from cardcore_tournaments import Results, run
from runs import ROOT
from second_layout import WideEnv


def test_the_layout_is_the_documented_one():
    view = position("AH 3H", turned="2S", dealer=3, bids=[1, 0, 2, 0], played="9H")
    seen, cards, most = observe(view), 52, 2
    planes, rest = np.split(seen["observation"], [15 * cards])
    planes, (table, seats) = planes.reshape(15, 13, 4), np.split(rest, [12])
    # Planes, ranks from the two, and suits from clubs. The leader sits three seats on.
    hand, aside, led = [[0, 1, 2], [0, 12, 2]], [[1, 0, 3]], [[12, 7, 2], [13, 7, 2]]
    assert np.argwhere(planes).tolist() == hand + aside + led
    assert table.tolist() == pytest.approx([0, 1, 0, 0, 0, 0, 0, 0, 1, 2 / most, 0, 0])
    seats = seats.reshape(4, 3 + 2 * (most + 1) + 4 + 10)
    assert seats[:, :3].tolist() == [[0, 0, 0.5], [0, 0, 0.5], [1, 0, 0.5], [0, 1, 0.5]]
    assert seats[:, 3 : 4 + most].argmax(1).tolist() == [0, 2, 0, 1]
    assert seen["action_mask"].nonzero()[0].tolist() == [1 * 4 + 2, 12 * 4 + 2]
    assert len(seen["action_mask"]) == cards + most + 1 + 5 + 10


def test_the_sizes_in_the_manual_are_right(preset):
    page = (ROOT / "docs/learning.md").read_text("utf-8")
    for name in "oh-hell", "oh-hell-hook", "hearts", "euchre":
        state = State(preset(name).rules(4))
        state.next_deal()
        sizes = [f"{len(a):,}" for n in (1, 2) for a in observe(state.view(0), layout=n).values()]
        assert f"| `{name}` | {' | '.join(sizes)} |" in page


@pytest.mark.parametrize("name", ["oh-hell", "pocha", "rikiki", "briscola", "zheng-shangyou"])
def test_layout_2_has_one_shape_and_one_meaning_at_every_table_size(preset, name):
    envs = [WideEnv(preset(name), players) for players in preset(name).table_sizes]
    for env in envs:
        env.reset(seed=1)
        assert envs[0].observation_space("seat_0").contains(env.last()[0])
        assert env._encoding.actions == envs[0]._encoding.actions


@pytest.mark.slow
def test_one_policy_sits_at_every_table_size():
    game, shapes = load_game({"extends": "romanian-whist", "deals": "1..2"}), set()

    class Lowest(PolicyBot):
        layout = 2

        def act(self, observation):
            shapes.add(observation["observation"].shape)
            return observation["action_mask"].argmax()

    for players in game.table_sizes:
        assert not play_game(game.rules(players), [Lowest] * players).faults
    assert (len(game.table_sizes), len(shapes)) == (4, 1)


def test_action_of_takes_a_move_or_its_text_and_refuses_the_rest(preset):
    view = position("AH 3H 2C", turned="2S", bids=[1, 0, 0, 0], played="9H")
    assert action_of(view, Card("AH")) == action_of(view, "ah") == 50
    assert action_of(position("AH 3H"), np.int64(2)) == 54
    for move in Card("2C"), 50, None:
        with pytest.raises(InputError, match=r"not a legal move\. Legal: 3H or AH"):
            action_of(view, move)
    state = State(preset("zheng-shangyou").rules())
    state.next_deal()
    view = state.view(state.actor)
    actions = sorted(action_of(view, str(move)) for move in view.legal)
    assert actions == observe(view)["action_mask"].nonzero()[0].tolist()
    with pytest.raises(InputError, match="Expected a View"):
        observe(state)


@pytest.fixture(scope="module")
def results():
    return Results(ROOT / "tests/released/format1/run.db")


def test_a_dataset_has_a_row_for_each_move(results):
    data, stored = dataset(results, after_faults=True), results[5]
    rules = load_game(results.config).rules(results.players)
    rows = (data["game"] == 5).nonzero()[0]
    for row, (state, move) in zip(rows, stored.record.replay(rules, stored.seed), strict=True):
        view, seat, deal = state.view(state.actor), state.actor, len(state.history)
        for key, array in observe(view).items():
            assert np.array_equal(data[key][row], array)
        assert data["action"][row] == action_of(view, move)
        assert [data[key][row] for key in ("seat", "bot", "deal")] == [
            seat,
            stored.seats[seat],
            deal,
        ]
        margin = view.margin(stored.record.deals[deal].result.scores)
        assert data["reward"][row] == pytest.approx(margin)
    assert {*map(len, data.values())} == {
        sum(len(d.moves) for g in results for d in g.record.deals)
    }
    faulty = {(g.index, fault.seat) for g in results for fault in g.record.faults}
    flagged = data["after_fault"]
    assert {*zip(data["game"][flagged], data["seat"][flagged], strict=True)} == faulty != set()


def test_a_dataset_leaves_out_the_moves_that_may_not_be_the_bots(results):
    own, every = dataset(results), dataset(results, after_faults=True)
    assert 0 < len(own["action"]) < len(every["action"])
    for key, array in every.items():
        assert np.array_equal(own[key], array[~every["after_fault"]])


def test_a_dataset_of_some_games_and_bots(results):
    whole, name = dataset(results[:2], results.config), results[0].seats[1]
    part = dataset(iter(results[:2]), results.config, bots=name)
    assert 0 < len(part["action"]) < len(whole["action"])
    for key, array in whole.items():
        assert np.array_equal(part[key], array[whole["bot"] == name])


def test_some_games_are_read_under_their_own_rules_and_not_a_namesakes(write):
    write("oh-hell.yaml", "name: oh-hell\nextends: oh-hell-hook\ndeals: 2..4\n")
    stored = run(game="./oh-hell.yaml", bots=["random"], games=4, seed=1, foreground=True)
    assert stored.game == "oh-hell"
    masks = dataset(stored[:4])["action_mask"]
    assert masks.tolist() == dataset(stored, stored.config)["action_mask"].tolist()


def test_a_dataset_says_what_it_lacks(results):
    for arguments, options, message in [
        ([results, "oh-hell-hook"], {}, "does not play out under these rules"),
        ([results, results.config | {"scoring": {"exact": 7, "miss": 1}}], {}, "other rules"),
        ([results], {"bots": ["stedy"]}, "Did you mean 'steady'"),
        (["run.db"], {}, "Expected stored games"),
        ([[]], {}, "no games"),
    ]:
        with pytest.raises(InputError, match=message):
            dataset(*arguments, **options)
