"""Finds the results file that a command should resume, and checks that resuming is safe."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from cardcore import InputError
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.planning.run_spec import SINGLE_GAME, Entry, RunSpec
from cardcore_tournaments.planning.secret_seeds import is_drawn
from cardcore_tournaments.running import fingerprints
from cardcore_tournaments.running.lock import runner_lock
from cardcore_tournaments.running.settings import Tournament
from cardcore_tournaments.storage.store import Store

_FOLDER = Path("results")


def _changes(
    stored: RunSpec, spec: RunSpec, entrants: Sequence[Entrant], tournament: Tournament
) -> Iterator[str]:
    """Yield the ways in which a run differs from a stored one.

    A setting that the user has not given takes its stored value, and so does not differ.
    """
    settings = tournament.settings
    if stored.predates_correction(tournament.game):
        spec = replace(spec, rules=stored.rules)
    spec = replace(spec, seed=stored.seed) if settings.seed is None else spec
    spec = replace(spec, partners=stored.partners) if settings.partners is None else spec
    yield from stored.changes(spec)
    by_name = {entrant.name: entrant for entrant in entrants}
    for entry in stored.bots:
        if entry.name in by_name:
            yield from fingerprints.changes(entry, by_name[entry.name])


def default_path(spec: RunSpec, entrants: Sequence[Entrant], tournament: Tournament) -> Path:
    """Return the path of this run's existing file in `results/`, or else an unused path there.

    If the user gave no seed, only an unfinished run can match.
    """
    game = re.sub(r"\W+", "-", spec.game.lower()).strip("-")[:40]
    settings = tournament.settings
    is_seeded = settings.seed is not None
    # A run with mixed partners has that in its name, so that a run with the default does not resume
    # it.
    prefixes = [game, f"{game}-mixed"] if settings.partners == "mixed" else [game]
    patterns = (f"{prefix}-{'[0-9a-f]' * 8}*.db" for prefix in prefixes)
    for path in sorted(path for pattern in patterns for path in _FOLDER.glob(pattern)):
        with suppress(InputError), Store(path) as store:
            is_open = is_seeded or (is_drawn(store.spec.seed) and not store.plan().finished)
            if is_open and not any(_changes(store.spec, spec, entrants, tournament)):
                if is_seeded:
                    return path
                with runner_lock(path):
                    return path
    stem = f"{prefixes[-1]}-{spec.fingerprint(is_seeded)}"
    names = (f"{stem}.db" if number == 1 else f"{stem}-{number}.db" for number in count(1))
    return next(path for name in names if not (path := _FOLDER / name).exists())


def resumed_spec(
    store: Store, spec: RunSpec, entrants: Sequence[Entrant], tournament: Tournament
) -> RunSpec:
    """Return the stored spec, updated with the bots as they are now.

    Raises InputError if the file holds a different run.
    """
    store.verify()
    if store.spec.schedule == SINGLE_GAME:
        raise InputError(
            f"{store.path} holds a person's game from `cardcore play`, and is never overwritten. "
            "Choose another --out."
        )
    _refuse(store, [*_changes(store.spec, spec, entrants, tournament)])
    bots = map(_as_it_is_now, store.spec.bots, spec.bots, entrants)
    return replace(store.spec, bots=tuple(bots), plugins=spec.plugins)


def _as_it_is_now(old: Entry, new: Entry, entrant: Entrant) -> Entry:
    if old.isolation and not fingerprints.counts_new_files(old, entrant):
        digests = old.digests
    else:
        digests = {name: old.digests[name] for name in old.loaded} | new.digests
    kept = {key: getattr(old, key) for key in ("error", "traceback", "loaded", "written")}
    return replace(new, digests=digests, **kept)


def check_no_new_data(store: Store, spec: RunSpec) -> None:
    """Raise InputError if a bot has loaded a file that it did not have when it last played."""
    _refuse(
        store,
        [
            fingerprints.change_of_files(new.name, files)
            for old, new in zip(store.spec.bots, spec.bots, strict=True)
            if old.isolation == "worker"
            if (files := {*new.loaded} - {*old.digests, *new.written})
        ],
    )


def _refuse(store: Store, changes: Sequence[str]) -> None:
    if changes:
        shown = "".join(f"\n  - {change}" for change in changes[:20])
        raise InputError(
            f"{store.path} already holds a different run, and is never overwritten:{shown}\n"
            "Undo those changes to resume the run, or choose another --out."
        )
