"""A block's games as bytes. They decode with no rules and no plugins; see docs/results.md."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from itertools import chain, filterfalse, islice
from operator import add, itemgetter
from typing import Any, NamedTuple

from cardcore import Card, DealResult, GameRecord, Trick
from cardcore.engine.record import Choice, DealRecord, Fault, Gain, Turn
from cardcore.model.cards import card_named, suit_named

# The values of a deal that come before its bids.
HEADING = 6
_WHOLE = frozenset([int])


def _letter(place: int) -> str:
    # From '#' on, and past the surrogates, which JSON would pair up.
    return chr(35 + place + 2048 * (35 + place >= 0xD800))


def place_of(point: Any) -> Any:
    """The place among a block's words that a letter's code point, or an array of them, means."""
    return point - 35 - 2048 * (point >= 0xD800)


class _Alphabet:
    """Gives each card, number and word one letter, in the order in which they turn up."""

    def __init__(self) -> None:
        # A subclass of dict with `__missing__` would take twice as long over each value.
        self.letters: dict[Any, str] = {}

    def spell(self, values: Sequence[Any]) -> str:
        letters = self.letters
        try:
            return "".join(itemgetter(*values)(letters)) if values else ""
        except KeyError:
            self.learn(values)
            return self.spell(values)

    def learn(self, values: Iterable[Any]) -> None:
        letters = self.letters
        for value in filterfalse(letters.__contains__, values):
            letters[value] = _letter(len(letters))


def encode(games: Sequence[GameRecord]) -> bytes:
    """The games share their seed, so a deal's hands are written once unless they differ."""
    alphabet = _Alphabet()
    spell = alphabet.spell
    longest = max((game.deals for game in games), key=len)
    # Spelling a new value costs a second try, so the cards are learnt together.
    alphabet.learn(chain(*(hand for deal in longest for hand in deal.dealt)))
    hands = [[*map(spell, deal.dealt)] for deal in longest]
    rows = []
    for game in games:
        deals: list[str] = []
        extras: list[tuple[int, str, Any]] = []
        for deal, shared in zip(game.deals, longest, strict=False):
            result, dealt, moves, choices = deal
            number, size, dealer, turned, trump, bids, said, tricks, won, scores, added, _ = result
            leaders, played, winners, calls = zip(*tricks) if tricks else [()] * 4  # noqa: B905
            cards = sum(played, ())
            some_sat_out = len(cards) != len(tricks) * len(won)
            first = leaders[0] if tricks else None
            heading = (dealer, turned, trump, said, first, len(tricks))
            if type(deal) is not DealRecord:
                # As keys of the alphabet, moves such as True and 1 would be taken for each other.
                moves = tuple(move if type(move) is Card else str(move) for move in moves)
            deals.append(spell((*heading, *bids, *won, *scores, *winners, *moves)))
            # What is rare is written only when it is there, or differs from what can be derived.
            if moves[len(moves) - len(cards) :] != cards or some_sat_out:
                extras.append((number, "tricks", [*map(spell, played)]))
            if leaders[1:] != winners[:-1]:
                extras.append((number, "leaders", [*leaders]))
            if any(calls):
                extras.append((number, "calls", [*calls]))
            if any(added):
                extras.append((number, "adjustments", [*added]))
            if choices:
                extras.append((number, "choices", [*choices]))
            if dealt != shared.dealt:
                extras.append((number, "hands", [*map(spell, dealt)]))
            if size != len(dealt[0]):
                extras.append((number, "hand_size", size))
            if some_sat_out:
                extras.append((number, "seats", [beside(t).get("seats") for t in tricks]))
            if type(deal) is not DealRecord or type(result) is not DealResult:
                extras += ((number, key, value) for key, value in _kept_beside(deal, spell))
        rows.append([deals, extras, [astuple(fault) for fault in game.faults]])
    words = [
        w if w is None else int(w) if type(w) in (int, bool) else str(w) for w in alphabet.letters
    ]
    text = json.dumps([words, hands, rows], separators=(",", ":"), ensure_ascii=False)
    # The default window and tables take longer to allocate than a block takes to compress.
    deflater = zlib.compressobj(1, wbits=12, memLevel=5)
    return deflater.compress(text.encode()) + deflater.flush()


def _kept_beside(
    deal: DealRecord, spell: Callable[[Sequence[Any]], str]
) -> Iterator[tuple[str, Any]]:
    yield from beside(deal.result).items()
    if deal.turns:
        yield "turns", [*map(spell, zip(*deal.turns, strict=True))]
    if deal.gains:
        yield "gains", [(g.move, g.seat, spell(g.cards), g.drawn) for g in deal.gains]


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def parts(blob: bytes) -> Any:
    """The block's words, hands and games, still in letters."""
    return json.loads(zlib.decompress(blob))


def decode(blob: bytes) -> list[GameRecord]:
    """The moves come back as text."""
    words, hands, rows = parts(blob)
    word = {_letter(place): value for place, value in enumerate(words)}.__getitem__

    def cards(letters: str) -> tuple[Card, ...]:
        return tuple(map(card_named, map(word, letters)))

    shared = [tuple(map(cards, deal)) for deal in hands]
    players, games = len(shared[0]), []
    for deals, extras, faults in rows:
        rare = {(number, key): _tuples(value) for number, key, value in extras}
        records, totals = [], (0,) * players
        for number, letters in enumerate(deals):
            values = map(word, letters)
            dealer, turned, trump, said, first, count = islice(values, HEADING)
            bids, won, scores, winners = (tuple(islice(values, n)) for n in (*[players] * 3, count))
            starts = range(len(letters) - players * count, len(letters), players)
            tricks = tuple(
                Trick(leader, cards(played), winner, calls)
                for leader, played, winner, calls in zip(
                    rare.get((number, "leaders"), (first, *winners)[:-1]),
                    rare.get((number, "tricks")) or [letters[at : at + players] for at in starts],
                    winners,
                    rare.get((number, "calls"), [()] * count),
                    strict=True,
                )
            )
            if orders := rare.get((number, "seats")):
                seated = zip(tricks, orders, strict=True)
                tricks = tuple(with_beside(trick, {"seats": seats}) for trick, seats in seated)
            dealt = tuple(map(cards, rare.get((number, "hands"), ()))) or shared[number]
            totals = tuple(map(add, totals, scores))
            result = DealResult(
                number=number,
                hand_size=rare.get((number, "hand_size"), len(dealt[0])),
                dealer=dealer,
                turned=turned and card_named(turned),
                trump=trump and suit_named(trump),
                bids=bids,
                announcement=said,
                tricks=tricks,
                won=won,
                scores=scores,
                adjustments=tuple(rare.get((number, "adjustments"), (0,) * players)),
                totals=totals,
            )
            choices = tuple(Choice(*choice) for choice in rare.get((number, "choices"), ()))
            result = with_beside(result, {k: rare.get((number, k)) for k in ("details", "sides")})
            record = DealRecord(result, dealt, tuple(map(str, values)), choices)
            seats, questions = rare.get((number, "turns"), ("", ""))
            turns = tuple(map(Turn, map(word, seats), map(word, questions)))
            gains = tuple(
                Gain(move, seat, cards(gained), drawn)
                for move, seat, gained, drawn in rare.get((number, "gains"), ())
            )
            records.append(with_beside(record, {"turns": turns, "gains": gains}))
        games.append(GameRecord(tuple(records), tuple(Fault(*fault) for fault in faults)))
    return games


class Outline(NamedTuple):
    """Gives a deal without its cards. The lists are by seat."""

    hand_size: int
    dealer: int
    bids: Sequence[Any]
    won: Sequence[int]
    scores: Sequence[int]
    hands: Sequence[str]
    """As letters, which only say whether two hands of the block are the same."""
    in_tricks: bool
    exact_bids: bool
    adjustments: Sequence[int]
    """The part of each score that the deal alone did not earn; empty if there is none."""


def has_exact_bids(bids: Sequence[Any], tricks: object, details_or_sides: object) -> bool:
    """Whether a deal's bids are taken as numbers of tricks that each side must take exactly.

    Where it has details or sides of its own, only its plugin knows what makes a bid.
    """
    return bool(tricks) and not details_or_sides and _WHOLE.issuperset(map(type, bids))


def outlines(blob: bytes) -> list[list[Outline]]:
    """For each game, its deals without the cards: many times quicker than `decode`."""
    words, hands, rows = parts(blob)
    word = {_letter(place): value for place, value in enumerate(words)}
    won, scores, end = (HEADING + part * len(hands[0]) for part in (1, 2, 3))

    def outline(number: int, letters: str, rare: dict[tuple[int, str], Any]) -> Outline:
        row, dealt = itemgetter(*letters[:end])(word), rare.get((number, "hands"), hands[number])
        size, tricks = rare.get((number, "hand_size"), len(dealt[0])), row[HEADING - 1]
        bids = row[HEADING:won]
        exact = has_exact_bids(
            bids, tricks, (number, "details") in rare or (number, "sides") in rare
        )
        added, took = rare.get((number, "adjustments"), ()), row[won:scores]
        return Outline(size, row[0], bids, took, row[scores:], dealt, tricks > 0, exact, added)

    games = []
    for deals, extras, _ in rows:
        rare = {(number, key): value for number, key, value in extras}
        games.append([outline(number, letters, rare) for number, letters in enumerate(deals)])
    return games
