"""What the person at the table is shown. It is made from that person's own views alone."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, repeat
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardcore import Card, Combination, DealResult, Deck, View
from cardcore.engine.rules import CardPoints
from cardcore.model.wording import counted, listing
from cardcore_tournaments.output.phrases import (
    as_held,
    cards_named,
    detail_lines,
    hand_sizes_text,
    seat_numbers_text,
    sides_text,
)
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.terminal.card_style import CardStyle
from cardcore_tournaments.terminal.move_input import asks_for_number, bids_tricks, spoken

YOU = 0
_RECENT_DEALS, _MOST_LISTED = 8, 40
_PROMPTS = {"bid": "Your bid", "play": "Your card", "pass": "A card to pass", "call": "Your call"}


def _tricks_and_bid(won: int, bid: int | None) -> str:
    return str(won) if bid is None else f"{won}/{bid}"


def _bids_allowed(view: View) -> str:
    if not bids_tricks(view):
        return listing(view.legal, "or")
    least, most = min(view.legal), max(view.legal)
    if len(view.legal) >= view.hand_size:
        least, most = 0, view.hand_size
    if least == most:
        return str(most)
    barred = [bid for bid in range(least, most + 1) if bid not in view.legal]
    return f"{least} to {most}{f', not {listing(barred)}' if barred else ''}"


class Screen:
    """Prints the table, the moves and the scores."""

    def __init__(self, console: Console, names: Sequence[str], deck: Deck) -> None:
        self.console, self.names = console, [printable(name) for name in names]
        self._style = CardStyle(deck, console.encoding.startswith("utf"))
        self._numbered_seats = self._stock_is_drawn = False

    def say(self, text: str, style: str = "") -> None:
        self._line(Text(printable(text, lines=True), style))

    def _line(self, *parts: str | Text) -> None:
        self.console.print(Text.assemble(*parts))

    def _move(self, move: Any) -> Text:
        if isinstance(move, Combination):
            meaning = printable(re.sub(r"\bT\b", "10", move.stands_for))
            return Text.assemble(self._cards(move.cards), meaning and f" as {meaning}")
        if isinstance(move, tuple) and move and all(isinstance(card, Card) for card in move):
            return self._cards(move)
        if not isinstance(move, Card):
            return Text(printable(spoken(move)), "bold")
        return self._style.card(move)

    def _cards(self, cards: Sequence[Card]) -> Text:
        return Text(" ").join(map(self._move, cards))

    def _by_name(self, values: Iterable[object]) -> str:
        return ", ".join(f"{name} {value}" for name, value in zip(self.names, values, strict=True))

    def _does(self, seat: int, verb: str) -> str:
        return f"{self.names[seat]} {verb}{'' if seat == YOU else 's'}"

    def _trump(self, view: View) -> Text:
        if (trump := view.trump) is None:
            # A phase between the bids and the tricks may still settle one.
            later = view.deal.phases[view.phase + 1 :]
            pending = view.question == "bid" and len(later) > 1
            return Text("No trump yet" if pending else "No trump")
        return Text(f"Trump: {self._style.suit(trump)}", self._style.colour(trump))

    def new_deal(self, view: View) -> None:
        name = f" ({printable(view.deal.segment.name)})" if view.deal.segment.name else ""
        cards = hand_sizes_text(view.deal.hand_sizes or [view.hand_size])
        title = f"Deal {len(view.history) + 1}{name}: {cards}"
        self._line()
        self.console.rule(Text(title, "bold"), align="left", style="dim")
        turned: list[str | Text] = [" and turns ", self._move(view.turned)] if view.turned else []
        self._line(self._does(view.dealer, "deal"), *turned, ".")
        if view.partners:
            self.say(f"You play with {listing(self.names[seat] for seat in view.partners)}.")

    def moved(self, seat: int, question: str, move: Any, before: View, after: View) -> None:
        """`move` is None if the person may not know it, or sees it in its trick."""
        played = after.plays[len(before.plays) :]
        if move is not None and (seat, move) not in played:
            self._answer(seat, question, move, before, after)
        elif move is None and question not in ("bid", "pass", "play"):
            self.say(f"  {self._does(seat, 'answer')} '{printable(question)}', unseen.")
        for player, made in played:
            verb = "play" if cards_named(made, after.deck.ranking) else "say"
            self._line(f"  {self._does(player, verb)} ", self._move(made))
            if verb == "play" and not after.held[player]:
                self.say(f"  {self.names[player]} {'are' if player == YOU else 'is'} out of cards.")
        if after.announcement and not before.announcement:
            bids, total = self._by_name(after.bids), sum(filter(None, after.bids))
            self.say(f"Bids: {bids}. That is {total} for {after.hand_size}: {after.announcement}.")
        elif question == "bid" and None in before.bids and None not in after.bids:
            self.say(f"Bids: {self._by_name(after.bids)}.")
        if after.turned and not before.turned:
            self._line(self._does(after.dealer, "turn"), " ", self._move(after.turned), ".")
        for number, trick in enumerate(after.tricks[len(before.tricks) :], len(before.tricks) + 1):
            cards = self._trick(trick.seats, trick.cards, trick.calls)
            self._line(f"Trick {number}: ", cards, f". {self._does(trick.winner, 'take')} it.")
        self._gains(before, after)
        self._changes(before, after)

    def _answer(self, seat: int, question: str, move: Any, before: View, after: View) -> None:
        if question == "bid":
            # Sealed bids are announced together.
            if seat != YOU and before.bids.count(None) - after.bids.count(None) <= 1:
                self._line(f"  {self._does(seat, 'bid')} ", self._move(move))
        elif question in ("call", "trump", "play"):
            verb = "say" if move == "pass" else {"trump": "name"}.get(question, question)
            self._line(f"  {self._does(seat, verb)} ", self._move(move))
        elif question != "pass":
            self._line(f"  {self.names[seat]}, {printable(question)}: ", self._move(move))

    def _gains(self, before: View, after: View) -> None:
        drawn = after.stock_size < before.stock_size
        self._stock_is_drawn |= drawn and after.deal.play is None
        verb = "draw" if drawn else "receive"
        # A hand that was hidden from its owner has not changed by being shown.
        seen = len(before.hand) == before.held[YOU]
        if seen and (new := [*(Counter(after.hand) - Counter(before.hand)).elements()]):
            self._line(f"You {verb} ", self._cards(new))
        takers: dict[int, list[str]] = {}
        for seat in range(1, after.players):
            old, now = (view.held[seat] + len(view.played[seat]) for view in (before, after))
            if now > old:
                takers.setdefault(now - old, []).append(self.names[seat])
        for number, names in takers.items():
            does = f"{verb}s" if len(names) == 1 else f"each {verb}"
            self.say(f"  {listing(names)} {does} {counted(number, 'card')}.", "dim")

    def _changes(self, before: View, after: View) -> None:
        for seat in after.sitting_out:
            if seat not in before.sitting_out:
                self.say(f"{self._does(seat, 'sit')} out.")
        if after.sides != before.sides:
            self.say(f"Sides: {sides_text(after.sides, self.names)}.")
        old = detail_lines(before.details)
        if new := [line for line in detail_lines(after.details) if line not in old]:
            self._details(new)

    def _details(self, lines: Sequence[str], style: str = "") -> None:
        if not self._numbered_seats:
            self._numbered_seats = True
            self.say(seat_numbers_text(self.names), "dim")
        self.say("; ".join(lines), style)

    def choosers(self, choosers: Sequence[int]) -> None:
        for owner, chooser in enumerate(choosers):
            if owner != chooser:
                cards = "your cards" if owner == YOU else f"the cards of {self.names[owner]}"
                self.say(f"{self._does(chooser, 'choose')} {cards}.")

    def _trick(
        self, seats: Sequence[int], cards: Sequence[Card], calls: Sequence[tuple[int, str]]
    ) -> Text:
        said = {place: printable(f" ({spoken(call)})") for place, call in calls}
        plays = (
            Text.assemble(f"{self.names[seats[n]]} ", self._move(card), said.get(n, ""))
            for n, card in enumerate(cards)
        )
        return Text(", ").join(plays)

    def _standing(self, view: View) -> None:
        """How the deal stands: trump, tricks, hand sizes, the stock, the sides and the details."""
        tricks = view.deal.play is not None
        if view.question == "play" and tricks:
            taken = self._by_name(map(_tricks_and_bid, view.won, view.bids))
            self._line(self._trump(view), f". Tricks{'' if None in view.bids else '/bid'}: {taken}")
            if isinstance(view.deal.scoring, CardPoints):
                self.say(f"Points taken: {self._by_name(view.deal.scoring.taken(view.tricks))}")
        elif view.trump or (tricks and view.question in ("bid", "pass", "call")):
            self._line(self._trump(view))
        elif view.turned:
            self._line("Turned: ", self._move(view.turned))
        if view.deal.hand_sizes or not tricks:
            self.say(f"Cards held: {self._by_name(view.held)}")
        if view.stock_size and (view.under_stock or view.deal.after_trick or self._stock_is_drawn):
            under: list[str | Text] = [", ending in ", self._cards(view.under_stock)]
            stock = f"Stock: {counted(view.stock_size, 'card')}"
            self._line(stock, *(under if view.under_stock else []))
        if view.sitting_out:
            self.say(f"Sitting out: {listing(self.names[seat] for seat in view.sitting_out)}")
        if view.sides != view.rules.sides:
            self.say(f"Sides: {sides_text(view.sides, self.names)}.")
        if view.details:
            self._details(detail_lines(view.details), "dim")

    def turn(self, view: View, every_move: bool = False) -> list[Any]:
        """Show the table, and give the legal moves in the order in which they are numbered."""
        self._line()
        self._standing(view)
        tricks, owner = view.deal.play is not None, view.acting_for
        for seat, cards in enumerate(view.shown):
            if cards and seat not in (YOU, owner):
                held = self._cards(as_held(cards, view.deck, tricks))
                self._line(f"{self.names[seat]} holds ", held)
        if view.discarded:
            self._line("You have discarded ", self._cards(view.discarded))
        if view.trick:
            self._line("On the table: ", self._trick(view.trick_order, view.trick, view.calls))
        if view.to_beat:
            seat, move = view.to_beat
            kind = f" ({move.kind})" if isinstance(move, Combination) and move.kind else ""
            self._line("To beat: ", self._move(move), printable(f"{kind}, from {self.names[seat]}"))
        if view.question == "pass" and (picked := view.notes.get("passed")):
            self._line("You will pass ", self._cards(picked))
        label, hand = "Your hand: ", as_held(view.hand, view.deck, tricks)
        if owner != YOU:
            self._line(label, self._cards(hand))
            label, hand = (
                f"You play for {self.names[owner]}: ",
                as_held(view.shown[owner], view.deck),
            )
        if not all(move in hand and isinstance(move, Card) for move in view.legal):
            unseen = "not seen yet" if view.held[owner] else "empty"
            self._line(label, self._cards(hand) if hand else unseen)
            if not asks_for_number(view):
                self._list(view.legal, every_move)
            return list(view.legal)
        options = [card for card in dict.fromkeys(hand) if card in view.legal]
        shown = [
            self._numbered(options.index(card) + 1, card)
            if card in options
            else Text(self._move(card).plain, "dim")
            for card in hand
        ]
        self._line(label, Text("  ").join(shown))
        return options

    def _list(self, moves: Sequence[Any], every_move: bool) -> None:
        """Lines break between moves, never within one."""
        listed, line = moves if every_move else moves[:_MOST_LISTED], Text()
        for item in map(self._numbered, count(1), listed):
            if line and len(line) + len(item) + 2 > self.console.width:
                self._line(line)
                line = Text()
            line = Text.assemble(line, "  " if line else "", item)
        self._line(line)
        if more := len(moves) - len(listed):
            self.say(f"And {more} more: type the cards of any, or 'moves' to list them all.", "dim")

    def _numbered(self, number: int, move: Any) -> Text:
        return Text.assemble(f"[{number}]", self._move(move))

    def prompt(self, view: View) -> str:
        choices = ""
        if asks_for_number(view):
            choices = printable(f" ({_bids_allowed(view)})")
        if view.question == "pass" and {"pass_step", "pass_count"} <= (notes := view.notes).keys():
            taker = self.names[(view.seat + notes["pass_step"]) % view.players]
            choices = f" to {taker} ({len(notes.get('passed', ())) + 1} of {notes['pass_count']})"
        asked = _PROMPTS.get(view.question, f"Your choice of {printable(view.question)}")
        climbs = view.to_beat or any(isinstance(move, Combination) for move in view.legal)
        if not view.deal.play and (view.question == "play" or climbs):
            asked = "Your play"
        return f"{asked}{choices}> "

    def hint(self, view: View, worth: Mapping[Any, float | None]) -> None:
        best, *others = sorted(worth, key=lambda move: -(worth[move] or 0))
        parts: list[str | Text] = ["Hint: ", self._move(best), "."]
        for move in others[:2]:
            cost = (worth[best] or 0) - (worth[move] or 0)
            verdict = f"would cost about {cost:.1f} points" if round(cost, 1) else "is as good"
            parts += [" ", self._move(move), f" {verdict}."]
        self._line(*parts)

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
        best = (min if view.rules.lowest_wins else max)(totals)
        winners = [seat for seat, total in enumerate(totals) if total == best]
        names = listing(self.names[seat] for seat in winners)
        who = self._does(winners[0], "win") if len(winners) == 1 else f"{names} win"
        self.say(f"Game over. {who} with {best}.", "bold")
