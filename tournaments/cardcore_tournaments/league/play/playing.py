"""Plays the games that a league lacks, event by event."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

from cardcore import InputError
from cardcore.model.wording import counted
from cardcore_tournaments.league.play.event_play import EventPlay, open_event
from cardcore_tournaments.league.play.lineup import Lineup
from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.standings.results import why_not_entered
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.start import explaining_a_wait, open_pool


def play(
    lineup: Lineup,
    games: int,
    workers: int | None,
    cluster: str | None,
    listener: Listener,
) -> int:
    """Until every current version has `games` in every event. Gives the number played."""
    with ExitStack() as stack:
        events = [
            EventPlay(event, stack.enter_context(open_event(event, lineup, listener)), lineup)
            for event in lineup.settings.events
        ]
        current = lineup.catalogue.latest().values()
        failed = [v for v in current if v.error and v.name not in lineup.catalogue.retired]
        # What they lacked may have been installed since.
        for version in failed:
            version.error = ""
        due = [event for event in events if event.games_left(games)]
        if failed and not due:
            # Trying them again takes some event's pool.
            due = events[:1]
        fields = [event.field() for event in events] if due else []
        places = sorted({place for own in fields for place in (*own.active, *own.links)})
        lineup.prepare(places, listener, bool(cluster))
        done = 0
        for number, event in enumerate(due):
            job = lineup.job(event.spec)
            with closing(open_pool(job, workers, cluster, listener)) as pool:
                if number == 0:
                    with explaining_a_wait(job.entrants, listener):
                        lineup.check(pool)
                    _report_failures(lineup, [v for v in current if v not in failed], listener)
                played = event.play(pool, games, listener)
            if played:
                listener.say(f"{event.event.name}: played {counted(played, 'game')}.")
            done += played
    return done


def _report_failures(lineup: Lineup, loaded: Sequence[Version], listener: Listener) -> None:
    """Among those that `loaded` before. Without its anchors, a league does not play."""
    latest = lineup.catalogue.latest()
    for anchor in (latest[name] for name in lineup.settings.anchors):
        if why := why_not_entered(anchor):
            raise InputError(f"The anchor {anchor.name} cannot play. {why}")
    for version in loaded:
        if version.error and version.name not in lineup.catalogue.retired:
            listener.say(f"{version.label} sits out. {why_not_entered(version)}")
