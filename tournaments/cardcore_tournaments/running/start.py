"""Starts a run: builds its spec, opens or creates its results file, and checks its bots."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from cardcore import Game, InputError
from cardcore.engine.record import Fault
from cardcore.loading.registry import find_offer
from cardcore.model.wording import counted
from cardcore_tournaments.entries.entrants import BotError, Entrant
from cardcore_tournaments.hosting.pools.cluster import ClusterPool
from cardcore_tournaments.hosting.pools.foreground import ForegroundPool
from cardcore_tournaments.hosting.pools.local import LocalPool
from cardcore_tournaments.hosting.pools.pool import Pool, cores
from cardcore_tournaments.hosting.processes.watchdog import Limits
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.planning.limits import Isolation
from cardcore_tournaments.planning.run_spec import Entry, PluginRecord, RunSpec
from cardcore_tournaments.planning.secret_seeds import draw_seed
from cardcore_tournaments.running.file_watch import FileWatch
from cardcore_tournaments.running.fingerprints import with_digests
from cardcore_tournaments.running.isolation import Isolated, Purpose, isolate, with_files
from cardcore_tournaments.running.lock import runner_lock
from cardcore_tournaments.running.resuming import check_no_new_data, default_path, resumed_spec
from cardcore_tournaments.running.runner import Listener, Runner
from cardcore_tournaments.running.settings import Settings, Tournament
from cardcore_tournaments.storage.store import Store

_BESIDE = "To open a file beside the bot, use Path(__file__).with_name(...)."
_OWN_FILES = (
    "In the sandbox a bot has only its own files. A bot.py has its whole folder, and a loose file "
    "such as ann.py has the files named after it, such as ann.json or ann_model.pt."
)
_OWN_MODULES = (
    "A hand-in can import its own files and installed packages, but no other entrant's bot."
)


def _entry_of(entrant: Entrant) -> Entry:
    facts = entrant.name, entrant.kind, entrant.spec, entrant.settings, entrant.folder
    return Entry(
        *facts,
        entrant.digests,
        entrant.problem,
        isolation=entrant.isolation,
        is_hand_in=entrant.is_hand_in,
        home=entrant.home,
    )


def spec_for(
    game: Game,
    players: int,
    seed: int,
    entrants: Sequence[Entrant],
    schedule: str,
    featured: tuple[int, ...],
    partners: str = "copies",
) -> RunSpec:
    rules = game.rules(players)
    return RunSpec(
        game=game.name,
        players=players,
        seed=seed,
        rules=game.config,
        description=game.describe(players),
        sides=rules.sides,
        lowest_wins=rules.lowest_wins,
        clockwise=rules.clockwise,
        bots=tuple(map(_entry_of, entrants)),
        schedule=schedule,
        featured=featured,
        partners=partners,
        plugins=tuple(PluginRecord(file.path, file.digest) for file in game.plugins),
    )


def specify(
    tournament: Tournament, schedule: str, featured: int, purpose: Purpose, kept: bool
) -> tuple[RunSpec, Job, Isolated]:
    """Decide the seed and the isolation of a run, and list its bots' files where needed.

    The first `featured` entrants are a gauntlet's challenger, or the two bots of a comparison. A
    run that is `kept` can be resumed, so it records the digests of the bots' files.
    """
    settings, game, players = tournament.settings, tournament.game, tournament.players
    entrants = sorted(tournament.entrants, key=lambda entrant: entrant.name)
    places = tuple(map(entrants.index, tournament.entrants[:featured]))
    isolated = isolate(entrants, _chosen_isolation(settings), purpose, bool(settings.cluster))
    # These files hold the seed, so sandboxed bots must not see them.
    files = settings.out or "results/*.db", tournament.file
    secrets = [Path(file).expanduser() for file in files if file]
    is_listed = kept or bool(settings.cluster)
    entrants = with_files(isolated.entrants, secrets, tournament.others, is_listed)
    entrants = [*map(with_digests, entrants)] if kept else entrants
    seed = draw_seed() if settings.seed is None else settings.seed
    partners = settings.partners or "copies"
    spec = spec_for(game, players, seed, entrants, schedule, places, partners)
    limits = Limits() if settings.foreground else Limits.of(settings.move_time, settings.memory)
    return spec, Job(game.config, players, tuple(entrants), limits, game.plugins), isolated


def _chosen_isolation(settings: Settings) -> Isolation | None:
    if not settings.foreground:
        return settings.isolation
    if settings.cluster or settings.isolation in ("process", "sandbox"):
        flag = "--cluster" if settings.cluster else f"--isolation {settings.isolation}"
        raise InputError(f"--foreground runs every bot in this process. Drop {flag}.")
    return "worker"


def pool_for(settings: Settings, job: Job, listener: Listener) -> Pool:
    if settings.foreground:
        return ForegroundPool(job)
    return open_pool(job, settings.workers, settings.cluster, listener)


def open_pool(job: Job, workers: int | None, cluster: str | None, listener: Listener) -> Pool:
    if not cluster:
        return LocalPool(job, workers or cores())
    if workers:
        listener.say("'workers' is not used on a cluster, where every Dask thread plays games.")
    return ClusterPool(job, cluster, listener.say)


def why_not_loaded(entrant: Entrant, fault: Fault) -> str:
    message = fault.message.removeprefix("InputError: ")
    if entrant.kind == "file" and "line " not in message:
        places = re.findall(r'File "(.*)", line (\d+)', fault.traceback)
        folder = os.path.dirname(entrant.target)
        own = [f" ({Path(f).name}, line {n})" for f, n in places if f.startswith(folder)]
        message += own[-1] if own else ""
    elif output := fault.output.strip()[-300:]:
        message += f". Its last output: {output}"
    if message.startswith("FileNotFoundError"):
        message += f". {_OWN_FILES if entrant.isolation == 'sandbox' else _BESIDE}"
    elif message.startswith("ModuleNotFoundError") and entrant.is_hand_in:
        message += f". {_OWN_MODULES}"
    return message


def _check_bots(
    spec: RunSpec, job: Job, pool: Pool, watch: FileWatch, resumed: bool, listener: Listener
) -> RunSpec:
    """Load each bot once. A folder's bot that fails sits out, and any other raises BotError."""
    checks = {n: pool.submit("check", n) for n, bot in enumerate(spec.bots) if not bot.error}
    bots, errors = list(spec.bots), []
    for number, check in checks.items():
        (fault, uses, skipped), entrant = check.result(), job.entrants[number]
        for line in skipped:
            listener.warn(f"Skipped in the notebook of {entrant.name}: {line}")
        watch.note(uses)
        bots[number] = watch.with_uses(bots[number])
        if fault:
            why = why_not_loaded(entrant, fault)
            bots[number] = replace(bots[number], error=why, traceback=fault.traceback)
            is_compared = len(spec.featured) == 2 and number in spec.featured
            if resumed or is_compared or not entrant.optional:
                errors.append(f"The bot '{entrant.name}' ({entrant.spec}) cannot be loaded: {why}")
    if all(bot.error for bot in bots) and not errors:
        errors = ["None of the bots can be loaded.", *(f"{bot.name}: {bot.error}" for bot in bots)]
    if errors:
        raise BotError("\n".join(errors))
    return replace(spec, bots=tuple(bots))


def _caveat_of(entrant: Entrant, tournament: Tournament) -> str:
    """Return an installed bot's caveat about playing this game. No hand-in's code runs here."""
    offer = find_offer(registry(), "bot", entrant.target) if entrant.kind == "plugin" else None
    caveat = offer and getattr(offer.value, "_caveat_", None)
    return caveat(tournament.game.rules(tournament.players), entrant.options) if caveat else ""


@contextmanager
def open_run(
    tournament: Tournament,
    schedule: str,
    featured: int,
    listener: Listener,
    purpose: Purpose,
    kept: bool = True,
) -> Iterator[Runner]:
    settings = tournament.settings
    spec, job, isolated = specify(tournament, schedule, featured, purpose, kept)
    out = settings.out
    path = Path(out).expanduser() if out else default_path(spec, job.entrants, tournament)
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give --out a file, such as {path / 'results.db'}.")
    watch = FileWatch(job.entrants if kept else ())
    with ExitStack() as stack:
        stack.enter_context(runner_lock(path))
        if resumed := os.path.exists(path):
            store = stack.enter_context(Store(path))
            spec = resumed_spec(store, spec, job.entrants, tournament)
            job = replace(job, config=spec.rules)
            if spec.predates_correction(tournament.game):
                listener.say(
                    f"{path} keeps the rules that it began with, although their preset has since "
                    "been corrected. To play the corrected rules, choose another --out."
                )
        pool = stack.enter_context(closing(pool_for(settings, job, listener)))
        spec = _check_bots(spec, job, pool, watch, resumed, listener)
        if resumed:
            check_no_new_data(store, spec)
        else:
            store = stack.enter_context(Store.create(path, spec))
        runner = Runner(store, spec, pool, job, listener, watch)
        isolated.announce(listener, settings.foreground)
        games = counted(runner.state.blocks * spec.players, "game")
        so_far = f", which holds {games}" if resumed else ""
        listener.say(f"Seed {spec.seed}." + (f" Results go to {path}{so_far}." if kept else ""))
        for bot in spec.bots:
            if bot.error:
                listener.say(f"{bot.name} cannot be loaded, and sits out: {bot.error}")
        for entrant in job.entrants:
            if entrant.warning:
                listener.say(entrant.warning)
            if caveat := _caveat_of(entrant, tournament):
                listener.say(f"{entrant.name} {caveat}.")
        yield runner


def run_tournament(
    tournament: Tournament,
    listener: Listener,
    purpose: Purpose = Purpose.CONTEST,
    kept: bool = True,
) -> Path:
    settings = tournament.settings
    featured = int(settings.schedule == "gauntlet")
    with open_run(tournament, settings.schedule, featured, listener, purpose, kept) as runner:
        spec = runner.spec
        runner.play(settings.games or max(400, 100 * len(spec.bots) // spec.bots_per_table))
        return runner.store.path
