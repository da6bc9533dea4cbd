"""Opens a table for browsers, and plays one game after another at it until the host stops."""

import ipaddress
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import psutil

from cardcore import InputError, Rules
from cardcore.model.seeds import derive
from cardcore_tournaments.playing.session import TablePlan, open_session
from cardcore_tournaments.web.room import GameRoom
from cardcore_tournaments.web.scenes import table_facts
from cardcore_tournaments.web.server import PATH, TableSite, serving


def people_at(rules: Rules, humans: int, together: bool) -> dict[int, str]:
    """Return the people's initial names by seat: the first seats, or `together` those of a side."""
    if together and len(rules.sides) == rules.players:
        raise InputError(f"--together seats partners, but {rules.name} has no fixed partnerships.")
    seats = [seat for side in rules.sides for seat in side] if together else range(rules.players)
    return {seat: f"Player {number}" for number, seat in enumerate(seats[:humans], 1)}


def play_in_browser(
    plan: TablePlan,
    seed: int,
    out: Path | None,
    address: tuple[str, int],
    pace: float,
    say: Callable[[str], None],
) -> None:
    """Print a secret link for each person, and serve their games until Ctrl-C."""
    room = GameRoom(plan.people, pace, say)
    site = TableSite(room, table_facts(plan.game, plan.players))
    # These signals close the table in good order, as Ctrl-C does.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], signal.default_int_handler)
    with (
        closing(_listen(*address)) as listener,
        serving(site, listener),
        suppress(KeyboardInterrupt),
    ):
        for number, file in enumerate(_files(out)):
            own_seed = derive(seed, "game", number) if number else seed
            with open_session(plan, own_seed, file, say) as session:
                if not number:
                    say("\n".join(_invitation(plan, room, listener, address[0])))
                room.play(session)
            room.wait_for_everybody()
            plan = replace(plan, people={s: session.names[s] for s in plan.people})
    say("The table is closed.")


def _files(out: Path | None) -> Iterator[Path | None]:
    """Yield where to save each game: `mine.db`, then the unused ones of `mine-2.db` and so on."""
    yield out
    for number in count(2):
        if not (file := out and out.with_stem(f"{out.stem}-{number}")) or not file.exists():
            yield file


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("--host is empty. Name an address, such as 127.0.0.1 or 0.0.0.0.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from None


def _invitation(
    plan: TablePlan, room: GameRoom, listener: socket.socket, host: str
) -> Iterator[str]:
    bound, port = listener.getsockname()[:2]
    address, others = ipaddress.ip_address(bound), []
    if address.is_unspecified:
        host, *others = _own_addresses(listener.family)
    origin = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    yield f"{plan.game.name}, {plan.players} players. Whoever has a link plays that seat."
    for seat, name in plan.people.items():
        yield f"  {name}: {origin}{PATH.format(secret=room.guests[seat].mailbox.secret)}"
    if others:
        yield f"If a link does not open, try this machine's other addresses: {', '.join(others)}."
    if not address.is_loopback:
        yield "The connection is not encrypted, so use it only on a network that you trust."
    elif len(plan.people) > 1:
        yield "The links work only on this machine. For other devices, add --host 0.0.0.0."
    yield "Press Ctrl-C to close the table."


def _own_addresses(family: socket.AddressFamily) -> list[str]:
    """Return this machine's addresses that other devices may reach, and then its loopback."""
    found = (a.address for own in psutil.net_if_addrs().values() for a in own if a.family == family)
    usable = [address for address in map(ipaddress.ip_address, found) if not address.is_link_local]
    return [str(address) for address in sorted(usable, key=lambda address: address.is_loopback)]
