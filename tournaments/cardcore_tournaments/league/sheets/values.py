"""Says what a cell holds, judging by its text alone."""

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
# Moodle puts the delay first, or after these words. "Overdue" is a sentence that ends with it.
_LATE = re.compile(r"(?i)'?\d+ [^:：]*|(en retard|in ritardo|verspätet|opóźni)[^:]*|.*\blate")
_NONE_CAME = re.compile(r"(?i)no submission|keine abgabe|pas de travail|overdue|überfällig")


def mostly(test: Callable[[str], object], values: Iterable[str]) -> bool:
    """Whether more than half of the values that are not empty pass the test."""
    passed = [len(value) <= SHORT and bool(test(value)) for value in values if value]
    return 2 * sum(passed) > len(passed)


def number(text: str) -> float | None:
    """The value of a grade. Platforms always write decimals, so the last mark begins them."""
    found = re.fullmatch(r"(-?\d[\d.,' ]{0,20}?)(?:[.,](\d+))?([eE][-+]\d\d?)?", narrow(text))
    if not found:
        return None
    return float(re.sub("[.,' ]", "", found[1]) + f".{found[2] or 0}{found[3] or ''}")


def narrow(text: str) -> str:
    """The same text with plain digits, letters and brackets in place of full-width ones."""
    return unicodedata.normalize("NFKC", text)


def as_id(text: str) -> str:
    """The id in a cell, without the `.0` that it gains in a column of floats."""
    return "" if is_nothing(text) else re.sub(r"^(\d+)[.,]00?$", r"\1", narrow(text))


def ungrouped(id_: str) -> str:
    """`4100021` for `4,100,021`, which may be how a spreadsheet shows it."""
    return re.sub(r"\D", "", id_) if re.fullmatch(r"\d{1,3}([.,' ]\d{3})+", id_) else id_


def is_email(text: str) -> bool:
    return len(text) <= SHORT and bool(re.fullmatch(r"[^\s@,;]+@[^\s@,;]+", text))


def is_code(text: str, digits: int) -> bool:
    """Whether it could be a student number: not a year, date, Unix time or telephone number."""
    other = r"(19|20)\d\d((0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01]))?|1[5-9]\d{8}|0\d{9,}"
    code = rf"(?i)([a-z]{{1,8}}-?)?\d{{{digits},12}}[a-z]?|\d\d[a-z]{{1,4}}\d{{3,}}"
    return bool(re.fullmatch(code, text)) and not re.fullmatch(other, text)


def is_rounded(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)\d[.,]\d+E\+\d+", text))


def is_words(text: str) -> bool:
    """Whether it could be a name or a part of one."""
    letters = re.sub(r"[ .,'’()・·-]", "", text)
    is_letters = all(unicodedata.category(letter)[0] in "LM" for letter in letters)
    return bool(letters) and is_letters and not text.rpartition(" ")[2].islower()


def is_full_name(text: str) -> bool:
    return " " in text and is_words(text)


def numbered(text: str) -> tuple[str, str]:
    """The word and the digits of a value such as `Participant 12345`, or two empty strings."""
    found = re.fullmatch(r"([^\W\d_][^\d@]{1,30}?)[ _]?([0-9]+)", text)
    return (found[1], found[2]) if found else ("", "")


def is_participant(text: str) -> bool:
    return bool(_PARTICIPANT.match(key(numbered(text)[0])))


def is_group(text: str) -> bool:
    """Whether it names itself a group, as `Team 3` and `Gruppe B` do."""
    return " " in text and key(text.partition(" ")[0]) in GROUP


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(key(text)))


def is_nothing(text: str) -> bool:
    """Whether it is empty, or stands in for a missing id or group."""
    return bool(_NOTHING.fullmatch(key(text)) or _NO_GROUP.fullmatch(key(text)))


def is_hidden(name: str) -> bool:
    return is_participant(name) or bool(_HIDDEN.fullmatch(key(name)))


def is_late(status: str) -> bool:
    """Whether a status of Moodle's, such as `Submitted for grading - 2 hours late`, says so."""
    _, *remarks = re.split(" [-–](?: |$)", status[: 5 * SHORT])
    return any(map(_LATE.fullmatch, remarks)) and not _NONE_CAME.search(status)
