"""What the person at the table is shown. It is made from that person's own views alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat, zip_longest
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardcore import Card, Combination, DealResult, Deck, View
from cardcore.model import piles
from cardcore.model.events import Moved
from cardcore.model.wording import counted, listing
from cardcore_tournaments.output.details import AUCTION, may_number_seats, with_names
from cardcore_tournaments.output.phrases import (
    as_held,
    hand_sizes_text,
    point_counters,
    seat_numbers_text,
    sides_text,
)
from cardcore_tournaments.output.teller import PASSING_NOTES
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.words import KITTY, Words, capitalised, kind_of
from cardcore_tournaments.playing.prompts import climbs, hint_sentences, prompt_text, result_text
from cardcore_tournaments.terminal.auction_bids import bids_text
from cardcore_tournaments.terminal.card_style import CardStyle
from cardcore_tournaments.terminal.menu import menu
from cardcore_tournaments.terminal.move_input import bids_tricks
from cardcore_tournaments.terminal.narrator import Narrator

YOU = 0
_RECENT_DEALS, _MOST_LISTED, _MOST_OF_A_PILE = 8, 40, 6
# These are shown in their own ways.
_NOT_LISTED = (piles.HAND, piles.TRICK, piles.UNDER_STOCK, piles.STOCK, piles.TAKEN)
_UNSHOWN_NOTES = (*PASSING_NOTES, "auction_start")


def _tricks_and_bid(won: int, bid: int | None) -> str:
    return str(won) if bid is None else f"{won}/{bid}"


def _bids_allowed(view: View) -> str:
    least, most = min(view.legal), max(view.legal)
    if len(view.legal) >= view.hand_size:
        least, most = 0, view.hand_size
    if least == most:
        return str(most)
    barred = [bid for bid in range(least, most + 1) if bid not in view.legal]
    return f"{least} to {most}{f', not {listing(barred)}' if barred else ''}"


def _stock_matters(view: View) -> bool:
    """Whether there is a stock that is more than the undealt rest of a deck."""
    moves = (event for event in view.events if isinstance(event, Moved))
    sources = (moved.source for moved in moves if moved.target not in (piles.TURNED, KITTY))
    in_use = view.deal.play is None or view.under_stock or piles.STOCK in sources
    return view.stock_size > 0 and bool(in_use or any(view.pile(piles.STOCK)))


class Screen:
    """Prints the table, the moves and the scores."""

    def __init__(self, console: Console, names: Sequence[str], deck: Deck) -> None:
        self.console, self.names = console, [printable(name) for name in names]
        self._style = style = CardStyle(deck, console.encoding.startswith("utf"))
        self._words = Words(self.names, YOU, style.card, style.suit)
        self._narrator, self._numbered_seats = Narrator(self._words), False

    def say(self, text: str, style: str = "") -> None:
        self.console.print(Text(printable(text, lines=True), style))

    def _line(self, line: str = "") -> None:
        self.console.print(self._style.painted(line))

    def new_deal(self, view: View) -> None:
        self._narrator = Narrator(self._words)
        name = f" ({view.deal.segment.name})" if view.deal.segment.name else ""
        cards = hand_sizes_text(view.deal.hand_sizes or [view.hand_size], view.hand_size)
        self._line()
        title = Text(printable(f"Deal {len(view.history) + 1}{name}: {cards}"), "bold")
        self.console.rule(title, align="left", style="dim")
        self.say(f"{self._words.does(view.dealer, 'deal')}.")
        side = next(side for side in view.rules.sides if YOU in side)
        if partners := [self.names[seat] for seat in side if seat != YOU]:
            self.say(f"You play with {listing(partners)}.")

    def tell(self, view: View) -> None:
        """Say what the person has seen since the last call."""
        if not self._numbered_seats and may_number_seats(view.details, view.players):
            self._numbered_seats = True
            self.say(seat_numbers_text(self.names), "dim")
        for text in self._narrator.news(view):
            self._line(text)

    def _trump(self, view: View) -> str:
        if view.trump:
            return f"Trump: {self._words.suit(view.trump)}"
        # A phase between the bids and the tricks may still settle one.
        pending = view.question == "bid" and len(view.deal.phases[view.phase + 1 :]) > 1
        return "No trump yet" if pending else "No trump"

    def _standing(self, view: View) -> None:
        """Show how the deal stands: trump, tricks, hand sizes, sides, details and notes."""
        words, tricks = self._words, view.deal.play is not None
        if view.question == "play" and tricks:
            taken = words.by_name(map(_tricks_and_bid, view.won, view.bids))
            self._line(f"{self._trump(view)}. Tricks{'' if None in view.bids else '/bid'}: {taken}")
            if points := [c.taken(view.tricks, view.trump) for c in point_counters(view.deal)]:
                self.say(f"Points taken: {words.by_name(map(sum, zip(*points, strict=True)))}")
        elif view.trump or (tricks and view.question in ("bid", "pass", "call")):
            self._line(self._trump(view))
        if len({*view.deal.hand_sizes}) > 1 or not tricks:
            self.say(f"Cards held: {words.by_name(view.held)}")
        if view.sitting_out:
            self.say(f"Sitting out: {listing(self.names[seat] for seat in view.sitting_out)}")
        # Until the partner is known, each seat that it may be stands alone.
        if view.called and len(view.sides) > 2:
            self._line(f"The secret partner holds {words.cards(view.called)}.")
        elif view.sides != view.rules.sides:
            self.say(f"Sides: {sides_text(view.sides, self.names)}.")
        notes = [(k, v) for k, v in view.notes.items() if k not in _UNSHOWN_NOTES]
        details = with_names(view.details, self.names, [play.move for play in view.plays])
        facts = [
            *((k, v) for k, v in details.items() if v != ()),
            *((k, v) for k, v in notes if v not in ((), None)),
        ]
        if facts:
            self._line("; ".join(words.fact(key, value) for key, value in facts))

    def _piles(self, view: View, everything: bool) -> Iterator[str]:
        """A line for each pile that is in use."""
        words, top = self._words, view.pile(piles.STOCK)[:1]
        seers = piles.audiences(view.deal.piles, view.players) | view.knowledge.exposed
        unlisted: tuple[str, ...] = (*_NOT_LISTED, piles.PLAYED) if climbs(view) else _NOT_LISTED
        if _stock_matters(view):
            known = f", {words.cards(top)} on top" if any(top) else ""
            under = f", ending in {words.cards(view.under_stock)}" if view.under_stock else ""
            yield f"Stock: {counted(view.stock_size, 'card')}{known}{under}"
        for pile in view.deal.piles:
            if pile.covers:
                unlisted += (pile.name, pile.covers)
                pairs = zip_longest(*(view.pile(name)[::-1] for name in (pile.covers, pile.name)))
                laid = (" under ".join(map(words.card, filter(None, pair))) for pair in pairs)
                if text := ", ".join(laid):
                    yield f"{capitalised(pile.covers)}: {text}"
        for name, cards in view.piles.items():
            owner, seats = piles.owner_of(name), seers[name]
            if kind_of(name) in unlisted or (not cards and (owner is not None or view.deal.play)):
                continue
            title, size = name if owner is None else words.pile(name), counted(len(cards), "card")
            shown = words.cards(cards) or "empty"
            if cards and seats is not None and YOU not in seats:
                shown = f"{size} face down" + f", {words.cards(cards[:1])} on top" * bool(cards[0])
            elif owner is None and len(cards) > 1:
                below = cards[1:] if everything else cards[1:_MOST_OF_A_PILE]
                more = f" and {left} more" if (left := len(cards) - len(below) - 1) else ""
                shown = f"{words.cards(cards[:1])} on top of {words.cards(below)}{more}"
            # A bot's name keeps its case.
            yield f"{capitalised(title) if owner in (None, YOU) else title}: {shown}"

    def turn(self, view: View, everything: bool = False) -> list[Any]:
        """Show the table, and give the legal moves in the order in which they are listed."""
        words, tricks, owner = self._words, view.deal.play is not None, view.acting_for
        self._line()
        self._standing(view)
        for text in self._piles(view, everything):
            self._line(text)
        for seat, cards in enumerate(view.shown):
            if cards and seat not in (YOU, owner):
                held = words.cards(as_held(cards, view.deck, tricks))
                more = f" and {left} more" if (left := view.held[seat] - len(cards)) else ""
                self._line(f"{self.names[seat]} holds {held}{more}")
        if view.trick:
            self._line(f"On the table: {words.trick(view.trick_order, view.trick, view.calls)}")
        if view.to_beat:
            seat, move = view.to_beat
            kind = f" ({move.kind})" if isinstance(move, Combination) and move.kind else ""
            self._line(f"To beat: {words.move(move)}{kind}, from {self.names[seat]}")
        if view.question == "pass" and (picked := view.notes.get("passed")):
            self._line(f"You will pass {words.cards(picked)}")
        label, hand = "Your hand: ", as_held(view.hand, view.deck, tricks)
        if owner != YOU:
            self._line(label + words.cards(hand))
            label = f"You play for {self.names[owner]}: "
            hand = as_held(view.shown[owner], view.deck)
        if not all(move in hand and isinstance(move, Card) for move in view.legal):
            unseen = "not seen yet" if view.held[owner] else "empty"
            self._line(label + (words.cards(hand) or unseen))
            options = list(view.legal)
            if all(isinstance(move, Card) and move in view.deck.ranking for move in options):
                options = as_held(options, view.deck, tricks)
            if view.question == AUCTION:
                self._line(f"Choices: {bids_text(options)}")
            elif not bids_tricks(view):
                self._list(view, options, everything)
            return options
        options = [card for card in dict.fromkeys(hand) if card in view.legal]
        numbers = menu(view, options)
        shown = [
            self._style.painted(self._numbered(card, numbers))
            if card in options
            else Text(words.card(card), "dim")
            for card in hand
        ]
        self.console.print(Text(label) + Text("  ").join(shown))
        return options

    def _list(self, view: View, options: Sequence[Any], everything: bool) -> None:
        """List the legal moves. Lines break between moves, never within one."""
        listed, row = options if everything else options[:_MOST_LISTED], ""
        numbers = menu(view, options)
        for item in (self._numbered(move, numbers) for move in listed):
            if row and len(row) + len(item) + 2 > self.console.width:
                self._line(row)
                row = ""
            row += f"  {item}" if row else item
        self._line(row)
        if more := len(options) - len(listed):
            self.say(f"And {more} more: type any of them, or 'moves' to list them all.", "dim")

    def _numbered(self, move: Any, numbers: Mapping[Any, int]) -> str:
        return (f"[{numbers[move]}]" if numbers else "") + self._words.move(move)

    def prompt(self, view: View) -> str:
        choices = f" ({_bids_allowed(view)})" if bids_tricks(view) else ""
        return f"{prompt_text(view, self.names)}{choices}> "

    def hint(self, worth: Mapping[Any, float]) -> None:
        self._line(" ".join(hint_sentences(worth, self._words.move)))

    def score_sheet(self, history: Sequence[DealResult], everything: bool = False) -> None:
        if not history:
            self.say("No deal has been scored yet.")
            return
        sheet = Table(box=box.SIMPLE, show_footer=True, pad_edge=False, collapse_padding=True)
        sheet.add_column("Deal", "Total", justify="right")
        for name, total in zip(self.names, history[-1].totals, strict=True):
            sheet.add_column(Text(name), str(total), justify="right", overflow="fold")
        for result in history if everything else history[-_RECENT_DEALS:]:
            tricks = map(_tricks_and_bid, result.won, result.bids)
            cells = zip(tricks if result.tricks else repeat(""), result.scores, strict=False)
            row = [Text.assemble((taken, "dim"), f" {score:+4}") for taken, score in cells]
            sheet.add_row(str(result.number + 1), *row)
        self.console.print(sheet)

    def final(self, view: View, totals: Sequence[int]) -> None:
        self.say(result_text(view.rules, totals, self._words), "bold")
