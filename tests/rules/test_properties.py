"""Seeded property tests. CARDCORE_EXAMPLES=20 runs twenty times as many examples."""

import os
import re
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardcore import InputError, load_game
from cardcore.testing import check_rules
from cardcore_tournaments.rulebook import in_english
from cardcore_tournaments.settings import gather
from helpers_rules import PRESETS, REGISTRY, dealt


def examples(number):
    times = int(os.environ.get("CARDCORE_EXAMPLES", "1"))
    return settings(max_examples=number * times, suppress_health_check=list(HealthCheck))


SOURCES = [REGISTRY.offered("game")[name].read_text("utf-8") for name in PRESETS]
SCRAPS = [
    *":-[]{},#&*!|>'\"\t\n\\%@?\x00^/()é♠",
    *("", ": ", "\n  ", "- ", "&a ", "*a", "<<: ", "---\n", "..", " x ", "none", "true", "off"),
    *("0", "-1", "1e9", "9" * 30, "٣", "²", "max", "bid", "joker", "[]", "{}", "[[1]]", "{a: b}"),
]
TOURNAMENT = """\
game: oh-hell
players: 4
games: 40
seed: 1
move_time: 2
bots:
  - a: random
  - greedy
"""


@st.composite
def damaged(draw, sources):
    words = re.split(r"(\w+)", draw(st.sampled_from(sources)))
    for _ in range(draw(st.integers(1, 3))):
        words[draw(st.integers(0, len(words) - 1))] = draw(st.sampled_from(SCRAPS + words))
    return "".join(words).encode()


def any_file(sources):
    return st.one_of(damaged(sources), damaged(sources), st.text().map(str.encode), st.binary())


def refusal(read, path):
    try:
        read(path)
    except InputError as error:
        return str(error)
    return None


@examples(250)
@given(raw=any_file(SOURCES))
def test_any_text_loads_as_rules_or_gets_a_clear_error(write, raw):
    message = refusal(lambda path: load_game(path, REGISTRY).describe(), write("a.yaml", raw))
    assert message is None or re.match(r".*a\.yaml, line \d+: \S", message)
    assert not re.search("failed[: ]|Input should", message or "")


@examples(120)
@given(raw=any_file([TOURNAMENT]))
def test_any_text_loads_as_a_tournament_or_gets_a_clear_error(write, raw):
    message = refusal(lambda path: gather(path, {}, REGISTRY), write("a.yaml", raw))
    assert message is None or re.search(r"a\.yaml|No bots are entered", message)


def one(*values):
    return st.sampled_from(values)


def some(**keys):
    return st.fixed_dictionaries({}, optional=keys)


flag = st.booleans()
formula = one("10 + bid", "-off", "tricks^2", "cards * players", 0, "bid - tricks")
PER_DEAL = {
    "trump": one(
        *("turn-up", "none", "H", "dealer-last-card", "highest-bidder-chooses", ["S", "none"]),
        {"rule": "eldest-chooses", "after_cards": 2, "allow_none": True},
        {"fallback": "dealer-chooses"},
    ),
    "bidding": one(
        *("none", "simultaneous", {"hook": True, "first": "dealer"}, {"blind": True}),
        {"forehead": "cards < 3"},
    ),
    "play": some(
        first_lead=one("dealer", "eldest", "highest-bidder"),
        must_trump=flag,
        must_beat=flag,
        equal_cards=one("first", "last"),
    ),
    "scoring": some(exact=formula, miss=formula, multiplier=formula, slams=flag),
    "passing": one("none", {"cards": 1, "to": ["right", "none"]}),
    "penalties": some(first_trick=flag, must_break=flag, moon=flag).map(
        lambda keys: {"cards": {"H": 1, "AS": -3}, **keys}
    ),
}
hand_sizes = one(1, 3, "2..4", "2 x 2", "min(max, 6)")
segment = st.fixed_dictionaries({"cards": hand_sizes}, optional=PER_DEAL)
any_rules = st.fixed_dictionaries(
    {
        "extends": one("oh-hell", "pocha", "jesters", "joker", "alenkin", "odessa-poker"),
        "players": st.integers(2, 6),
        "deals": st.lists(hand_sizes | segment, min_size=1, max_size=2),
    },
    optional={
        **PER_DEAL,
        "deck": some(ranks=one("A..9", "7 A K", "A"), copies=one(1, 2), wizards=one(1, 4)),
        "jokers": some(cards=one(["joker"] * 3, ["AS"]), led=one("names-suit", "next-card-leads")),
        "seating": some(sides=one(2, "none"), next_dealer=one("same", "last-trick-winner")),
        "streaks": some(length=one(1, 2)),
        "clean_sets": flag,
        "end": some(target=one(5, 30), ties=one("share", "play-on"), winner=one("low", "high")).map(
            lambda keys: {"max_deals": 6, **keys}
        ),
    },
)


@examples(120)
@given(any_rules, st.integers(0, 1000))
def test_any_rules_that_load_play_to_the_end(config, seed):
    try:
        game = load_game(config, REGISTRY)
    except InputError as error:
        assert "failed" not in str(error)
        return
    (record,) = check_rules(game.rules(), games=1, seed=seed, moves=8)
    assert all(sum(deal.result.won) == deal.result.hand_size for deal in record.deals)
    assert load_game(game.config, REGISTRY).describe() == game.describe()
    assert in_english(game, None, None).startswith("game, for")
    assert all("has no effect" in warning for warning in game.warnings())


@examples(60)
@given(one(*PRESETS), st.integers(0, 10**6), st.integers(0, 3), st.randoms(use_true_random=True))
def test_invariants_of_play(preset, name, seed, number, rng):
    rules = preset(name).rules(rng.choice(preset(name).table_sizes))
    state = dealt(rules, seed, 0 if len(rules.deals) == 1 else number)
    while state.legal:
        view = state.view(state.actor)
        for seat, voids in enumerate(view.voids):
            assert not any(rules.deck.ranking[card].suit in voids for card in state.hands[seat])
        if state.question == "play" and (led := rules.deck.led(state.trick)) and not state.calls:
            suits = {rules.deck.ranking[card].suit for card in view.legal}
            assert suits <= {led, None} or rules.deck.suited(led).isdisjoint(view.hand)
        with pytest.raises(ValueError, match="not one of the legal moves"):
            state.apply("nonsense")
        state.apply(rng.choice(state.legal))
    tricks = state.history[-1].tricks
    played = Counter(card for trick in tricks for card in trick.cards)
    assert played == Counter(card for hand in state.dealt for card in hand)
    assert [trick.leader for trick in tricks[1:]] == [trick.winner for trick in tricks[:-1]]
    assert Counter(trick.winner for trick in tricks) == Counter(dict(enumerate(state.won)))
