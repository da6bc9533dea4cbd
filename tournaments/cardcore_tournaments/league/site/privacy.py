"""Keeps roster ids and the paths of the league's machine out of the site."""

import re
from itertools import count

from cardcore_tournaments.entries.entrants import tidy_name
from cardcore_tournaments.league.records.catalogue import Catalogue, Version

# A shorter id is found only as a word, as it would be part of too many others.
_LONG_ID = 4


class PublicNames:
    """Gives each entrant a name that may be posted: its own, unless that holds an id or a path."""

    def __init__(self, catalogue: Catalogue) -> None:
        ids = {text for s in catalogue.roster for text in (s.id, s.platform_number) if text}
        patterns = (
            re.escape(text) if len(text) >= _LONG_ID else rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"
            for text in ids
        )
        self._ids = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
        taken = {*catalogue.current()}
        spare = (name for n in count(1) if (name := f"Entrant {_letters(n)}") not in taken)
        self._aliases: dict[str, str] = {}
        for version in catalogue.versions:
            if version.name not in self._aliases and self._is_private(version):
                self._aliases[version.name] = next(spare)
        self._labels = {v.label: f"{self.of(v.name)} v{v.number}" for v in catalogue.versions}

    def _is_private(self, version: Version) -> bool:
        named_by_path = re.search(r"[/\\]", version.settings) and (
            tidy_name(version.settings) in version.name
        )
        return bool(named_by_path or self._ids.search(version.name))

    def of(self, name: str) -> str:
        return self._aliases.get(name, name)

    def label(self, label: str) -> str:
        """For a version, as an event names it. It may have joined while the site is written."""
        return self._labels.get(label, "A new entrant")

    def within(self, text: str) -> str:
        """A sentence that may name entrants."""
        names = sorted(self._aliases, key=len, reverse=True)
        return re.sub("|".join(map(re.escape, names)) or "(?!)", lambda m: self.of(m[0]), text)


def _letters(number: int) -> str:
    """A, B, … Z, AA. Digits could be somebody's id."""
    more, last = divmod(number - 1, 26)
    return (_letters(more) if more else "") + chr(ord("A") + last)


def own_paths(text: str, version: Version) -> str:
    """With the files of the league's copy named as their author knows them."""
    if not version.copy:
        return text
    # The league may have been moved since, so any folder is taken for its own.
    copy = r"[/\\]".join(map(re.escape, version.copy.split("/")))
    return re.sub(rf"""(?:(?<![\w.])(?:[A-Za-z]:)?[/\\][^"'\n]{{0,500}}?)?{copy}[/\\]?""", "", text)
