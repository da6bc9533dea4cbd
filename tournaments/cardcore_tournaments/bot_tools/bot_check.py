"""Checks a bot across games and table sizes for faults, speed, repeatability and strength."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from cardcore import Registry, load_game
from cardcore.model.wording import counted, listing, span
from cardcore_tournaments.entries.entrants import BotError, Entrant, name_apart
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.entries.specs import read_spec, usable
from cardcore_tournaments.hosting.pools.pool import cores
from cardcore_tournaments.output.display import duration, with_interval
from cardcore_tournaments.output.transcript import fault_reports
from cardcore_tournaments.rating.standings import Standing
from cardcore_tournaments.running.isolation import Purpose, isolate
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.settings import from_flags, gather
from cardcore_tournaments.running.start import run_tournament
from cardcore_tournaments.storage.stored_run import StoredRun

# Together these cover the hook, sealed bids, a shown card, no trump, special cards, calls and
# partners.
GAMES = ("oh-hell", "oh-well", "up-and-down", "oh-hell-hook", "jesters", "joker", "whist", "hearts")
OPPONENTS = ("random", "greedy", "heuristic", "search")
_NAME = "your bot"


class BotCheck:
    """Plays short runs with one bot, and reports what they show."""

    def __init__(
        self,
        entrant: Entrant,
        others: Sequence[Entrant],
        settings: Mapping[str, object],
        registry: Registry,
        say: Callable[[str], None],
    ) -> None:
        """Set up a check. `settings` are keys of a tournament file.

        `others` are the bots that were handed in beside this one.
        """
        self._others = others
        self.entrant, self.settings, self.registry, self.say = entrant, settings, registry, say
        self._numbers = count()

    def _play(
        self, folder: Path, game: str, players: int, rival: str, games: int, **more: object
    ) -> StoredRun:
        flags = {"game": game, "players": players, "games": games, "seed": 1, "workers": 1}
        flags |= {"bots": [rival], "out": folder / f"{next(self._numbers)}.db"}
        tournament = gather(None, {**flags, **self.settings, **more}, self.registry)
        entrants = [replace(self.entrant, name=_NAME), *tournament.entrants]
        tournament = replace(tournament, entrants=entrants, others=self._others)
        run = StoredRun(run_tournament(tournament, Listener(), Purpose.CHECKING, kept=False))
        if error := _own(run).error:
            raise BotError(f"The bot '{self.entrant.name}' cannot be loaded: {error}")
        return run

    def run(self, games: Sequence[str], strength_games: int) -> bool:
        """Return whether the bot is sound: it has no faults, and repeats its moves under a seed."""
        sizes = {game: load_game(game, self.registry).table_sizes for game in games or GAMES}
        first = next(iter(sizes))
        sound = self._fits_a_league()
        players = min(sizes[first], key=lambda size: abs(size - 4))
        with tempfile.TemporaryDirectory(prefix="cardcore-") as scratch:
            folder = Path(scratch)
            sound &= self._faults(folder, sizes, every_size=bool(games))
            sound &= self._repeats(folder, first, players)
            if strength_games:
                self._strength(folder, first, players, strength_games)
        self.say(f"\n{self.entrant.name} {'is sound' if sound else 'needs fixing'}.")
        return sound

    def _fits_a_league(self) -> bool:
        (listed,) = with_own_files([self.entrant], others=self._others)
        try:
            archives.check_size([archives.on_disk(Path(file)) for file in listed.files])
        except archives.Unusable as error:
            self.say(f"A league would not enter this bot. {error}\n")
            return False
        return True

    def _faults(self, folder: Path, sizes: dict[str, tuple[int, ...]], every_size: bool) -> bool:
        self.say("Faults and speed:")
        example = None
        for place, (game, allowed) in enumerate(sizes.items()):
            tried = allowed if every_size or not place else sorted({allowed[0], allowed[-1]})
            with ThreadPoolExecutor(cores()) as threads:
                play = partial(self._play, folder, game, rival="greedy", games=1)
                runs = list(threads.map(play, tried))
            rows = [_own(run) for run in runs]
            faults = sum(row.faults for row in rows)
            slowest = max(row.ms_per_move or 0 for row in rows)
            found = counted(faults, "fault") if faults else "no faults"
            self.say(f"  {game}, {span(tried)} players: {found}, {duration(slowest)} a move")
            example = example or next((run for run in runs if _own(run).faults), None)
        if example:
            # Save the results file, so that the `reproduce` command in the report works.
            kept = Path("results", f"check-{self.entrant.name}-{os.urandom(3).hex()}.db")
            kept.parent.mkdir(exist_ok=True)
            kept.write_bytes(example.path.read_bytes())
            self.say(f"\nIn {example.spec.game} for {example.players}:")
            for report in fault_reports(StoredRun(kept), _NAME, every=False):
                self.say(report)
        return example is None

    def _repeats(self, folder: Path, game: str, players: int) -> bool:
        """Play twice with one seed, and return whether the games are identical."""
        runs = (self._play(folder, game, players, "greedy", 2 * players) for _ in range(2))
        first, second = ([stored.record.deals for stored in run.games()] for run in runs)
        advice = "no. Use self.rng for random choices, not the clock or an unseeded generator."
        self.say(f"\nRepeats under a seed: {'yes' if first == second else advice}")
        return first == second

    def _strength(self, folder: Path, game: str, players: int, games: int) -> None:
        self.say(f"\nPoints a game ahead, at {game} for {players}, with the 95% interval:")
        for rival in OPPONENTS:
            # The search bot takes longer than all the others together, so it plays fewer games.
            length = games // 4 if rival == "search" else games
            run = self._play(folder, game, players, rival, max(length, 1), workers=cores())
            row = _own(run)
            lead = "benched" if row.benched else with_interval(row.margin, row.margin_high)
            self.say(f"  against {rival}: {lead} ({counted(row.games, 'game')})")


def check_bots(
    spec: str,
    games: Sequence[str],
    strength_games: int,
    settings: Mapping[str, object],
    registry: Registry,
    say: Callable[[str], None],
) -> bool:
    """Check every bot that `spec` names, and return whether all are sound.

    A single bot that cannot be loaded raises an error. Among several, it only counts as unsound.
    """
    entrants = name_apart(read_spec(spec, Path(), registry))
    given = {key: value for key, value in settings.items() if value is not None}
    isolated = isolate(entrants, from_flags(given).isolation, Purpose.CHECKING)
    say(isolated.describe())
    modes = (entrant.isolation for entrant in isolated.entrants if not entrant.problem)
    given["isolation"] = next(modes, "process")
    if len(entrants) == 1:
        return BotCheck(usable(entrants[0]), (), given, registry, say).run(games, strength_games)
    for game in games:
        load_game(game, registry)
    unsound = []
    for entrant in entrants:
        say(f"== {entrant.name} ==")
        try:
            check = BotCheck(usable(entrant), entrants, given, registry, say)
            if not check.run(games, strength_games):
                unsound.append(entrant.name)
        except BotError as error:
            say(f"{entrant.problem or error}\n\n{entrant.name} needs fixing.")
            unsound.append(entrant.name)
        say("")
    to_fix = f" To fix: {listing(unsound)}." if unsound else ""
    say(f"{len(entrants) - len(unsound)} of {len(entrants)} bots are sound.{to_fix}")
    return not unsound


def _own(run: StoredRun) -> Standing:
    return next(row for row in run.standings if row.name == _NAME)
