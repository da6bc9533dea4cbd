"""Shows progress on standard error: a bar on a terminal, and occasional lines in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from cardcore_tournaments.output.text import printable
from cardcore_tournaments.running.runner import Listener

_LOG_SECONDS = 10


class _Lines(Listener):
    """Prints messages, and a line of progress every few seconds."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.first: tuple[float, int] | None = None
        self.logged = time.monotonic()

    def say(self, news: str) -> None:
        self.console.print(Text(printable(news)), soft_wrap=True)

    def warn(self, news: str) -> None:
        self.say(news)

    def progress(self, games: int, total: int) -> None:
        now = time.monotonic()
        since, before = self.first = self.first or (now, games)
        if now - self.logged >= _LOG_SECONDS and games > before:
            self.logged = now
            left = timedelta(seconds=round((now - since) * (total - games) / (games - before)))
            self.say(f"{games:,} of {total:,} games, {left} remaining")


class _Bar(_Lines):
    """Prints messages above a live progress bar."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        columns = [BarColumn(), MofNCompleteColumn(), TextColumn("games"), TimeRemainingColumn()]
        self.bar = Progress(
            *columns, TextColumn("remaining"), console=console, transient=True, refresh_per_second=2
        )

    def progress(self, games: int, total: int) -> None:
        if not self.bar.tasks:
            self.bar.add_task("", total=total, completed=games)
            self.bar.start()
        self.bar.update(self.bar.task_ids[0], completed=games, total=total)


@contextmanager
def progress_bar(live: bool = True, saves: bool = True) -> Iterator[Listener]:
    console = Console(stderr=True)
    listener = _Bar(console) if live and console.is_terminal else _Lines(console)
    try:
        yield listener
    except KeyboardInterrupt:
        if saves:
            listener.say("Interrupted. Run the same command again to resume from the saved games.")
        raise
    finally:
        if isinstance(listener, _Bar):
            listener.bar.stop()
