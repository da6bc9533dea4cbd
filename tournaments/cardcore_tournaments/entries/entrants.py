"""Describes the bots that are entered, and names them."""

import hashlib
import inspect
import os
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cardcore import Bot, InputError
from cardcore.loading.bot_settings import class_name_in, options_in
from cardcore.loading.registry import Plugin
from cardcore.model.wording import suggest
from cardcore_tournaments.entries import bot_options, commands
from cardcore_tournaments.entries.code import cells, sources
from cardcore_tournaments.entries.files.platforms import Receipt
from cardcore_tournaments.planning.limits import Isolation


class BotError(InputError):
    """Raised when a bot cannot be entered or loaded because of a problem in the bot itself."""


@dataclass(frozen=True)
class Entrant:
    """Describes a bot that is entered: its name, where its code is, and its options."""

    name: str
    kind: str
    """`plugin`, `file` or `cmd`."""
    target: str
    """The plugin's name, the file's path, or the command line."""
    settings: str = ""
    """The text after the target: `Class:k=v,k=v` or `Class:{JSON}`. Either part is optional."""
    folder: str = ""
    """Where a file's helpers are, or where a command runs."""
    code: dict[str, bytes] = field(default_factory=dict, repr=False)
    """A file bot's modules as they were when the run began, by path within `folder`."""
    digests: dict[str, str] = field(default_factory=dict, repr=False)
    """A digest for each file, which shows whether the bot has changed."""
    named: bool = False
    optional: bool = False
    """Whether the run continues without it if it fails to load, as for a bot from a folder."""
    warning: str = ""
    problem: str = ""
    """Why a hand-in cannot play, if that is known before it is loaded."""
    home: str = ""
    """The folder that a hand-in has to itself: `folder`, or one above it."""
    receipt: Receipt = field(default_factory=Receipt)
    programs: tuple[str, ...] = ()
    """The words of a command, and of its scripts, that are installed programs."""
    is_hand_in: bool = False
    """Whether it came from a folder, a zip or a league, and so is somebody else's code."""
    handed_in: str = ""
    """The file or folder that it was unpacked from, if it does not run in place."""
    option_files: dict[str, str] = field(default_factory=dict, repr=False)
    """By option, the full path of each file that it is given, as in `policy:weights=mine.npz`."""
    files: tuple[str, ...] = field(default=(), repr=False)
    """The full paths of its own files, once `with_own_files` has listed them."""
    isolation: Isolation = "worker"
    """Where it runs, once `isolate` has decided that."""
    shipped_bots: tuple[str, ...] | None = None
    """The shipped bots that its code may import. None allows all of them."""
    classmates: frozenset[str] = field(default=frozenset(), repr=False)
    """The module names of the bots in its folder of hand-ins, which it may not import."""

    @property
    def spec(self) -> str:
        target = f"cmd:{self.target}" if self.kind == "cmd" else self.target
        return f"{target}:{self.settings}" if self.settings else target

    @property
    def class_name(self) -> str:
        return class_name_in(self.settings)

    @cached_property
    def main_file(self) -> Path | None:
        """The file that holds the bot. An installed bot or program has none."""
        if self.kind == "cmd":
            return commands.main_file(self.target, Path(self.folder))
        name = os.path.basename(self.target) if self.kind == "file" else ""
        # On a cluster, `target` stays the path that the bot's author knows.
        return Path(self.folder or os.path.dirname(self.target), name) if name else None

    @cached_property
    def is_notebook(self) -> bool:
        return cells.is_notebook(self.code.get(os.path.basename(self.target), b""))

    @property
    def program(self) -> Path:
        """The first word of a command, as a path from its folder."""
        return Path(os.path.abspath(Path(self.folder, commands.split(self.target)[0])))

    @cached_property
    def options(self) -> dict[str, Any]:
        return options_in(self.settings, self.spec)

    def with_options(self, options: Mapping[str, Any]) -> "Entrant":
        """Return the same bot with these options, which override any of the same name."""
        if self.kind == "cmd":
            raise InputError(f"'{self.spec}' takes no options. Write them in its command line.")
        text = bot_options.as_text({**self.options, **options})
        return self.with_settings(":".join(filter(None, [self.class_name, text])))

    def with_options_from_anywhere(self) -> "Entrant":
        """Return the same bot, with absolute paths for the option files that it would not find."""
        working = self.folder if self.isolation == "sandbox" else os.curdir
        working = "" if self.is_notebook else working
        lost = {
            key: file
            for key, file in self.option_files.items()
            if not working or os.path.abspath(Path(working, self.options[key])) != file
        }
        return self.with_options(lost) if lost else self

    @property
    def loose_source(self) -> Path | None:
        """The single file, such as a notebook, that its code was made from."""
        is_loose = os.path.isfile(self.handed_in) and not self.handed_in.lower().endswith(".zip")
        return Path(self.handed_in) if is_loose else None

    def with_settings(self, settings: str) -> "Entrant":
        """Return the same bot with other settings, whose paths start from the working folder."""
        texts = replace(self, settings=settings).options.items()
        paths = {key: os.path.expanduser(text) for key, text in texts if type(text) is str}
        # A plain word may happen to name a file, so only a suffix shows that one is meant.
        files = {k: os.path.abspath(p) for k, p in paths.items() if Path(p).suffix}
        found = {key: file for key, file in files.items() if os.path.isfile(file)}
        return replace(self, settings=settings, option_files=found)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def options_of(bot: type[Bot]) -> list[inspect.Parameter]:
    return list(inspect.signature(bot.__init__).parameters.values())[1:]


def check_options(bot: type[Bot], entrant: Entrant) -> None:
    parameters = options_of(bot)
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return
    known = [parameter.name for parameter in parameters]
    for key in entrant.options:
        if key not in known:
            hint = suggest(key, known) or "It takes none."
            raise InputError(f"The bot '{entrant.name}' has no option '{key}'. {hint}")


def plugin_entrant(name: str, bot: type[Bot], origin: Plugin, settings: str) -> Entrant:
    digests = {f"{origin.package} version": origin.version}
    digests |= {file.name: _digest(file.read_bytes()) for file in sources.of_class(bot)}
    return Entrant(name, "plugin", name, digests=digests).with_settings(settings)


def file_entrant(
    path: Path, settings: str = "", home: Path | None = None, classmates: Collection[str] = ()
) -> Entrant:
    code = sources.gather(path, home is None and path.name != "bot.py", classmates)
    name = path.parent.name if path.name == "bot.py" else path.stem
    digests = {file: _digest(text) for file, text in code.items()}
    entrant = Entrant(tidy_name(name), "file", str(path), "", str(path.parent), code, digests)
    return replace(entrant, home=str(home or "")).with_settings(settings)


def command_entrant(line: str, folder: Path) -> Entrant:
    try:
        words = commands.split(line)
    except ValueError as error:
        raise InputError(f"Cannot read the command '{line}': {error}.") from None
    if not words:
        raise InputError("'cmd:' needs a command, as in 'cmd:node bot.js'.")
    if not (shutil.which(words[0]) or shutil.which(os.path.abspath(folder / words[0]))):
        raise InputError(f"Cannot run '{words[0]}'. Install it, or check its path and permissions.")
    files, programs = commands.named_files(line, folder), commands.programs_of(line, folder)
    main = Path(os.path.abspath(folder / (files[-1] if files else words[0])))
    name = main.parent.name if main.stem == "bot" and files else main.stem
    entrant = Entrant(tidy_name(name), "cmd", line, "", os.path.abspath(folder), programs=programs)
    return replace(entrant, isolation="process")


def tidy_name(name: str) -> str:
    return re.sub(r"[:/]", "-", name.encode(errors="replace").decode()) or "bot"


def without_replaced(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Drop each bot of a folder that an explicit entry of the same name replaces."""
    by_hand = {e.name: e for e in entrants if not e.optional and (e.named or e.class_name)}

    def is_replaced(entrant: Entrant) -> bool:
        if not (entrant.optional and (other := by_hand.get(entrant.name))):
            return False
        return other.target == entrant.target or bool(entrant.problem or entrant.home)

    return [entrant for entrant in entrants if not is_replaced(entrant)]


def name_apart(entrants: Iterable[Entrant]) -> list[Entrant]:
    """Make the names unique, by adding options or a number to default names that are shared."""
    entrants = list(entrants)
    counts = Counter(entrant.name for entrant in entrants)
    chosen = Counter(entrant.name for entrant in entrants if entrant.named)
    if twice := [name for name, count in chosen.items() if count > 1]:
        raise InputError(
            f"Two bots are named '{twice[0]}'. Give each its own name, as in 'name=bot.py'."
        )
    taken, result = set(chosen), []
    for entrant in entrants:
        name = stem = entrant.name
        if not entrant.named:
            if counts[name] > 1 and entrant.settings:
                name = stem = tidy_name(f"{name}({entrant.settings})")
            number = 1
            while name in taken or (name != entrant.name and name in counts):
                name = f"{stem}-{(number := number + 1)}"
            taken.add(name)
        result.append(replace(entrant, name=tidy_name(name)))
    return result
