"""Tracks what each watcher knows of the table during a deal.

A watcher is a seat, or the reader who sees all hands open.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Final

from cardcore import Card, Deck
from cardcore.engine.facts import called_sides
from cardcore.engine.knowledge import Knowledge
from cardcore.engine.record import DealRecord
from cardcore.model import events as ev
from cardcore.model.moves import read_cards
from cardcore.model.piles import STOCK, TAKEN, TRICK, hand_of, holder_of
from cardcore_tournaments.output.details import is_void
from cardcore_tournaments.output.phrases import hand_words

ALL_OPEN: Final = -1
"""The watcher who sees every event and all hands. It is used in place of a seat's number."""
_UNKNOWN: Final = "?"
_WATCHED: Final = ("trump", "visible", "sides", "called")
_PLACEHOLDER: Final = Card.special("unknown")
# A format 1 file does not record the deck's size. Without its plugin, the stock is given this many
# cards, and is shown with no count.
_ENDLESS: Final = 1000


def held_words(cards: Sequence[Card], deck: Deck | None, in_tricks: bool) -> str:
    """Return a hand as text, in the deck's order if the deck still has all of its cards."""
    is_ranked = deck and deck.ranking.keys() >= {*cards}
    return hand_words(cards, deck if is_ranked else None, in_tricks) if cards else ""


def pile_words(
    cards: Sequence[Card | None], is_hand: bool, deck: Deck | None, in_tricks: bool
) -> str:
    """Return a pile as text, with `?` for each unknown card."""
    if not is_hand:
        return " ".join(_UNKNOWN if card is None else str(card) for card in cards)
    # Known cards come last, so that their places in the hand give nothing away.
    known = [card for card in cards if card is not None]
    return (f"{_UNKNOWN} " * (len(cards) - len(known)) + held_words(known, deck, in_tricks)).strip()


class Sights:
    """Reads a deal's events step by step, and reports what has changed for each watcher.

    The page itself moves a played card from its hand to the trick, and then to `taken`. Most steps
    do nothing else, so they need no entry, which saves time and space.
    """

    def __init__(self, deal: DealRecord, deck: Deck | None, deck_size: int) -> None:
        self._deck, self._in_tricks = deck, bool(deal.result.tricks) or is_void(deal)
        self._seats = range(len(deal.dealt))
        self.counts_stock = bool(deck or deck_size)
        dealt = sum(deal.dealt, ())
        rest = (_PLACEHOLDER,) * ((deck_size or _ENDLESS) - len(dealt))
        cards = deck.cards if deck else dealt + rest
        start = Knowledge.at_the_deal(cards, [*map(len, deal.dealt)])
        hands = {hand_of(seat): hand for seat, hand in enumerate(deal.dealt)}
        self._knowledge = {ALL_OPEN: Knowledge(cards, start.piles | hands)}
        self._knowledge |= dict.fromkeys(self._seats, start)
        self._fields: dict[str, Any] = dict.fromkeys(_WATCHED)
        self._played: list[list[Card]] = [[] for _ in self._seats]
        self._unread: list[ev.Event] = []
        self._outdated = True
        self._told: dict[tuple[str, str], dict[int, Any]] = defaultdict(dict)

    def after(self, events: Sequence[ev.Event]) -> list[list[Any]]:
        """Return entries for the piles and sides that these events changed, by watcher."""
        self._unread += events
        for event in events:
            if isinstance(event, ev.CardPlayed):
                self._played[event.owner].append(event.move)
                self._told.pop(("pile", hand_of(event.owner)), None)
            elif isinstance(event, ev.TrickEnded):
                self._told.pop(("pile", TAKEN), None)
            elif isinstance(event, ev.Played):
                self._played[event.seat] += read_cards(str(event.move))
            elif isinstance(event, ev.Moved | ev.Shown | ev.Shuffled):
                self._outdated = True
            elif isinstance(event, ev.Changed) and event.field in _WATCHED:
                self._fields[event.field], self._outdated = event.value, True
        # While a partner is secret, any card that is played may reveal who it is.
        if not (self._outdated or self._fields["called"]):
            return []
        news: dict[tuple[str, str, Any], list[int]] = defaultdict(list)
        for watcher, known in self._knowledge.items():
            is_open = watcher == ALL_OPEN
            seen = self._unread if is_open else [e.as_seen_by(watcher) for e in self._unread]
            self._knowledge[watcher] = known.after(seen)
            for kind, name, value in self._sight(watcher):
                if (told := self._told[kind, name]).get(watcher) != value:
                    told[watcher] = value
                    news[kind, name, value].append(watcher)
        self._unread, self._outdated = [], False
        return [
            [kind, None if len(watchers) == len(self._knowledge) else watchers, name, value]
            for (kind, name, value), watchers in news.items()
        ]

    def _sight(self, watcher: int) -> Iterator[tuple[str, str, Any]]:
        knowledge, deck = self._knowledge[watcher], self._deck
        deck = deck and deck.under(self._fields["trump"])
        hands = [self._known_hand(watcher, seat) for seat in self._seats]
        for pile, slots in knowledge.piles.items():
            if (seat := holder_of(pile)) is not None:
                hidden = [None] * (len(slots) - len(hands[seat]))
                yield "pile", pile, pile_words([*hidden, *hands[seat]], True, deck, self._in_tricks)
            elif pile != TRICK:
                cards = [None if isinstance(slot, frozenset) else slot for slot in slots]
                text = pile_words(cards, False, deck, self._in_tricks)
                is_endless = pile == STOCK and not self.counts_stock
                yield "pile", pile, f"{text.rstrip('? ')} ?".strip() if is_endless else text
        yield "changed", "sides", self._sides(knowledge, hands)
        yield "changed", "blind", self._fields["visible"] is not None or None

    def _known_hand(self, watcher: int, seat: int) -> Sequence[Card]:
        known = self._knowledge[watcher].known(hand_of(seat))
        if watcher != seat:
            return known
        held, visible = self._knowledge[ALL_OPEN].known(hand_of(seat)), self._fields["visible"]
        if visible is None:
            return held
        shown: Sequence[Card] = visible[seat]
        return [*((Counter(shown) | Counter(known)) & Counter(held)).elements()]

    def _sides(self, knowledge: Knowledge, hands: Sequence[Sequence[Card]]) -> Any:
        """Return the deal's own sides, if any, as far as these hands and piles reveal them."""
        if not (called := self._fields["called"]):
            return self._fields["sides"]
        seats, cards = called
        placed = [card for hand in hands for card in hand]
        placed += [c for p in knowledge.piles if holder_of(p) is None for c in knowledge.known(p)]
        found = all(placed.count(c) >= max(knowledge.deck.count(c), 1) for c in cards)
        own = [[*hand, *gone] for hand, gone in zip(hands, self._played, strict=True)]
        return called_sides(seats, cards, own, found)
