"""A block's games as bytes. They decode with no rules and no plugins; see docs/results.md."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple
from operator import add, itemgetter
from typing import Any

from cardcore import DealResult, GameRecord, Suit, Trick
from cardcore.cards import card_named
from cardcore.record import Choice, DealRecord, Fault


class _Alphabet(dict[Any, str]):
    """Gives each card, bid and other move one character, in the order in which they turn up."""

    def __missing__(self, move: Any) -> str:
        self[move] = letter = chr(35 + len(self))
        return letter

    def spell(self, moves: Sequence[Any]) -> str:
        return "".join(itemgetter(*moves)(self)) if moves else ""


def encode(games: Sequence[GameRecord]) -> bytes:
    letters = _Alphabet()
    hands: dict[Any, list[str]] = {}
    rows = []
    for game in games:
        deals = []
        for result, dealt, moves, choices in game.deals:
            tricks = result.tricks
            if dealt not in hands:
                hands[dealt] = [letters.spell(hand) for hand in dealt]
            leaders, played, winners, calls = zip(*tricks, strict=True) if tricks else [()] * 4
            cards = sum(played, ())
            # What is rare is written only when it differs from what can be derived.
            rare: dict[str, Any] = {}
            if moves[len(moves) - len(cards) :] != cards or len(cards) != len(tricks) * len(dealt):
                rare["tricks"] = [*map(letters.spell, played)]
            if leaders[1:] != winners[:-1]:
                rare["leaders"] = leaders
            if any(calls):
                rare["calls"] = calls
            if any(result.adjustments):
                rare["adjustments"] = result.adjustments
            if choices:
                rare["choices"] = choices
            start = [
                hands[dealt],
                result.dealer,
                result.turned and str(result.turned),
                result.trump,
            ]
            play = [
                result.announcement,
                result.bids,
                result.won,
                result.scores,
                leaders[:1] + winners,
            ]
            deals.append([*start, letters.spell(moves), *play, rare])
        rows.append([deals, [astuple(fault) for fault in game.faults]])
    text = json.dumps([list(map(str, letters)), rows], separators=(",", ":"), check_circular=False)
    return zlib.compress(text.encode(), 1)


def decode(blob: bytes) -> list[GameRecord]:
    """The moves come back as text."""
    words, rows = json.loads(zlib.decompress(blob))
    word = {chr(35 + place): text for place, text in enumerate(words)}.__getitem__

    def cards(letters: str) -> tuple[Any, ...]:
        return tuple(map(card_named, map(word, letters)))

    games = []
    for deals, faults in rows:
        records, totals = [], (0,) * len(deals[0][0])
        for number, deal in enumerate(deals):
            hands, dealer, turned, trump, moves, announcement, bids, won, scores, seats, rare = deal
            players, winners = len(hands), seats[1:]
            starts = range(len(moves) - players * len(winners), len(moves), players)
            tricks = [
                Trick(leader, cards(played), winner, tuple(map(tuple, calls)))
                for leader, played, winner, calls in zip(
                    rare.get("leaders", seats[:-1]),
                    rare.get("tricks") or [moves[start : start + players] for start in starts],
                    winners,
                    rare.get("calls") or [()] * len(winners),
                    strict=True,
                )
            ]
            totals = tuple(map(add, totals, scores))
            result = DealResult(
                number=number,
                hand_size=len(hands[0]),
                dealer=dealer,
                turned=turned and card_named(turned),
                trump=trump and Suit(trump),
                bids=tuple(bids),
                announcement=announcement,
                tricks=tuple(tricks),
                won=tuple(won),
                scores=tuple(scores),
                adjustments=tuple(rare.get("adjustments", (0,) * players)),
                totals=totals,
            )
            choices = tuple(Choice(*choice) for choice in rare.get("choices", ()))
            records.append(
                DealRecord(result, tuple(map(cards, hands)), tuple(map(word, moves)), choices)
            )
        games.append(GameRecord(tuple(records), tuple(Fault(*fault) for fault in faults)))
    return games
