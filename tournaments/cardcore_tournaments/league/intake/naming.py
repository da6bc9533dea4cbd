"""Decides whose a bot is. Under a name that the league knows, it is that entrant's new version."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain, count

from cardcore_tournaments.entries.entrants import Entrant, tidy_name
from cardcore_tournaments.league.records.catalogue import Catalogue
from cardcore_tournaments.league.records.copies import Copy


def with_options_in_names(groups: list[list[Entrant]], catalogue: Catalogue) -> list[list[Entrant]]:
    """As in a run, a bot that is there with several classes or options is named after them."""
    current = catalogue.latest()
    options = defaultdict(set)
    for entrant in chain.from_iterable(groups):
        options[entrant.name].add(entrant.settings)

    def renamed(entrant: Entrant) -> Entrant:
        # A folder's name from macOS has its accents as letters of their own.
        name = unicodedata.normalize("NFC", entrant.name).strip() or "bot"
        if entrant.settings and not entrant.named:
            longer, known = tidy_name(f"{name}({entrant.settings})"), current.get(name)
            has_others = len(options[entrant.name]) > 1 or longer in current
            # A class alone only says which bot of the file is meant, as for one that was ambiguous.
            differs = entrant.options and known and known.settings != entrant.settings
            name = longer if has_others or differs else name
        return replace(entrant, name=name)

    return [[*map(renamed, group)] for group in groups]


def league_names(
    group: Sequence[Copy],
    catalogue: Catalogue,
    anchors: Collection[str],
    say: Callable[[str], None],
) -> list[str]:
    """Name the bots of one spec: by a platform's id where that is known, and otherwise by name."""
    current = catalogue.latest()
    known = [catalogue.platform_ids.get(copy.entrant.receipt.platform_id) for copy in group]
    strangers = Counter(c.entrant.name for c, name in zip(group, known, strict=True) if not name)
    # Canvas keeps a person's id, so another id there is another person.
    settled = {name for key, name in catalogue.platform_ids.items() if key.startswith("canvas")}

    def is_anothers(name: str, copy: Copy) -> bool:
        """Whether the name belongs to an anchor or an installed bot, which this is not."""
        version, entrant = current.get(name), copy.entrant
        if not version or version.digest == copy.digest or entrant.named:
            return False
        is_installed = {version.kind == "plugin", entrant.kind == "plugin"}
        return len(is_installed) > 1 or (name in anchors and entrant.optional)

    names: list[str] = []
    for copy, name in zip(group, known, strict=True):
        person = copy.entrant.name
        numbered = chain([person], (f"{person} ({number})" for number in count(2)))
        # Moodle may give a known id to somebody else in another assignment.
        if name and (name in settled or current[name].person == person):
            names.append(name)
        elif not copy.entrant.receipt.platform_id:
            names.append(next(name for name in numbered if not is_anothers(name, copy)))
        else:
            # A new id is an earlier entrant's only if one person on each side has the name.
            namesakes = [
                name
                for name, version in current.items()
                if version.person == person and name not in settled and not is_anothers(name, copy)
            ]
            free = [name for name in namesakes if name not in known]
            if len(free) == len(namesakes) == strangers[person] == 1:
                names.append(free[0])
                continue
            names.append(next(name for name in numbered if name not in (*current, *names)))
            if free:
                say(
                    f"It is ambiguous which {person} has handed in, as the name is shared and the "
                    f"id is new. The hand-in is entered as '{names[-1]}'. To make it an earlier "
                    f"entrant's, retire that name, and add the file as '{free[0]}=FILE'."
                )
    return names
