"""Defines a league's records: its people, their submissions, and the versions of their bots."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files.platforms import Receipt

Kind = Literal["file", "cmd", "plugin"]
Basis = Literal["none", "name", "confirmed name", "id", "teacher"]
"""The evidence for a submission's owner. A name is confirmed by a roster that has no namesake."""


def id_of(*facts: object) -> str:
    """Return a hash of these facts, for use as an id that no other record can inherit."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


@dataclass
class Person:
    """Records somebody whom a roster has listed."""

    id: str
    name: str
    """The name on the latest roster. It is empty for a row of a blind worksheet."""
    roster_id: str = ""
    """The id that the standings show."""
    ids: list[str] = field(default_factory=list)
    """Every permanent id that any roster has given this person."""
    canvas_id: str = ""
    other_names: list[str] = field(default_factory=list)
    group: str = ""
    former_groups: list[str] = field(default_factory=list)
    is_enrolled: bool = True
    """Whether the latest roster lists them."""

    @property
    def shown_name(self) -> str:
        return self.name or self.roster_id

    @property
    def described(self) -> str:
        """The person's name with their id, which distinguishes them from a namesake."""
        return (
            f"{self.name} ({self.roster_id})" if self.name and self.roster_id else self.shown_name
        )


@dataclass
class Worksheet:
    """Records the numbers that Moodle gave the people for one assignment."""

    people: dict[str, str] = field(default_factory=dict)
    """The person's id for each number."""
    late: list[str] = field(default_factory=list)
    """The numbers whose submissions were late."""


@dataclass
class LeagueEntrant:
    """Records the owner of some versions: a person, a group, or somebody on no roster."""

    id: str
    name: str
    """The entrant's name, which is unique in the league."""
    alias: str
    person: str = ""
    group: str = ""
    is_named_by_teacher: bool = False
    is_off_roster: bool = False
    """Whether the teacher has said that the entrant belongs to nobody on the roster."""
    excluded: list[str] = field(default_factory=list)
    """The people whom the teacher has ruled out as its owner."""
    is_doubtful: bool = False
    """Whether it has the name of earlier entrants, and may be one of them."""
    candidates: list[str] = field(default_factory=list)
    """The possible owners, if the entrant could not be matched to just one."""
    is_retired: bool = False
    chosen: str = ""
    """The version that `league use` chose."""
    chosen_after: int = 0
    """The number of submissions in the league when `chosen` was set."""


@dataclass
class Version:
    """Records one state of an entrant's files. Stored games name it by its id."""

    id: str
    entrant: str
    number: int
    kind: Kind
    target: str
    """The installed bot's name, the main file's path within `copy`, or the command line."""
    settings: str
    copy: str
    """The folder of its files, relative to the league. It is empty if the version has no files."""
    digest: str
    added: str
    """The date on which the league recorded it."""
    fingerprint: str = ""
    """A digest that ignores file names, line ends and notes, by which copied code is found."""
    problem: str = ""
    """Why it can never play."""
    damage: str = ""
    """What was wrong with the league's copy when it was last checked."""
    error: str = ""
    """Why it did not load when it was last tried."""
    traceback: str = ""
    skipped: list[str] = field(default_factory=list)
    """The statements of its notebook that raised an error."""
    retries: int = 0
    """How often the teacher has chosen or re-added it. Each retry ends a benching."""

    @property
    def spec(self) -> str:
        return Entrant("", self.kind, self.target, self.settings).spec


@dataclass
class Submission:
    """Records one act of handing in."""

    id: str
    sender: str
    """The id of the first submission that came from the same account or under the same name."""
    name: str
    """The name under which it was handed in."""
    version: str
    added: str
    """The date on which the league recorded it."""
    receipt: Receipt = field(default_factory=Receipt)
    source: str = ""
    """The path of its export or folder, relative to the league."""
    batch: int = 0
    """A number that identifies the latest export in which it appeared."""
    is_direct: bool = False
    """Whether the teacher named it by itself, and not as part of an export or a folder."""
    is_outdated: bool = False
    """Whether it is known to be for an earlier assignment, although it has no date."""
    corrects: str = ""
    """The id of the submission that the teacher replaced with this one. They share an owner."""
    basis: Basis = "none"

    @property
    def is_migrated(self) -> bool:
        """Whether it was converted from a version of format 1, which recorded no source."""
        return not (self.source or self.is_direct)

    @property
    def platform(self) -> str:
        return self.receipt.platform_id.partition(" ")[0]

    @property
    def number(self) -> str:
        """The platform's id of the sender."""
        return self.receipt.platform_id.partition(" ")[2]


@dataclass
class Catalogue:
    """Holds all of a league's records except its settings and its games."""

    seed: int
    seed_is_chosen: bool = False
    """Whether the user gave the seed. If not, each `play` draws a new one for its cards."""
    people: list[Person] = field(default_factory=list)
    entrants: list[LeagueEntrant] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    """The submissions, in the order in which they were added."""
    worksheets: list[Worksheet] = field(default_factory=list)
    """The Moodle worksheets. The last belongs to the latest assignment."""
    rosters: list[str] = field(default_factory=list)
    """The digests of the rosters that have been read. The last is the roster in effect."""
    roster_files: list[str] = field(default_factory=list)
    """The rosters' paths, relative to the league. These files are never copied with a bot."""
    pages: dict[str, str] = field(default_factory=dict)
    """Maps each private page's name to the person or entrant that it is reserved for."""
    begun: dict[str, int] = field(default_factory=dict)
    """How many times each event's file has been created."""
    migrated_ids: dict[str, str] = field(default_factory=dict)
    """Maps each platform id from format 1 to its sender, oldest first."""
