"""An observation is a list of named pieces, and holds what a seat knows in any game."""

import os
import pickle
import random
import re
import subprocess
import sys
from itertools import groupby, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from pettingzoo.test import api_test

from cardcore import Bot, Card, InputError, Phase, Section, Suit, hookimpl, play_game
from cardcore.rl import BatchEnv, CardEnv, GymEnv, PolicyBot, action_of, dataset, observe, pieces_of
from outside_games import GRAND, NULL, TOYS, toy
from pile_games import PILE_GAMES, pile_game
from rule_helpers import PRESETS, dealt, finish, game_of, make, registry_with
from runs import ROOT
from second_layout import WideEnv

SIX_SUITS = "deck: {suits: [red, orange, yellow, green, blue, purple], ranks: 24..0}"


def lit(view, name, layout=1):
    """The labels of a piece that are not zero, with their values, for each of its rows."""
    piece = pieces_of(view, layout=layout)[name]
    rows = [
        {label: value for label, value in zip(piece.labels, row, strict=True) if value}
        for row in np.atleast_2d(piece.of(observe(view, layout=layout)["observation"])).tolist()
    ]
    return rows if len(rows) > 1 else rows[0]


def seen(state, seat=0):
    return observe(state.view(seat))["observation"].tobytes()


def with_phase(phase, text="players: 4, deals: 3, bidding: none, scoring: {no_bid: tricks}"):
    class Own(Section):
        key = "own"

        @hookimpl
        def cardcore_phases(self):
            return [phase]

    return game_of(f"{{{text}, own: true}}", None, registry_with(Own))


class Auction(Phase):
    """Each seat bids once. It declares its answers, and nothing about what it keeps."""

    bids = tuple(f"{level}{strain}" for level in range(1, 8) for strain in [*"CDHS", "NT"])
    questions = {"bid": ("pass", 18, 264, *bids)}  # noqa: RUF012

    def start(self, state):
        state.note("passed", (0, 2))
        state.note("suits", frozenset(["red", "green", Suit.CLUBS]))
        state.ask(0, "bid", {*self.questions["bid"]})

    def apply(self, state, move):
        state.bids = [move if seat == state.actor else bid for seat, bid in enumerate(state.bids)]
        state.keep("contract", {"declarer": state.actor, "bid": move})
        if state.actor < 3:
            return state.ask(state.actor + 1, "bid", {*self.questions["bid"]})
        state.bids = [None] * 4
        state.end_phase()


def auction():
    return with_phase(Auction(), "players: 4, deals: 3, card_points: {A: 1}")


def test_the_pieces_tile_the_observation_in_every_environment():
    env, batch = GymEnv(pile_game("rummy"), bots="random"), BatchEnv(pile_game("rummy"), size=3)
    slices = [piece.slice for piece in env.pieces.values()]
    assert all(one.stop == other.start for one, other in pairwise(slices))
    assert (slices[0].start, slices[-1].stop) == (0, *env.observation_space.shape)
    assert env.pieces == batch.pieces == CardEnv(pile_game("rummy")).pieces
    assert batch.pieces["pile discard"].of(batch.reset().observation).shape == (3, 3, 32)
    with pytest.raises(InputError, match="are for 2 players, not 3"):
        pieces_of(pile_game("rummy").rules(2), 3)


def test_the_manual_lists_the_standard_pieces_in_their_order():
    page = (ROOT / "docs/learning.md").read_text("utf-8").partition("| Standard piece")[2]
    rows = re.findall(r"^\| `(.+?)`.*?\| (.+?) \|", page.partition("###")[0], re.M)
    sizes, listed = {"*C*": 153, "*M* + 1": 78, "varies": None}, []
    for per_seat, block in groupby(rows, lambda row: row[0].endswith(" n")):
        sized = [(name, sizes[size] if size in sizes else int(size)) for name, size in block]
        for seat in range(2 if per_seat else 1):
            listed += [(re.sub(" n$", f" {seat}", name), size) for name, size in sized]
    text = f"""{{{SIX_SUITS}, players: 2, deals: 3, auction: {{bids: 1, partner: called}},
    seating: {{sides: none}}, kitty: {{cards: 2, optional: true}},
    other_trumps: {{grand: {{top_trumps: red-1}}}}, trump: grand,
    special_cards: {{spy: {{played_as: [king, mouse]}}, king: {{beats: suits, count: 2}},
    mouse: {{loses_to: suits}}}}}}"""
    pieces = pieces_of(game_of(text, "briscola"), layout=2)
    assert [*pieces] == [name for name, _ in listed]
    assert all(size in (None, *pieces[name].shape) for name, size in listed)


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_only_presets_with_their_own_phases_or_cards_have_further_pieces(preset, name):
    further = {name: {"other"} for name in ("durak", "skat")}
    further["pirates"] = {"own trump"}
    assert {"other", "own trump"} & {*pieces_of(preset(name), layout=2)} == further.get(name, set())


def test_durak_has_pieces_for_its_piles_and_its_notes(preset):
    own = {"pile attack", "pile defence", "pile beaten", "note attackers", "note defender"}
    assert own <= {*pieces_of(preset("durak"))}


def test_grand_and_null_differ():
    start = finish(dealt(toy("soloist").rules(3)), "game")
    for trump in GRAND, NULL:
        view = make(start.copy(), trump).view((start.actor + 1) % 3)
        assert lit(view, "other trump") == {f"'{trump}'": 1}
        assert f"[1][1] '{trump}'" in lit(view, "detail contract")
        assert lit(view, "side 2") == {"2": 1}


def test_every_bid_and_contract_has_a_place_of_its_own():
    start = dealt(auction().rules(4))
    for bid in start.legal:
        view = make(start.copy(), bid).view(1)
        assert lit(view, "other bid 3")[repr(bid)] == 1
        assert lit(view, "detail contract")[f"[1][1] {bid!r}"] == 1
        assert {*lit(view, "other").values()} == {0.5}


def test_keys_and_values_that_no_trial_game_showed_are_told_apart():
    env, start = CardEnv(auction()), dealt(auction().rules(4))
    ace, king, found = Card("AS"), Card("KS"), [seen(start)]
    values = [None, 0, 1, "1", -7, 10**6, 10**6 + 1, 0.5, float("inf"), "a", "b", (), (2, 0), ace]
    values += [(ace, king), (king, ace), frozenset([ace, king]), Card("red-3"), (*range(300),)]
    for key in "passed", "rare", "rarer":
        for value in values:
            (state := start.copy()).note(key, value, to=[0])
            assert env.observation_space("seat_0").contains(observe(state.view(0)))
            assert seen(state, 1) == seen(start, 1)
            found.append(seen(state))
    for trump in Suit.special("sun"), Suit.special("moon"):
        (state := start.copy()).trump = trump
        found.append(seen(state))
    for count in 1, 2:
        (state := start.copy()).move("stock", "removed", count, seen_by=[0])
        found.append(seen(state))
    assert len({*found}) == len(found)


def test_a_pile_has_its_cards_its_top_its_order_and_its_size():
    state = dealt(pile_game("rummy").rules(3))
    state.move("stock", "discard", 1)
    melded = state.move(2, "melds 2", state.pile(2)[:2])
    view, (top, below) = state.view(1), map(str, state.pile("discard"))
    assert lit(view, "pile discard") == [{top: 1, below: 1}, {top: 1}, {top: 1, below: 0.5}]
    assert lit(view, "size of discard") == {"size of discard": 2 / 32}
    assert lit(view, "pile melds 1")[0] == dict.fromkeys(map(str, melded), 1)
    assert lit(view, "pile melds 2")[0] == {}


def test_a_pile_that_one_seat_sees_is_in_its_observation_alone():
    state = dealt(pile_game("called").rules(4))
    known = [len(lit(state.view(seat), "pile kitty")[0]) for seat in range(4)]
    assert known == [4 * (seat == state.actor) for seat in range(4)]


def test_a_phase_may_keep_the_standard_observation_but_its_subclass_does_not():
    class Quiet(Phase):
        standard_observations = True

        def start(self, state):
            state.end_phase()

    class Derived(Quiet):
        pass

    standard, further = ([*pieces_of(with_phase(kind())).items()] for kind in (Quiet, Derived))
    assert standard[-1][0] == "call 3"
    assert (further[: len(standard)], further[-1][0]) == (standard, "other")


@pytest.mark.slow
def test_the_layout_and_the_hashes_are_the_same_in_every_process():
    program = (
        "from test_pieces import *; state = dealt(auction().rules(4));"
        "state.note('rare', frozenset('abc')); view = state.view(0);"
        "print([(name, piece, piece.labels) for name, piece in pieces_of(view).items()]);"
        "print(seen(state).hex())"
    )
    paths = os.pathsep.join(str(ROOT / "tests" / folder) for folder in ("rl", "support"))
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program],
            env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": paths},
        )
        for seed in "12"
    )
    assert first == second
    assert b"note suits" in first


OTHER_GAMES = {name: lambda name=name: toy(name) for name in TOYS}
OTHER_GAMES |= {name: lambda name=name: pile_game(name) for name in PILE_GAMES}
OTHER_GAMES["six suits"] = lambda: game_of(
    f"{{{SIX_SUITS}, players: 3..4, deals: 4 x 2, trump: dealer-chooses}}"
)
OTHER_GAMES["five suits"] = lambda: game_of(
    "{deck: {suits: S H D C stars}, players: 3..4, deals: 9, jokers: {cards: [joker]}}"
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", [CardEnv, pytest.param(WideEnv, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", OTHER_GAMES)
def test_pettingzoos_own_test_passes_for_other_games(name, kind):
    assert api_test(kind(OTHER_GAMES[name]()), num_cycles=60) is None


def test_values_stay_in_the_space_when_cards_are_played_again():
    env, rng, most = CardEnv(pile_game("fool")), random.Random(1), 0
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, _, ended, _, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        played = env.view(agent).played[0]
        most = max([most, *map(played.count, played)])
        env.step(None if ended else rng.choice(observation["action_mask"].nonzero()[0]))
    assert most > 1


def test_own_suits_are_named_by_actions_and_show_as_trump_voids_and_calls():
    state = dealt(OTHER_GAMES["six suits"]().rules(3))
    view, red = state.view(state.actor), Suit.special("red")
    assert [action_of(view, suit) for suit in view.legal] == [*range(170, 176)]
    assert lit(make(state, red).view(0), "own trump") == {"red": 1}
    voids = finish(state).view(1).voids
    assert any(voids)
    for step in range(3):
        assert {*lit(state.view(1), f"own voids {step}")} == voids[(1 + step) % 3]

    state = dealt(OTHER_GAMES["five suits"]().rules(3))
    finish(state, "play").move("stock", state.actor, [Card.special("joker")])
    state.ask(state.actor, "play", [Card.special("joker")])
    view = make(state, "JOKER").view(leader := state.actor)
    assert observe(view)["action_mask"].sum() == len(view.legal)
    assert lit(make(state, "high stars").view(leader), "own call 0") == {"high stars": 1}


@pytest.mark.parametrize("layout", [1, 2])
@pytest.mark.parametrize("name", ["six suits", "five suits", "crazy_eights"])
def test_every_way_to_learn_gives_the_same_arrays(name, layout):
    game, at_the_table = OTHER_GAMES[name](), []

    class First(PolicyBot):
        def act(self, observation):
            at_the_table.append(observation["observation"])
            return observation["action_mask"].argmax()

    First.layout = layout
    seed = random.Random(1).getrandbits(64)
    record = play_game(game.rules(3), [First] * 3, seed)
    stored = SimpleNamespace(index=0, seats="abc", record=record, seed=seed, config={})
    data = dataset([stored], game, layout=layout)
    assert not record.faults
    assert np.array_equal(data["observation"], at_the_table)
    batch = BatchEnv(game, 3, size=1, seed=1, layout=layout)
    step = batch.reset()
    for row, action in zip(at_the_table, data["action"], strict=True):
        assert np.array_equal(step.observation[0], row)
        step = batch.step([action])
    assert step.ended[0]

    class Any(Bot):
        def choose(self, view):
            return view.legal[0]

        bid = play = choose

    env = GymEnv(game, 3, Any, layout=layout)
    assert env.observation_space.contains(env.reset(seed=1)[0])


def test_an_environment_with_own_suits_pickles():
    env = CardEnv(OTHER_GAMES["five suits"]())
    env.reset(seed=1)
    twin = pickle.loads(pickle.dumps(env))
    assert np.array_equal(twin.last()[0]["observation"], env.last()[0]["observation"])


def test_skat_has_pieces_for_its_auction_and_its_game(preset):
    own = {"detail declarer", "detail contract", "detail announced", "other trump", "pile kitty"}
    assert own <= {*pieces_of(preset("skat"))}
