"""Reads the limits on memory that a container or a job scheduler sets through Linux's cgroups."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_SELF = Path("/proc/self")


class _CgroupFiles(NamedTuple):
    """Names the files of one version of cgroups, and the page cache's keys in `memory.stat`."""

    limits: tuple[str, ...]
    usage: str
    page_cache: tuple[str, ...]


_V1 = _CgroupFiles(
    ("memory.limit_in_bytes",),
    "memory.usage_in_bytes",
    ("total_active_file", "total_inactive_file"),
)
_V2 = _CgroupFiles(
    ("memory.max", "memory.high"), "memory.current", ("active_file", "inactive_file")
)


class MemoryLimit(NamedTuple):
    """The number of bytes that a cgroup and its descendants may use."""

    size: int
    folder: Path
    version: _CgroupFiles

    def is_used_beyond(self, share: float) -> bool:
        """Return whether more than this share is in use, not counting reclaimable page cache."""
        excess = (_number(self.folder / self.version.usage) or 0) - share * self.size
        # The statistics are slower to read, so read them only when they could matter.
        if excess <= 0:
            return False
        statistics = _statistics(self.folder)
        return excess > sum(statistics.get(key, 0) for key in self.version.page_cache)


@cache
def memory_limits(machine: int) -> tuple[MemoryLimit, ...]:
    """Return this process's memory limits that are below `machine`, the total in bytes."""
    limits = []
    for folder, version in _own_cgroups():
        sizes = [_number(folder / name) for name in version.limits]
        # In version 1, this includes the ancestors that a container cannot see.
        sizes.append(_statistics(folder).get("hierarchical_memory_limit"))
        if (size := min(filter(None, sizes), default=machine)) < machine:
            limits.append(MemoryLimit(size, folder, version))
    return tuple(limits)


def _own_cgroups() -> Iterator[tuple[Path, _CgroupFiles]]:
    """Yield the folders of this process's cgroups, and of their ancestors that are mounted."""
    memberships, mounts = _read(_SELF / "cgroup"), _read(_SELF / "mountinfo")
    for version, membership, filesystem in (
        (_V1, r"^\d+:(?:\w+,)*memory(?:,\w+)*:(.*)", r"cgroup \S+ \S*\bmemory\b"),
        (_V2, r"^0::(.*)", "cgroup2 "),
    ):
        if not (own := re.search(membership, memberships, re.M)):
            continue
        for mount in re.findall(rf"^(?:\S+ ){{3}}(\S+) (\S+) .* - {filesystem}", mounts, re.M):
            root, top = map(_unescaped, mount)
            if Path(own[1]).is_relative_to(root):
                inner = Path(own[1]).relative_to(root)
                yield from ((top / folder, version) for folder in (inner, *inner.parents))


def _unescaped(path: str) -> Path:
    """Decode a path from `mountinfo`, which writes spaces and backslashes in octal."""
    return Path(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), path))


def _read(file: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""


def _number(file: Path) -> int | None:
    """Return the number in a file, or None if the file is missing or says `max`."""
    return int(text) if (text := _read(file).strip()).isdigit() else None


def _statistics(folder: Path) -> dict[str, int]:
    rows = re.findall(r"^(\w+) (\d+)$", _read(folder / "memory.stat"), re.M)
    return {key: int(value) for key, value in rows}
