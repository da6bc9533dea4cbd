"""Writes a league's kit: what a student needs to write a bot and to check it."""

import hashlib
import json
import os
import platform
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import jinja2
from pydantic import TypeAdapter, ValidationError

from cardcore import InputError, Registry
from cardcore.loading.registry import plugins_of, with_plugins
from cardcore.loading.shipped_bots import AllowedBots
from cardcore.model.atomic import write_atomically
from cardcore.model.wording import listing
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.origins import LEAGUE_COPIES
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.league.records.settings import FILE, KIT_FILE
from cardcore_tournaments.league.terms import Terms
from cardcore_tournaments.output.rulebook import in_english
from cardcore_tournaments.output.text import command

_RECORD = ".kit.json"
"""This file records each written file's digest, so that the user's edits can be detected."""
_TEMPLATES = Path(__file__).with_name("templates")


def write_kit(folder: Path, out: Path) -> list[str]:
    """Write or update the kit of the league in `folder`.

    A file that the user has created or edited is never overwritten. Returns the kit's files that
    were left as they are for that reason.
    """
    if not (folder / FILE).is_file():
        raise InputError(f"{folder} is not a league: it has no {FILE}.")
    _check_place(folder, out)
    registry = Registry()
    terms = Terms.read(folder, registry)
    binding = terms.files(KIT_FILE)
    files = binding | {name: text.encode() for name, text in _guides(terms, registry).items()}
    _check_folders(out, files)
    record = _read_record(out)
    digests = {name: _digest(data) for name, data in files.items()}

    def is_ours(name: str) -> bool:
        path = out / name
        is_plain = path.is_file() and path.resolve() == out.resolve() / name
        return is_plain and _digest(path.read_bytes()) in (record.get(name), digests.get(name))

    kept = [name for name in files if os.path.lexists(out / name) and not is_ours(name)]
    # If its rules or limits differed from the league's, the kit's checks would be wrong.
    if in_the_way := [name for name in kept if name in binding]:
        raise InputError(
            "Nothing was written, because it would overwrite a file that you created or edited. "
            f"Rename or remove {listing(out / name for name in in_the_way)}."
        )
    for name in files.keys() - kept:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out / name, files[name])
    for name in filter(is_ours, record.keys() - files.keys()):
        (out / name).unlink()
    write_atomically(out / _RECORD, json.dumps(digests, indent=1).encode())
    return kept


def _check_place(folder: Path, out: Path) -> None:
    league, kit = folder.resolve(), out.resolve()
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    copies = (above.parent for above in (kit, *kit.parents) if above.name == LEAGUE_COPIES)
    if league.is_relative_to(kit) or any((own / FILE).exists() for own in (kit, *copies)):
        raise InputError(
            f"{out} holds a league or is part of one, and a league must stay private. Give --out "
            "a folder of its own."
        )


def _check_folders(out: Path, names: Iterable[str]) -> None:
    """Raise InputError if a file, a link or a league is where the kit needs a subfolder."""
    for own in sorted({out / folder for name in names for folder in Path(name).parents[:-1]}):
        if own.is_symlink() or own.is_file() or (own / FILE).exists():
            raise InputError(f"Nothing was written, because {own} is in the way. Rename it.")


def _guides(terms: Terms, registry: Registry) -> dict[str, str]:
    """Return the files that do not affect a check: the README, the starter and the rule texts."""
    settings, allowed = terms.settings, AllowedBots(terms.settings.shipped_bots)
    packages = {
        plugin.package
        for game in terms.games.values()
        for plugin in plugins_of(with_plugins(registry, game.plugins))
        if not plugin.file and game.config.keys() & plugin.offers.get("section", {}).keys()
    }
    bots = registry.offered("bot")
    readme = jinja2.Template(_template("kit-readme.md"), trim_blocks=True).render(
        events=[*terms.games],
        command=command,
        settings=settings,
        limits=Limits.of(settings.move_time, settings.memory),
        most_files=archives.MAX_FILES,
        most_megabytes=archives.MAX_MEGABYTES,
        imports=[f"from {bots[name].__module__} import {bots[name].__name__}" for name in allowed],
        withheld=listing(f"`{name}`" for name in allowed.withheld),
        packages=listing(sorted(packages - {"cardcore"})),
        cardcore=metadata.version("cardcore"),
        python=".".join(platform.python_version_tuple()[:2]),
    )
    in_words = {
        f"rules/{event.file.stem}.txt": f"{in_english(game, event.players, None)}\n"
        for event, game in terms.games.items()
    }
    return {"README.md": f"{readme}\n", "bot.py": _template("starter.py.txt"), **in_words}


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")


def _digest(data: bytes) -> str:
    # Git may convert line endings when the kit is copied to another machine.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _read_record(out: Path) -> dict[str, str]:
    try:
        return TypeAdapter(dict[str, str]).validate_json((out / _RECORD).read_bytes())
    except (FileNotFoundError, ValidationError):
        # Without a record, every file that differs from the new kit counts as the user's.
        return {}
