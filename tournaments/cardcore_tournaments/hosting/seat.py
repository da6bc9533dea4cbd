"""A process for one bot. It is told the rules and its own views, and never the seed or the deal.

To be cheap, it is forked: from one that has loaded the bot, which was forked from one that has
compiled the rules. It answers in JSON, so that a bot cannot make its reader run anything.
"""

from __future__ import annotations

import gc
import json
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from cardcore import Bot, DealResult, load_game
from cardcore.bot import answer, listens
from cardcore.faults import Failure, legal_move
from cardcore.view import Context, new_view
from cardcore_tournaments.entrants import Entrant
from cardcore_tournaments.hosting.board import Board
from cardcore_tournaments.hosting.house import HOST, House, cap_memory
from cardcore_tournaments.hosting.huddle import Huddle
from cardcore_tournaments.hosting.link import Link
from cardcore_tournaments.hosting.loader import open_paths, registry


class Seat:
    house: House
    entrant: Entrant
    bot: Bot
    context: Context

    def __init__(self) -> None:
        self.link = Link.to_parent()
        self.receive: Callable[[], Any] = self.link.receive
        self.forkable = True
        self.forking = False
        self.huddle = Huddle()
        self.dying: list[int] = []

    def serve(self) -> None:
        while True:
            request, *arguments = self.receive()
            if request == "fork":
                self.fork(*arguments)
                continue
            try:
                result = getattr(self, request)(*arguments)
            except BaseException as error:
                failure = Failure.of(error, self.last_output(), HOST)
                result = {"fault": asdict(failure.fault), "fatal": failure.fatal}
            self.link.send_bytes(
                b"%d" % result if type(result) is int else json.dumps(result).encode()
            )

    def last_output(self) -> str:
        return self.house.board.output(self.house.seat_now()) if hasattr(self, "house") else ""

    def set_up(self, config: dict[str, Any], players: int, memory: int) -> None:
        self.house = House(load_game(config, registry()).rules(players), Board())
        self.house.watch_imports()
        self.house.on_side_effect(self.side_effect)
        cap_memory(memory)
        if sys.platform != "win32":
            # A bot's own forks must not hold the link open after the bot has died.
            os.register_at_fork(after_in_child=lambda: self.link.close())  # noqa: PLW0108 (it changes)

    def side_effect(self) -> None:
        if not self.forking:
            self.forkable = False
            self.huddle.leave()

    def fork(self, done: list[int]) -> None:
        """The child serves on a link that arrives now. The parent answers with the child's id."""
        if sys.platform == "win32":
            raise NotImplementedError
        self.link.send_bytes(b"")
        with socket.socket(fileno=os.dup(self.link.inward)) as carrier:
            descriptors = socket.recv_fds(carrier, 1, 2)[1]
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        link = Link(*descriptors)
        # The collector would write to every object, and so copy every page.
        gc.freeze()
        # Seats that played to the end were not waited for.
        self.dying = [pid for pid in (*self.dying, *done) if not os.waitpid(pid, os.WNOHANG)[0]]
        self.forking = True
        if pid := os.fork():
            os.setpgid(pid, pid)
            link.close()
            self.link.send_bytes(str(pid).encode())
        else:
            self.link, self.receive, self.dying = link, link.receive, []
        self.forking = False

    def reap(self, pid: int) -> int:
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def load(self, entrant: Entrant, board: str) -> bool:
        """Whether the bot can be forked: threads would not survive that."""
        self.entrant = entrant
        self.house.use_board(Board(board))
        open_paths(entrant)
        self.house.load(entrant)
        return self.forkable

    def start(self, seed: int, board: str) -> tuple[bool, bool]:
        """Whether the bot wants to be told how deals end, and whether it has started nothing."""
        self.receive = self.link.memo_reader()
        self.house.use_board(Board(board))
        self.bot = self.house.seat(self.entrant, seed)
        return listens(self.bot), self.forkable

    def ask(self, seat: int, legal: Any, hand: Any, trick: Any, common: Any, context: Any) -> int:
        """`context` comes without the rules, and is None when it has not changed."""
        if context:
            self.context = Context.with_rules(self.house.rules, context)
        view = new_view(seat, legal, hand, trick, common, self.context)
        move = answer(self.bot, view)
        for place, option in enumerate(legal):
            if option is move:
                return place
        return view.legal.index(legal_move(move, view))

    def tell(self, result: DealResult) -> None:
        self.bot.deal_ended(result)


if __name__ == "__main__":
    with suppress(EOFError):
        Seat().serve()
    # Not a normal exit, which would wait for the bot's threads.
    os._exit(0)
