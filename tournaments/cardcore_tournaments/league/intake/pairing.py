"""Pairs the rows of a roster with the people whom a league already knows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product

from cardcore.model.wording import fold
from cardcore_tournaments.league.intake.directory import Directory
from cardcore_tournaments.league.records.catalogue import Person, Worksheet
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.names import id_key, spellings
from cardcore_tournaments.league.sheets.roster import Row


class Pairing:
    """Pairs rows with people, from the strongest evidence down: ids, Moodle's numbers, names."""

    def __init__(self, ledger: Ledger, rows: Sequence[Row]) -> None:
        self._ledger, self._rows = ledger, rows
        self.people: dict[int, Person] = {}
        """The paired people, by the index of their row."""
        by_id, directory = defaultdict(set), Directory(ledger)
        for person in ledger.people.values():
            for text in person.ids:
                by_id[id_key(text)].add(person.id)
        with_id = [{key for text in row.ids for key in by_id[id_key(text)]} for row in rows]
        named = [directory.named(row.name) for row in rows]
        self._pair(lambda place: with_id[place] & named[place])
        # Where two rows each have the name of one person and the id of the other, the teacher has
        # corrected the ids, and nobody has been renamed.
        crossed = {(key, other) for n in self._open() for key in with_id[n] for other in named[n]}
        swapped = {key for key, other in crossed if (other, key) in crossed}
        self._pair(lambda place: with_id[place] - swapped)
        is_same_kind = bool(self.people)
        if sheet := same_assignment(ledger.catalogue.worksheets, rows, self.people, ledger):
            self._pair(lambda place: {sheet.people.get(rows[place].participant, "")} - {""})
        listed = {key for keys in with_id for key in keys}

        # A list of the same class under ids of another system has mostly the same names.
        is_same_class = not is_same_kind and 2 * sum(map(bool, named)) > max(len(rows), 4)

        def without_other_id(place: int) -> set[str]:
            row, people = rows[place], (ledger.people[key] for key in named[place])
            kept = (
                p for p in people if not (p.canvas_id and row.canvas_id not in ("", p.canvas_id))
            )
            return {p.id for p in kept if is_same_class or p.id in listed or not _ids_clash(p, row)}

        # An id that may be only a row number is trusted if the name agrees, or if every other row
        # has kept its id.
        by_shown_id = {p.roster_id: {p.id} for p in ledger.people.values() if p.is_enrolled}
        counted = [
            set() if row.ids or row.participant or not row.id else by_shown_id.get(row.id, set())
            for row in rows
        ]
        self._pair(lambda place: counted[place] & named[place])
        self._pair(without_other_id)
        if self.people and all(rows[n].id == own.roster_id for n, own in self.people.items()):
            self._pair(lambda place: counted[place])
        # Namesakes with no other information can only be paired in the order of the rows.
        for place in self._open():
            if not (rows[place].ids or rows[place].participant):
                free = named[place] - {person.id for person in self.people.values()}
                bare = (p for p in ledger.people.values() if p.id in free and not p.roster_id)
                if free and (first := next(bare, None)):
                    self.people[place] = first

    def _open(self) -> list[int]:
        return [place for place in range(len(self._rows)) if place not in self.people]

    def _pair(self, fitting: Callable[[int], set[str]]) -> None:
        """Pair each unpaired row that matches exactly one free person, who matches no other row."""
        taken = {person.id for person in self.people.values()}
        claims = {place: fitting(place) - taken for place in self._open()}
        counts = Counter(key for keys in claims.values() for key in keys)
        for place, keys in claims.items():
            if len(keys) == 1 and counts[key := min(keys)] == 1:
                self.people[place] = self._ledger.people[key]


def same_assignment(
    sheets: Sequence[Worksheet], rows: Sequence[Row], known: dict[int, Person], ledger: Ledger
) -> Worksheet | None:
    """Find the stored worksheet for the same assignment as these rows, if there is one.

    It shares some participant numbers with the rows, and gives none of those to another person.
    """
    for sheet in reversed(sheets):
        pairs = [
            (ledger.people[sheet.people[row.participant]], known.get(place), row)
            for place, row in enumerate(rows)
            if row.participant in sheet.people
        ]
        if pairs and all(
            old is new or not (old.name and row.name) or (not new and _may_be(old, row))
            for old, new, row in pairs
        ):
            return sheet
    return None


def _may_be(person: Person, row: Row) -> bool:
    """Return whether a row that no id has tied to anybody could be this person."""
    is_named_alike = fold(row.name) in spellings(person.name)
    return not (person.ids and row.ids) or (is_named_alike and not _ids_clash(person, row))


def _ids_clash(person: Person, row: Row) -> bool:
    """Return whether a person and a row with no id in common have ids of the same kind.

    If they do, they must be different people.
    """

    def kind(text: str) -> tuple[str, int]:
        if "@" in text or (digits := sum(map(str.isdigit, text))) < len(text) / 2:
            return "address" if "@" in text else "login", 0
        return "number" if text.isdigit() else "code", digits

    pairs = product(map(kind, person.ids), map(kind, row.ids))
    return any(one == other and abs(size - length) < 2 for (one, size), (other, length) in pairs)
