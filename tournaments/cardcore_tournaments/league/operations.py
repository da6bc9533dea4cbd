"""Creates and changes a league. A lock allows only one command to change it at a time."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from cardcore import Game, InputError, Registry
from cardcore.loading.game import GameSource
from cardcore.loading.plugin_files import GivenPlugins, read_plugins
from cardcore.loading.registry import find_offer, with_plugins
from cardcore.model.wording import listing, span
from cardcore_tournaments.entries.specs import as_spec
from cardcore_tournaments.hosting.seats.starting import sandbox_obstacle
from cardcore_tournaments.league.intake import corrections
from cardcore_tournaments.league.intake.enrolling import enrol
from cardcore_tournaments.league.intake.entering import Added, Registrar
from cardcore_tournaments.league.intake.filing import Filer
from cardcore_tournaments.league.intake.news import news_of_hand_ins, news_of_roster
from cardcore_tournaments.league.intake.reading import path_from, read_hand_ins
from cardcore_tournaments.league.play import playing
from cardcore_tournaments.league.play.lineup import FOR_THE_WHOLE_LEAGUE, Lineup
from cardcore_tournaments.league.records import catalogue_file
from cardcore_tournaments.league.records.catalogue import Catalogue
from cardcore_tournaments.league.records.catalogue_file import read_ledger, write_ledger
from cardcore_tournaments.league.records.copies import SCRATCH
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.plugin_copies import copy_path, keep_copy
from cardcore_tournaments.league.records.reasons import unassigned_lines, why_not_entered
from cardcore_tournaments.league.records.settings import (
    LeagueEvent,
    read_settings,
    slug,
    write_settings,
)
from cardcore_tournaments.league.sheets.roster import read_roster
from cardcore_tournaments.planning.secret_seeds import draw_seed
from cardcore_tournaments.running.lock import runner_lock
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.settings import MAX_BOTS, from_flags, game_for_workers

ANCHORS = ("random", "heuristic")
AnyPath = str | os.PathLike[str]


def create(
    folder: Path,
    games: Sequence[GameSource],
    players: Sequence[int],
    anchors: Sequence[str],
    seed: int | None,
    isolation: str | None,
    listener: Listener,
    plugins: GivenPlugins = (),
) -> None:
    """Create a league in a new or empty folder.

    The catalogue is written last, so that an incomplete folder is never mistaken for a league.
    """
    given = from_flags({"seed": seed, "isolation": isolation})
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        what = "a league already" if (folder / catalogue_file.FILE).exists() else "not empty"
        raise InputError(f"{folder} is {what}, and was left untouched. Choose a new folder.")
    files = read_plugins(plugins)
    registry = with_plugins(Registry(), files)
    loaded = [(source, game_for_workers(source, registry)) for source in games or ["oh-hell"]]
    seed = draw_seed() if given.seed is None else given.seed
    ledger = Ledger(Catalogue(seed, seed_is_chosen=given.seed is not None))
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".new-", dir=folder) as scratch:
            draft = Path(scratch)
            events = _events(draft, loaded, players, registry, listener)
            used = [file for _, game in loaded for file in game.plugins]
            for file in dict.fromkeys([*files, *used]):
                keep_copy(file, draft)
                if file not in used:
                    listener.warn(f"No game's rules use a section of the plugin {file.name}.")
            registrar = Registrar(draft, ledger, (), registry, listener.say)
            exports = read_hand_ins(anchors or ANCHORS, draft, ledger, registry, listener.say)
            names = _anchor_names(ledger, registrar.enter(exports))
            shutil.rmtree(draft / SCRATCH, ignore_errors=True)
            write_settings(draft, events, names, given.isolation or "sandbox")
            read_settings(draft, names)
            for path in [*draft.iterdir()]:
                path.rename(folder / path.name)
    except InputError:
        if is_new:
            shutil.rmtree(folder)
        raise
    write_ledger(ledger, folder)
    if given.isolation in (None, "sandbox") and (obstacle := sandbox_obstacle()):
        listener.warn(
            f"The league cannot play on this machine yet. {obstacle} {FOR_THE_WHOLE_LEAGUE}"
        )


def _events(
    folder: Path,
    games: Sequence[tuple[GameSource, Game]],
    players: Sequence[int],
    registry: Registry,
    listener: Listener,
) -> list[LeagueEvent]:
    """Return an event for each game and allowed table size, and copy the user's rule files."""
    events = []
    for given, game in games:
        sizes = [n for n in players if n in game.table_sizes] if players else [game.rules().players]
        if not sizes:
            listener.say(f"{game.name} is left out: it is for {span(game.table_sizes)} players.")
            continue
        file = Path(given) if isinstance(given, str | os.PathLike) else None
        if file and find_offer(registry, "game", game.name) and not os.path.isfile(file):
            source = game.name
        else:
            source = f"rules/{slug(file.stem if file else game.name)}.yaml"
            text = yaml.safe_dump(game.config, allow_unicode=True, sort_keys=False)
            (folder / "rules").mkdir(exist_ok=True)
            if (folder / source).exists() and (folder / source).read_text("utf-8") != text:
                name = file.name if file else game.name
                raise InputError(f"Two rule files are named {name}. Rename one.")
            (folder / source).write_text(text, encoding="utf-8")
        plugins = tuple(map(copy_path, game.plugins))
        events += [LeagueEvent("", source, size, 1, plugins) for size in sizes]
    if not events:
        raise InputError(f"No game is for {listing(players, 'or')} players. Change --players.")
    return [*dict.fromkeys(events)]


def _anchor_names(ledger: Ledger, added: Sequence[Added]) -> list[str]:
    entrants = {ledger.entrant_of(one.submission).name: one.submission.version for one in added}
    for name, key in entrants.items():
        if problem := ledger.versions[key].problem:
            raise InputError(f"The anchor {name} cannot be entered. {problem}")
    if len(entrants) < 2:
        raise InputError(
            "A scale needs two different anchors, the weaker first, as in: --anchor random "
            "--anchor heuristic"
        )
    return [*entrants]


class LeagueWriter:
    """Changes a league under its lock. Each method does what the command of its name does."""

    def __init__(self, folder: Path, listener: Listener, tell: Callable[[str], None]) -> None:
        """Send progress and warnings to `listener`, and each line of a result to `tell`."""
        self.folder, self._listener, self._tell = folder, listener, tell

    @contextmanager
    def _writing(self) -> Iterator[Ledger]:
        folder = self.folder
        # Check before locking, so that no lock file is left in a folder that is not a league.
        read_ledger(folder)
        if not os.access(folder, os.W_OK):
            raise InputError(
                f"The league {folder} is read-only for you. Copy it, or ask its owner."
            )
        busy = f"The league {folder} is in use by another command. Wait for it to end."
        with runner_lock(folder / "league", busy):
            # A command that was killed may have left its scratch folder behind.
            shutil.rmtree(folder / SCRATCH, ignore_errors=True)
            try:
                yield read_ledger(folder)
            finally:
                shutil.rmtree(folder / SCRATCH, ignore_errors=True)

    def add(
        self,
        *specs: AnyPath,
        roster: AnyPath | None = None,
        plugins: GivenPlugins = (),
        isolation: str | None = None,
    ) -> list[str]:
        """Add bots, folders of bots, or Moodle or Canvas exports to the league.

        `roster` is a CSV file of the class, and `plugins` are plugin files to copy into the league.
        `isolation` overrides the league's setting while the new bots are test-loaded.

        Returns the names of the entrants that have a new version, or whose earlier version has
        become current again.
        """
        folder, listener, texts = self.folder, self._listener, [*map(as_spec, specs)]
        given, registry = from_flags({"isolation": isolation}), Registry()
        if sheet := next((spec for spec in texts if spec.lower().endswith(".csv")), None):
            raise InputError(f"{sheet} is not a bot. To add a roster, use: --roster {sheet}")
        file = None if roster is None else Path(roster)
        rule_files = read_plugins(plugins)
        # Refuse a plugin that does not load, before anything is written.
        with_plugins(registry, rule_files)
        with self._writing() as ledger:
            for plugin in rule_files:
                self._tell(
                    f"Kept {plugin.name} as {keep_copy(plugin, folder)}. To use it, list that "
                    "path under the 'plugins' of a new event in league.yaml."
                )
            # The anchors are not checked here, since this call may be adding a new one.
            settings, catalogue = read_settings(folder), ledger.catalogue
            registrar = Registrar(folder, ledger, settings.anchors, registry, listener.say)
            registrar.notice_upgrades()
            stood = {ledger.current(entrant).id for entrant in ledger.entered()}
            if file:
                catalogue.roster_files = sorted({*catalogue.roster_files, path_from(folder, file)})
            exports = read_hand_ins(texts, folder, ledger, registry, listener.say)
            hand_ins = [hand_in for export in exports for hand_in in export]
            names = ledger.known_names() | {submission.name for submission, _ in hand_ins}
            enrolment = enrol(ledger, read_roster(file, names), hand_ins) if file else None
            confirms_names = bool(enrolment and enrolment.is_new and not enrolment.is_outdated)
            news = Filer(ledger, settings.anchors).refile(confirms_names)
            added = registrar.enter(exports)
            news += Filer(ledger, settings.anchors).refile(confirms_names)
            if (size := sum(not entrant.is_retired for entrant in ledger.entered())) > MAX_BOTS:
                raise InputError(f"{size:,} entrants are past the limit of {MAX_BOTS:,}.")
            write_ledger(ledger, folder)
            added = [*{one.submission.version: one for one in reversed(added)}.values()][::-1]
            fresh = (one.submission.version for one in added if one.is_new or one.is_repaired)
            if untried := [v for key in fresh if not (v := ledger.versions[key]).problem]:
                try:
                    lineup = Lineup(folder, ledger, settings, registry, given.isolation)
                    lineup.try_loading(untried, listener)
                except InputError as error:
                    why = " ".join(str(error).split())
                    listener.say(f"The bots are entered, but could not be tried here. {why}")
        news += news_of_hand_ins(ledger, added, stood) if specs else ()
        news += news_of_roster(enrolment) if enrolment else ()
        for line in news + unassigned_lines(ledger, ledger.unassigned(settings.anchors)):
            self._tell(line)
        entrants = ((ledger.entrant_of(one.submission), one.is_new) for one in added)
        return [e.name for e, is_new in entrants if is_new or ledger.current(e).id not in stood]

    def retire(self, *names: str) -> None:
        """Stop these entrants from playing. Their games are kept."""
        with self._writing() as ledger:
            anchors = read_settings(self.folder).anchors
            retired = [corrections.retire(ledger, name, anchors) for name in names]
            write_ledger(ledger, self.folder)
        self._tell(f"Retired {listing(retired)}.")

    def assign(self, entrant: str, person: str) -> None:
        """Give an entrant, or one version such as `"Ann Lee v2"`, to its owner.

        `person` is a student's id or name, a group, or another entrant to merge with. Any other
        name renames the entrant.
        """
        with self._writing() as ledger:
            news = corrections.assign(ledger, entrant, person, read_settings(self.folder).anchors)
            write_ledger(ledger, self.folder)
        self._tell(news)

    def use(self, name: str, version: int) -> None:
        """Make this version the entrant's current one, until a new hand-in arrives.

        A benched version or a retired entrant plays again.
        """
        with self._writing() as ledger:
            chosen = corrections.use(ledger, name, version)
            write_ledger(ledger, self.folder)
        why = why_not_entered(chosen, ledger)
        label = ledger.label(chosen)
        self._tell(f"{label} is the current version until a new hand-in arrives. {why}".strip())

    def play(
        self,
        games: int = 100,
        *,
        workers: int | None = None,
        cluster: str | None = None,
        isolation: str | None = None,
    ) -> int:
        """Play until every current version has at least `games` games in every event.

        `workers` is the number of processes, `cluster` is the address of a Dask scheduler, and
        `isolation` overrides the league's setting. Returns the number of games played.
        """
        given = from_flags({"games": games, "workers": workers, "isolation": isolation})
        folder, listener, registry = self.folder, self._listener, Registry()
        with self._writing() as ledger:
            settings = read_settings(folder, [own.name for own in ledger.entered()], to_play=True)
            for name in settings.anchors:
                ledger.named[name].is_retired = False
            Registrar(folder, ledger, settings.anchors, registry, listener.say).notice_upgrades()
            lineup = Lineup(folder, ledger, settings, registry, given.isolation)
            return playing.play(lineup, given.games or games, given.workers, cluster, listener)
