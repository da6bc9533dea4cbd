"""Names the files of private pages, so that no name ever passes from one person to another."""

import re
from itertools import count

from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.settings import slug

_LONGEST_NAME = 40
# Windows reserves all but the last of these names, and a web server would show `index` to anybody
# who opens the folder.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|index")


def page_names(ledger: Ledger) -> dict[str, str]:
    """Return each participant's file name by key, and reserve new names in the catalogue."""
    owners, files = ledger.catalogue.pages, {}
    for participant in ledger.participants():
        stem, entrant = slug(participant.name)[:_LONGEST_NAME].strip("-"), participant.entrant
        if entrant and entrant.candidates:
            # Under the plain name, the page might be sent to the wrong candidate.
            stem = f"unassigned-{stem}"
        # An entrant keeps its page when a roster identifies its owner.
        own = {participant.key, entrant.id if entrant and not entrant.group else participant.key}
        for number in count(1):
            # A slug has no underscore, so a numbered name cannot clash with another slug.
            name = f"{stem}_{number}" if number > 1 or _RESERVED.fullmatch(stem) else stem
            if owners.get(name, participant.key) in own:
                owners[name], files[participant.key] = participant.key, f"{name}.html"
                break
    return files
