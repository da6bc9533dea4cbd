"""What the person at the table is shown. It is made from that person's own views alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardcore import Card, DealResult, Suit, View
from cardcore.errors import counted, listing
from cardcore.rules import CardPoints
from cardcore_tournaments.table.entry import spoken
from cardcore_tournaments.text import printable
from cardcore_tournaments.transcript import in_suits

YOU = 0
_SIGNS = dict(zip(Suit, "♣♦♥♠", strict=True))
_COLOURS = dict(zip(Suit, ("green", "cyan", "red", "default"), strict=True))
_RECENT_DEALS = 8
_PROMPTS = {"bid": "Your bid", "play": "Your card", "pass": "A card to pass", "call": "Your call"}


class Screen:
    def __init__(self, console: Console, names: Sequence[str]) -> None:
        self.console, self.names = console, [printable(name) for name in names]
        self._signs = (
            _SIGNS if console.encoding.startswith("utf") else {suit: suit for suit in Suit}
        )

    def say(self, text: str, style: str = "") -> None:
        self._line(Text(printable(text, lines=True), style))

    def _line(self, *parts: str | Text) -> None:
        self.console.print(Text.assemble(*parts))

    def _move(self, move: Any) -> Text:
        if not isinstance(move, Card):
            return Text(printable(spoken(move)), "bold")
        if move.suit is None:
            return Text(str(move).title(), "bold magenta")
        return Text(
            str(move)[0].replace("T", "10") + self._signs[move.suit], f"bold {_COLOURS[move.suit]}"
        )

    def _cards(self, cards: Sequence[Card]) -> Text:
        return Text(" ").join(map(self._move, cards))

    def _does(self, seat: int, verb: str) -> str:
        return f"{self.names[seat]} {verb}{'' if seat == YOU else 's'}"

    def _trump(self, view: View) -> Text:
        if view.trump is None:
            return Text("No trump")
        return Text(
            f"Trump: {self._signs[view.trump]} {view.trump.name.lower()}", _COLOURS[view.trump]
        )

    def new_deal(self, view: View) -> None:
        name = f" ({printable(view.deal.segment.name)})" if view.deal.segment.name else ""
        title = f"Deal {len(view.history) + 1}{name}: {counted(view.hand_size, 'card')}"
        self._line()
        self.console.rule(Text(title, "bold"), align="left", style="dim")
        turned: list[str | Text] = [" and turns ", self._move(view.turned)] if view.turned else []
        self._line(self._does(view.dealer, "deal"), *turned, ".")
        if view.partners:
            self.say(f"You play with {listing(self.names[seat] for seat in view.partners)}.")

    def moved(self, seat: int, question: str, move: Any, before: View, after: View) -> None:
        if question == "bid" and after.bids[seat] is not None and seat != YOU:
            if (
                sum(bid is None for bid in before.bids) - sum(bid is None for bid in after.bids)
                == 1
            ):
                self._line(f"  {self._does(seat, 'bid')} ", self._move(move))
        elif question in ("call", "trump") or (question == "play" and not after.deal.play):
            verb = {"trump": "name", "call": "call"}.get(question, "play")
            self._line(f"  {self._does(seat, verb)} ", self._move(move))
        if after.announcement and not before.announcement:
            bids = ", ".join(
                f"{name} {bid}" for name, bid in zip(self.names, after.bids, strict=True)
            )
            self.say(
                f"Bids: {bids}. That is {sum(filter(None, after.bids))} for "
                f"{after.hand_size}: {after.announcement}."
            )
        if question == "pass" and after.question != "pass" and after.hand != before.hand:
            self._line(
                "You receive ",
                self._cards([card for card in after.hand if card not in before.hand]),
            )
        for number, trick in enumerate(after.tricks[len(before.tricks) :], len(before.tricks) + 1):
            played = self._trick(trick.leader, trick.cards, trick.calls)
            self._line(f"Trick {number}: ", played, f". {self._does(trick.winner, 'take')} it.")

    def _trick(self, leader: int, cards: Sequence[Card], calls: Sequence[tuple[int, str]]) -> Text:
        said = {place: f" ({spoken(call)})" for place, call in calls}
        names = [self.names[(leader + place) % len(self.names)] for place in range(len(cards))]
        plays = (
            Text.assemble(f"{names[n]} ", self._move(card), said.get(n, ""))
            for n, card in enumerate(cards)
        )
        return Text(", ").join(plays)

    def turn(self, view: View) -> list[Any]:
        """Show the table, and give the legal moves in the order in which they are numbered."""
        self._line()
        if view.question == "play":
            scores = zip(self.names, view.won, view.bids, strict=True)
            taken = ", ".join(
                f"{name} {won}{'' if bid is None else f'/{bid}'}" for name, won, bid in scores
            )
            self._line(self._trump(view), f". Tricks{'' if None in view.bids else '/bid'}: {taken}")
            if isinstance(view.deal.scoring, CardPoints):
                points = zip(self.names, view.deal.scoring.taken(view.tricks), strict=True)
                self.say("Points taken: " + ", ".join(f"{name} {n}" for name, n in points))
        elif view.question != "trump":
            self._line(self._trump(view))
        for seat, cards in enumerate(view.shown):
            if cards and seat != YOU:
                self._line(f"{self.names[seat]} holds ", self._cards(cards))
        if view.trick:
            self._line("On the table: ", self._trick(view.leader, view.trick, view.calls))
        if view.question == "pass" and (picked := view.notes.get("passed")):
            self._line("You will pass ", self._cards(picked))
        hand = in_suits(view.hand, view.rules)
        if not all(move in hand and isinstance(move, Card) for move in view.legal):
            self._line("Your hand: ", self._cards(hand) if hand else "not seen yet")
            if view.question != "bid" or not all(type(move) is int for move in view.legal):
                self._line(
                    Text("  ").join(self._numbered(n, move) for n, move in enumerate(view.legal, 1))
                )
            return list(view.legal)
        options = [card for card in dict.fromkeys(hand) if card in view.legal]
        shown = [
            self._numbered(options.index(card) + 1, card)
            if card in options
            else Text(self._move(card).plain, "dim")
            for card in hand
        ]
        self._line("Your hand: ", Text("  ").join(shown))
        return options

    def _numbered(self, number: int, move: Any) -> Text:
        return Text.assemble(f"[{number}]", self._move(move))

    def prompt(self, view: View) -> str:
        choices = ""
        if view.question == "bid" and all(type(move) is int for move in view.legal):
            barred = [bid for bid in range(view.hand_size + 1) if bid not in view.legal]
            choices = f" (0 to {view.hand_size}{f', not {listing(barred)}' if barred else ''})"
        if view.question == "pass" and {"pass_step", "pass_count"} <= (notes := view.notes).keys():
            taker = self.names[(view.seat + notes["pass_step"]) % view.players]
            choices = f" to {taker} ({len(notes.get('passed', ())) + 1} of {notes['pass_count']})"
        asked = _PROMPTS.get(view.question, f"Your choice of {printable(view.question)}")
        return f"{asked}{choices}> "

    def hint(self, view: View, worth: Mapping[Any, float | None]) -> None:
        best, *others = sorted(worth, key=lambda move: -(worth[move] or 0))
        parts: list[str | Text] = ["Hint: ", self._move(best), "."]
        for move in others[:2]:
            parts += [
                " ",
                self._move(move),
                f" would cost about {(worth[best] or 0) - (worth[move] or 0):.1f} points.",
            ]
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
            cells = zip(result.won, result.bids, result.scores, strict=True)
            row = [
                Text.assemble((f"{won}{'' if bid is None else f'/{bid}'}", "dim"), f" {score:+4}")
                for won, bid, score in cells
            ]
            sheet.add_row(str(result.number + 1), *row)
        self.console.print(sheet)

    def final(self, view: View, totals: Sequence[int]) -> None:
        best = (min if view.rules.lowest_wins else max)(totals)
        winners = [seat for seat, total in enumerate(totals) if total == best]
        who = (
            self._does(winners[0], "win")
            if len(winners) == 1
            else f"{listing(self.names[s] for s in winners)} win"
        )
        self.say(f"Game over. {who} with {best}.", "bold")
