"""What changes a league: making it, adding and retiring bots, and playing. One writer at a time."""

import os
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from cardcore import Game, InputError, Registry, load_game
from cardcore.loading.registry import find_offer
from cardcore.model.wording import listing, span, suggest
from cardcore_tournaments.hosting.seats.starting import sandbox_obstacle
from cardcore_tournaments.league.intake.entering import Added, Registrar
from cardcore_tournaments.league.intake.roster import read_roster
from cardcore_tournaments.league.play import playing
from cardcore_tournaments.league.play.lineup import FOR_THE_WHOLE_LEAGUE, Lineup
from cardcore_tournaments.league.records import catalogue as catalogue_file
from cardcore_tournaments.league.records.catalogue import Catalogue
from cardcore_tournaments.league.records.settings import read_settings, slug, write_settings
from cardcore_tournaments.planning.secret_seeds import draw_seed
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.settings import MAX_BOTS, from_flags
from cardcore_tournaments.storage.store import runner_lock

ANCHORS = ("random", "heuristic")


def create(
    folder: Path,
    games: Sequence[str],
    players: Sequence[int],
    anchors: Sequence[str],
    seed: int | None,
    isolation: str | None,
    listener: Listener,
) -> None:
    """Make a league. Its catalogue is written last, so no half-made folder passes for one."""
    given = from_flags({"seed": seed, "isolation": isolation})
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        what = "a league already" if (folder / catalogue_file.FILE).exists() else "not empty"
        raise InputError(f"{folder} is {what}, and was left untouched. Choose a new folder.")
    registry = Registry()
    loaded = {name: load_game(name, registry) for name in games or ["oh-hell"]}
    seed = draw_seed() if given.seed is None else given.seed
    catalogue = Catalogue(seed, seed_is_chosen=given.seed is not None)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".new-", dir=folder) as scratch:
            draft = Path(scratch)
            events = _events(draft, loaded, players, registry, listener)
            added = Registrar(draft, catalogue, (), registry, listener.say).add(anchors or ANCHORS)
            names = _anchor_names(catalogue, added)
            write_settings(draft, events, names, given.isolation or "sandbox")
            read_settings(draft, names)
            for path in [*draft.iterdir()]:
                path.rename(folder / path.name)
    except InputError:
        if is_new:
            shutil.rmtree(folder)
        raise
    catalogue.write(folder)
    if given.isolation in (None, "sandbox") and (obstacle := sandbox_obstacle()):
        listener.warn(
            f"The league cannot play on this machine yet. {obstacle} {FOR_THE_WHOLE_LEAGUE}"
        )


def _events(
    folder: Path,
    games: dict[str, Game],
    players: Sequence[int],
    registry: Registry,
    listener: Listener,
) -> list[tuple[str, int]]:
    """A game and a size for each pair that fits. A user's rules are copied into the league."""
    events = []
    for given, game in games.items():
        sizes = [n for n in players if n in game.table_sizes] if players else [game.rules().players]
        if not sizes:
            listener.say(f"{game.name} is left out: it is for {span(game.table_sizes)} players.")
            continue
        if find_offer(registry, "game", game.name) and not os.path.isfile(given):
            source = game.name
        else:
            source = f"rules/{slug(Path(given).stem)}.yaml"
            text = yaml.safe_dump(game.config, allow_unicode=True, sort_keys=False)
            (folder / "rules").mkdir(exist_ok=True)
            if (folder / source).exists() and (folder / source).read_text("utf-8") != text:
                raise InputError(f"Two files of rules are named {Path(given).name}. Rename one.")
            (folder / source).write_text(text, encoding="utf-8")
        events += [(source, size) for size in sizes]
    if not events:
        raise InputError(f"No game is for {listing(players, 'or')} players. Choose another size.")
    return [*dict.fromkeys(events)]


def _anchor_names(catalogue: Catalogue, added: Sequence[Added]) -> list[str]:
    versions = [catalogue.versions[one.place] for one in added]
    for version in versions:
        if version.problem:
            raise InputError(f"The anchor {version.name} cannot be entered. {version.problem}")
    if len(versions) < 2:
        raise InputError(
            "A scale needs two different anchors, the weaker first, as in: --anchor random "
            "--anchor heuristic"
        )
    return [version.name for version in versions]


@contextmanager
def _writing(folder: Path) -> Iterator[Catalogue]:
    # Before the lock, so that nothing is written in a folder that is no league.
    Catalogue.read(folder)
    if not os.access(folder, os.W_OK):
        raise InputError(f"The league {folder} is read-only for you. Copy it, or ask its owner.")
    busy = f"The league {folder} is in use by another command. Wait for it to end."
    with runner_lock(folder / "league", busy):
        # An `add` that was killed leaves these behind.
        for stale in folder.glob(".unpacked-*"):
            shutil.rmtree(stale, ignore_errors=True)
        yield Catalogue.read(folder)


def add(
    folder: Path,
    specs: Sequence[str],
    roster: Path | None,
    isolation: str | None,
    listener: Listener,
) -> tuple[Catalogue, list[Added]]:
    given, registry = from_flags({"isolation": isolation}), Registry()
    if sheet := next((spec for spec in specs if spec.lower().endswith(".csv")), None):
        raise InputError(f"{sheet} is no bot. Give a roster as: --roster {sheet}")
    with _writing(folder) as catalogue:
        # An anchor that was just written into the file may be the very bot to add.
        settings = read_settings(folder, None)
        if roster:
            catalogue.roster = read_roster(roster)
            catalogue.roster_files = sorted({*catalogue.roster_files, _from(folder, roster)})
        registrar = Registrar(folder, catalogue, settings.anchors, registry, listener.say)
        registrar.notice_upgrades()
        added = registrar.add(specs)
        if (entrants := len(catalogue.current()) - len(catalogue.retired)) > MAX_BOTS:
            raise InputError(f"{entrants:,} entrants are past the limit of {MAX_BOTS:,}.")
        catalogue.write(folder)
        versions = {one.place: catalogue.versions[one.place] for one in added if one.is_new}
        if untried := [place for place, version in versions.items() if not version.problem]:
            try:
                lineup = Lineup(folder, catalogue, settings, registry, given.isolation)
                lineup.try_loading(untried, listener)
            except InputError as error:
                why = " ".join(str(error).split())
                listener.say(f"The bots are entered, but could not be tried here. {why}")
        return catalogue, added


def _from(folder: Path, file: Path) -> str:
    """Give a file's path from the league, so that the two can be moved together."""
    with suppress(ValueError):
        return os.path.relpath(os.path.realpath(file), os.path.realpath(folder))
    # On Windows, no path leads from one drive to another.
    return os.path.abspath(file)


def retire(folder: Path, names: Sequence[str]) -> None:
    with _writing(folder) as catalogue:
        anchors, current = read_settings(folder, None).anchors, catalogue.current()
        for name in (unicodedata.normalize("NFC", name) for name in names):
            if name not in current:
                raise InputError(f"There is no entrant '{name}'. {suggest(name, current)}"[:500])
            if name in anchors:
                raise InputError(f"{name} is an anchor. Take it out of league.yaml first.")
            if name not in catalogue.retired:
                catalogue.retired.append(name)
        catalogue.write(folder)


def play(
    folder: Path,
    games: int,
    workers: int | None,
    cluster: str | None,
    isolation: str | None,
    listener: Listener,
) -> int:
    given = from_flags({"games": games, "workers": workers, "isolation": isolation})
    registry = Registry()
    with _writing(folder) as catalogue:
        settings = read_settings(folder, [*catalogue.current()], to_play=True)
        catalogue.retired = [name for name in catalogue.retired if name not in settings.anchors]
        Registrar(folder, catalogue, settings.anchors, registry, listener.say).notice_upgrades()
        lineup = Lineup(folder, catalogue, settings, registry, given.isolation)
        return playing.play(lineup, given.games or games, given.workers, cluster, listener)
