"""Moves cards between the hands, the stock and the table, and picks among sets of them."""

from cardcore.simulation.kernel.bits import lowest
from cardcore.simulation.kernel.jit import inlined
from cardcore.simulation.kernel.layout import GONE, RulesRecord, StateRecord


@inlined
def with_card(once: int, twice: int, more: int, card: int) -> tuple[int, int, int]:
    """Add a card to a multiset, stored as first copies, second copies and counters for the rest."""
    bit = 1 << card
    return once | bit, twice | once & bit, more + ((twice >> card & 1) << 4 * (card & 15))


@inlined
def copies_beyond_two(twice: int, more: int, card: int) -> int:
    return (more >> 4 * (card & 15) & 15) * (twice >> card & 1)


@inlined
def without_card(once: int, twice: int, more: int, card: int) -> tuple[int, int, int]:
    if not twice >> card & 1:
        return once & ~(1 << card), twice, more
    if copies_beyond_two(twice, more, card):
        return once, twice, more - (1 << 4 * (card & 15))
    return once, twice & ~(1 << card), more


@inlined
def give(state: StateRecord, seat: int, card: int) -> None:
    """Put a card in a hand. This and the following functions ignore an unknown card."""
    if card < 0:
        return
    if state.hand[seat] >> card & 1:
        held = with_card(state.hand[seat], state.twice[seat], state.more[seat], card)
        _, state.twice[seat], state.more[seat] = held
    state.hand[seat] |= 1 << card


@inlined
def take(state: StateRecord, seat: int, card: int) -> None:
    """Take a card from a hand."""
    if card < 0:
        return
    if state.twice[seat] >> card & 1:
        held = without_card(state.hand[seat], state.twice[seat], state.more[seat], card)
        _, state.twice[seat], state.more[seat] = held
    else:
        state.hand[seat] &= ~(1 << card)


@inlined
def take_out(state: StateRecord, card: int) -> None:
    """Note that one copy of a card has been played, or lies face up."""
    left = without_card(state.out, state.out_twice, state.out_more, card)
    state.out, state.out_twice, state.out_more = left


@inlined
def give_turned(state: StateRecord, seat: int, place: int) -> None:
    """Put the card that lies face up at this place of `cards` in a hand."""
    card = int(state.cards[place])
    give(state, seat, card)
    state.cards[place] = GONE
    state.shown[seat] |= 1 << card
    back = with_card(state.out, state.out_twice, state.out_more, card)
    state.out, state.out_twice, state.out_more = back


@inlined
def stock_size(rules: RulesRecord, state: StateRecord) -> int:
    """Return how many cards can be drawn, including those that were turned."""
    return rules.deck_size - state.top + state.turned_end - state.turned_at


@inlined
def draw(rules: RulesRecord, state: StateRecord, seat: int) -> None:
    """Give a seat the top card of the stock or, after the last, a card that was turned."""
    if state.top < rules.deck_size:
        give(state, seat, state.cards[state.top])
        state.cards[state.top] = GONE
        state.top += 1
    elif state.turned_at < state.turned_end:
        give_turned(state, seat, state.turned_at)
        state.turned_at += 1
    state.not_followed[seat] = 0


@inlined
def cards_at(state: StateRecord, first: int, size: int) -> int:
    """Return the set of known cards in `cards[first : first + size]`."""
    found = 0
    for place in range(first, first + size):
        found |= (state.cards[place] >= 0) << (state.cards[place] & 63)
    return found


@inlined
def discarded_by(state: StateRecord, seat: int) -> int:
    return cards_at(state, state.discards_at, state.discards_made * (seat == state.discarder))


@inlined
def set_trump(rules: RulesRecord, state: StateRecord, trump: int) -> None:
    state.trump, state.trumps = trump, rules.suit_under[trump, trump]
    state.wild = rules.wild_under[trump]


@inlined
def turn_card(state: StateRecord) -> None:
    """Turn up the top card of the stock, which must have one."""
    if state.turned_at == state.turned_end:
        state.turned_at = state.top
    state.turned = state.cards[state.top]
    state.turned_end = state.top = state.top + 1
    take_out(state, state.turned)


@inlined
def strongest_of(rules: RulesRecord, state: StateRecord, cards: int) -> int:
    """Return the strongest of a set of cards of one suit."""
    best = 0
    while cards:
        best = lowest(cards)
        cards &= rules.beaters[state.trump, best, 0] & ~(1 << best)
    return best


@inlined
def weakest_of(rules: RulesRecord, state: StateRecord, cards: int) -> int:
    """Return the weakest of a set of cards of one suit."""
    worst = 0
    while cards:
        worst = lowest(cards)
        cards &= ~(rules.beaters[state.trump, worst, 0] | 1 << worst)
    return worst
