"""Rules that narrow or widen the cards that may be played, beyond following suit."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardcore import Card, Deck, Position, Table
from cardcore.rulekit import Tables
from cardcore_rules.common.answers import LegalPlays, TrickWinner
from cardcore_rules.common.card_names import CardName, card_under


@dataclass(frozen=True)
class WithOpening:
    """Makes the holder of a card lead it to the first trick."""

    usual: LegalPlays
    opening: Card

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        if not (position.trick or position.tricks) and self.opening in hand:
            return [self.opening]
        return self.usual(hand, position)

    def tabulate(self, tables: Tables) -> bool:
        tables.opening = self.opening
        return tables.add(self.usual)


@dataclass(frozen=True)
class TrumpMustBreak:
    """Bars a trump lead until a trump has been played, unless the hand holds nothing else."""

    usual: LegalPlays
    deck: Deck

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        legal, trump = self.usual(hand, position), position.trump
        if position.trick or trump is None:
            return legal
        trumps = self.deck.under(trump).suited(trump)
        if all(trumps.isdisjoint(trick.cards) for trick in position.tricks):
            return [card for card in legal if card not in trumps] or legal
        return legal

    def tabulate(self, tables: Tables) -> bool:
        tables.must_break_trump = True
        return tables.add(self.usual)


@dataclass(frozen=True)
class PartnerExcuses:
    """Lifts the duties of a player who cannot follow suit, while a partner is winning the trick."""

    usual: LegalPlays
    winner: TrickWinner
    table: Table

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        deck = self.table.deck.under(position.trump)
        if position.trick and deck.suited(deck.led(position.trick)).isdisjoint(hand):
            # Partners sit alternately.
            best, step = self.winner(position), len(self.table.sides)
            if best is not None and (len(position.trick) - best) % step == 0:
                return hand
        return self.usual(hand, position)

    def tabulate(self, tables: Tables) -> bool:
        tables.partner_excuses, sides = True, self.table.sides
        alternate = all((seat - side[0]) % len(sides) == 0 for side in sides for seat in side)
        return alternate and tables.add(self.usual)


@dataclass(frozen=True)
class MayTrump:
    """Allows a trump even from a player who could follow suit."""

    usual: LegalPlays
    deck: Deck

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        legal, deck = self.usual(hand, position), self.deck.under(position.trump)
        if deck.led(position.trick) in (None, position.trump) or position.trump is None:
            return legal
        return [card for card in hand if card in legal or card in deck.suited(position.trump)]

    def tabulate(self, tables: Tables) -> bool:
        tables.may_trump = True
        return tables.add(self.usual)


@dataclass(frozen=True)
class NoUndertrump:
    """Forbids undertrumping after a lead that is not a trump, unless no other card is held."""

    usual: LegalPlays
    deck: Deck

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        deck, trump = self.deck.under(position.trump), position.trump
        played = [deck.ranking[c].rank for c in position.trick if trump and c in deck.suited(trump)]
        if played and deck.led(position.trick) != trump:
            lower = {card for card in deck.suited(trump) if deck.ranking[card].rank < max(played)}
            hand = [card for card in hand if card not in lower] or hand
        return self.usual(hand, position)

    def tabulate(self, tables: Tables) -> bool:
        tables.may_undertrump = False
        return tables.add(self.usual)


@dataclass(frozen=True)
class Exempt:
    """Lets a player keep certain cards back, and play as if they were not in the hand."""

    usual: LegalPlays
    names: tuple[CardName, ...]

    def __call__(self, hand: Sequence[Card], position: Position) -> Sequence[Card]:
        exempt = {card_under(name, position.trump) for name in self.names}
        legal, rest = self.usual(hand, position), [card for card in hand if card not in exempt]
        allowed = {*legal, *self.usual(rest, position)} if rest else {*legal}
        return [card for card in hand if card in allowed]

    def tabulate(self, tables: Tables) -> bool:
        tables.exempt = {
            trump: frozenset(filter(None, (card_under(name, trump) for name in self.names)))
            for trump in tables.decks
        }
        return tables.add(self.usual)
