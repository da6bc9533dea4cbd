"""Prepares the files and the command with which a student reproduces a fault."""

import base64
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from cardcore import Fault
from cardcore_tournaments.bot_tools.bot_replay import entry_of
from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.origins import OPTION_FILES
from cardcore_tournaments.hosting.seats.sandbox_note import without_needless_note
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.copies import files_of
from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.paths import PathScrubber
from cardcore_tournaments.output.text import command
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.report.faults import Example
from cardcore_tournaments.storage.excerpt import excerpt, line_digest


def without_paths(version: Version, league: Path) -> Entrant:
    """Describe a version, with each path of the league's machine cut to its file name."""
    entrant = Entrant("", version.kind, version.target, version.settings)
    if version.kind == "cmd":
        words = commands.split(version.target)
        line = command(*(PurePath(word).name if os.path.isabs(word) else word for word in words))
        return replace(entrant, target=line)
    home = league / version.copy
    kept = {file.stem for file in (home / OPTION_FILES).glob("*")}
    texts = {key: text for key, text in entrant.options.items() if isinstance(text, str)}
    paths = {
        key: PurePath(text).name
        for key, text in texts.items()
        if key in kept or os.path.isabs(os.path.expanduser(text))
    }
    return entrant.with_options(paths) if paths else entrant


class Reproductions:
    """Prepares the faults of one version for its author's page."""

    def __init__(self, league: Path, version: Version, label: Callable[[str], str]) -> None:
        """`label` returns the public name of a version, from its id."""
        self._league, self._version, self._label = league, version, label
        self._scrub = PathScrubber(league, version)
        self._count = 0
        self.plugins: dict[str, str] = {}
        """The base64 content of each plugin file that the commands so far name, by file name."""

    def scrubbed(self, fault: Fault) -> Fault:
        """Return a fault as its author may see it."""
        message, output = self._scrub(fault.message), self._scrub(fault.output)
        traceback = self._scrub(without_needless_note(fault))
        return replace(fault, message=message, traceback=traceback, output=output)

    def add(self, games: EventGames, example: Example) -> dict[str, Any]:
        """Return a fault's results file, its command, and the names of the plugins that it needs.

        The command holds only names that are chosen here, so no shell needs it quoted. It leaves
        out the bot, which `reproduce` finds by itself.
        """
        run, key = games.run, self._version.id
        block, rotation = divmod(example.game, run.players)
        stored = run.game(example.game)
        # The excerpt has no other bot's faults, so they do not count.
        number = sum(stored.seats[f.seat] == key for f in stored.record.faults[: example.number])
        own = self._entry(entry_of(run, key))
        content = excerpt(run, block, own, self._label, self.scrubbed)
        self._count += 1
        file = f"fault-{self._count}.db"
        plugins = {plugin.digest: f"rules-{plugin.digest[:8]}.py" for plugin in run.spec.plugins}
        self.plugins |= {plugins[own.digest]: _packed(own.source) for own in games.plugins}
        flags = [f"--fault {number}"] * bool(number)
        flags += [f"--plugin {name}" for name in plugins.values()]
        return {
            "file": {"name": file, "content": _packed(content)},
            "plugins": [*plugins.values()],
            "command": " ".join([f"cardcore reproduce {file} {rotation}", *flags]),
        }

    def _entry(self, played: Entry) -> Entry:
        """Describe the version by its own files, and by nothing of the league's machine."""
        version, entrant = self._version, without_paths(self._version, self._league)
        digests = dict.fromkeys(files_of(version, self._league), "")
        folder = self._league / version.copy
        if version.kind == "file":
            folder, mains = (folder / version.target).parent, [PurePath(version.target).name]
        else:
            mains = [PurePath(word).as_posix() for word in commands.split(version.target)]
        for name in digests.keys() & mains:
            with suppress(OSError):
                digests[name] = line_digest((folder / name).read_bytes())
        return Entry(
            *(played.name, version.kind, entrant.spec, entrant.settings, "", digests),
            isolation=played.isolation,
            is_hand_in=played.is_hand_in,
            shipped_bots=played.shipped_bots,
        )


def _packed(content: bytes) -> str:
    return base64.b64encode(content).decode()
