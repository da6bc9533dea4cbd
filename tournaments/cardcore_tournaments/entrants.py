"""Turns what `--bot` was given into named entrants. No bot's code is run here."""

from __future__ import annotations

import hashlib
import inspect
import math
import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardcore.errors import InputError, listing, suggest
from cardcore_tournaments import sources

if TYPE_CHECKING:
    from cardcore import Registry

_MODELS = {".bin", ".h5", ".joblib", ".keras", ".npy", ".npz", ".onnx", ".pickle", ".pkl", ".pt"}
_MODELS |= {".pth", ".safetensors"}
_WORDS = {"true": True, "false": False, "none": None}


@dataclass(frozen=True)
class Entrant:
    name: str
    kind: str
    """`plugin`, `file` or `cmd`."""
    target: str
    """The plugin's name, the file's path, or the command line."""
    settings: str = ""
    """What followed the target: `Class:k=v,k=v`, either part optional."""
    folder: str = ""
    """Where a file's helpers are, or where a command runs."""
    code: dict[str, bytes] = field(default_factory=dict, repr=False)
    """A file bot's modules as they were when the run began, by path within `folder`."""
    digests: dict[str, str] = field(default_factory=dict, repr=False)
    named: bool = False
    optional: bool = False
    """Whether the run goes on without it if it does not load, as for one of a folder."""
    warning: str = ""

    @property
    def spec(self) -> str:
        target = f"cmd:{self.target}" if self.kind == "cmd" else self.target
        return f"{target}:{self.settings}" if self.settings else target

    @property
    def class_name(self) -> str:
        first = self.settings.partition(":")[0]
        return "" if "=" in first else first

    @cached_property
    def options(self) -> dict[str, Any]:
        text = self.settings.removeprefix(self.class_name).removeprefix(":")
        options: dict[str, Any] = {}
        for pair in text.split(",") if text else ():
            key, equals, value = (part.strip() for part in pair.partition("="))
            if not (equals and key.isidentifier()) or key in options:
                raise InputError(f"In '{self.spec}', write each option once, as key=value.")
            options[key] = _typed(value)
        return options


def _typed(text: str) -> Any:
    for kind in (int, float):
        try:
            if math.isfinite(number := kind(text)):
                return number
        except (ValueError, OverflowError):
            continue
    return _WORDS.get(text.lower(), text)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def split_command(line: str) -> list[str]:
    return (
        [w.strip('"') for w in shlex.split(line, posix=False)]
        if os.name == "nt"
        else shlex.split(line)
    )


def read_spec(spec: str, folder: Path, registry: Registry) -> list[Entrant]:
    """The bots that one spec names. Paths count from `folder`."""
    spec, name = spec.strip(), ""
    if (found := re.fullmatch(r"([^:/\\=]+)=(.+)", spec, re.S)) and not os.path.exists(
        folder / spec
    ):
        name, spec = found[1].strip(), found[2].strip()
    entrants = _find(spec, folder, registry)
    if name and len(entrants) > 1:
        return [replace(entrant, name=f"{name}-{entrant.name}") for entrant in entrants]
    return [replace(entrants[0], name=name, named=True)] if name else entrants


def as_spec(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"{given!r} is no bot's name or path. Bots run in other processes, so save it in a "
            "file and pass that. To play a class in this process, use cardcore.play_game."
        )
    return str(os.fspath(given))


def read_one(spec: str, registry: Registry, folder: Path = Path()) -> Entrant:
    found = read_spec(as_spec(spec), folder, registry)
    if len(found) > 1:
        raise InputError(f"'{spec}' holds {len(found)} bots. Name one of them.")
    return found[0]


def _find(spec: str, folder: Path, registry: Registry) -> list[Entrant]:
    if spec.lower().startswith("cmd:"):
        return [_command(spec[4:].strip(), folder)]
    if found := re.fullmatch(r"(.+?\.py)(?::(.*))?", spec, re.S | re.I):
        path = _path(found[1], folder)
        if not os.path.isfile(path):
            near = [str(Path(found[1]).with_name(other.name)) for other in path.parent.glob("*.py")]
            raise InputError(f"There is no bot file '{found[1]}'. {suggest(found[1], near[:20])}")
        return [_checked(_file(path, found[2] or ""))]
    target, _, settings = spec.partition(":")
    if not re.search(r"[/\\.]", target) and (plugin := registry._find("bot", target)):
        name, bot, origin = plugin
        digests = {f"{origin.package} version": origin.version}
        digests |= {file.name: _digest(file.read_bytes()) for file in sources.of_class(bot)}
        entrant = _checked(Entrant(name, "plugin", name, settings, digests=digests))
        if entrant.class_name:
            raise InputError(f"In '{spec}', write options as key=value.")
        check_options(bot, entrant)
        return [entrant]
    if spec and os.path.isdir(path := _path(spec, folder)):
        if files := sources.bot_files(path):
            first, *rest = found_bots = [replace(_file(file, ""), optional=True) for file in files]
            code = [Path(bot.folder, name) for bot in found_bots for name in bot.code]
            if missed := sources.passed_over(path, code):
                warning = (
                    f"In {spec}, {listing(missed)} did not enter. A bot is NAME.py or NAME/bot.py, "
                    "and NAME does not start with _ or test_."
                )
                first = replace(first, warning=warning)
            return [first, *rest]
        raise InputError(f"The folder '{spec}' holds no bots: no *.py file and no */bot.py.")
    if re.search(r"[/\\]", spec):
        raise InputError(f"There is no folder of bots '{spec}'. A bot's file must end in .py.")
    if "=" in target:
        raise InputError(
            f"'{target}' is not a bot. Options follow a colon with no space: search:samples=64."
        )
    raise InputError(registry._unknown("bot", target, [f.name for f in folder.glob("*.py")][:20]))


def _path(text: str, folder: Path) -> Path:
    path = folder / os.path.expanduser(text)
    return Path(os.path.abspath(path if os.path.exists(path) else folder / text.replace("\\", "/")))


def _checked(entrant: Entrant) -> Entrant:
    _ = entrant.options
    return entrant


def check_options(bot: type, entrant: Entrant) -> None:
    parameters = list(inspect.signature(bot.__init__).parameters.values())[1:]  # type: ignore[misc]
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return
    known = [parameter.name for parameter in parameters]
    for key in entrant.options:
        if key not in known:
            hint = suggest(key, known) or "It takes none."
            raise InputError(f"The bot '{entrant.name}' has no option '{key}'. {hint}")


def _file(path: Path, settings: str) -> Entrant:
    code = sources.gather(path)
    name = path.parent.name if path.name == "bot.py" else path.stem
    digests = {file: _digest(text) for file, text in code.items()}
    # Other files are left out, as a bot may be writing to them.
    for model in (f for f in sources.data_files(path, code) if f.suffix.lower() in _MODELS):
        digests[model.relative_to(path.parent).as_posix()] = _digest(model.read_bytes())
    return Entrant(_tidy(name), "file", str(path), settings, str(path.parent), code, digests)


def command_files(line: str, folder: Path) -> list[str]:
    """The words of a command line that name files."""
    return [word for word in split_command(line) if os.path.isfile(folder / word)]


def _command(line: str, folder: Path) -> Entrant:
    try:
        words = split_command(line)
    except ValueError as error:
        raise InputError(f"Cannot read the command '{line}': {error}.") from None
    if not words:
        raise InputError("'cmd:' needs a command, as in 'cmd:node bot.js'.")
    if not (shutil.which(words[0]) or shutil.which(os.path.abspath(folder / words[0]))):
        raise InputError(f"Cannot run '{words[0]}'. Install it, or check its path and permissions.")
    files = command_files(line, folder)
    main = Path(os.path.abspath(folder / (files[-1] if files else words[0])))
    name = main.parent.name if main.stem == "bot" and files else main.stem
    digests = {file: _digest((folder / file).read_bytes()) for file in files}
    return Entrant(_tidy(name), "cmd", line, "", os.path.abspath(folder), digests=digests)


def _tidy(name: str) -> str:
    return re.sub(r"[:/]", "-", name.encode(errors="replace").decode()) or "bot"


def name_apart(entrants: Iterable[Entrant]) -> list[Entrant]:
    """Give bots that share a default name their options, or a number, to tell them apart."""
    entrants = list(entrants)
    counts = Counter(entrant.name for entrant in entrants)
    chosen = Counter(entrant.name for entrant in entrants if entrant.named)
    if twice := [name for name, count in chosen.items() if count > 1]:
        raise InputError(
            f"Two bots are named '{twice[0]}'. Give each its own, as in 'name=bot.py'."
        )
    taken, result = set(chosen), []
    for entrant in entrants:
        name = stem = entrant.name
        if not entrant.named:
            if counts[name] > 1 and entrant.settings:
                name = stem = _tidy(f"{name}({entrant.settings})")
            number = 1
            while name in taken or (name != entrant.name and name in counts):
                name = f"{stem}-{(number := number + 1)}"
            taken.add(name)
        result.append(replace(entrant, name=_tidy(name)))
    return result
