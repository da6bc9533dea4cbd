"""Fills in the tables that say how cards rank, from the deck and its special cards."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardcore.model.cards import Card, Suit
from cardcore.model.deck import Deck
from cardcore.model.tables import CardFace
from cardcore.simulation.kernel.jit import Ints
from cardcore.simulation.kernel.layout import BITS, FACES, NO_SUIT, OPEN, TOP, RulesRecord
from cardcore.simulation.tables import DealTables, suits_of

# A face that counts as a suit is above or below all of its cards.
_BEYOND_CARDS = 1000
_ABSENT = -1


def _words(faces: NDArray[Any]) -> Ints:
    """Pack booleans by face, along the last axis, into a set of cards and a set of calls."""
    return np.packbits(faces, -1, bitorder="little").view("<i8")


def _among(places: Iterable[int]) -> NDArray[np.bool_]:
    """Return a boolean array, by face, that is true at these indices."""
    found = np.zeros(FACES, np.bool_)
    found[[*places]] = True
    return found


@lru_cache(maxsize=256)
def _beaters(faces: tuple[tuple[int, int, bool], ...], trump: int) -> Ints:
    """Return the faces that beat each face. A face is given as `(kind, rank, wins_ties)`."""
    kind, rank, later = np.array(faces, np.int64).T
    level = np.select([kind == TOP, kind == OPEN, kind == trump], [3, 0, 2], 1)
    alike = (kind == kind[:, None]) & (rank + later > rank[:, None])
    return _words((alike | (level > level[:, None])) & (kind != _ABSENT))


def faces_of(cards: Sequence[Card], tables: DealTables) -> dict[int, CardFace]:
    """Return the faces of the special cards, by number."""
    calls = tables.calls
    found = {
        BITS + 1 + calls.index(call): face
        for own in tables.faces.values()
        for call, face in own.items()
        if call
    }
    plain = ((bit, tables.faces.get((card, False), {}).get("")) for bit, card in enumerate(cards))
    return found | {bit: face for bit, face in plain if face}


def _fill_under(
    record: RulesRecord,
    cards: Sequence[Card],
    deck: Deck,
    tables: DealTables,
    trump: Suit | None,
) -> None:
    suits, ranking, special = suits_of(deck), deck.under(trump).ranking, faces_of(cards, tables)
    number = suits.index(trump) if trump else NO_SUIT
    faces, leads = [(_ABSENT, 0, False)] * FACES, [OPEN] * FACES
    for bit, card in enumerate(cards):
        suit, rank = ranking[card]
        leads[bit] = suits.index(suit) if suit else TOP if rank > 0 else OPEN
        faces[bit] = leads[bit], rank, tables.later_wins
    kinds = np.array([kind for kind, _, _ in faces])
    for place, face in special.items():
        if place < BITS and ranking[cards[place]].suit:
            continue
        later = tables.later_wins if face.later_wins is None else face.later_wins
        if face.suit:
            leads[place] = suits.index(face.suit)
            height = face.rank + (_BEYOND_CARDS if face.rank > 0 else -_BEYOND_CARDS)
            faces[place] = leads[place], height, later
        else:
            leads[place] = TOP if face.opens else OPEN
            faces[place] = TOP if face.rank > 0 else OPEN, face.rank, later
    record.kind_under[number], record.leads[number] = kinds[:BITS], leads
    record.suit_under[number, :TOP] = _words(kinds == np.arange(TOP)[:, None])[:, 0]
    record.wild_under[number] = _words(kinds >= TOP)[0]
    record.beaters[number] = _beaters((*faces,), number)
    record.high_faces[number] = _words(
        np.array([kind == TOP or rank > _BEYOND_CARDS for kind, rank, _ in faces])
    )
    strengths = {suit: deck.strength(trump, suit) for suit in {s for s, _ in ranking.values()}}
    record.strength_under[number, : len(cards)] = [strengths[ranking[c].suit][c] for c in cards]
    points = tables.points_by_trump.get(trump, tables.card_points)
    record.points_under[number, : len(cards)] = [points.get(card, 0) for card in cards]


def _named(name: str, cards: Sequence[Card], faces: Mapping[int, CardFace]) -> Ints:
    """Return the cards with this name, and the calls that play a card under this name."""
    found = np.zeros(FACES, np.int64)
    found[: len(cards)] = [str(card).lower() == name for card in cards]
    found[[place for place, face in faces.items() if place >= BITS and face.name == name]] = 1
    return _words(found)


def _fill_special(record: RulesRecord, cards: Sequence[Card], tables: DealTables) -> None:
    faces, calls = faces_of(cards, tables), tables.calls
    for place, face in faces.items():
        catching = (other for other, own in faces.items() if face.name in own.catches)
        record.catchers[place] = _words(_among(catching))
        record.demanding |= (place >= BITS and face.demands_highest) << place % BITS
    record.destroyers = _words(_among(p for p, face in faces.items() if face.destroys_trick))
    for bit, card in enumerate(cards):
        for is_led in 0, 1:
            own = filter(None, tables.faces.get((card, bool(is_led)), ()))
            record.calls[bit, is_led] = sum(2 << calls.index(call) for call in own)
        record.called |= bool(record.calls[bit].any()) << bit
    record.has_catches, record.captures = bool(record.catchers.any()), len(tables.captures)
    for row, (names, points) in enumerate(tables.captures.items()):
        record.capture[row] = [*(w for n in names for w in _named(n, cards, faces)), points]


def fill_ranks(record: RulesRecord, cards: Sequence[Card], deck: Deck, tables: DealTables) -> None:
    """Fill in the record's ranking tables. `cards` is indexed by bit."""
    for trump in (*suits_of(deck), None):
        _fill_under(record, cards, deck, tables, trump)
    _fill_special(record, cards, tables)
    record.wild, record.suit_cards = record.wild_under[NO_SUIT], record.suit_under[NO_SUIT]
    record.kind, record.points = record.kind_under[NO_SUIT], record.points_under[NO_SUIT]
    record.above = record.beaters[NO_SUIT, :BITS, 0]
