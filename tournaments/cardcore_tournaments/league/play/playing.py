"""Plays a league's missing games, one event at a time."""

from contextlib import ExitStack, closing

from cardcore import InputError
from cardcore.model.wording import counted
from cardcore_tournaments.league.play.event import EventRun, open_event
from cardcore_tournaments.league.play.lineup import Lineup
from cardcore_tournaments.league.records.catalogue_file import write_ledger
from cardcore_tournaments.league.records.reasons import why_not_entered
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.start import open_pool


class _AcrossEvents(Listener):
    """Turns the progress of one event into that of the whole league."""

    def __init__(self, listener: Listener, done: int, total: int) -> None:
        self._listener, self._done, self._total = listener, done, total

    def say(self, news: str) -> None:
        self._listener.say(news)

    def progress(self, games: int, total: int) -> None:
        self._listener.progress(self._done + games, max(self._total, self._done + games))


def play(
    lineup: Lineup, games: int, workers: int | None, cluster: str | None, listener: Listener
) -> int:
    """Play until every current version has `games` games in every event.

    Returns the number of games played.
    """
    with ExitStack() as stack:
        events = [
            EventRun(event.name, stack.enter_context(open_event(event, lineup, listener)), lineup)
            for event in lineup.settings.events
        ]
        failed = [version for version in lineup.current if version.error]
        # Retry the versions that failed to load, since a missing package may have been installed.
        for version in failed:
            version.error = ""
        linking = (version for event in events for version in event.versions().values())
        lineup.verify({version.id: version for version in (*lineup.current, *linking)}.values())
        due = [event for event in events if event.games_left(games)]
        # Retrying them needs an event's pool of workers, even if no games are due.
        due = due or events[: bool(failed)]
        seated = {v.id: v for event in due for v in event.versions().values()}
        lineup.prepare(seated.values(), listener, bool(cluster))
        reported = {version.id for version in failed}
        if not due:
            write_ledger(lineup.ledger, lineup.folder)
            _report_failures(lineup, reported, listener)
        done = 0
        for number, event in enumerate(due):
            job = lineup.job(event.spec, event.versions())
            with closing(open_pool(job, workers, cluster, listener)) as pool:
                lineup.check(pool, event.versions())
                _report_failures(lineup, reported, listener)
                total = done + sum(later.games_left(games) for later in due[number:])
                played = event.play(games, pool, job, _AcrossEvents(listener, done, total))
            if played:
                listener.say(f"{event.name}: played {counted(played, 'game')}.")
            done += played
    return done


def _report_failures(lineup: Lineup, reported: set[str], listener: Listener) -> None:
    """Report each version that cannot play, once. Raise InputError if it is an anchor."""
    for anchor in lineup.anchors:
        if why := why_not_entered(anchor, lineup.ledger):
            raise InputError(f"The anchor {lineup.ledger.label(anchor)} cannot play. {why}")
    for version in lineup.current:
        if version.id not in reported and (why := why_not_entered(version, lineup.ledger)):
            listener.say(f"{lineup.ledger.label(version)} sits out. {why}")
            reported.add(version.id)
