"""A block's games as bytes. They decode with no rules and no plugins; see docs/results.md."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple
from itertools import filterfalse, islice
from operator import add, itemgetter
from typing import Any

from cardcore import Card, DealResult, GameRecord, Suit, Trick
from cardcore.cards import card_named
from cardcore.record import Choice, DealRecord, Fault


def _letter(place: int) -> str:
    # From '#' on, and past the surrogates, which JSON would pair up.
    return chr(35 + place + 2048 * (35 + place >= 0xD800))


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
            for value in filterfalse(letters.__contains__, values):
                letters[value] = _letter(len(letters))
            return self.spell(values)


def encode(games: Sequence[GameRecord]) -> bytes:
    """The games share their seed, so each deal's hands are written once."""
    alphabet = _Alphabet()
    spell = alphabet.spell
    longest = max((game.deals for game in games), key=len)
    hands = [[*map(spell, deal.dealt)] for deal in longest]
    rows = []
    for game in games:
        deals, extras = [], list[tuple[int, str, list[Any]]]()
        for result, _, moves, choices in game.deals:
            number, _, dealer, turned, trump, bids, said, tricks, won, scores, added, _ = result
            leaders, played, winners, calls = zip(*tricks, strict=True) if tricks else [()] * 4
            cards = sum(played, ())
            first = leaders[0] if tricks else None
            heading = (dealer, turned, trump, said, first, len(tricks))
            deals.append(spell(heading + bids + won + scores + winners + moves))
            # What is rare is written only when it is there, or differs from what can be derived.
            if moves[len(moves) - len(cards) :] != cards or len(cards) != len(tricks) * len(won):
                extras.append((number, "tricks", [*map(spell, played)]))
            if leaders[1:] != winners[:-1]:
                extras.append((number, "leaders", [*leaders]))
            if any(calls):
                extras.append((number, "calls", [*calls]))
            if any(added):
                extras.append((number, "adjustments", [*added]))
            if choices:
                extras.append((number, "choices", [*choices]))
        rows.append([deals, extras, [astuple(fault) for fault in game.faults]])
    words = [
        value if value is None or type(value) is int else str(value) for value in alphabet.letters
    ]
    text = json.dumps([words, hands, rows], separators=(",", ":"), ensure_ascii=False)
    # The default window and tables take longer to allocate than a block takes to compress.
    deflater = zlib.compressobj(1, wbits=12, memLevel=5)
    return deflater.compress(text.encode()) + deflater.flush()


def decode(blob: bytes) -> list[GameRecord]:
    """The moves come back as text."""
    words, hands, rows = json.loads(zlib.decompress(blob))
    word = {_letter(place): value for place, value in enumerate(words)}.__getitem__

    def cards(letters: str) -> tuple[Card, ...]:
        return tuple(map(card_named, map(word, letters)))

    dealt = [tuple(map(cards, deal)) for deal in hands]
    players, games = len(dealt[0]), []
    for deals, extras, faults in rows:
        rare = {(number, key): value for number, key, value in extras}
        records, totals = [], (0,) * players
        for number, letters in enumerate(deals):
            values = map(word, letters)
            dealer, turned, trump, said, first, count = islice(values, 6)
            bids, won, scores, winners = (tuple(islice(values, n)) for n in (*[players] * 3, count))
            starts = range(len(letters) - players * count, len(letters), players)
            tricks = tuple(
                Trick(leader, cards(played), winner, tuple(map(tuple, calls)))
                for leader, played, winner, calls in zip(
                    rare.get((number, "leaders"), (first, *winners)[:-1]),
                    rare.get((number, "tricks")) or [letters[at : at + players] for at in starts],
                    winners,
                    rare.get((number, "calls"), [()] * count),
                    strict=True,
                )
            )
            totals = tuple(map(add, totals, scores))
            result = DealResult(
                number=number,
                hand_size=len(dealt[number][0]),
                dealer=dealer,
                turned=turned and card_named(turned),
                trump=trump and Suit(trump),
                bids=bids,
                announcement=said,
                tricks=tricks,
                won=won,
                scores=scores,
                adjustments=tuple(rare.get((number, "adjustments"), (0,) * players)),
                totals=totals,
            )
            choices = tuple(Choice(*choice) for choice in rare.get((number, "choices"), ()))
            records.append(DealRecord(result, dealt[number], tuple(map(str, values)), choices))
        games.append(GameRecord(tuple(records), tuple(Fault(*fault) for fault in faults)))
    return games


Outline = tuple[int, int, Sequence[Any], Sequence[int], Sequence[int]]
"""A deal's hand size and dealer, and by seat its bids, tricks and scores."""


def outlines(blob: bytes) -> list[list[Outline]]:
    """For each game, its deals without the cards: many times quicker than `decode`."""
    words, hands, rows = json.loads(zlib.decompress(blob))
    word = {_letter(place): value for place, value in enumerate(words)}
    won, scores, end = (6 + part * len(hands[0]) for part in (1, 2, 3))
    games = []
    for deals, _, _ in rows:
        heads = [itemgetter(*letters[:end])(word) for letters in deals]
        games.append(
            [
                (len(dealt[0]), h[0], h[6:won], h[won:scores], h[scores:])
                for dealt, h in zip(hands, heads, strict=False)
            ]
        )
    return games
