"""Plays a game in the terminal, with a person in seat 0."""

from pathlib import Path
from typing import Any

from rich.console import Console

from cardcore import Game, InputError, View
from cardcore_tournaments.output.rulebook import in_english
from cardcore_tournaments.playing.session import Session, TablePlan, open_session
from cardcore_tournaments.terminal.menu import takes_combinations
from cardcore_tournaments.terminal.move_input import help_line, moves_spelt, read_move
from cardcore_tournaments.terminal.screen import YOU, Screen


def play_in_terminal(plan: TablePlan, seed: int, out: Path | None, console: Console) -> None:
    """Play one game, until it ends or the person leaves, and save it in `out` if that is given."""
    game = plan.game
    screen = Screen(console, plan.names(), game.rules(plan.players).deck)
    with open_session(plan, seed, out, screen.say) as session:
        try:
            screen.say(f"{game.name}, {plan.players} players, seed {seed}.", "bold")
            TerminalGame(game, session, screen).play()
        except (EOFError, KeyboardInterrupt):
            screen.say("\nYou leave the table.")


class TerminalGame:
    """Shows a session on the screen, and reads the person's moves from the keyboard."""

    def __init__(self, game: Game, session: Session, screen: Screen) -> None:
        self.game, self.session, self.screen = game, session, screen

    def play(self) -> None:
        state = self.session.state
        self.screen.say(help_line(state.rules.deck, not state.deal.play))
        while not state.over:
            self.step()
        self.screen.final(state.view(YOU), state.totals)

    def step(self) -> None:
        """Deal or make one move, and show what came of it."""
        state, screen = self.session.state, self.screen
        moves, is_dealing = sum(self.session.referee.decisions), not state.legal
        faults = self.session.step(self.ask)
        if is_dealing:
            screen.new_deal(state.view(YOU))
        for fault in faults:
            how = ", so a move is made for it" if fault.move == moves else " after the deal"
            screen.say(f"{screen.names[fault.seat]} failed{how}. {fault.message}")
        screen.tell(state.view(YOU))
        if not state.legal:
            screen.score_sheet(state.history)

    def ask(self, view: View) -> Any:
        """Read lines until one is a legal move, and carry out the other words among them."""
        screen = self.screen
        options = screen.turn(view)
        while True:
            typed = input(screen.prompt(view)).strip()
            # A move that is spelt like one of the other words means the move.
            word = "" if moves_spelt(typed, options) else typed.lower()
            # Where ranks may be typed, q is a queen.
            if word in ("quit", "exit") or (word == "q" and not takes_combinations(view)):
                raise EOFError
            try:
                if word in ("hint", "?"):
                    screen.hint(self.session.adviser.hint(view))
                elif word in ("score", "scores"):
                    screen.score_sheet(view.history, everything=True)
                elif word == "moves":
                    screen.turn(view, everything=True)
                elif word == "rules":
                    screen.say(in_english(self.game, view.players, None))
                elif word == "help":
                    screen.say(help_line(view.deck, takes_combinations(view)))
                else:
                    return read_move(typed, view, options)
            except InputError as error:
                screen.say(str(error), "yellow")
