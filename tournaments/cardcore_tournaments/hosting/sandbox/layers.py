"""Lets a bot write in its own folder and in /tmp, and discards what it wrote after each game.

Each of those areas is covered by an overlay file system, whose upper layer is in memory.
"""

import os
from typing import NamedTuple

from cardcore_tournaments.hosting.sandbox import linux
from cardcore_tournaments.hosting.sandbox.linux import NO_ATIME, NO_DEVICES, NO_SUID

STAGING = "/.layers"
"""The folder where the upper layers are mounted until the overlays take them over."""
# These system call numbers are the same on every architecture.
_OPEN_TREE, _MOVE_MOUNT = 428, 429
_CLONE, _FROM_DESCRIPTOR = 1, 4


class Area(NamedTuple):
    """A folder that a sandboxed bot may write to."""

    path: str
    read_only: tuple[str, ...]
    """The paths inside it that stay read-only. They are mounted again on top of the overlay."""


class Layers(NamedTuple):
    """Describes the writable part of a sandbox."""

    areas: tuple[Area, ...]
    """The writable areas. An area that lies inside another comes after it."""
    size: int
    """The bytes that may be written."""
    files: int


def cover(layers: Layers) -> None:
    """Put an empty writable layer over each area. This process must be in the sandbox."""
    linux.mount_memory(STAGING, f"size={layers.size},nr_inodes={layers.files}")
    for number, area in enumerate(layers.areas):
        _cover(area, f"{STAGING}/upper{number}", f"{STAGING}/work{number}")
    linux.unmount(STAGING)


def _cover(area: Area, upper: str, work: str) -> None:
    kept = {
        path: linux.call("syscall", _OPEN_TREE, linux.AT_CWD, path, _CLONE | linux.AT_RECURSIVE)
        for path in filter(os.path.exists, area.read_only)
    }
    os.mkdir(upper)
    os.mkdir(work)
    os.chown(upper, (lower := os.stat(area.path)).st_uid, lower.st_gid)
    # Zero the times, so that a change shows even within one tick of the clock.
    os.utime(upper, (0, 0))
    # The options name the area as `.`, since its path may contain commas, which separate them.
    os.chdir(area.path)
    options = f"lowerdir=.,upperdir={upper},workdir={work},userxattr"
    linux.call("mount", "overlay", area.path, "overlay", NO_SUID | NO_DEVICES | NO_ATIME, options)
    for path, tree in kept.items():
        linux.call("syscall", _MOVE_MOUNT, tree, "", linux.AT_CWD, path, _FROM_DESCRIPTOR)
        os.close(tree)


def renew(pid: int, layers: Layers) -> bool:
    """Replace the layers of another process's sandbox, and return whether that worked.

    The sandbox has given up the right to mount, so a child of this process joins it to do the work.
    """
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        for namespace in [os.open(f"/proc/{pid}/ns/{n}", os.O_RDONLY) for n in ("user", "mnt")]:
            linux.call("setns", namespace, 0)
        for area in reversed(layers.areas):
            linux.unmount(area.path)
        cover(layers)
        os._exit(0)
    finally:
        os._exit(1)


class LayerWatch:
    """Detects from outside whether a bot has written anything in its sandbox."""

    def __init__(self, pid: int, layers: Layers) -> None:
        """Start watching. The layers must be empty at this point."""
        self.layers = layers
        self._areas = [f"/proc/{pid}/root{area.path}" for area in layers.areas]
        self.is_empty = True
        """Whether the remembered state is that of empty layers."""
        self.remember_as_empty()

    def remember_as_empty(self) -> None:
        self._state = self._look()

    def remember(self) -> None:
        """Take what has been written so far as the baseline for `has_changed`."""
        if self.has_changed():
            self.is_empty = False
            self._state = self._look()

    def has_changed(self) -> bool:
        return self._state is None or self._look() != self._state

    def _look(self) -> list[object] | None:
        """Return a snapshot of the layers for comparison, or None if they cannot be read.

        The first change below an area's top uses up an inode, so empty layers are quick to check.
        Otherwise every file has to be examined.
        """
        try:
            used = os.statvfs(self._areas[0])
            facts: list[object] = [used.f_bfree, used.f_ffree]
            for area in self._areas:
                facts += _facts(os.stat(area))
                for _, folders, names, parent in () if self.is_empty else os.fwalk(area + "/."):
                    # Skip other mounts: they are read-only, and may be changed from outside.
                    device = os.stat(parent).st_dev
                    found = {n: os.lstat(n, dir_fd=parent) for n in (*folders, *names)}
                    folders[:] = [name for name in folders if found[name].st_dev == device]
                    facts += (_facts(found[name]) for name in (*folders, *names))
            return facts
        except (OSError, RecursionError):
            return None


def _facts(found: os.stat_result) -> tuple[int, ...]:
    return found.st_mode, found.st_size, found.st_mtime_ns, found.st_ctime_ns
