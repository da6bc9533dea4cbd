"""Stores copies of plugin files in a league or a kit, each in a folder named after its digest."""

import re
from collections.abc import Iterable
from pathlib import Path

from cardcore import InputError
from cardcore.loading.plugin_files import PluginFile
from cardcore.model.atomic import write_atomically
from cardcore_tournaments.planning.run_spec import PluginRecord

PLUGINS = "plugins"
_RESTORE = (
    "To restore it, give the original to `cardcore league add DIR --plugin FILE.py`, or get the "
    "kit again."
)


def copy_path(plugin: PluginFile | PluginRecord) -> str:
    """Return the path of a plugin's copy, within a league or a kit."""
    return f"{PLUGINS}/{plugin.digest}/{plugin.name}"


def keep_copy(plugin: PluginFile, folder: Path) -> str:
    """Write a plugin's copy, and give its path within the folder."""
    (place := folder / copy_path(plugin)).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(place, plugin.source)
    return copy_path(plugin)


def read_copy(path: str, folder: Path) -> PluginFile:
    """Read a copy that the settings name, and check it against its digest."""
    if not (found := re.fullmatch(rf"{PLUGINS}/([0-9a-f]{{16}})/[^/]+", path.replace("\\", "/"))):
        raise InputError(
            f"'{path}' is not one of the league's copies of a plugin. Make one with `cardcore "
            "league add DIR --plugin FILE.py`, and list the path that it prints."
        )
    return _checked(folder, found[1], path)


def read_recorded(records: Iterable[PluginRecord], folder: Path) -> tuple[PluginFile, ...]:
    """Read the copies that an event began with. Only the league's own copies are ever read."""
    return tuple(_checked(folder, record.digest, copy_path(record)) for record in records)


def _checked(folder: Path, digest: str, path: str) -> PluginFile:
    """Read the copy that has this digest. Raises InputError if it is missing or changed.

    Any file name is accepted, since the copy may have been restored from a renamed file.
    """
    files = [file for file in sorted(folder.glob(f"{PLUGINS}/*/*")) if file.parent.name == digest]
    files.sort(key=lambda file: file != folder / path)
    for copy in (PluginFile.read(file) for file in files if file.suffix.lower() == ".py"):
        if copy.digest == digest:
            return copy
    state = "has been changed, and no longer matches its digest" if files else "is missing"
    raise InputError(f"The plugin's copy {folder / path} {state}. {_RESTORE}")
