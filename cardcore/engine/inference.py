"""Deduces what a view proves about the hidden cards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from cardcore.engine.rules import DealRules
from cardcore.model.cards import Card, Suit
from cardcore.model.events import CardPlayed, Changed, Moved, TrickEnded
from cardcore.model.piles import ASIDE, DISCARDS, STOCK, TAKEN, TRICK, TURNED, hand_of, holder_of
from cardcore.model.tricks import Follow, Position

if TYPE_CHECKING:
    from cardcore.engine.view import View

_USUAL_PILES = (STOCK, TURNED, ASIDE, TRICK, TAKEN)


def known_hand(view: View, seat: int) -> tuple[Card, ...]:
    """Return the cards known to be in a hand. In the viewer's hand, visible cards come first."""
    known = view.knowledge.known(hand_of(seat))
    if seat != view.seat:
        return known
    if not known:
        return view.hand
    return view.hand + tuple((Counter(known) - Counter(view.hand)).elements())


def known_hands(view: View) -> list[tuple[Card, ...]]:
    return [known_hand(view, seat) for seat in range(view.players)]


def hidden_counts(view: View) -> list[int]:
    """Return the number of unknown cards in each seat's hand."""
    return [held - len(known) for held, known in zip(view.held, known_hands(view), strict=True)]


def unseen(view: View) -> tuple[Card, ...]:
    knowledge, own, deck = view.knowledge, hand_of(view.seat), view.rules.deck
    seen = [*known_hand(view, view.seat)]
    for pile in knowledge.piles:
        if pile != own:
            seen += knowledge.known(pile)
    if len(deck.cards) == len(deck.ranking):
        return tuple(sorted(deck.ranking.keys() - seen))
    return tuple((Counter(deck.cards) - Counter(seen)).elements())


def plays(view: View) -> Iterator[tuple[int, Card, Position]]:
    """Yield the seat, card and position of each trick play that says something about a hand now.

    Plays made before a hand last received cards are skipped, because they prove nothing about it.
    """
    for seat, number, place, trump in _telling_plays(view):
        done = view.tricks[number] if number < len(view.tricks) else None
        cards, calls = (view.trick, view.calls) if done is None else (done.cards, done.calls)
        called = tuple([call for call in calls if call[0] < place])
        yield seat, cards[place], Position(trump, cards[:place], called, view.tricks[:number])


def _telling_plays(view: View) -> list[tuple[int, int, int, Suit | None]]:
    """Return the seat, trick number, index in the trick and trump for each of `plays`."""
    found: list[tuple[int, int, int, Suit | None]] = []
    trump, number, place = None, 0, 0
    for event in view.events:
        if isinstance(event, CardPlayed):
            found.append((event.owner, number, place, trump))
            place += 1
        elif isinstance(event, TrickEnded):
            number, place = number + 1, 0
        elif isinstance(event, Changed) and event.field == "trump":
            trump = event.value
        elif isinstance(event, Moved):
            place += event.target == TRICK
            found = [play for play in found if play[0] != holder_of(event.target)]
    return found


def ruled_out(view: View) -> list[set[Card]]:
    """Return, by seat, the cards that it cannot hold because one of its plays would have been
    illegal.
    """
    play = view.deal.play
    found: list[set[Card]] = [set() for _ in range(view.players)]
    if play and play._plain:
        deck, tricks = view.rules.deck, [*[trick.cards for trick in view.tricks], view.trick]
        for seat, number, place, _ in _telling_plays(view):
            if tricks[number][place] not in (suit := deck.suited(deck.led(tricks[number]))):
                found[seat] |= suit
    elif play:
        for seat, card, position in plays(view):
            found[seat] |= _ruled_out_by(view.deal, card, position)
    return found


@lru_cache(maxsize=512)
def _ruled_out_by(deal: DealRules, card: Card, position: Position) -> frozenset[Card]:
    play = deal.play
    assert play
    deck = play.table.deck
    # The rules may change where trick play is interrupted, so rely only on following suit.
    legal = Follow(deck) if play.until and play is not deal.phases[-1] else play.legal_plays
    if card in legal(deck.cards, position):
        # Most plays are allowed whatever else is held.
        return frozenset()
    return frozenset(other for other in deck.ranking if card not in legal((card, other), position))


def voids(view: View) -> tuple[frozenset[Suit], ...]:
    deck = view.deck
    return tuple(
        [frozenset([s for s in deck.suits if deck.suited(s) <= cards]) for cards in ruled_out(view)]
    )


def is_regular(view: View) -> bool:
    """Return whether every seat plays its own hand to every trick, with no other card movement."""
    facts = view._facts
    if facts.own_sides or facts.sitting_out or facts.plays:
        return False
    return not _other_piles(view) and is_trick_play(view)


def _other_piles(view: View) -> list[str]:
    filled = [pile for pile, slots in view.knowledge.piles.items() if slots]
    return [pile for pile in filled if holder_of(pile) is None and pile not in _USUAL_PILES]


def is_trick_play(view: View) -> bool:
    """Return whether the active seats have played only to tricks, from their own equal hands.

    Cards may lie in a kitty or among discards, provided that the viewer knows only its own
    discards.
    """
    facts, knowledge = view._facts, view.knowledge
    if facts.called or facts.choosers or facts.to_beat or knowledge.known(STOCK):
        return False
    for pile in _other_piles(view):
        is_put_away = pile == "kitty" or pile.startswith(f"{DISCARDS} ")
        if not is_put_away or (knowledge.known(pile) and pile != f"{DISCARDS} {view.seat}"):
            return False
    played, telling = view.played, _telling_plays(view)
    return (
        all([n + len(played[seat]) == view.hand_size for seat, n in enumerate(view.held)])
        and len(telling) == sum([len(cards) for cards in played])
        and all([play[3] == view.trump for play in telling])
        and all([trick.winner is not None for trick in view.tricks])
    )
