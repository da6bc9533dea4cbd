"""Migrates the catalogue of league format 1, which knew entrants only by their names."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field

from pydantic import TypeAdapter

from cardcore.model.wording import fold
from cardcore_tournaments.entries.files.platforms import Receipt
from cardcore_tournaments.league.records.catalogue import (
    Catalogue,
    Kind,
    LeagueEntrant,
    Person,
    Submission,
    Version,
    Worksheet,
    id_of,
)
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.names import spellings
from cardcore_tournaments.planning.run_spec import Entry
from cardcore_tournaments.planning.secret_seeds import is_drawn


@dataclass
class _Version:
    """Holds a version of format 1, which games named by its place in the list."""

    name: str
    number: int
    kind: Kind
    target: str
    settings: str
    copy: str
    digest: str
    added: str
    person: str = ""
    problem: str = ""
    error: str = ""
    traceback: str = ""


@dataclass
class _Student:
    """Holds a row of the roster of format 1."""

    name: str
    id: str
    platform_number: str = ""


@dataclass
class _Catalogue:
    """Holds the keys of format 1."""

    seed: int
    versions: list[_Version]
    retired: list[str]
    roster: list[_Student]
    platform_ids: dict[str, str]
    seed_is_chosen: bool | None = None
    begun: dict[str, int] = field(default_factory=dict)
    roster_files: list[str] = field(default_factory=list)


def version_id(place: int, entry: Entry) -> str:
    """Return the id of a bot that an event recorded in format 1."""
    return _version_id(place, entry.name, entry.folder.removeprefix("../"))


def _version_id(place: int, label: str, copy: str) -> str:
    # The copy's name holds a digest, so a version that took another's place gets another id.
    return id_of("format 1", place, label, copy)


def migrate(text: str) -> Catalogue:
    """Convert a catalogue of format 1.

    The new ids and aliases are deterministic, so readers and writers agree before it is saved.
    """
    old = TypeAdapter(_Catalogue).validate_json(text, strict=True)
    is_chosen = not is_drawn(old.seed) if old.seed_is_chosen is None else old.seed_is_chosen
    catalogue = Catalogue(old.seed, is_chosen, begun=old.begun, roster_files=old.roster_files)
    ledger, senders = Ledger(catalogue), dict[str, str]()
    latest_ids = {name: key for key, name in old.platform_ids.items()}
    for place, own in enumerate(old.versions):
        key = _version_id(place, f"{own.name} v{own.number}", own.copy)
        entrant = ledger.named.get(own.name) or ledger.add_entrant(own.name, key)
        entrant.is_retired = own.name in old.retired
        facts = {k: value for k, value in asdict(own).items() if k not in ("name", "person")}
        sender, receipt = senders.setdefault(own.name, key), Receipt(latest_ids.get(own.name, ""))
        submission = Submission(key, sender, own.person or own.name, key, own.added, receipt)
        ledger.add_submission(submission, Version(key, entrant.id, **facts))
    catalogue.migrated_ids = {k: senders[n] for k, n in old.platform_ids.items() if n in senders}
    _match_roster(old, ledger)
    return catalogue


def _match_roster(old: _Catalogue, ledger: Ledger) -> None:
    """Record each student's entrant, which format 1 did not store."""
    fitting, numbers, sheet = defaultdict(list), defaultdict(set), Worksheet()
    for place, student in enumerate(old.roster):
        person = Person(id_of(old.seed, "person", place), student.name, student.id)
        number = student.platform_number
        # An id that ends in the number is Moodle's `Participant 7`, which is not permanent.
        person.ids = [] if not student.id or student.id.endswith(f" {number}") else [student.id]
        ledger.add_person(person)
        if number and number != student.id:
            sheet.people[number] = person.id
        for spelling in {*spellings(student.name), fold(student.id)} - {""}:
            fitting[spelling].append((number, person.id))
    if sheet.people:
        ledger.catalogue.worksheets.append(sheet)
    for key, name in old.platform_ids.items():
        numbers[name].add(key.partition(" ")[2])
    claims: dict[str, list[tuple[tuple[bool, bool], LeagueEntrant]]] = defaultdict(list)
    for entrant in ledger.entered():
        namesakes = fitting[fold(ledger.standing(entrant).name)]
        sure = [person for number, person in namesakes if number in numbers[entrant.name]]
        entrant.candidates = sure or [person for _, person in namesakes]
        if len(entrant.candidates) == 1 and not ledger.is_installed_bot(entrant):
            claims[entrant.candidates[0]].append(((not sure, entrant.is_retired), entrant))
    for person_id, own in claims.items():
        (best, entrant), *rest = sorted(own, key=lambda claim: claim[0])
        if not rest or rest[0][0] != best:
            ledger.set_owner(entrant, person_id)
            for submission in ledger.submissions_of(entrant):
                submission.basis = "confirmed name"
