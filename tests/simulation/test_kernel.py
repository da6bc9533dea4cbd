"""The kernel and the referee agree on every legal move, winner and score."""

import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, fields
from itertools import product

import pytest

from cardcore import (
    Card,
    InputError,
    Registry,
    Section,
    State,
    Suit,
    TrickPlay,
    hookimpl,
    load_game,
)
from cardcore.model.moves import CALLS
from cardcore.rulekit import CardPoints, Follow
from cardcore.simulation.kernel import encode_view
from cardcore.simulation.kernel import primitives as kernel
from cardcore.simulation.kernel.layout import HIGH_SUIT, MOST_MOVES
from cardcore.simulation.tables import search_path
from cardcore.testing import position
from cardcore_rules.contracts.bids import Bids
from cardcore_rules.skat.valuation import ANNOUNCEMENTS
from declared_rules import declared_config
from random_rules import random_config, with_own_deck
from rule_helpers import REGISTRY, registry_with
from runs import ROOT
from twins import kernel_moves, play_deal_in_both, play_game_in_both

VARIANTS = {
    "last of equals": {
        "deck": {"copies": 2, "ranks": "A..9"},
        "play": {"equal_cards": "last", "must_beat": True},
    },
    "wizards with duties": {
        "deck": {"ranks": "A..9", "wizards": 3, "jesters": 5},
        "play": {"must_trump": True, "must_undertrump": False, "must_beat": True},
    },
    "late trump": {
        "trump": "highest-bidder-chooses",
        "bidding": {"first": "dealer"},
        "play": {"first_lead": "highest-bidder"},
    },
    "limits": {
        "deals": "3..7",
        "bidding": {"min": 1, "max": "cards - 1", "hook": True},
        "play": {"must_break_trump": True},
    },
    "partners": {"players": [4, 6], "seating": {"sides": 2}, "scoring": {"miss": "-off"}},
    "two suits": {"deck": {"suits": "S H"}, "jokers": True, "play": {"equal_cards": "last"}},
    "helpful nil": {"extends": "spades", "nil": {"tricks_count": True}},
    "many nils": {
        "extends": "spades",
        "players": [4, 6],
        "deals": "3..5",
        "bidding": {"max": 2},
        "end": {"floor": -9000, "max_deals": 40},
    },
    "euchre for three": {"extends": "euchre", "players": 3, "seating": {"sides": "none"}},
    "euchre, passed out": {"extends": "euchre", "makers": {"stick_the_dealer": False}},
    "euchre, with a chosen proposal": {"extends": "euchre", "trump": "eldest-chooses"},
    "a card turned after the last": {
        "deck": {"ranks": "A..10", "wizards": 8},
        "deals": "3 x 12",
        "trump": {"rule": "dealer-last-card", "if_turned": {"wizard": "turn-up"}},
    },
    "briscola, following suit": {"extends": "briscola", "play": {"must_follow": True}},
    "tournament skat": {"extends": "skat", "skat": {"tournament": True}},
    "varying scores": {"scoring": {"miss": "-total_bid * round + dealer"}, "deals": "1..5"},
    "scores and penalties": {"penalties": {"cards": {"QS": -5}}, "deals": "9..10"},
    "jass": {
        "extends": "sueca",
        "play": {"may_trump": True, "may_undertrump": False, "exempt": "trump-J"},
    },
    "jokers with duties": {
        "deck": {"ranks": "A..9"},
        "jokers": True,
        "play": {"must_trump": True, "must_undertrump": False, "must_beat": True},
    },
    "cancelling hearts": {
        "extends": "hearts",
        "deck": {"ranks": "A Q", "copies": 2},
        "deals": 3,
        "players": 4,
        "play": {"equal_cards": "cancel", "first_lead": "eldest"},
        "passing": "none",
    },
    "cards that change trump and destroy tricks": {
        "deck": {"ranks": "A..9"},
        "deals": "3..4",
        "special_cards": {
            "storm": {"count": 2, "sets_trump": "turn-up"},
            "vane": {"count": 2, "sets_trump": "chosen"},
            "bomb": {"count": 2, "destroys_trick": True, "then_trump": "turn-up"},
        },
    },
    "a partner among copies": {
        "players": [2, 3],
        "deck": {"ranks": "A..J", "wizards": 4},
        "deals": "4 x 20",
        "auction": {"bids": "1..2", "partner": "called"},
        "bidding": "none",
        "scoring": {"declarer": "tricks + partners", "defenders": "tricks"},
    },
    "points that nothing counts": {
        "penalties": {"cards": {"H": 1}},
        "deals": [4, {"cards": 3, "card_points": "none"}],
        "card_points": {"cards": {"H": 1}},
        "scoring": {"miss": "points - their_points"},
    },
    "moon": {"extends": "hearts", "deck": {"ranks": "A Q 2"}, "deals": 3, "passing": "none"},
}


SLOWER = {"durak", "san-jia-xi", "zheng-shangyou", "zheng-shangyou-bombs"}


@pytest.mark.kernel
@pytest.mark.parametrize("name", [*sorted(Registry().offered("game").keys() - SLOWER), *VARIANTS])
def test_kernel_and_referee_agree(preset, name):
    game = load_game({"extends": "oh-hell"} | VARIANTS[name]) if name in VARIANTS else preset(name)
    for players in game.table_sizes:
        rules = game.rules(players)
        assert "fast path" in search_path(rules)
        for seed in range(max(1, 4 // len(game.table_sizes))):
            assert play_game_in_both(rules, seed)


EXAMPLES = {file.stem: file for file in (ROOT / "docs/examples/rules").glob("*.yaml")}


@pytest.mark.kernel
@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"estimation", "rage"}))
def test_kernel_and_referee_agree_on_the_manuals_examples(name):
    rules = load_game(EXAMPLES[name]).rules()
    assert "fast path" in search_path(rules)
    assert all(play_game_in_both(rules, seed, most_deals=6) for seed in range(2))


def keys_that_agree(make_config, seeds):
    """Counts the top-level keys of the rule sets that took the kernel, and those under `all`."""
    keys = Counter()
    for seed in seeds:
        config = make_config(random.Random(seed))
        try:
            rules = load_game(config, REGISTRY).rules()
        except InputError:
            continue
        try:
            if sum(play_game_in_both(rules, game) for game in range(3)):
                keys.update(["all", *config])
        except AssertionError as error:
            error.add_note(f"Rules {seed}: {config}")
            raise
    return keys


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(4))
@pytest.mark.lowest
def test_kernel_and_referee_agree_on_random_rules(batch):
    keys = keys_that_agree(random_config, range(100 * batch, 100 * batch + 100))
    assert keys["all"] >= 60
    assert min(keys[key] for key in ("jokers", "penalties", "scoring", "passing")) >= 3


@pytest.mark.slow
def test_kernel_and_referee_agree_on_random_decks():
    keys = keys_that_agree(lambda rng: with_own_deck(random_config(rng), rng), range(100))
    assert keys["all"] >= 50


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(4))
def test_kernel_and_referee_agree_on_random_auctions_and_special_cards(batch):
    keys = keys_that_agree(declared_config, range(300 * batch, 300 * batch + 300))
    wanted = "auction", "makers", "kitty", "special_cards", "card_points", "top_trumps", "bowers"
    assert keys["all"] >= 90
    assert min(keys[key] for key in wanted) >= 3


class Preferring(random.Random):
    def __init__(self, seed, *answers):
        super().__init__(seed)
        self.answers = answers

    def choice(self, moves):
        return next((own for own in self.answers if own in moves), None) or super().choice(moves)


@pytest.mark.kernel
@pytest.mark.parametrize("game", ["C", "S", "H", "D", "grand", "null"])
def test_kernel_and_referee_agree_on_every_game_of_skat(preset, game):
    rules, seen = preset("skat").rules(3), set()
    trump = Suit(game) if len(game) == 1 else Suit.special(game)
    for seed, (kitty, word) in enumerate([*product(["take", "leave"], ANNOUNCEMENTS)] * 3):
        state = State(rules, seed)
        assert play_deal_in_both(state, Preferring(seed, trump, kitty, word, 18, "pass"))
        assert state.trump == trump
        details = state.history[-1].details
        seen.add(("kitty left" in details, details.get("announced")))
    assert len(seen) == (4 if game == "null" else 1 + len(ANNOUNCEMENTS))


def house_rules(extends="oh-hell", **hooks):
    """Rules with an outside section that has these hooks, all of them wrappers."""
    methods = {name: hookimpl(wrapper=True)(hook) for name, hook in hooks.items()}
    house = type("House", (Section,), {"key": "house", "__doc__": "A house rule.", **methods})
    config = {"extends": extends, "deals": "1..6", "house": True}
    if extends == "hearts":
        config |= {"deck": {"ranks": "A Q 2"}, "deals": "3 x 30", "passing": "none"}
    return load_game(config, registry_with(house)).rules(4)


@dataclass(frozen=True)
class HoldBackSpades:
    usual: object
    spades: frozenset

    def __call__(self, hand, position):
        legal = self.usual(hand, position)
        if position.trick or any(self.spades & {*trick.cards} for trick in position.tricks):
            return legal
        return [card for card in legal if card not in self.spades] or legal

    def tabulate(self, tables):
        tables.held_back = tables.breakers = self.spades
        return tables.add(self.usual)


class Sweep(CardPoints):
    """Whoever takes every point scores them three times, and costs the others twice as many."""

    def __call__(self, state):
        scores = super().__call__(state)
        if max(scores) < sum(scores):
            return scores
        return [3 * score or -2 * sum(scores) for score in scores]

    def tabulate(self, tables):
        tables.card_points, tables.sweep = self.points, (2, -2)
        return True


@pytest.mark.kernel
def test_an_outside_rule_of_play_that_tabulates_itself_takes_the_kernel():
    def legal_plays(self, table):
        return HoldBackSpades((yield), table.deck.suited(Suit.SPADES))

    rules = house_rules(cardcore_legal_plays=legal_plays)
    assert [play_game_in_both(rules, seed) for seed in range(10)] == [6] * 10


@pytest.mark.kernel
def test_an_outside_scoring_that_tabulates_itself_takes_the_kernel():
    def scoring(self, table):
        yield
        return Sweep({Card("QS"): 5, Card("AH"): 1}, table.sides)

    assert play_game_in_both(house_rules("hearts", cardcore_scoring=scoring), 1) >= 30


def as_subclass(rule):
    subclass = type("Subclass", (type(rule),), {})
    return subclass(*(getattr(rule, field.name) for field in fields(rule)))


def subclass_of_follow(self):
    usual = yield
    assert type(usual) is Follow
    return as_subclass(usual)


def subclass_of_trick_play(self, tricks):
    yield
    assert type(tricks) is TrickPlay
    return [as_subclass(tricks)]


def subclass_of_bids(self):
    return [[as_subclass(p) if isinstance(p, Bids) else p for p in phases] for phases in (yield)]


@pytest.mark.parametrize(
    ("hooks", "reason"),
    [
        ({"cardcore_legal_plays": subclass_of_follow}, "which cards may be played"),
        ({"cardcore_play": subclass_of_trick_play}, "does not know how its tricks are played"),
        ({"cardcore_phases": subclass_of_bids}, "how bids are made"),
    ],
)
def test_a_subclass_of_a_built_in_rule_does_not_take_the_kernel(hooks, reason):
    rules = house_rules(**hooks)
    assert reason in search_path(rules)
    assert play_game_in_both(rules, 1) == 0


def test_the_kernel_reads_calls_as_they_are_numbered():
    for number, call in enumerate(CALLS.values(), 1):
        assert kernel.is_high.py_func(number) == call.high
        suit = [*Suit][kernel.named_suit.py_func(number)]
        assert (suit if number >= HIGH_SUIT else None) == call.suit


@pytest.mark.kernel
def test_there_is_room_for_every_call_of_a_hand_of_jokers():
    jokers = [rank + suit for rank in "23456" for suit in "CDHS"]
    game = {"extends": "oh-hell", "players": 2, "deals": 20, "jokers": {"cards": jokers}}
    view = position(" ".join(jokers), game=game, turned="AS", bids=[0, 0])
    encoded = encode_view(view, random.Random(1))
    assert len(kernel_moves(encoded.rules.record, encoded.hidden.known)) == 160 <= MOST_MOVES


def test_importing_cardcore_and_its_bots_imports_no_numerical_library():
    code = "import sys, cardcore, cardcore_bots.search, cardcore.simulation.tables; "
    code += "assert not {'numba', 'numpy'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"deck": {"copies": 3}}, "the deck is too large"),
        ({"blind_bid": True}, "which bids may be made"),
        (
            {"jokers": True, "deck": {"copies": 2}, "play": {"equal_cards": "cancel"}},
            "equal cards cancel, among special cards",
        ),
    ],
)
def test_rules_show_says_which_path_a_game_takes(cli, write, config, reason):
    import yaml

    file = write("house.yaml", yaml.safe_dump({"extends": "oh-hell", "deals": "1..3"} | config))
    shown = " ".join(cli("rules", "show", file).stdout.split())
    assert "slower path" in shown
    assert reason in shown
    assert "fast path" in cli("rules", "show", "oh-hell").stdout
