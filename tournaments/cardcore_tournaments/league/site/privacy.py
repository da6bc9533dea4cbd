"""Chooses the entrants' public names, so that the site reveals nobody's name or id by accident."""

import re

from cardcore_tournaments.entries.entrants import tidy_name
from cardcore_tournaments.league.records.catalogue import LeagueEntrant
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.settings import LeagueSettings

# A shorter id must match a whole word, because it would be a part of too many names.
_LONG_ID = 4
_LIKE_AN_ID = r"\d{4}|@"


class PublicNames:
    """Holds the name under which each entrant may be posted."""

    def __init__(self, ledger: Ledger, settings: LeagueSettings) -> None:
        self._ledger, self._settings = ledger, settings
        ids = {
            text
            for person in ledger.people.values()
            for text in (*person.ids, person.roster_id)
            if text
        }
        patterns = (
            re.escape(text) if len(text) >= _LONG_ID else rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"
            for text in ids
        )
        self._ids = re.compile("|".join([_LIKE_AN_ID, *patterns]), re.IGNORECASE)
        self._names = {entrant.id: self._public_name(entrant) for entrant in ledger.entered()}

    def _public_name(self, entrant: LeagueEntrant) -> str:
        ledger, name = self._ledger, entrant.name
        own = ledger.submissions_of(entrant)
        options = (version.settings for version in ledger.versions_of(entrant))
        if any(re.search(r"[/\\]", text) and tidy_name(text) in name for text in options):
            return entrant.alias
        is_teachers = name in self._settings.anchors and not any(
            s.source or s.platform for s in own
        )
        if not entrant.person and (is_teachers or ledger.is_installed_bot(entrant)):
            return name
        # The number of an anonymous hand-in is on the worksheet, beside its author's name.
        is_numbered = any(s.receipt.is_anonymous and name.startswith(s.name) for s in own)
        is_private = is_numbered or self._ids.search(name)
        return name if self._settings.public_names == "real" and not is_private else entrant.alias

    def of(self, entrant: LeagueEntrant) -> str:
        """Return an entrant's public name."""
        return self._names[entrant.id]

    def label(self, version_id: str) -> str:
        """Return the public name of a version, such as `Brisk Heron v2`."""
        # The records lack a version that has joined while the site is being written.
        version = self._ledger.versions.get(version_id)
        return f"{self._names[version.entrant]} v{version.number}" if version else "Another entrant"
