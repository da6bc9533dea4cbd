"""`search` passes well, spends no card for nothing, and plays for more than this deal's points."""

from collections import Counter
from statistics import fmean, stdev

import pytest

from cardcore import Card, State, View, load_game
from cardcore.engine.bot import new_bot
from cardcore.engine.log import Memory
from cardcore.engine.view import context_of, news_of
from cardcore.testing import position
from cardcore_bots.policy import Policy
from cardcore_bots.search import Search
from cardcore_bots.search.lookahead import stakes


def choices(view, bot=Search, seeds=10):
    return Counter(str(new_bot(bot, seed).choose(view)) for seed in range(seeds))


def with_totals(view, totals):
    parts, events = news_of(view, 0)
    return View(*parts, Memory(context_of(view)._replace(totals=totals), events))


def passes(hand, seed):
    bot, view = new_bot(Search, seed), position(hand, game="hearts")
    values = bot.evaluate(view)
    return sorted(values, key=values.get)[-3:]


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("hand", "share"),
    [("QS JS 9S 7S 4S 3S 2S KH QH 5H AC 9D 4D", 0), ("QS KH 5H 3H 2H 9C 6C 4C 3C 9D 5D 4D 3D", 1)],
)
def test_it_keeps_a_guarded_queen_and_passes_a_bare_one(hand, share):
    passed = fmean(Card("QS") in passes(hand, seed) for seed in range(6))
    assert passed == pytest.approx(share, abs=0.2)


@pytest.mark.kernel
@pytest.mark.parametrize(
    "game", [{"extends": "oh-hell"}, {"extends": "hearts", "play": {"first_lead": "eldest"}}]
)
def test_it_passes_the_set_that_it_has_chosen_even_with_two_decks(game):
    config = game | {"deals": 8, "deck": {"copies": 2, "ranks": "A..T"}}
    state, bot = State(load_game(config | {"passing": {"cards": 4}}).rules(4), 1), Search(samples=8)
    state.next_deal()
    seat = state.actor
    while state.actor == seat:
        state.apply(bot.choose(state.view(seat)))
    assert sorted(state.notes(seat)["passed"]) == sorted(bot._decider._pass[1])


@pytest.mark.kernel
def test_policy_passes_a_bare_queen_and_rates_every_card():
    view = position("QS KH 5H 3H 2H 9C 6C 4C 3C 9D 5D 4D 3D", game="hearts")
    values = Policy().evaluate(view)
    assert (values.keys(), values[Policy().choose(view)]) == ({*view.legal}, 0)
    assert values[Card("QS")] > -0.5 > values[Card("2H")]


@pytest.mark.kernel
@pytest.mark.parametrize("bot", [Search, Policy])
@pytest.mark.parametrize(
    ("hand", "played", "card"),
    [
        ("2S 8S TS 3C 7C 8C JC 2C 4D 6D 9D 2D 3D", "AH 3H 4H", "2S"),
        ("AH QH 9H 3C 7C 8C JC 2C 4D 6D 9D 2D 2S", "8H 3H 4H", "9H"),
        ("KH QH 9H 3C 7C 8C JC 2C 4D 6D 9D 2D 2S", "AH 3H 4H", "9H"),
    ],
)
def test_it_plays_the_cheapest_card_that_serves(bot, hand, played, card):
    assert choices(position(hand, game="whist", turned="2S", played=played), bot) == {card: 10}


@pytest.mark.kernel
def test_its_prices_hardly_depend_on_the_seed():
    view = position("KH 9C", turned="2S")
    values = [new_bot(Search, seed).evaluate(view) for seed in range(10)]
    assert stdev(own[1] - own[0] for own in values) < 0.3


@pytest.mark.kernel
def test_it_does_not_end_a_game_that_it_would_lose():
    game = {"extends": "hearts", "passing": "none"}
    hand, played = "QS 4S 2S 9H 8H 3H 2H JC 7C 6C 4C 3C", "2C AC 5C 9C / AD 3D"
    view = position(hand, game=game, played=played)

    def drops_queen(own, winning, others):
        totals = [own if seat == view.seat else winning for seat in range(4)]
        for seat, total in zip({0, 1, 2, 3} - {view.seat, view.leader}, others, strict=True):
            totals[seat] = total
        return choices(with_totals(view, tuple(totals)))["QS"]

    assert drops_queen(45, 95, (20, 70)) <= 2
    assert drops_queen(20, 95, (45, 70)) >= 8
    assert drops_queen(45, 20, (50, 40)) >= 8


@pytest.mark.kernel
def test_in_the_last_deal_it_takes_the_only_chance_to_win():
    game = {"extends": "oh-hell", "deals": 1, "scoring": {"exact": "10 + 13 * bid", "miss": 0}}
    view = position("5H", game=game, turned="2S", players=4)
    behind, ahead = ([total * (seat == view.seat) for seat in range(4)] for total in (-12, 50))
    assert choices(with_totals(view, tuple(behind))) == {"1": 10}
    assert choices(with_totals(view, tuple(ahead))) == {"0": 10}


@pytest.mark.parametrize(
    ("rules", "worth_after_makes", "worth_after_misses"),
    [
        ({"clean_sets": {"bonus": 100, "best_deal": 0}}, 100, 0),
        ({"streaks": {"length": 3}}, 10, 10),
    ],
)
def test_it_knows_what_a_bid_is_worth_to_a_set_or_a_streak(
    rules, worth_after_makes, worth_after_misses
):
    state = State(load_game({"extends": "oh-hell", "deals": "1 x 3"} | rules).rules(4), 1)
    while len(state.history) < 2:
        state.apply(state.legal[0]) if state.legal else state.next_deal()
    state.next_deal()
    made = [
        [result.bids[seat] == result.won[seat] for result in state.history] for seat in range(4)
    ]
    assert {*map(sum, made)} == {0, 2}
    expected = [worth_after_makes if all(own) else worth_after_misses for own in made]
    assert stakes._worth_of_making(state.view(0), 0).tolist() == expected


@pytest.mark.kernel
def test_a_clean_set_makes_it_bid_safely():
    game = {"extends": "oh-hell", "deals": "1 x 3", "scoring": {"exact": "1 + 30 * bid"}}
    plain, clean = (
        position("KH", game=game | more, turned="2S", players=4)
        for more in ({}, {"clean_sets": {"bonus": 1000}})
    )
    assert (choices(plain), choices(clean)) == ({"1": 10}, {"0": 10})
