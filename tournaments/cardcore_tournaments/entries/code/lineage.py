"""Works out which files define bots, and which bots extend which, without running any code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from cardcore_tournaments.entries.code.outlines import ClassOutline, Reference, outline

_MOVES = {"bid", "play"}
_MOST_BASES = 100
_SHIPPED = "cardcore_bots."
_BOT_CLASS = re.compile(rb"^[ \t]*class +\w+ *\( *[\w.]*Bot *\)", re.MULTILINE)


class Class(NamedTuple):
    """Identifies a class by its file, and its place among that file's classes."""

    file: PurePosixPath
    place: int


class _Ancestry(NamedTuple):
    """Holds a class and all that it extends."""

    classes: list[Class]
    """The classes that the files define, with the class itself first."""
    foreign: set[str]
    """The names of the bases that are defined elsewhere."""

    @property
    def is_shipped(self) -> bool:
        return any(name.startswith(_SHIPPED) for name in self.foreign)

    @property
    def is_bot(self) -> bool:
        return self.is_shipped or any(name.endswith("Bot") for name in self.foreign)


class Lineage:
    """Follows the classes of some files to their bases, through those files' imports."""

    def __init__(self, code: Mapping[PurePosixPath, bytes]) -> None:
        self._code = code
        self._outlines = {path: outline(source) for path, source in code.items()}
        self._modules = defaultdict(list)
        for path in code:
            self._modules[path.parent.name if path.stem == "__init__" else path.stem].append(path)
        self._ancestries: dict[Class, _Ancestry] = {}

    def may_hold_bot(self, file: PurePosixPath) -> bool:
        """Return whether a file defines a bot or a base for one, or would if it had no error."""
        return bool(self.bots(file) or _BOT_CLASS.search(self._code[file]))

    def bots(self, file: PurePosixPath) -> list[Class]:
        """Return a file's classes that extend a bot, or that have moves and an unknown base."""

        def may_be_bot(cls: Class) -> bool:
            ancestry = self._ancestry(cls)
            moves = (self._outline(own).members & _MOVES for own in ancestry.classes)
            return ancestry.is_bot or bool(ancestry.foreign and any(moves))

        classes = (Class(file, place) for place in range(len(self._outlines[file].classes)))
        return [*filter(may_be_bot, classes)]

    def final_bots(self, file: PurePosixPath) -> set[Class]:
        """Return a file's most derived bots or, if it defines none, those that it imports."""
        if not (bots := {*self.bots(file)}):
            named = (self._find(file, name) for name in self._outlines[file].names.values())
            bots = {c for c in named if isinstance(c, Class) and self._ancestry(c).is_bot}
        return bots - {base for bot in bots for base in self._ancestry(bot).classes[1:]}

    def bases(self, file: PurePosixPath) -> set[Class]:
        """Return the classes of other files that a file's bots extend."""
        return {c for bot in self.bots(file) for c in self._ancestry(bot).classes if c.file != file}

    def can_play(self, file: PurePosixPath) -> bool:
        """Return whether a file provides a complete bot, and not only helpers or abstract bases."""
        return any(map(self._is_whole, self.final_bots(file)))

    def _is_whole(self, cls: Class) -> bool:
        ancestry = self._ancestry(cls)
        outlines = [*map(self._outline, ancestry.classes)]
        needed = {"play"}.union(*(own.uses for own in outlines))
        defined: set[str] = set()
        for own in outlines:
            if (own.abstract | (own.stubs & needed)) - defined:
                return False
            defined |= own.members
        return ancestry.is_shipped or (ancestry.is_bot and bool(defined & {"play", "choose"}))

    def _outline(self, cls: Class) -> ClassOutline:
        return self._outlines[cls.file].classes[cls.place]

    def _ancestry(self, cls: Class) -> _Ancestry:
        if cls not in self._ancestries:
            self._ancestries[cls] = found = _Ancestry([cls], set())
            seen = {cls}
            for own in found.classes:
                for base in (self._find(own.file, name) for name in self._outline(own).bases):
                    if isinstance(base, str):
                        found.foreign.add(base)
                    elif base not in seen and len(seen) < _MOST_BASES:
                        seen.add(base)
                        found.classes.append(base)
        return self._ancestries[cls]

    def _find(self, file: PurePosixPath, reference: Reference) -> Class | str:
        """Resolve a name to a class in these files, or else to its dotted name outside them."""
        waiting, seen, last = [(file, reference)], {(file, reference)}, ""
        for place, name in waiting:
            if isinstance(name, int):
                return Class(place, name)
            last = last if last.startswith(_SHIPPED) else name
            waiting += (steps := [s for s in self._steps(place, name) if s not in seen])
            seen.update(steps)
        return last

    def _steps(self, file: PurePosixPath, name: str) -> Iterator[tuple[PurePosixPath, Reference]]:
        module, _, attribute = name.rpartition(".")
        if not module:
            yield from ((file, f"{star}.{attribute}") for star in self._outlines[file].stars)
        elif not module.startswith("cardcore"):
            others = [p for p in self._modules.get(module.rpartition(".")[2], ()) if p != file]
            if others:
                nearest = min(others, key=lambda p: (p.parent != file.parent, len(p.parts), p))
                yield nearest, self._outlines[nearest].names.get(attribute, attribute)


def looks_like_bot(source: bytes) -> bool:
    """Return whether some code, taken alone, defines a bot or would if it had no error."""
    return Lineage({PurePosixPath(): source}).may_hold_bot(PurePosixPath())
