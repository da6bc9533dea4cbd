"""Reads, validates and writes `entrants.json`."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cardcore import InputError
from cardcore.model.atomic import write_atomically
from cardcore_tournaments.entries.origins import LEAGUE_CATALOGUE, LEAGUE_COPIES
from cardcore_tournaments.league.records import format1
from cardcore_tournaments.league.records.catalogue import Catalogue
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.page_names import page_names

FORMAT = 2
FILE = LEAGUE_CATALOGUE
_RECORDS = TypeAdapter(Catalogue)


def read_ledger(folder: Path) -> Ledger:
    """Read a league's records. Format 1 is converted in memory, and saved by the next writer."""
    path = folder / FILE
    try:
        data = json.loads(path.read_bytes())
        found = data.get("format") if isinstance(data, dict) else None
        if type(found) is not int or found < 1:
            raise ValueError("it names no format")
        if found > FORMAT:
            raise InputError(
                f"{folder} is a league of format {found}, newer than this cardcore's format "
                f"{FORMAT}. Upgrade cardcore. The league was left untouched."
            )
        text = json.dumps(data)
        catalogue = (
            format1.migrate(text) if found == 1 else _RECORDS.validate_json(text, strict=True)
        )
        if not (cause := next(_inconsistencies(catalogue), "")):
            return Ledger(catalogue)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{folder} is not a league: it has no {FILE}. Create one with: cardcore league new"
        ) from None
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"{path} is damaged ({cause}), and was left untouched. Restore a backup.")


def _inconsistencies(catalogue: Catalogue) -> Iterator[str]:
    entrants, versions, submissions = catalogue.entrants, catalogue.versions, catalogue.submissions
    known = {
        "person": Counter(person.id for person in catalogue.people),
        "entrant": Counter(entrant.id for entrant in entrants),
        "version": Counter(version.id for version in versions),
        "submission": Counter(submission.id for submission in submissions),
        "name": Counter(entrant.name for entrant in entrants),
    }
    for kind, counts in known.items():
        yield from (f"it has the {kind} '{key}' twice" for key, n in counts.items() if n > 1)
    named = {
        "person": [
            *(key for entrant in entrants for key in filter(None, [entrant.person])),
            *(key for entrant in entrants for key in entrant.candidates),
            *(key for sheet in catalogue.worksheets for key in sheet.people.values()),
        ],
        "entrant": [version.entrant for version in versions],
        "version": [*(s.version for s in submissions), *(e.chosen for e in entrants if e.chosen)],
        "submission": [
            *(key for s in submissions for key in (s.sender, s.corrects or s.id)),
            *catalogue.migrated_ids.values(),
        ],
    }
    for kind, keys in named.items():
        yield from (f"it lacks the {kind} '{key}'" for key in keys if key not in known[kind])
    handed_in = {submission.version for submission in submissions}
    for version in versions:
        if version.id not in handed_in:
            yield f"it lacks a submission of the version '{version.id}'"
        top, _, name = version.copy.partition("/")
        if version.copy and (top != LEAGUE_COPIES or Path(name).name != name or name in ("", "..")):
            yield f"the copy '{version.copy}' is not a folder in {LEAGUE_COPIES}"


def write_ledger(ledger: Ledger, folder: Path) -> None:
    """Save a league's records atomically, so that a reader needs no lock."""
    # This reserves the names of any new pages.
    page_names(ledger)
    data = {"format": FORMAT, **_RECORDS.dump_python(ledger.catalogue)}
    try:
        write_atomically(folder / FILE, json.dumps(data, indent=1).encode())
    except OSError as error:
        raise InputError(f"Cannot write {folder / FILE}: {error.strerror}.") from None
