"""The tables of plain tricks play exactly as the general rules do."""

import random

import pytest

from cardcore import Card, Section, State, hookimpl
from cardcore.engine.plain_tricks import PlainTricks
from rule_helpers import game_of, registry_with


class Idle(Section):
    """Acts after each card, and so keeps a game off the tables."""

    key = "idle"

    @hookimpl
    def cardcore_after_card(self):
        return lambda state: None


def twins(text, players, seed=0):
    texts = f"{{{text}}}", f"{{{text}, idle: true}}"
    return [State(game_of(t, registry=registry_with(Idle)).rules(players), seed) for t in texts]


def position(state):
    views = [state.view(seat) for seat in range(state.rules.players)]
    seen = [(v.hand, v.legal, v.won, v.leader, v.tricks, v.events, v.piles, v.voids) for v in views]
    return state.actor, state.question, state.events, state.history, seen


def play_deal(plain, general, rng, meddle=None):
    """Give how many cards the tables handled."""
    handled = 0
    for state in plain, general:
        state.next_deal()
    while plain.legal:
        assert not isinstance(general._handler, PlainTricks)
        handled += isinstance(plain._handler, PlainTricks)
        move = rng.choice(plain.legal)
        for state in plain, general:
            if meddle and len(state.tricks) == 1 and len(state.trick) == 1:
                meddle(state)
            state.copy().apply(state.legal[0])
            state.apply(move)
        assert position(plain) == position(general)
    return handled


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("deals: 1..6", 4),
        ("deals: 5 x 4, trump: none, bidding: {mode: simultaneous}", 3),
        ("deals: 4 x 3, passing: {cards: 2}", 5),
        ("deals: 9 x 2, deck: {suits: [red, blue, green, S, H], ranks: 15..0}", 7),
    ],
)
def test_whole_games_agree(text, players):
    plain, general = twins(text, players)
    rng = random.Random(0)
    while not plain.over:
        assert play_deal(plain, general, rng) == plain.deal.hand_size * players


def swap_a_card(state):
    seat = (state.actor + 1) % 4
    state.move(seat, "removed", 1)
    state.draw(seat)


def edit_a_hand(state):
    state.hands[(state.actor + 1) % 4][0], state.stock = state.stock[1], state.stock[2:]


def sit_out(state):
    state.sitting_out = ((state.actor + 1) % 4,)


def change_trump(state):
    state.trump = Card("2C").suit


@pytest.mark.parametrize("meddle", [swap_a_card, edit_a_hand, sit_out, change_trump])
def test_they_agree_when_a_caller_changes_the_state_between_cards(meddle):
    for seed in range(10):
        assert play_deal(*twins("deals: 6", 4, seed), random.Random(seed), meddle) >= 5
