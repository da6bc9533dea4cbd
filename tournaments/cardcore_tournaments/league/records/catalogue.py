"""The list of a league's entrants and their versions, kept in `entrants.json`."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cardcore import InputError
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.origins import LEAGUE_CATALOGUE
from cardcore_tournaments.planning.secret_seeds import is_drawn

FORMAT = 1
FILE = LEAGUE_CATALOGUE


@dataclass
class Version:
    """Records one version of an entrant. Its place in the catalogue is its number in games."""

    name: str
    number: int
    kind: str
    target: str
    """The installed bot's name, the main file's path within `copy`, or the command line."""
    settings: str
    copy: str
    """The folder of its files, within the league; empty if it has none."""
    digest: str
    added: str
    """The date."""
    person: str = ""
    """The name that it was handed in under, which a namesake shares."""
    problem: str = ""
    """Why it can never play."""
    error: str = ""
    """Why it did not load when it was last tried."""
    traceback: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} v{self.number}"

    @property
    def spec(self) -> str:
        return Entrant(self.name, self.kind, self.target, self.settings).spec


@dataclass(frozen=True)
class Student:
    """Holds a row of the roster."""

    name: str
    id: str
    platform_number: str = ""
    """What tells namesakes apart, if the roster came from the platform of the hand-ins."""


@dataclass
class Catalogue:
    """Holds all that a league knows but its settings and its games."""

    seed: int
    versions: list[Version] = field(default_factory=list)
    """Only ever added to."""
    retired: list[str] = field(default_factory=list)
    roster: list[Student] = field(default_factory=list)
    platform_ids: dict[str, str] = field(default_factory=dict)
    """The entrant behind each id of a learning platform."""
    seed_is_chosen: bool = False
    """Whether the user gave the seed. If not, each `play` draws a new one for its cards."""
    begun: dict[str, int] = field(default_factory=dict)
    """How often each event's file has been made."""
    roster_files: list[str] = field(default_factory=list)
    """The rosters' paths from the league. No bot gets those files, whatever it is named."""

    def current(self) -> dict[str, int]:
        """By name, the place of each entrant's latest version."""
        return {version.name: place for place, version in enumerate(self.versions)}

    def latest(self) -> dict[str, Version]:
        """By name, each entrant's latest version."""
        return {version.name: version for version in self.versions}

    def places_of(self, name: str) -> list[int]:
        return [place for place, version in enumerate(self.versions) if version.name == name]

    @staticmethod
    def read(folder: Path) -> Catalogue:
        path = folder / FILE
        try:
            data = json.loads(path.read_bytes())
            if (found := data["format"]) > FORMAT:
                raise InputError(
                    f"{folder} is a league of format {found}, newer than this cardcore's format "
                    f"{FORMAT}. Upgrade cardcore. The league was left untouched."
                )
            versions = [Version(**version) for version in data["versions"]]
            roster = [Student(**student) for student in data["roster"]]
            seed, begun = data["seed"], data.get("begun", {})
            is_chosen = data.get("seed_is_chosen", not is_drawn(seed))
            lists = versions, data["retired"], roster, data["platform_ids"]
            return Catalogue(seed, *lists, is_chosen, begun, data.get("roster_files", []))
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(
                f"{folder} is no league: it has no {FILE}. Make one with: cardcore league new"
            ) from None
        except InputError:
            raise
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(
                f"{path} is damaged ({error}), and was left untouched. Restore a copy."
            ) from None

    def write(self, folder: Path) -> None:
        """Whole or not at all, so that a reader needs no lock."""
        draft = folder / f".{FILE}"
        with draft.open("w", encoding="ascii") as file:
            json.dump({"format": FORMAT, **asdict(self)}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(folder / FILE)
