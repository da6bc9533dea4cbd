"""Tries one bot across games and table sizes: its faults, speed, repeatability and strength."""

import os
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

from cardcore import Registry, load_game
from cardcore.errors import counted, span
from cardcore_tournaments.display import duration, with_interval
from cardcore_tournaments.entrants import read_one
from cardcore_tournaments.hosting.pool import cores
from cardcore_tournaments.opening import run_tournament
from cardcore_tournaments.results import Results
from cardcore_tournaments.runner import Listener
from cardcore_tournaments.settings import gather
from cardcore_tournaments.standings import Standing
from cardcore_tournaments.transcript import fault_reports

# Between them: the hook, sealed bids, a shown card, no trump, special cards, calls and partners.
GAMES = ("oh-hell", "oh-well", "up-and-down", "oh-hell-hook", "jesters", "joker", "whist", "hearts")
OPPONENTS = ("random", "greedy", "heuristic", "search")
_NAME = "your bot"


class Checkup:
    def __init__(
        self, spec: str, move_time: float | None, registry: Registry, say: Callable[[str], None]
    ) -> None:
        self.entrant = read_one(spec, registry)
        self.move_time, self.registry, self.say = move_time, registry, say
        self._numbers = count()

    def _play(
        self, folder: Path, game: str, players: int, rival: str, games: int, **more: object
    ) -> Results:
        flags = {"game": game, "players": players, "games": games, "seed": 1, "workers": 1}
        flags |= {"bots": [f"{_NAME}={self.entrant.spec}", rival], "move_time": self.move_time}
        flags |= {"out": folder / f"{next(self._numbers)}.db", **more}
        return Results(run_tournament(gather(None, flags, self.registry), Listener()))

    def run(self, games: Sequence[str], strength_games: int) -> bool:
        """Whether the bot is sound: no faults, and the same moves under the same seed."""
        sizes = {game: load_game(game, self.registry).table_sizes for game in games or GAMES}
        first = next(iter(sizes))
        players = min(sizes[first], key=lambda size: abs(size - 4))
        with tempfile.TemporaryDirectory(prefix="cardcore-") as scratch:
            folder = Path(scratch)
            sound = self._faults(folder, sizes, every_size=bool(games))
            sound &= self._repeats(folder, first, players)
            if strength_games:
                self._strength(folder, first, players, strength_games)
        self.say(f"\n{self.entrant.name} {'is sound' if sound else 'needs mending'}.")
        return sound

    def _faults(self, folder: Path, sizes: dict[str, tuple[int, ...]], every_size: bool) -> bool:
        self.say("Faults and speed:")
        example = None
        for place, (game, allowed) in enumerate(sizes.items()):
            tried = allowed if every_size or not place else sorted({allowed[0], allowed[-1]})
            with ThreadPoolExecutor(cores()) as threads:
                play = partial(self._play, folder, game, rival="greedy", games=1)
                runs = list(threads.map(play, tried))
            rows = [_own(results) for results in runs]
            faults, slowest = (
                sum(row.faults for row in rows),
                max(row.ms_per_move or 0 for row in rows),
            )
            found = counted(faults, "fault") if faults else "no faults"
            self.say(f"  {game}, {span(tried)} players: {found}, {duration(slowest)} a move")
            example = example or next(
                (r for r, row in zip(runs, rows, strict=True) if row.faults), None
            )
        if example:
            # The file is kept, so that the command in the report works.
            kept = Path("results", f"check-{self.entrant.name}-{os.urandom(3).hex()}.db")
            kept.parent.mkdir(exist_ok=True)
            kept.write_bytes(example.path.read_bytes())
            self.say(f"\nIn {example.game} for {example.players}:")
            for report in fault_reports(Results(kept), _NAME, every=False):
                self.say(report)
        return example is None

    def _repeats(self, folder: Path, game: str, players: int) -> bool:
        """Played once with a shared process and once with fresh ones, it must do the same."""
        first, second = (
            [
                stored.record.deals
                for stored in self._play(
                    folder, game, players, "greedy", 2 * players, isolation=mode
                )
            ]
            for mode in ("worker", "process")
        )
        advice = "no. Use self.rng for luck, not the clock, and keep nothing between games."
        self.say(f"\nRepeats under a seed: {'yes' if first == second else advice}")
        return first == second

    def _strength(self, folder: Path, game: str, players: int, games: int) -> None:
        self.say(f"\nPoints a game ahead, at {game} for {players}, with the 95% interval:")
        for rival in OPPONENTS:
            # The search bot thinks for longer than the rest together.
            length = games // 4 if rival == "search" else games
            results = self._play(folder, game, players, rival, max(length, 1), workers=cores())
            row = _own(results)
            verdict = "benched" if row.benched else with_interval(row.margin, row.margin_high)
            self.say(f"  against {rival}: {verdict} ({counted(row.games, 'game')})")


def _own(results: Results) -> Standing:
    return next(row for row in results.standings if row.name == _NAME)
