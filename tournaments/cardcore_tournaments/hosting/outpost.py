"""What travels to a cluster's worker, and what runs there."""

from __future__ import annotations

import json
import pickle
import tempfile
import threading
import zlib
from dataclasses import replace
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from cardcore import InputError
from cardcore_tournaments import sources
from cardcore_tournaments.entrants import Entrant, command_files, read_one
from cardcore_tournaments.hosting.job import Job
from cardcore_tournaments.hosting.loader import registry
from cardcore_tournaments.hosting.pool import LocalPool

# A runner that is killed cannot say goodbye, so a pool closes by itself when no work comes.
_IDLE_SECONDS = 10
_MOST_WORKERS = 256
_PACKAGES = ("cardcore", "cardcore_rules", "cardcore_tournaments")


@cache
def _build() -> str:
    """Two checkouts can differ under one version number."""
    folders = (Path(import_module(name).__path__[0]) for name in _PACKAGES)
    code = (file.read_bytes() for folder in folders for file in sorted(folder.rglob("*.py")))
    return format(zlib.crc32(b"".join(code).replace(b"\r", b"")), "08x")


@cache
def _version_of(need: str) -> str:
    kind, _, name = need.partition(" ")
    if kind in ("cardcore", "build"):
        return _build() if kind == "build" else metadata.version("cardcore")
    if (found := registry()._find(kind, name)) is None:
        raise InputError(f"has no plugin for the {kind} '{name}'. Install it there.")
    if kind == "bot":
        digests = sorted(read_one(name, registry()).digests.values())
        return f"{found[2].version} ({zlib.crc32(str(digests).encode()):08x})"
    return found[2].version


def requirements(job: Job) -> dict[str, str]:
    """What a worker must have installed, and in which version."""
    named = json.dumps(job.config)
    sections = [key for key in registry().offered("section") if f'"{key}":' in named]
    bots = (f"bot {entrant.target}" for entrant in job.entrants if entrant.kind == "plugin")
    needs = ["cardcore", "build", *(f"section {key}" for key in sections), *bots]
    return {need: _version_of(need) for need in needs}


def _luggage(entrant: Entrant) -> dict[str, tuple[bytes, int]]:
    """The files that go with a bot, and their modes, by path within its folder."""
    folder = Path(entrant.folder)
    if entrant.kind == "cmd":
        files = [folder / name for name in command_files(entrant.target, folder)]
    else:
        files = sources.data_files(Path(entrant.target), entrant.code) if entrant.code else []
    inside = (file for file in files if file.is_relative_to(folder) and ".." not in file.parts)
    data = {f.relative_to(folder).as_posix(): (f.read_bytes(), f.stat().st_mode) for f in inside}
    return data | {name: (code, 0o644) for name, code in entrant.code.items()}


def pack(job: Job) -> bytes:
    return zlib.compress(pickle.dumps((job, [*map(_luggage, job.entrants)])), 1)


class _Outpost:
    def __init__(self, parcel: bytes) -> None:
        job, luggage = pickle.loads(zlib.decompress(parcel))
        self.home = tempfile.TemporaryDirectory(prefix="cardcore-", ignore_cleanup_errors=True)
        entrants = []
        for number, (entrant, files) in enumerate(zip(job.entrants, luggage, strict=True)):
            folder = Path(self.home.name, str(number))
            folder.mkdir()
            for name, (data, mode) in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
                (folder / name).chmod(mode)
            entrants.append(replace(entrant, folder=str(folder)))
        self.pool = LocalPool(replace(job, entrants=tuple(entrants)), _MOST_WORKERS)
        self.busy = 0
        self.timer: threading.Timer | None = None


_outposts: dict[str, _Outpost] = {}
_lock = threading.Lock()


def _close(token: str, only_if_idle: bool) -> None:
    with _lock:
        outpost = _outposts.get(token)
        if outpost is None or (only_if_idle and outpost.busy):
            return
        del _outposts[token]
    if outpost.timer:
        outpost.timer.cancel()
    outpost.pool.close()
    outpost.home.cleanup()


def serve(needs: dict[str, str], token: str, parcel: bytes, message: bytes) -> bytes:
    """Answer one request of a run. An InputError completes the sentence "The worker …"."""
    for need, wanted in needs.items():
        if (have := _version_of(need)) != wanted:
            what = "cardcore build" if need == "build" else need
            raise InputError(f"has {what} {have}, not {wanted}. Install the same on every machine.")
    request, argument = pickle.loads(message)
    if request == "close":
        _close(token, only_if_idle=False)
    if request in ("greet", "close"):
        return b""
    with _lock:
        if token not in _outposts:
            _outposts[token] = _Outpost(parcel)
        outpost = _outposts[token]
        outpost.busy += 1
    try:
        return pickle.dumps(outpost.pool.run(request, argument))
    except InputError as error:
        raise InputError(f"failed: {error}") from None
    finally:
        with _lock:
            outpost.busy -= 1
            if outpost.timer:
                outpost.timer.cancel()
            outpost.timer = threading.Timer(_IDLE_SECONDS, _close, (token, True))
            outpost.timer.daemon = True
            outpost.timer.start()
