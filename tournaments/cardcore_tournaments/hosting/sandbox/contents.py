"""Decides what a sandbox holds: the files that may be read and written, and the environment."""

import glob
import os
import shutil
import site
import sys
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from cardcore import InputError
from cardcore.loading.shipped_bots import AllowedBots
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files.archives import MAX_MEGABYTES
from cardcore_tournaments.hosting.sandbox.layers import Area, Layers
from cardcore_tournaments.hosting.sandbox.masks import Mask, masks_for

HOME, USER = "/tmp/scratch", "bot"
WRITTEN_MEGABYTES, WRITTEN_FILES, MOST_THREADS = 256, 1000, 256
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# Not all of /usr is mounted, because containers often store their users' projects there.
_SYSTEM = (
    *(
        f"{root}/{name}"
        for root in ("", "/usr", "/usr/local")
        for name in ("bin", "lib", "lib64", "libexec", "share")
    ),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/java*"),
    *("/etc/os-release", "/etc/fonts"),
    # Numerical libraries read the description of the processors from these.
    *("/sys/devices/system/cpu", "/sys/devices/system/node"),
)
_INSTALLATION = ("bin", "lib", "lib64", "libexec", "share", "conf", "pyvenv.cfg")
# Without these, Python might not find itself or its packages.
_FOR_PYTHON = ("PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "NUMBA_CACHE_DIR")


class Contents(NamedTuple):
    """Lists what one bot's sandbox holds."""

    mounted: tuple[str, ...]
    """The files and folders that are mounted read-only. None lies inside another."""
    masks: tuple[Mask, ...]
    """The masks that hide this bot's withheld bots inside the mounted folders."""
    copied: tuple[str, ...]
    """The bot's own files that are copied. Beyond the size limit, the largest are mounted."""
    copied_bytes: int
    links: tuple[tuple[str, str], ...]
    """Each link in the working folder, with its target."""
    working: str
    layers: Layers
    search_path: str


def environment(user: Mapping[str, str]) -> dict[str, str]:
    kept = {name: user[name] for name in (*_FOR_PYTHON, "CARDCORE_COMPILED") if name in user}
    if entries := user.get("PYTHONPATH"):
        kept["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, entries.split(os.pathsep)))
    return kept | {"LANG": "C.UTF-8", "PATH": os.pathsep.join(_SYSTEM_PATH)}


def contents_for(entrant: Entrant, bot_folders: frozenset[str]) -> Contents:
    programs, search_path = _programs(entrant)
    installed = _outermost([*_installed(bot_folders), *programs])
    sizes = {file: os.path.getsize(file) if os.path.exists(file) else 0 for file in entrant.files}
    files = sorted(sizes, key=sizes.__getitem__)
    count = bisect_right([*accumulate(map(sizes.__getitem__, files))], MAX_MEGABYTES * 10**6)
    copied, mounted = tuple(files[:count]), _outermost([*installed, *files[count:]])
    size = sum(map(sizes.__getitem__, copied))
    working = str(entrant.main_file.parent if entrant.main_file else entrant.folder or HOME)
    own = Path(entrant.home or working)
    areas = _areas(own, installed, mounted, [*copied, working])
    # The overlay copies a file before changing it, so the quota allows for the bot's own files.
    layers = Layers(areas, (WRITTEN_MEGABYTES << 20) + size, WRITTEN_FILES + count)
    masks, links = masks_for(installed, AllowedBots(entrant.shipped_bots)), _links(entrant, working)
    return Contents(mounted, masks, copied, size, links, working, layers, search_path)


def _areas(
    own: Path, installed: Iterable[str], mounted: Sequence[str], copied: Iterable[str]
) -> tuple[Area, ...]:
    """Return the writable areas: /tmp and the bot's own folder, but not that folder's parents."""

    def inside(folder: Path, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(path for path in paths if folder in Path(path).parents)

    temporary = Path("/tmp")
    if own == temporary or own.is_relative_to(HOME):
        return (Area(str(temporary), inside(temporary, mounted)),)
    tops = {str(Path(*Path(path).parts[:3])) for path in inside(temporary, [*mounted, *copied])}
    shared = Area(str(temporary), (*sorted(tops - {HOME}), *inside(Path(HOME), mounted)))
    if own == own.parent or any(map(own.is_relative_to, installed)):
        return (shared,)
    return shared, Area(str(own), inside(own, mounted))


def _links(entrant: Entrant, working: str) -> tuple[tuple[str, str], ...]:
    """Return links that keep paths working from a hand-in's top or a command's original folder."""
    top = Path(entrant.home or entrant.folder or working)
    below = (Path(file).relative_to(top) for file in entrant.files if top in Path(file).parents)
    names = {path.parts[0] for path in below} if top != Path(working) else ()
    targets = [top / name for name in sorted(names)]
    if entrant.handed_in:
        # A notebook's extracted code is in another folder than the files named after it.
        beside = os.path.dirname(entrant.handed_in)
        targets += (Path(file) for file in entrant.files if os.path.dirname(file) == beside)
    return tuple((os.path.join(working, target.name), str(target)) for target in targets)


def _programs(entrant: Entrant) -> tuple[list[str], str]:
    """Return the paths of a command's programs and their libraries, and a PATH that finds them."""
    words = (os.path.join(entrant.folder, w) if os.sep in w else w for w in entrant.programs)
    programs = [Path(os.path.normpath(p)) for word in words if (p := shutil.which(word))]
    # A version manager's shim needs the user's settings, so use the system's program instead.
    programs = [p for p in programs if p.is_absolute() and p.parent.name != "shims"]
    programs = [program for program in programs if str(program) not in entrant.files]
    paths: list[str] = []
    for program in programs:
        real = program.resolve()
        paths += [str(program), str(real)]
        if real.parent.name == "bin" and real.parent.parent not in (Path.home(), Path.cwd()):
            paths += _installation(real.parent.parent)
        if (program.parent.parent / "pyvenv.cfg").is_file():
            paths += _installation(program.parent.parent)
    folders = [*(str(p.parent) for p in programs), os.path.dirname(sys.executable), *_SYSTEM_PATH]
    # The order of the user's PATH decides between two programs of the same name.
    order = os.get_exec_path()
    folders.sort(key=lambda folder: order.index(folder) if folder in order else -1)
    return paths, os.pathsep.join(dict.fromkeys(folders))


def check_not_installed(secrets: Iterable[Path], entrants: Iterable[Entrant]) -> None:
    """Raise InputError if one of these paths lies where every sandbox can read it."""
    installed = _installed(frozenset(entrant.folder for entrant in entrants if entrant.folder))
    for secret in secrets:
        for folder in filter(Path(os.path.realpath(secret)).is_relative_to, installed):
            raise InputError(
                f"The sandbox cannot hide {secret}, as every bot may read what is installed in "
                f"{folder}. Move it out of that folder."
            )


def _installation(prefix: str | Path) -> list[str]:
    return [path for name in _INSTALLATION if os.path.exists(path := os.path.join(prefix, name))]


@cache
def _installed(bot_folders: frozenset[str]) -> tuple[str, ...]:
    paths = [path for pattern in _SYSTEM for path in glob.glob(pattern)]
    for prefix in (sys.prefix, sys.base_prefix, Path(sys.executable).resolve().parents[1]):
        paths += _installation(prefix)
    paths += filter(os.path.isdir, (*site.getsitepackages(), site.getusersitepackages()))
    for entry in map(Path, sys.path):
        if entry.is_absolute() and not any(map(entry.is_relative_to, paths)):
            paths += map(str, _importable(entry, bot_folders))
    return _outermost([*paths, *map(os.path.realpath, paths)])


def _importable(entry: Path, bot_folders: Collection[str]) -> Iterator[Path]:
    """Yield only the importable parts of a `sys.path` entry, which may be somebody's project."""

    def holds_bots(folder: Path) -> bool:
        return any(Path(bots).is_relative_to(folder) for bots in bot_folders)

    if entry.name in ("site-packages", "dist-packages") or entry.is_file():
        yield entry
        return
    packages = [file.parent for file in entry.glob("*/__init__.py")]
    packages += (path for pattern in ("*-info", "*.libs", "*.so") for path in entry.glob(pattern))
    yield from (package for package in packages if not holds_bots(package))
    if not holds_bots(entry) and entry != Path.cwd():
        yield from entry.glob("*.py")


def _outermost(paths: Iterable[str]) -> tuple[str, ...]:
    kept: list[str] = []
    for path in sorted({*paths}, key=lambda path: path.split(os.sep)):
        if not (kept and path.startswith(kept[-1] + os.sep)):
            kept.append(path)
    return tuple(kept)
