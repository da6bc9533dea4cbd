"""Holds what a seat has seen of a deal, and samples the cards that it has not seen."""

from typing import NamedTuple

from cardcore.model.limits import MAX_PLAYERS
from cardcore.simulation.kernel import layout
from cardcore.simulation.kernel.bits import Rng, below
from cardcore.simulation.kernel.deal.cards import give
from cardcore.simulation.kernel.deal.tricks import split
from cardcore.simulation.kernel.deal.turns import apply
from cardcore.simulation.kernel.jit import Ints, Records, compiled, copy, inlined
from cardcore.simulation.kernel.layout import NO_CARD, RulesRecord, StateRecord

STOCK = MAX_PLAYERS


class History(NamedTuple):
    """Holds the moves of a deal so far, with the state before each and after the last.

    In these states a seat holds just the cards that it has since been seen to play.
    """

    states: Records
    moves: Ints


class HiddenCards(NamedTuple):
    """Holds one placement of the unseen cards, in which `owners[i]` has `cards[i]`."""

    known: StateRecord
    """The state without the unseen cards."""
    cards: Ints
    owners: Ints
    """Each card's owner: a seat, or `STOCK`, which also covers a kitty and discards."""
    allowed: Ints
    """For each owner, the cards that the play has not ruled out.

    Any entries after that of `STOCK` apply to the last of `cards`, which were never dealt. A card
    that a seat was seen to take may have been discarded, but cannot be one of the undealt cards.
    """


@inlined
def empty_hands(state: StateRecord) -> None:
    for seat in range(MAX_PLAYERS):
        state.hand[seat] = state.twice[seat] = state.more[seat] = 0


@compiled
def replay(rules: RulesRecord, history: History) -> None:
    """Fill in the states that follow the first, and the hands in all of them."""
    states, moves = history
    empty_hands(states[0])
    for number in range(len(moves)):
        copy(states[number], states[number + 1])
        apply(rules, states[number + 1], moves[number])
        empty_hands(states[number + 1])
        for earlier in range(number + 1 if states[number].question == layout.PLAY else 0):
            give(states[earlier], states[number].actor, split(moves[number])[0])


@inlined
def _allowed_at(hidden: HiddenCards, place: int) -> int:
    own = place + len(hidden.allowed) - len(hidden.cards)
    return int(hidden.allowed[own if own > STOCK else hidden.owners[place]])


@inlined
def swap(hidden: HiddenCards, one: int, other: int) -> bool:
    """Exchange two cards, unless that contradicts the play."""
    cards = hidden.cards
    first, second = cards[one], cards[other]
    if _allowed_at(hidden, one) >> second & _allowed_at(hidden, other) >> first & 1:
        cards[one], cards[other] = second, first
        return True
    return False


@compiled
def shuffle(hidden: HiddenCards, rng: Rng) -> None:
    """Shuffle by Fisher–Yates or, under constraints, by swaps that keep all deals equally
    likely.
    """
    size, anywhere, unseen = len(hidden.cards), -1, 0
    for allowed in hidden.allowed:
        anywhere &= allowed
    for card in hidden.cards:
        unseen |= 1 << card
    if not unseen & ~anywhere:
        for place in range(1, size):
            swap(hidden, place, below(rng, place + 1))
    else:
        for _ in range(6 * size):
            swap(hidden, below(rng, size), below(rng, size))


@compiled
def shuffle_stock(hidden: HiddenCards, rng: Rng) -> None:
    """Shuffle only the cards that are in no hand."""
    first = 0
    for owner in hidden.owners:
        first += owner != STOCK
    for place in range(first + 1, len(hidden.cards)):
        swap(hidden, place, first + below(rng, place - first + 1))


@compiled
def deal(rules: RulesRecord, hidden: HiddenCards, state: StateRecord) -> None:
    """Overwrite `state` with the state in which the cards are placed as in `hidden`."""
    copy(hidden.known, state)
    gap = rules.players * rules.first_cards
    for place in range(len(hidden.cards)):
        if hidden.owners[place] != STOCK:
            give(state, hidden.owners[place], hidden.cards[place])
            continue
        while gap < rules.deck_size and state.cards[gap] != NO_CARD:
            gap += 1
        if gap < rules.deck_size:
            state.cards[gap] = hidden.cards[place]
