"""Preloads what a sandboxed bot will need, without running any of the bot's own code."""

import importlib
import random
from contextlib import suppress

from cardcore import Rules, State
from cardcore.loading.shipped_bots import PACKAGE
from cardcore_tournaments.entries.code import sources
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.runtime.loader import own_modules, registry


def import_libraries(entrant: Entrant) -> None:
    """Import the installed modules that a bot's code imports, even inside functions."""
    own = own_modules(entrant)
    for name in sorted({name for code in entrant.code.values() for name in sources.imports(code)}):
        if name.partition(".")[0] not in own and "__main__" not in name:
            # The bot's own import reports any error.
            with suppress(Exception, SystemExit):
                importlib.import_module(name)


def prepare_shipped(entrant: Entrant, rules: Rules) -> None:
    """Compile the shipped numba code that a bot uses, while its cache is still writable."""
    code = b"".join(entrant.code.values())
    for name, bot in registry().offered("bot").items():
        used = bot.__module__.encode() in code or (entrant.kind, entrant.target) == ("plugin", name)
        if used and bot.__module__.startswith(f"{PACKAGE}."):
            bot.prepare(rules)
    if b".rollouts(" in code:
        state = State(rules)
        state.next_deal()
        while state.legal and state.question != "play":
            state.apply(state.legal[0])
        # Not every game can be sampled.
        with suppress(ValueError):
            state.view(state.actor).rollouts(random.Random(0), 1)
