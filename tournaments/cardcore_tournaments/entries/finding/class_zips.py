"""Distinguishes a zip of a whole class from one person's, and groups its files by owner."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from cardcore_tournaments.entries.code import sources
from cardcore_tournaments.entries.code.lineage import Lineage
from cardcore_tournaments.entries.files import archives, platforms
from cardcore_tournaments.entries.files.archives import Files, Unusable
from cardcore_tournaments.entries.finding import hand_ins

_MOST_READ = 20
"""The size in megabytes from which a file is too large to be searched for a bot."""


def unwrapped(files: Files) -> Files:
    """Return the files without any folders or zips that only wrap the rest."""
    zips = 0
    while len(tops := {path.parts[0] for path in files}) == 1 and not platforms.submissions(tops):
        if (top := PurePosixPath(*tops)) not in files:
            files = archives.inside(files, top)
        elif archives.is_zip(top) and (zips := zips + 1) <= archives.MAX_NESTING:
            archives.check_limits(files)
            files = archives.in_zip(files[top], top.name)
        else:
            break
    return files


def holds_class(files: Files) -> bool:
    """Return whether a zip holds the hand-ins of several people, and not one."""
    if platforms.submissions({path.parts[0] for path in files}):
        return True
    if any(str(path).lower() == "bot.py" for path in files):
        return False
    bots, code = set(), {}
    for path, file in files.items():
        try:
            bots |= {path} if hand_ins.holds_bot(path, file) else set()
            if str(path) == f"{path.stem}.py" and archives.megabytes([file]) < _MOST_READ:
                code[path] = file.read()
        except Unusable:
            bots.add(path)
    bots.update(filter(Lineage(code).may_hold_bot, hand_ins.without_tests(code)))
    loose = {path.stem: code[path] for path in bots & code.keys()}
    # A base class, or a saved model, belongs to the bot that names it.
    helpers = {name for own, text in loose.items() for name in sources.top_imports(text) - {own}}
    own = {path.parts[0] for path in bots} - sources.named_zips(loose.values())
    tops = {top.removesuffix(".py") for top in own}
    # Likewise, a starter belongs to the notebook that imports it.
    if len(last := tops - helpers) == 2 and (names := [t for t in last if t.endswith(".ipynb")]):
        text = files[PurePosixPath(names[0])].read().decode(errors="replace")
        last -= {*re.findall(r"(?:from|import|%run) +(\w+)", text)}
    return len(last) > 1


def by_owner(files: Files, by_person: bool) -> list[tuple[platforms.Upload, Files]]:
    """Group the files of a class by the entry that they belong to."""
    groups: dict[str, Files] = defaultdict(dict)
    for path, file in files.items():
        groups[path.parts[0]][path] = file
    owned = [
        (found, {path: file for top in found.exported for path, file in groups.pop(top).items()})
        for found in platforms.submissions([*groups])
    ]
    if not by_person:
        owned = [(replace(found, person=_name_of(own)), own) for found, own in owned]
    for top, own in groups.items():
        owned.append((platforms.Upload(_name_of(own), parts={top: top}), own))
    return owned


def _name_of(files: Files) -> str:
    return first.parts[0] if len((first := min(files)).parts) > 1 else first.stem


def under_own_names(files: Files, submission: platforms.Upload) -> Files:
    """Return the files that count, under the names that their author gave them."""
    names = {part: name for name, part in submission.parts.items()}
    return {
        PurePosixPath(names[path.parts[0]], *path.parts[1:]): file
        for path, file in files.items()
        if path.parts[0] in names
    }
