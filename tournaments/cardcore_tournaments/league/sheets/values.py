"""Classifies a cell by its text alone."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from cardcore_tournaments.league.sheets.headings import GROUP, key

SHORT = 100
_PARTICIPANT = re.compile(
    "particip|partecip|partaide|teilnehme|deelnemer|deltag|deltak|osallistuja|uczestni|ucastnik"
    "|resztvev|участник|参加者|参与者|參與者"
)
_TOTAL = re.compile(
    r"(pointspossible|(grand|sub)?totals?|totale|totaal|totalt|sum|summe|gesamt|insgesamt|anzahl"
    r"|count|average|durchschnitt|mittelwert|moyenne|promedio|razem|celkem|yhteensa|итого|合計|合计)"
    r"(students)?\d*(students)?|\d+students"
)
_NOTHING = re.compile("|na|none|null|tbd|unknown|nogroups?|keinegruppen?|aucungroupe")
_NO_GROUP = re.compile("notamemberofanygroup.*|memberofmorethanonegroup.*")
_HIDDEN = re.compile("hidden|anonymous|anonym|anonyme|verborgen|versteckt|cache|masque|oculto")
# Moodle puts the delay first, or after these words. An "Overdue" status also ends in a delay.
_LATE = re.compile(r"(?i)'?\d+ [^:：]*|(en retard|in ritardo|verspätet|opóźni)[^:]*|.*\blate")
_NONE_CAME = re.compile(r"(?i)no submission|keine abgabe|pas de travail|overdue|überfällig")


def mostly(test: Callable[[str], object], values: Iterable[str]) -> bool:
    """Return whether more than half of the values that are not empty pass the test."""
    passed = [len(value) <= SHORT and bool(test(value)) for value in values if value]
    return 2 * sum(passed) > len(passed)


def number(text: str) -> float | None:
    """Parse a grade. Platforms always write decimals, so the last separator is the decimal one."""
    found = re.fullmatch(r"(-?\d[\d.,' ]{0,20}?)(?:[.,](\d+))?([eE][-+]\d\d?)?", narrow(text))
    if not found:
        return None
    return float(re.sub("[.,' ]", "", found[1]) + f".{found[2] or 0}{found[3] or ''}")


def narrow(text: str) -> str:
    """Replace full-width digits, letters and brackets with plain ones."""
    return unicodedata.normalize("NFKC", text)


def as_id(text: str) -> str:
    """Return the id in a cell, without the `.0` that it gains in a column of floats."""
    return "" if is_nothing(text) else re.sub(r"^(\d+)[.,]00?$", r"\1", narrow(text))


def ungrouped(id_: str) -> str:
    """Remove the thousands separators that a spreadsheet may add to an id, as in `4,100,021`."""
    return re.sub(r"\D", "", id_) if re.fullmatch(r"\d{1,3}([.,' ]\d{3})+", id_) else id_


def is_email(text: str) -> bool:
    return len(text) <= SHORT and bool(re.fullmatch(r"[^\s@,;]+@[^\s@,;]+", text))


def is_code(text: str, digits: int) -> bool:
    """Return whether text could be a student number, and not a year, date, time or phone number."""
    other = r"(19|20)\d\d((0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01]))?|1[5-9]\d{8}|0\d{9,}"
    code = rf"(?i)([a-z]{{1,8}}-?)?\d{{{digits},12}}[a-z]?|\d\d[a-z]{{1,4}}\d{{3,}}"
    return bool(re.fullmatch(code, text)) and not re.fullmatch(other, text)


def is_rounded(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)\d[.,]\d+E\+\d+", text))


def is_words(text: str) -> bool:
    """Return whether text could be a name or a part of one."""
    letters = re.sub(r"[ .,'’()・·-]", "", text)
    is_letters = all(unicodedata.category(letter)[0] in "LM" for letter in letters)
    return bool(letters) and is_letters and not text.rpartition(" ")[2].islower()


def is_full_name(text: str) -> bool:
    return " " in text and is_words(text)


def numbered(text: str) -> tuple[str, str]:
    """Split a value such as `Participant 12345` into word and digits, or return empty strings."""
    found = re.fullmatch(r"([^\W\d_][^\d@]{1,30}?)[ _]?([0-9]+)", text)
    return (found[1], found[2]) if found else ("", "")


def is_participant(text: str) -> bool:
    return bool(_PARTICIPANT.match(key(numbered(text)[0])))


def is_group(text: str) -> bool:
    """Return whether text is evidently a group's name, such as `Team 3` or `Gruppe B`."""
    return " " in text and key(text.partition(" ")[0]) in GROUP


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(key(text)))


def is_nothing(text: str) -> bool:
    """Return whether text is empty, or is a placeholder for a missing id or group."""
    return bool(_NOTHING.fullmatch(key(text)) or _NO_GROUP.fullmatch(key(text)))


def is_hidden(name: str) -> bool:
    return is_participant(name) or bool(_HIDDEN.fullmatch(key(name)))


def is_late(status: str) -> bool:
    """Return whether a Moodle status means late, as `Submitted for grading - 2 hours late` does."""
    _, *remarks = re.split(" [-–](?: |$)", status[: 5 * SHORT])
    return any(map(_LATE.fullmatch, remarks)) and not _NONE_CAME.search(status)
