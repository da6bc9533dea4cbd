"""Plays one seat of one game. A player receives only its own views, never the seed of the cards."""

import time
from collections.abc import Callable

from cardcore import DealResult, View
from cardcore.engine.bot import answer, listens
from cardcore.engine.facts import Context
from cardcore.engine.faults import Failure, legal_move
from cardcore.engine.log import Memory
from cardcore.engine.rules import deal_of
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.link import Link
from cardcore_tournaments.hosting.runtime.bot_runtime import HOST, BotRuntime
from cardcore_tournaments.hosting.seats.messages import (
    FRAMES,
    LISTENS,
    SLOW_TO_LOAD,
    Failed,
    InGame,
    Skipped,
    encode,
)

_SLOW_SECONDS = 0.05


def failed(error: BaseException) -> Failed:
    fault = Failure.of(error, host=HOST).fault
    kind = fault.kind if fault.kind in ("illegal", "memory") else "error"
    return Failed(kind, fault.message, fault.traceback)  # type: ignore[arg-type]


def play(link: Link, runtime: BotRuntime, entrant: Entrant, seed: int) -> None:
    """Create the bot, and answer requests until the link is closed."""
    started = time.perf_counter()
    runtime.load(entrant)
    slow = time.perf_counter() - started > _SLOW_SECONDS
    bot, rules = runtime.seat(entrant, seed), runtime.rules
    receive: Callable[[], InGame] = link.stream_reader()
    if skipped := runtime.loader.skipped(entrant):
        link.write(encode(Skipped(skipped)))
    link.write(encode(LISTENS * listens(bot) + SLOW_TO_LOAD * slow))
    while True:
        try:
            message = receive()
        except EOFError:
            return
        try:
            if isinstance(message, DealResult):
                bot.deal_ended(message)
                place = 0
            else:
                new_deal, parts, events = message
                if new_deal:
                    deal = deal_of(rules, len(new_deal[2]))
                    memory = Memory(Context(rules, deal, *new_deal), [])
                memory.events += events
                view = View(*parts, memory=memory)  # type: ignore[misc]
                move, legal = answer(bot, view), view.legal
                for place, option in enumerate(legal):  # noqa: B007
                    if option is move:
                        break
                else:
                    place = legal.index(legal_move(move, view))
            reply = FRAMES[place] if place < len(FRAMES) else encode(place)
        except BaseException as error:
            reply = encode(failed(error))
        link.write(reply)
