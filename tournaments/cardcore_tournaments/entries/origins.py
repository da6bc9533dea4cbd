"""Recognises other people's code by its location, even when the user names a single file."""

import os
from dataclasses import replace
from pathlib import Path

import platformdirs

from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files import platforms

LEAGUE_CATALOGUE, LEAGUE_SETTINGS, LEAGUE_COPIES = "entrants.json", "league.yaml", "bots"
OPTION_FILES = "_options"
"""The folder, in a league's copy, of the files that the bot's options name."""


def unpacked_hand_ins() -> Path:
    """Return the folder into which a run unpacks the hand-ins that cannot run in place."""
    return platformdirs.user_cache_path("cardcore") / "hand-ins"


def is_league(folder: Path) -> bool:
    return (folder / LEAGUE_CATALOGUE).is_file() and (folder / LEAGUE_SETTINGS).is_file()


def with_origin(entrant: Entrant) -> Entrant:
    """Mark a file or a command as a hand-in if it lies in a league, an export or the cache."""
    if entrant.problem or not (main := entrant.main_file):
        return entrant
    for folder in main.parents:
        if _is_league_copy(folder):
            return as_league_copy(entrant, folder)
    above = Path(os.path.realpath(main)).parents
    is_unpacked = Path(os.path.realpath(unpacked_hand_ins())) in above
    is_exported = any(platforms.is_from_moodle(path.name) for path in (main, *above))
    if is_unpacked or is_exported or any(map(_is_league_copy, above)):
        return replace(entrant, is_hand_in=True)
    return entrant


def _is_league_copy(folder: Path) -> bool:
    copies = Path(os.path.realpath(folder)).parent
    return copies.name == LEAGUE_COPIES and is_league(copies.parent)


def as_league_copy(entrant: Entrant, home: Path) -> Entrant:
    """Make a league's copy the entrant's home, and point its options at the copied files."""
    kept = {
        file.stem: file for file in (home / OPTION_FILES).glob("*") if file.stem in entrant.options
    }
    beside = {
        key: Path(os.path.abspath(Path(entrant.folder or home, entrant.options[key])))
        for key in kept
    }
    own = {key: file for key, file in beside.items() if home in file.parents and file.is_file()}
    files = entrant.option_files | {key: str(file) for key, file in (kept | own).items()}
    return replace(entrant, home=str(home), is_hand_in=entrant.kind != "plugin", option_files=files)
