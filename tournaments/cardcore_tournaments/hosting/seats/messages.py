"""The messages between a worker and a bot's process.

Requests are pickled. Replies are validated JSON, so a bot cannot make the worker run code.
"""

import json
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

from pydantic import StrictInt, TypeAdapter

from cardcore import DealResult, Event
from cardcore.loading.plugin_files import PluginFile
from cardcore.model.compile_notice import give_compile_notice
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.hosting.processes.link import Link, frame
from cardcore_tournaments.hosting.runtime.bot_runtime import Stage
from cardcore_tournaments.hosting.sandbox.contents import Contents
from cardcore_tournaments.hosting.sandbox.layers import Layers


class SetUp(NamedTuple):
    """Tells the process to compile the rules."""

    config: dict[str, Any] | None
    """The resolved rules, or None if the process hosts only commands, which need no rules."""
    plugins: tuple[PluginFile, ...]
    players: int
    memory: int
    cores: set[int]
    sandboxed: bool


class ForkHost(NamedTuple):
    """Tells the fork server to start a host on the descriptors sent. The reply is its id."""


class Reap(NamedTuple):
    """Tells the fork server to wait for a host. The reply is its exit status."""

    pid: int


class Renew(NamedTuple):
    """Tells the fork server to discard a sandbox's writes. The reply is whether it could."""

    pid: int
    layers: Layers


class Unshare(NamedTuple):
    """Moves a host into new namespaces. The reply is its new id."""


class Confine(NamedTuple):
    """Restricts a host, irreversibly, to the files that this bot may use."""

    entrant: Entrant
    contents: Contents


class Load(NamedTuple):
    """Tells a host which bot to run. The reply is whether the host can still fork."""

    entrant: Entrant
    now: bool
    """Whether to load the bot now. If false, only its libraries are imported."""
    may_fork: bool


class Start(NamedTuple):
    """Starts a player, on the descriptors sent if the host forks.

    A Python player replies with the flags `LISTENS` and `SLOW_TO_LOAD`. A host that forks replies
    with the player's exit status once the player has ended.
    """

    seed: int


Request = SetUp | ForkHost | Reap | Renew | Unshare | Confine | Load | Start
LISTENS, SLOW_TO_LOAD = 1, 2

Ask = tuple[tuple[Any, ...] | None, tuple[Any, ...], list[Event]]
"""A request for a move, which holds only what is new in the view.

Its parts are the context of a new deal without its rules, the view's own fields, and the events
since the last request. It is a plain tuple because that pickles much faster. The reply is an index
into `legal`.
"""
InGame = Ask | DealResult


@dataclass(frozen=True)
class Loading:
    """Reports, before a reply, that a bot has started or finished importing or compiling."""

    loading: Stage


@dataclass(frozen=True)
class Failed:
    """Replies that the request raised an error."""

    kind: Literal["error", "illegal", "memory"]
    message: str
    traceback: str


@dataclass(frozen=True)
class Skipped:
    """Lists, before a player's first reply, the statements of its notebook that were skipped."""

    skipped: tuple[str, ...]


Reply = int | Loading | Failed | Skipped
_LARGEST_REPLY = 1 << 20


def encode(reply: Reply) -> bytes:
    return frame(b"%d" % reply if isinstance(reply, int) else json.dumps(asdict(reply)).encode())


# Nearly every reply is a small number, so those are encoded in advance.
FRAMES = tuple(map(encode, range(256)))
LOADING_FRAMES = [encode(Loading(stage)) for stage in get_args(Stage)]
COMPILE_NOTICE = b"compiling"
"""Reports that the kernel is being compiled. It may come before any reply."""
_NUMBERS = {data: number for number, data in enumerate(FRAMES)}


@cache
def _reader() -> TypeAdapter[Reply]:
    return TypeAdapter(StrictInt | Loading | Failed | Skipped)


def receive_reply(link: Link) -> Reply:
    """Receive and validate a reply. Anything else raises EOFError, as if the link had ended."""
    if (number := _NUMBERS.get(data := link.read())) is not None:
        return number
    link.unread(data)
    while (data := link.read_frame(_LARGEST_REPLY)) == COMPILE_NOTICE:
        give_compile_notice()
    try:
        return _reader().validate_json(data)
    except ValueError as error:
        raise EOFError from error
