"""Lists the bids of an auction in order, from its levels, denominations and special bids."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from cardcore import Deck, RuleError, Suit
from cardcore.rulekit import fold, suggest
from cardcore_rules.contracts.auction.keys import (
    MAX_BIDS,
    TOO_MANY,
    denomination_word,
    read_denomination,
)
from cardcore_rules.contracts.auction.offers import AuctionBid

if TYPE_CHECKING:
    from cardcore_rules.contracts.auction.section import Auction


ANY_SUIT = "suit"
"""The denomination of a bid that leaves trump to be chosen afterwards."""


def _denomination(text: str, deck: Deck, *path: str) -> tuple[str, Suit | None]:
    """Return a denomination's word in a bid, and the trump that it names."""
    if fold(text) == ANY_SUIT and ANY_SUIT not in deck.suits:
        return ANY_SUIT, None
    trump = read_denomination(text, deck, *path)
    return denomination_word(trump), trump


def ladder_of(auction: Auction, levels: Sequence[int], deck: Deck) -> list[AuctionBid]:
    """Return every bid, from lowest to highest."""
    named = [
        _denomination(text, deck, "auction", "denominations") for text in auction.denominations
    ]
    if len({*named}) < len(named):
        raise RuleError("A denomination is repeated. Keep one.", "auction", "denominations")
    if len(levels) * max(len(named), 1) + len(auction.special_bids) > MAX_BIDS:
        raise RuleError(TOO_MANY, "auction", "bids")
    bids = [AuctionBid(level, (level, 0, 0), level) for level in levels if not named]
    for place, (word, trump) in enumerate(named):
        value = auction.values[place] if auction.values else None
        rank, facts = 0 if auction.raise_level else place, (word != ANY_SUIT, trump, value)
        bids += [
            AuctionBid(f"{level} {word}", (level, rank, 0), level, word, *facts) for level in levels
        ]
    return sorted([*bids, *_SpecialBids(auction, bids, deck).all()], key=lambda bid: bid.height)


class _SpecialBids:
    """Ranks the special bids, which may be defined relative to each other."""

    def __init__(self, auction: Auction, usual: Sequence[AuctionBid], deck: Deck) -> None:
        self.declared, self.deck = dict(sorted(auction.special_bids.items())), deck
        self.ranks = {bid.denomination: bid.height[1] for bid in usual}
        self.placed: dict[str, AuctionBid] = {}

    def all(self) -> list[AuctionBid]:
        bids = {name: self._place(name, ()) for name in self.declared}
        for name, own in self.declared.items():
            path = "auction", "special_bids", name
            if twins := [b for b in bids.values() if b.height == bids[name].height][1:]:
                message = (
                    f"This bid comes just after the same bid as '{twins[0].move}'. Put one of the "
                    "two 'above' the other."
                )
                raise RuleError(message, *path, "above")
            if own.after:
                after = self._find(own.after, min, (), *path, "after")
                if after.height >= bids[name].height:
                    raise RuleError(
                        "The bid named in 'after' is not lower than this one. Name a lower bid.",
                        *path,
                        "after",
                    )
                bids[name] = replace(bids[name], after=after)
        return [*bids.values()]

    def _place(self, name: str, waiting: tuple[str, ...]) -> AuctionBid:
        if name in self.placed:
            return self.placed[name]
        own, path = self.declared[name], ("auction", "special_bids", name)
        if name in waiting:
            raise RuleError(
                "These special bids are each above the other. Put one of them 'above' a level, "
                "such as 7.",
                *path,
                "above",
            )
        if (word := name.replace("_", "-")) in self.ranks:
            raise RuleError("This name is a denomination too. Rename the special bid.", *path)
        level, rank, step = self._find(own.above, max, (*waiting, name), *path, "above").height
        trump = read_denomination(own.trump, self.deck, *path, "trump") if own.trump else None
        facts = bool(own.trump), trump, own.value, own.alone, own.open
        self.placed[name] = AuctionBid(word, (level, rank, step + 1), own.level, word, *facts)
        return self.placed[name]

    def _find(
        self, text: str, pick: Callable[[Iterable[int]], int], waiting: tuple[str, ...], *path: str
    ) -> AuctionBid:
        """Return the bid that `text` names.

        If it is a level alone, `pick` chooses among the denominations.
        """
        for name in self.declared:
            if fold(name) == fold(text):
                return self._place(name, waiting)
        if not (found := re.fullmatch(r"(\d{1,9}) *(\D.*)?", text)):
            hint = suggest(text, self.declared) if len(self.declared) > 1 else ""
            raise RuleError(
                f"'{text}' is not a bid. Write one such as 7 or 7 hearts. {hint}".strip(), *path
            )
        level, rank, word = int(found[1]), pick(self.ranks.values()), ""
        if found[2]:
            word = _denomination(found[2], self.deck, *path)[0]
            if word not in self.ranks:
                raise RuleError(f"{word} is not one of the 'denominations'.", *path)
            rank = self.ranks[word]
        return AuctionBid(f"{level} {word}".strip(), (level, rank, 0), level)
