"""The records of a league: its people, their submissions, and the versions of their bots."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files.platforms import Receipt

Kind = Literal["file", "cmd", "plugin"]
Basis = Literal["none", "name", "confirmed name", "id", "teacher"]
"""What ties a submission to its owner. A name is confirmed by a roster that has no namesake."""


def id_of(*facts: object) -> str:
    """Make a record's id from facts about it, so that no other record can inherit that id."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


@dataclass
class Person:
    """Records somebody whom a roster has listed."""

    id: str
    name: str
    """As the latest roster has it. It is empty for a row of a blind worksheet."""
    roster_id: str = ""
    """The id that the standings show."""
    ids: list[str] = field(default_factory=list)
    """Every lasting id that any roster has given them."""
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
        """Their name, with the id that tells them from a namesake."""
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
    """Unique in the league."""
    alias: str
    person: str = ""
    group: str = ""
    is_named_by_teacher: bool = False
    is_off_roster: bool = False
    """Whether the teacher has said that it is nobody's on the roster."""
    excluded: list[str] = field(default_factory=list)
    """The people whom the teacher has taken it from."""
    is_doubtful: bool = False
    """Whether it has the name of earlier entrants, and may be one of them."""
    candidates: list[str] = field(default_factory=list)
    """The people whom it fits, if it could not be given to one."""
    is_retired: bool = False
    chosen: str = ""
    """The version that `league use` chose."""
    chosen_after: int = 0
    """How many submissions the league had then."""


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
    """The folder of its files, within the league; empty if it has none."""
    digest: str
    added: str
    """The date."""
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
    """How often the teacher has asked for it again, which ends a benching."""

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
    """The name that it came under."""
    version: str
    added: str
    """The date on which the league took it in."""
    receipt: Receipt = field(default_factory=Receipt)
    source: str = ""
    """The path of its export or folder, from the league."""
    batch: int = 0
    """A number that it shares with the rest of the latest export that it was in."""
    is_direct: bool = False
    """Whether the teacher named it by itself, and not as part of an export or a folder."""
    is_outdated: bool = False
    """Whether it is known to be for an earlier assignment, although it has no date."""
    corrects: str = ""
    """The submission that the teacher replaced by it, whose owner is also its owner."""
    basis: Basis = "none"

    @property
    def is_migrated(self) -> bool:
        """Whether it stands for a version of format 1, which recorded no source."""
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
    """Holds all that a league knows but its settings and its games."""

    seed: int
    seed_is_chosen: bool = False
    """Whether the user gave the seed. If not, each `play` draws a new one for its cards."""
    people: list[Person] = field(default_factory=list)
    entrants: list[LeagueEntrant] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)
    submissions: list[Submission] = field(default_factory=list)
    """In the order in which they were added."""
    worksheets: list[Worksheet] = field(default_factory=list)
    """The last is that of the latest assignment."""
    rosters: list[str] = field(default_factory=list)
    """The digests of the rosters that have been read. The last is in force."""
    roster_files: list[str] = field(default_factory=list)
    """The rosters' paths from the league. No bot gets those files, whatever it is named."""
    pages: dict[str, str] = field(default_factory=dict)
    """The person or entrant that each name of a private page is reserved for."""
    begun: dict[str, int] = field(default_factory=dict)
    """How often each event's file has been made."""
    migrated_ids: dict[str, str] = field(default_factory=dict)
    """The sender for each platform's id that the league had in format 1, oldest first."""
