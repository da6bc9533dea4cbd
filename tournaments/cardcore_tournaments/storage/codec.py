"""Encodes a block's games as bytes that decode without rules or plugins. See docs/results.md."""

import json
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import islice
from numbers import Real
from operator import add, attrgetter, itemgetter
from typing import Any, Final, NamedTuple

from cardcore import Card, DealResult, GameRecord, Trick
from cardcore.engine.record import DealRecord, Fault
from cardcore.model.cards import card_named, suit_named
from cardcore.model.tricks import trick_order
from cardcore_tournaments.storage import format1
from cardcore_tournaments.storage.event_codec import EventReader, EventWriter, read_value

# The number of a deal's values that come before its bids.
HEADING: Final = 6
_APART_FROM_BIDS: Final = ("points", "honours", "carried", "blind")
_WHOLE: Final = frozenset([int])
_fault = attrgetter("seat", "deal", "move", "kind", "message", "traceback", "output", "fatal")
_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


def _read_fault(values: list[Any]) -> Fault:
    fault = Fault(*values)
    return fault if len(values) == len(_fault(fault)) else format1.with_fatality(fault)


def _letter(place: int) -> str:
    # Letters start at '#' and skip the surrogates, which JSON would pair up.
    return chr(35 + place + 2048 * (35 + place >= 0xD800))


def place_of(point: Any) -> Any:
    """Return the index in a block's words for a letter's code point, or for an array of them."""
    return point - 35 - 2048 * (point >= 0xD800)


class _Alphabet:
    """Gives each card, number and word one letter, in the order in which they turn up."""

    def __init__(self) -> None:
        self.letters: dict[Any, str] = {}

    def spell(self, values: list[Any]) -> str:
        letters = self.letters
        return "".join([letters.get(value) or self._learn(value) for value in values])

    def _learn(self, value: Any) -> str:
        letter = self.letters[value] = _letter(len(self.letters))
        return letter


def encode(games: Sequence[GameRecord]) -> bytes:
    """Encode a block's games. They share a seed, so equal hands are written only once."""
    alphabet, writer = _Alphabet(), EventWriter()
    longest = max([game.deals for game in games], key=len)
    hands = [[alphabet.spell([*hand]) for hand in deal.dealt] for deal in longest]
    rows, events = [], []
    for game in games:
        deals: list[str] = []
        extras: list[tuple[int, str, Any]] = []
        for deal in game.deals:
            deals.append(_spell_result(deal.result, alphabet, extras))
            number = deal.result.number
            if deal.dealt != longest[number].dealt:
                extras.append((number, "hands", [alphabet.spell([*hand]) for hand in deal.dealt]))
            if deal.result.hand_size != len(deal.dealt[0]):
                extras.append((number, "hand_size", deal.result.hand_size))
        rows.append([deals, extras, [_fault(fault) for fault in game.faults]])
        events.append([writer.write(deal.events, deal.result) for deal in game.deals])
    words = [_word(value) for value in alphabet.letters]
    # The events are compressed separately, so that reading only the results skips them.
    return _packed([words, hands, rows]) + _packed([games[0].deck_size, writer.forms(), events])


def _word(value: Any) -> Any:
    """Return a value's JSON form. Equal values share a letter, so 1.0 and True are written as 1."""
    if value is None or type(value) is int:
        return value
    is_number = type(value) is not Card and isinstance(value, Real)
    return int(value) if is_number and value % 1 == 0 else str(value)


def _packed(values: list[Any]) -> bytes:
    # The default window and tables take longer to allocate than a block takes to compress.
    deflater = zlib.compressobj(1, wbits=12, memLevel=5)
    return deflater.compress(_json(values).encode(errors="surrogatepass")) + deflater.flush()


def _spell_result(
    result: DealResult, alphabet: _Alphabet, extras: list[tuple[int, str, Any]]
) -> str:
    """Return a deal's result as letters, and add to `extras` any rare or irregular values."""
    tricks, number, players = result.tricks, result.number, len(result.won)
    leader = tricks[0].leader if tricks else None
    values: list[Any] = [result.dealer, result.turned, result.trump, result.announcement, leader]
    values += (len(tricks), *result.bids, *result.won, *result.scores)
    cards: list[Card] = []
    is_usual, orders = True, _orders(players)
    for trick in tricks:
        if trick.leader != leader or trick.seats != orders.get(leader) or trick.calls:
            is_usual = False
        values.append(leader := trick.winner)
        cards += trick.cards
    values += cards
    if not is_usual:
        extras.append((number, "order", [(t.leader, t.seats, t.calls) for t in tricks]))
    if any(result.adjustments):
        extras.append((number, "adjustments", result.adjustments))
    if result.kept:
        extras.append((number, "details", result.kept))
    if result.sides:
        extras.append((number, "sides", result.sides))
    return alphabet.spell(values)


@cache
def _orders(players: int) -> dict[int | None, tuple[int, ...]]:
    """Return, for each leader, the seats of a trick that goes once round the table."""
    return {seat: trick_order(seat, players) for seat in range(players)}


def parts(blob: bytes) -> Any:
    """Return the block's words, hands and games, without decoding the letters."""
    return json.loads(zlib.decompress(blob))


def decode(blob: bytes) -> list[GameRecord]:
    """Decode a block's games. A move or a value of a plugin's own type comes back as text."""
    inflater = zlib.decompressobj()
    vocabulary, hands, rows = json.loads(inflater.decompress(blob))
    # A block of format 1 has no second part.
    rest = inflater.unused_data
    deck_size, forms, events = json.loads(zlib.decompress(rest)) if rest else (0, (), None)
    word = {_letter(place): value for place, value in enumerate(vocabulary)}.__getitem__

    def words(letters: str) -> list[Any]:
        return [*map(word, letters)]

    def cards(letters: str) -> tuple[Card, ...]:
        return tuple(map(card_named, map(word, letters)))

    shared = [tuple(map(cards, deal)) for deal in hands]
    players, reader, games = len(shared[0]), EventReader(forms), []
    for rotation, (deals, extras, faults) in enumerate(rows):
        records, totals = [], (0,) * players
        for number, (letters, rare) in enumerate(zip(deals, _by_deal(extras, deals), strict=True)):
            values = map(word, letters)
            dealer, turned, trump, said, first, count = islice(values, HEADING)
            bids, won, scores = (tuple(islice(values, players)) for _ in range(3))
            winners, played = [*islice(values, count)], [*values]
            dealt = tuple(map(cards, rare.get("hands", ()))) or shared[number]
            totals = tuple(map(add, totals, scores))
            result = DealResult(
                number=number,
                hand_size=rare.get("hand_size", len(dealt[0])),
                dealer=dealer,
                turned=turned and card_named(turned),
                trump=trump and suit_named(trump),
                bids=bids,
                announcement=said,
                tricks=_tricks(first, winners, played, rare.get("order"), players) if rest else (),
                won=won,
                scores=scores,
                adjustments=rare.get("adjustments", (0,) * players),
                totals=totals,
                kept=rare.get("details", ()),
                sides=rare.get("sides"),
            )
            if events is None:
                deal = DealRecord(result, dealt, ())
                records.append(format1.completed(deal, first, winners, played, rare, words))
            else:
                happened = reader.read(events[rotation][number], result)
                records.append(DealRecord(result, dealt, happened))
        games.append(GameRecord(tuple(records), tuple(map(_read_fault, faults)), deck_size))
    return games


def _by_deal(extras: list[Any], deals: list[str]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = [{} for _ in deals]
    for number, key, value in extras:
        found[number][key] = read_value(value)
    return found


def _tricks(
    first: Any, winners: list[Any], played: list[str], order: Any, players: int
) -> tuple[Trick, ...]:
    cards = map(card_named, played)
    order = order or [(seat, _orders(players)[seat], ()) for seat in (first, *winners)[:-1]]
    return tuple(
        Trick(leader, tuple(islice(cards, len(seats))), winner, calls, seats)
        for (leader, seats, calls), winner in zip(order, winners, strict=True)
    )


class Outline(NamedTuple):
    """Summarises a deal without its cards. The sequences are indexed by seat."""

    hand_size: int
    dealer: int
    bids: Sequence[Any]
    won: Sequence[int]
    scores: Sequence[int]
    hands: Sequence[str]
    """The hands as encoded letters, useful only for comparing hands within the block."""
    in_tricks: bool
    exact_bids: bool
    adjustments: Sequence[int]
    """The part of each score that is not for this deal alone, or empty if there is none."""


def has_exact_bids(
    bids: Sequence[Any], tricks: object, details: Sequence[Any], sides: object
) -> bool:
    """Return whether a deal's bids are numbers of tricks that each side must take exactly.

    `details` holds key and value pairs. If the deal has its own sides, or details that could affect
    the bids, only its plugin knows when a bid is made, and the result is false.
    """
    if sides or (details and not all(pair[0] in _APART_FROM_BIDS for pair in details)):
        return False
    return bool(tricks) and _WHOLE.issuperset(map(type, bids))


def outlines(blob: bytes) -> list[list[Outline]]:
    """Return the outlines of each game's deals. This is many times quicker than `decode`."""
    words, hands, rows = parts(blob)
    word = {_letter(place): value for place, value in enumerate(words)}
    won, scores, end = (HEADING + part * len(hands[0]) for part in (1, 2, 3))

    def outline(number: int, letters: str, rare: dict[tuple[int, str], Any]) -> Outline:
        row, dealt = itemgetter(*letters[:end])(word), rare.get((number, "hands"), hands[number])
        size, tricks = rare.get((number, "hand_size"), len(dealt[0])), row[HEADING - 1]
        bids = row[HEADING:won]
        exact = has_exact_bids(
            bids, tricks, rare.get((number, "details"), ()), (number, "sides") in rare
        )
        added, took = rare.get((number, "adjustments"), ()), row[won:scores]
        return Outline(size, row[0], bids, took, row[scores:], dealt, tricks > 0, exact, added)

    games = []
    for deals, extras, _ in rows:
        rare = {(number, key): value for number, key, value in extras}
        games.append([outline(number, letters, rare) for number, letters in enumerate(deals)])
    return games
