"""The core, with games that do not ship."""

import pickle
import random
from dataclasses import replace

import pytest

from cardcore import (
    Card,
    Registry,
    Trick,
    TrickPlay,
    play_game,
)
from cardcore.rl import CardEnv
from cardcore.testing import check_game
from outside_games import GRAND, JACKS, NULL, TOYS, replacing_tricks, toy
from rule_helpers import cards, dealt, finish, make, stacked


@pytest.mark.kernel
@pytest.mark.parametrize("name", TOYS)
def test_it_conforms_and_no_shipped_bot_faults(name):
    game, bots = toy(name), Registry().offered("bot")
    check_game(game)
    rules = game.rules()
    for bot in (bots["greedy"], bots["heuristic"], bots["random"], lambda: bots["search"](8)):
        for seed in range(3):
            assert play_game(rules, [bot() for _ in range(rules.players)], seed).faults == ()


@pytest.mark.parametrize("name", ["soloist", "bridge", "landlord"])
def test_it_is_an_environment(name):
    env = CardEnv(toy(name))
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, _, ended, _, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        assert seen["action_mask"].sum() == len(env.view(agent).legal)
        env.step(None if ended else seen["action_mask"].argmax())


def test_the_jacks_can_be_a_fifth_suit_and_the_sides_those_of_one_deal():
    rules = toy("soloist").rules()
    state = finish(dealt(rules), "game")
    view = make(state, "grand").view(state.actor)
    assert view.deck.suited(GRAND) == {*JACKS}
    assert (view.partners, len(view.discarded), view.stock_size) == ((), 2, 0)
    assert state.view((view.seat + 1) % 3).partners == ((view.seat + 2) % 3,)
    assert (
        rules.deck.under(NULL).ranking[Card("TS")].rank
        < rules.deck.under(NULL).ranking[Card("KS")].rank
    )
    (result,) = finish(state).history
    assert result.details == {"contract": (("declarer", view.seat), ("game", "grand"))}
    assert result.sides == view.sides != rules.sides
    again = pickle.loads(pickle.dumps(result))
    assert again == result
    assert again.trump is GRAND
    assert replace(result, number=5).details == result.details
    assert result != replace(result, sides=None)


def test_a_seat_plays_the_cards_of_another():
    hands = "2H 3H 4H 5H 6H 7H", "AH 2C 3C 4C 5C 6C", "8H 2D 3D 4D 5D 6D", "2S 3S 4S 5S 6S 7S"
    state = make(stacked(toy("bridge").rules(), *hands, stock="AD"), 0, 0, 0, 0, "2H")
    view = state.view(state.actor)
    assert (view.seat, view.acting_for, view.legal) == (3, 1, cards("AH"))
    view = make(state, "AH", "8H", "2S").view(state.actor)
    assert (view.seat, view.acting_for, view.won) == (3, 1, (0, 1, 0, 0))
    assert view.played[1] == cards("AH")


def test_hands_may_differ_and_a_combination_may_be_answered_as_its_cards():
    class Lists(Registry().offered("bot")["random"]):
        def play(self, view):
            return [*view.legal[-1].cards][::-1]

    record = play_game(toy("landlord").rules(), [Lists] * 3, seed=1)
    assert record.faults == ()
    for deal in record.deals:
        assert [len(deal.dealt[(deal.result.dealer + n) % 3]) for n in range(3)] == [8, 5, 5]


def test_views_follow_a_plugin_that_draws_by_itself():
    state, rng = dealt(toy("own").rules()), random.Random(1)
    while state.legal:
        view = state.view(state.actor)
        assert [*map(len, view.sample(rng).hands)] == [*map(len, state.hands)] == [*view.held]
        state.apply(rng.choice(state.legal))
    assert len(state.tricks) == 5


class CreditsTheWrongSeat(TrickPlay):
    def apply(self, state, move):
        super().apply(state, move)
        state.tricks = tuple(Trick(0, t.cards, t.winner) for t in state.tricks)


class SwapsUnseen(TrickPlay):
    def apply(self, state, move):
        super().apply(state, move)
        if state.legal and not state.trick:
            hand = state.hands[state.leader - 1]
            hand[0], state.stock = state.stock[-1], (*state.stock[:-1], hand[0])
            state.stock = (state.stock[0], state.stock[-1], *state.stock[1:-1])
            hand.sort()
            state.ask(state.actor, "play", state.hands[state.actor])


class DropsACard(TrickPlay):
    def start(self, state):
        for hand in state.hands:
            hand.pop()
        super().start(state)


def test_the_kit_catches_a_plugin_that_makes_views_false():
    with pytest.raises(AssertionError, match=r"`played` must|`voids` must"):
        check_game(toy("own", replacing_tricks(CreditsTheWrongSeat)), games=30)


@pytest.mark.parametrize("kind", [SwapsUnseen, DropsACard])
def test_views_stay_true_when_a_plugin_edits_the_hands_and_the_stock(kind):
    assert check_game(toy("own", replacing_tricks(kind)), games=30) is None
