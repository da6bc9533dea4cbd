"""A person at the table, in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any

from rich.console import Console

from cardcore import Bot, Game, InputError, State, View
from cardcore.bot import answer, new_bot
from cardcore.errors import summary
from cardcore.faults import STAND_IN, legal_move
from cardcore.seeds import derive
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.job import Job
from cardcore_tournaments.hosting.loader import registry
from cardcore_tournaments.hosting.pool import Foreground
from cardcore_tournaments.hosting.watch import Limits
from cardcore_tournaments.rulebook import in_english
from cardcore_tournaments.table.entry import read_move
from cardcore_tournaments.table.screen import YOU, Screen

_HELP = (
    "Type a card (as, 10h, queen of spades) or its number, or a bid. "
    "Other words: hint (or ?), scores, rules, help, quit."
)


class Sitting:
    def __init__(
        self, game: Game, players: int, seed: int, entrants: Sequence[Entrant], console: Console
    ) -> None:
        if len(entrants) >= players:
            raise InputError(
                f"A table of {players} has room for you and {players - 1} bots, not "
                f"{len(entrants)}. "
                "Raise --players, or name fewer."
            )
        self.game, self.seed, self.console = game, seed, console
        self.state = State(game.rules(players), seed)
        self.entrants = {seat: entrants[(seat - 1) % len(entrants)] for seat in range(1, players)}
        names = [entrant.name for entrant in self.entrants.values()]
        unique = [
            f"{name} {seat}" if names.count(name) > 1 else name
            for seat, name in enumerate(names, 1)
        ]
        self.screen = Screen(console, ["You", *unique])
        self._adviser: Bot | None = None

    def play(self) -> None:
        state, screen = self.state, self.screen
        job = Job(self.game.config, state.rules.players, (), Limits(), "worker")
        with closing(Foreground(job, divert_output=False)) as pool:
            worker, bots = pool.worker, {}
            try:
                for seat, entrant in self.entrants.items():
                    worker.pulse[0] = seat
                    try:
                        bots[seat] = worker.seat(
                            entrant, derive(self.seed, "bot", seat), seat, False
                        )
                    except (Exception, SystemExit) as error:
                        raise InputError(
                            f"The bot '{entrant.name}' cannot be loaded: {summary(error)}"
                        ) from None
                screen.say(
                    f"{self.game.name}, {state.rules.players} players, seed {self.seed}.", "bold"
                )
                screen.say(_HELP)
                while not state.over:
                    self._play_deal(bots, lambda seat: worker.pulse.__setitem__(0, seat))
                screen.final(state.view(YOU), state.totals)
            except (EOFError, KeyboardInterrupt):
                screen.say("\nYou leave the table.")
            finally:
                worker.end_game()

    def _play_deal(self, bots: dict[int, Bot], turn_to: Callable[[int], None]) -> None:
        state, screen = self.state, self.screen
        state.next_deal()
        screen.new_deal(state.view(YOU))
        while state.legal:
            seat, view, before = state.actor, state.view(state.actor), state.view(YOU)
            turn_to(seat)
            move = self._ask_person(view) if seat == YOU else self._ask_bot(bots[seat], view)
            state.apply(move)
            screen.moved(seat, view.question, move, before, state.view(YOU))
        for seat, bot in bots.items():
            turn_to(seat)
            with suppress(Exception, SystemExit):
                bot.deal_ended(state.history[-1])
        screen.score_sheet(state.history)

    def _ask_bot(self, bot: Bot, view: View) -> Any:
        try:
            return legal_move(answer(bot, view), view)
        except (Exception, SystemExit) as error:
            self.screen.say(
                f"{self.screen.names[view.seat]} failed, so a move is made for it. {summary(error)}"
            )
            return answer(STAND_IN, view)

    def _ask_person(self, view: View) -> Any:
        screen = self.screen
        options = screen.turn(view)
        while True:
            typed = input(screen.prompt(view)).strip()
            word = typed.lower()
            if word in ("quit", "exit", "q"):
                raise EOFError
            if word in ("hint", "?"):
                self._hint(view)
            elif word in ("score", "scores"):
                screen.score_sheet(view.history, everything=True)
            elif word == "rules":
                screen.say(in_english(self.game, view.players, None))
            elif word == "help":
                screen.say(_HELP)
            else:
                try:
                    return read_move(typed, view, options)
                except InputError as error:
                    screen.say(str(error), "yellow")

    def _hint(self, view: View) -> None:
        if self._adviser is None:
            if (found := registry()._find("bot", "search")) is None:
                self.screen.say("The search bot, which gives the hints, is not installed.")
                return
            self.screen.say(
                "Thinking. The very first hint takes a while, as the search is compiled.", "dim"
            )
            self._adviser = new_bot(found[1], derive(self.seed, "hint"))
        adviser: Any = self._adviser
        self.screen.hint(view, adviser.evaluate(view) or {answer(adviser, view): None})
