import gc
import random
from collections import Counter
from statistics import fmean

import pytest

from cardcore import Card, Registry, State, load_game, play_game
from cardcore.simulation.kernel import encode_view
from cardcore.testing import position
from cardcore_bots.policy import Policy
from cardcore_bots.random_bot import Random
from cardcore_bots.search import Search
from cardcore_bots.search.lookahead.sampling import sample_outcomes
from cardcore_bots.search.networks.guides import guide_for
from runs import flags, rows


@pytest.mark.slow
@pytest.mark.parametrize("name", Registry().offered("game"))
def test_it_plays_every_preset_without_a_fault(preset, name):
    game = preset(name)
    rules = game.rules(game.table_sizes[-1])
    assert (
        play_game(rules, [Search(samples=2), Policy, *[Random] * (rules.players - 2)], 1).faults
        == ()
    )


@pytest.mark.kernel
@pytest.mark.parametrize(
    "config",
    [
        {"deck": {"copies": 3}},
        {"trump": "highest-bidder-chooses"},
        {"jokers": True, "play": {"must_beat": True}},
    ],
)
def test_rules_that_tables_cannot_express_take_the_slower_path(config):
    rules = load_game({"extends": "oh-hell", "deals": "1..4"} | config).rules(3)
    games = [play_game(rules, [Search(samples=64), Random, Random], seed) for seed in range(6)]
    assert not any(game.faults for game in games)
    assert fmean(game.totals[0] - fmean(game.totals[1:]) for game in games) > 5


class Peeking(Search):
    """Cheats: finds the game's state in memory, and lets the next hand sway its samples."""

    def evaluate(self, view):
        (state,) = (held for held in gc.get_referrers(view.rules) if type(held) is State)
        self.rng.seed(sum(state.hands[(view.seat + 1) % 4]))
        return super().evaluate(view)


def values_in_deal(bot, rules, cards, moves, seed):
    """Seat 0's values at each of its turns, in the only game that exists at the time."""
    state, values = State(rules, seed), []
    state.next_deal(cards)
    for move in moves:
        if state.actor == 0:
            values.append(bot.evaluate(state.view(0)))
        state.apply(move)
    return values


def deals_that_look_alike(rules, rng):
    """Two decks, and two tricks' moves that are legal with both and show seat 0 the same."""
    while True:
        state, moves, size = State(rules), [], rules.deals[0].hand_size
        state.next_deal(cards := rng.sample(rules.deck.cards, len(rules.deck.cards)))
        while len(state.tricks) < 2:
            moves.append(rng.choice(state.legal))
            state.apply(moves[-1])
        seen = {*moves, state.turned}
        places = [place for place in range(size, len(cards)) if cards[place] not in seen]
        for _ in range(20):
            other, twin = [*cards], State(rules)
            for place, source in zip(places, rng.sample(places, len(places)), strict=True):
                other[place] = cards[source]
            twin.next_deal(other)
            for move in moves:
                if move not in twin.legal:
                    break
                twin.apply(move)
            else:
                if twin.view(0) == state.view(0) and twin.hands[1] != state.hands[1]:
                    return cards, other, moves


@pytest.mark.kernel
@pytest.mark.parametrize(("bot", "is_fair"), [(Search, True), (Peeking, False)])
@pytest.mark.parametrize("name", ["oh-hell-hook", "up-and-down", "joker"])
def test_it_decides_from_its_view_alone(name, bot, is_fair):
    """Deals are played from decks whose hidden cards differ. A bot that peeks must be caught."""
    config = {"extends": name, "deals": 6, "seating": {"first_dealer": "last-seat"}}
    rules, rng = load_game(config).rules(4), random.Random(1)
    for _ in range(4):
        *decks, moves = deals_that_look_alike(rules, rng)
        one, other = (
            values_in_deal(bot(samples=8), rules, cards, moves, seed)
            for seed, cards in enumerate(decks)
        )
        assert len(one) >= 3
        assert all(one)
        assert (one == other) == is_fair


@pytest.mark.kernel
def test_it_reads_the_bids():
    """A low trump is a favourite after three zeros, and not after two players have bid one."""
    quiet, keen = (
        Search().evaluate(position("5S", turned="2S", bids=bids)) for bids in ([0, 0, 0], [0, 1, 1])
    )
    assert quiet[1] > quiet[0]
    assert keen[0] > keen[1]


@pytest.mark.kernel
def test_it_reads_the_plays():
    """A player who wants no trick ducks with the highest card that does, so holds none between."""
    view = position("KH 2C", players=3, turned="2S", bids=[1, 0, 1], played="QH 3H")
    encoded, rng = encode_view(view, random.Random(1)), random.Random(1)
    between = {encoded.rules.bits[Card(f"{rank}H")][0] for rank in "456789TJ"}
    holders = Counter()
    for _ in range(400):
        sample_outcomes(
            encoded, guide_for(view.rules, view.deal, None), encoded.options()[1][:1], 4, rng
        )
        holders.update(
            int(o)
            for o, card in zip(encoded.hidden.owners, encoded.hidden.cards, strict=True)
            if card in between
        )
    # By chance alone, seat 1's other card would be one of these eight in 400 * 8 / 47 samples.
    assert holders[1] < 0.6 * 400 * 8 / 47


@pytest.mark.kernel
def test_it_follows_the_variants_own_scoring():
    for scoring, bid in (({"zero": 200}, 0), ({"exact": "1000 * bid^3"}, 2)):
        assert (
            Search().bid(
                position("9S 9H", game={"extends": "oh-hell", "scoring": scoring}, turned="2S")
            )
            == bid
        )


@pytest.mark.kernel
def test_a_time_budget_is_an_option_and_bad_options_are_refused(cli):
    assert rows(cli(*flags("search:seconds=0.002", "random", games=4)))["search"]["faults"] == 0
    assert (
        "samples must be a whole number"
        in cli(*flags("search:samples=0", out="b.db"), status=2).stderr
    )
