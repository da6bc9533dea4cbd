"""Packs a job for a cluster's workers, and serves the runner's requests on each of them."""

import json
import os
import pickle
import sys
import tempfile
import threading
import zlib
from dataclasses import replace
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from cardcore import InputError
from cardcore.loading.registry import find_offer, plugins_of, with_plugins
from cardcore_tournaments.entries import commands
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files.archives import MAX_MEGABYTES, megabytes, on_disk
from cardcore_tournaments.entries.own_files import check_copyable
from cardcore_tournaments.entries.specs import read_one
from cardcore_tournaments.hosting.pools.local import LocalPool
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.workers.job import Job

# A runner that is killed cannot close its pools, so a pool closes itself when no work arrives.
_IDLE_SECONDS = 10
_MOST_WORKERS = 256
_PACKAGES = ("cardcore", "cardcore_rules", "cardcore_tournaments")


@cache
def _build() -> str:
    """Return a checksum of cardcore's source, since two checkouts can share a version number."""
    folders = (Path(import_module(name).__path__[0]) for name in _PACKAGES)
    code = (file.read_bytes() for folder in folders for file in sorted(folder.rglob("*.py")))
    return format(zlib.crc32(b"".join(code).replace(b"\r", b"")), "08x")


@cache
def _version_of(need: str) -> str:
    kind, _, name = need.partition(" ")
    if kind == "Python":
        # Sums of floats and random numbers can differ between Python's feature releases.
        return "{}.{}".format(*sys.version_info)
    if kind in ("cardcore", "build"):
        return _build() if kind == "build" else metadata.version("cardcore")
    if (found := find_offer(registry(), kind, name)) is None:
        raise InputError(f"has no plugin for the {kind} '{name}'. Install it there.")
    if kind == "bot":
        digests = sorted(read_one(name, registry()).digests.values())
        return f"{found.plugin.version} ({zlib.crc32(str(digests).encode()):08x})"
    return found.plugin.version


def requirements(job: Job) -> dict[str, str]:
    """Return what a worker must have installed, with the version of each item."""
    named = json.dumps(job.config)
    # Plugin files are sent with the job, so only installed plugins are required.
    installed = (p for p in plugins_of(with_plugins(registry(), job.plugins)) if not p.file)
    offered = (key for plugin in installed for key in plugin.offers.get("section", {}))
    sections = [key for key in offered if f'"{key}":' in named]
    bots = (f"bot {entrant.target}" for entrant in job.entrants if entrant.kind == "plugin")
    needs = ["cardcore", "Python", "build", *(f"section {key}" for key in sections), *bots]
    return {need: _version_of(need) for need in needs}


def bot_files(entrant: Entrant) -> dict[str, tuple[bytes, int]]:
    """Return the contents and the mode of each of a bot's files, by its path on this machine."""
    check_copyable(entrant)
    files = {file: on_disk(Path(file)) for file in entrant.files}
    if (size := megabytes(files.values())) > MAX_MEGABYTES:
        raise InputError(
            f"The files of '{entrant.name}' take {size:,.0f} MB, which is over the limit of "
            f"{MAX_MEGABYTES} MB for a cluster. Leave out what the bot does not need to play."
        )
    code = {str(Path(entrant.folder, name)): (text, 0o644) for name, text in entrant.code.items()}
    return {path: (file.read(), file.mode) for path, file in files.items()} | code


def pack(job: Job) -> bytes:
    return zlib.compress(pickle.dumps((job, [*map(bot_files, job.entrants)])), 1)


def _unpack(entrant: Entrant, files: dict[str, tuple[bytes, int]], root: Path) -> Entrant:
    """Write a bot's files below `root`, which stands for the root of the runner's machine."""

    def moved(path: str) -> str:
        return path and str(root.joinpath(*Path(path).parts[1:]))

    for path, (data, mode) in files.items():
        (file := Path(moved(path))).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        file.chmod(mode)
    own = [*map(moved, files)]
    if entrant.kind == "cmd":
        os.makedirs(moved(entrant.folder), exist_ok=True)
        if any(map(os.path.isabs, commands.split(entrant.target))):
            # A command with an absolute path expects its files at that path on every machine.
            own += entrant.files
    return replace(
        entrant,
        folder=moved(entrant.folder),
        home=moved(entrant.home),
        handed_in=moved(entrant.handed_in),
        files=tuple(own),
        option_files={key: moved(file) for key, file in entrant.option_files.items()},
    )


class _HostedRun:
    """Unpacks one run's bots on this machine, and holds the pool that plays them."""

    def __init__(self, packed_job: bytes) -> None:
        job, files_by_bot = pickle.loads(zlib.decompress(packed_job))
        self.home = tempfile.TemporaryDirectory(prefix="cardcore-", ignore_cleanup_errors=True)
        entrants = (
            _unpack(entrant, files_by_bot[number], Path(self.home.name, str(number)))
            for number, entrant in enumerate(job.entrants)
        )
        self.pool = LocalPool(replace(job, entrants=tuple(entrants)), _MOST_WORKERS)
        self.busy = 0
        self.timer: threading.Timer | None = None


_hosted_runs: dict[str, _HostedRun] = {}
_lock = threading.Lock()


def _close(token: str, only_if_idle: bool) -> None:
    with _lock:
        hosted = _hosted_runs.get(token)
        if hosted is None or (only_if_idle and hosted.busy):
            return
        del _hosted_runs[token]
    if hosted.timer:
        hosted.timer.cancel()
    hosted.pool.close()
    hosted.home.cleanup()


def serve(needs: dict[str, str], token: str, packed_job: bytes, message: bytes) -> bytes:
    """Serve one request of a run. An InputError's text completes the sentence "The worker …"."""
    for need, wanted in needs.items():
        if (have := _version_of(need)) != wanted:
            what = "cardcore build" if need == "build" else need
            raise InputError(
                f"has {what} {have}, not {wanted}. Install the same version on every machine."
            )
    request, argument = pickle.loads(message)
    if request == "close":
        _close(token, only_if_idle=False)
    if request in ("greet", "close"):
        return b""
    with _lock:
        if token not in _hosted_runs:
            _hosted_runs[token] = _HostedRun(packed_job)
        hosted = _hosted_runs[token]
        hosted.busy += 1
    try:
        return pickle.dumps(hosted.pool.run(request, argument))
    except InputError as error:
        raise InputError(f"failed: {error}") from None
    finally:
        with _lock:
            hosted.busy -= 1
            if hosted.timer:
                hosted.timer.cancel()
            hosted.timer = threading.Timer(_IDLE_SECONDS, _close, (token, True))
            hosted.timer.daemon = True
            hosted.timer.start()
