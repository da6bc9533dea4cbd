"""Builds the file system that a sandbox sees, and moves into it.

The root is in memory and read-only. It holds copies of the bot's own files, at the same paths as
outside, and the installed software is mounted into it.
"""

import os
import shutil
import struct
import tempfile
from contextlib import suppress
from pathlib import Path

from cardcore_tournaments.entries.files.archives import EMPTY_FOLDER
from cardcore_tournaments.hosting.sandbox import layers, linux
from cardcore_tournaments.hosting.sandbox.contents import HOME, USER, Contents
from cardcore_tournaments.hosting.sandbox.linux import NO_DEVICES, NO_SUID, mount_memory
from cardcore_tournaments.hosting.sandbox.masks import Mask

_DEVICES = ("null", "zero", "full", "random", "urandom")
_DEVICE_LINKS = {"fd": "/proc/self/fd", "shm": "/tmp"} | {
    name: f"/proc/self/fd/{number}" for number, name in enumerate(("stdin", "stdout", "stderr"))
}
_NO_EXEC, _BIND, _RECURSIVE, _PRIVATE = (1 << bit for bit in (3, 12, 14, 18))
_READ_ONLY = 1
# This system call number is the same on every architecture.
_MOUNT_SETATTR = 442
_OLD, _NEW = "/old", "/new"


def build_root(contents: Contents, owner: int | None) -> None:
    """Move this process into the sandbox's file system. `owner` is the user to become, if any."""
    import pyseccomp

    pivot_root = pyseccomp.resolve_syscall(pyseccomp.system_arch(), "pivot_root")
    paths = *contents.copied, *contents.mounted, *(mask.folder for mask in contents.masks)
    real = {path: _OLD + os.path.realpath(path) for path in paths}
    umask = os.umask(0o022)
    linux.call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)
    # After pivoting to a temporary root, the whole old root is visible below it, including the
    # folder that this mount covers.
    mount_memory("/tmp", "size=1m")
    os.mkdir("/tmp" + _OLD)
    linux.call("syscall", pivot_root, "/tmp", "/tmp" + _OLD)
    os.mkdir(_NEW)
    mount_memory(_NEW, "mode=755")
    for folder in (HOME, "/dev", "/etc", "/proc", layers.STAGING, contents.working):
        os.makedirs(_NEW + folder, exist_ok=True)
    for path in contents.copied:
        _copy(real[path], _NEW + path)
    for link, target in contents.links:
        with suppress(FileExistsError):
            os.symlink(target, _NEW + link)
    _name_the_user(owner)
    if owner is not None:
        _give_to(owner, contents)
    for path in contents.mounted:
        _bind(real[path], _NEW + path)
    for mask in contents.masks:
        _cover(mask, real[mask.folder])
    _add_devices()
    _mount_proc()
    flags = struct.pack("4Q", _READ_ONLY | NO_SUID, 0, 0, 0)
    linux.call("syscall", _MOUNT_SETATTR, linux.AT_CWD, _NEW, linux.AT_RECURSIVE, flags, len(flags))
    os.chdir(_NEW)
    linux.call("syscall", pivot_root, ".", ".")
    linux.unmount(".")
    layers.cover(contents.layers)
    os.chdir(contents.working)
    os.umask(umask)
    os.environ.update(HOME=HOME, TMPDIR=HOME, USER=USER, LOGNAME=USER, PATH=contents.search_path)
    tempfile.tempdir = None


def _copy(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.basename(target) == EMPTY_FOLDER:
        return
    # If a file is missing or unreadable, the bot gets an error when it opens it, as it would
    # outside.
    with suppress(FileNotFoundError, PermissionError):
        shutil.copyfile(source, target)
        os.chmod(target, 0o755 if os.stat(source).st_mode & 0o100 else 0o644)


def _name_the_user(owner: int | None) -> None:
    """Write a user database with only the bot's user, which libraries look up to name caches."""
    user, group = (os.geteuid(), os.getegid()) if owner is None else (owner, owner)
    Path(_NEW, "etc/passwd").write_text(f"{USER}:x:{user}:{group}::{HOME}:/bin/sh\n")
    Path(_NEW, "etc/group").write_text(f"{USER}:x:{group}:\n")


def _give_to(owner: int, contents: Contents) -> None:
    for area in contents.layers.areas:
        for folder, _, names in os.walk(_NEW + area.path):
            for name in (".", *names):
                os.chown(os.path.join(folder, name), owner, owner, follow_symlinks=False)


def _bind(source: str, target: str) -> None:
    if os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
    elif os.path.exists(source):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        Path(target).touch()
    else:
        return
    linux.call("mount", source, target, None, _BIND | _RECURSIVE, None)


def _cover(mask: Mask, source: str) -> None:
    mount_memory(_NEW + mask.folder, "mode=755")
    for name in mask.shown:
        _copy(os.path.join(source, name), os.path.join(_NEW + mask.folder, name))


def _add_devices() -> None:
    for device in _DEVICES:
        _bind(f"{_OLD}/dev/{device}", f"{_NEW}/dev/{device}")
    for name, target in _DEVICE_LINKS.items():
        # The bot's own folder may lie in /dev/shm.
        with suppress(FileExistsError):
            os.symlink(target, f"{_NEW}/dev/{name}")


def _mount_proc() -> None:
    try:
        linux.call("mount", "proc", _NEW + "/proc", "proc", NO_SUID | NO_DEVICES | _NO_EXEC, None)
    except PermissionError:
        raise OSError("/proc cannot be mounted, because parts of it are masked") from None
