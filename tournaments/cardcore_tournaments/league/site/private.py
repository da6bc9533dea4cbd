"""Builds the page that is sent to one person. Of the others it has only public names and moves."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

from cardcore import Fault
from cardcore_tournaments.entries.entrants import tidy_name
from cardcore_tournaments.hosting.seats.sandbox_note import without_needless_note
from cardcore_tournaments.league.records.catalogue import LeagueEntrant, Version
from cardcore_tournaments.league.records.ledger import Participant
from cardcore_tournaments.league.records.page_names import page_names
from cardcore_tournaments.league.site import tables
from cardcore_tournaments.league.site.confirming import Habit, confirmed_habits
from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.paths import PathScrubber
from cardcore_tournaments.league.site.privacy import PublicNames
from cardcore_tournaments.league.site.public import Page
from cardcore_tournaments.league.site.reproducing import Reproductions, without_paths
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.report.replays import EmbeddedReplays

_HEADLINE = ("Ranks", "Strength", "95% interval", "Games")


def examined_versions(results: LeagueResults) -> dict[str, Version]:
    """Return, by entrant's id, the current version or else the latest one that has played."""
    played, found = {key for own in results.events for key in own.figures}, {}
    for entrant in filter(partial(_has_author, results), results.ledger.entered()):
        for version in (*results.ledger.versions_of(entrant), results.current[entrant.id]):
            if version.id in played:
                found[entrant.id] = version
    return found


def _has_author(results: LeagueResults, entrant: LeagueEntrant | None) -> bool:
    """Return whether a row gets a page. Only the anchors that are installed bots do not."""
    is_installed = entrant and results.current[entrant.id].kind == "plugin"
    return not (entrant and is_installed and entrant.name in results.settings.anchors)


class PrivatePages:
    """Builds a page for each person, and for each entrant that belongs to nobody.

    The standings' `reason` tells the teacher which command to run, so these pages do not show it.
    Their templates explain a status to the student, from the facts behind it.
    """

    def __init__(
        self, results: LeagueResults, games: Mapping[str, EventGames], names: PublicNames
    ) -> None:
        self._results, self._games, self._names = results, games, names
        self._examined = examined_versions(results)
        self._scale = tables.scale_facts(results, names)
        self._in_doubt = {key for entrant in results.unassigned for key in entrant.candidates}

    def by_file(self) -> dict[str, Callable[[], Page]]:
        """Return a function that builds each page, by its file name."""
        files = page_names(self._results.ledger)
        return {
            files[participant.key]: partial(self._page, participant, row)
            for participant, row in self._results.placed()
            if _has_author(self._results, participant.entrant)
        }

    def _page(self, participant: Participant, row: LeagueStanding) -> Page:
        # Who else has the same code is for the teacher alone.
        row = replace(row, same_as=[], reason=None)
        results, (_, person, entrant, _) = self._results, participant
        is_in_doubt = bool(person and person.id in self._in_doubt)
        if not entrant:
            groups = person.former_groups if person else ()
            left = [group for group in groups if results.ledger.owned_by(group=group)]
            return "absent", {"row": row, "is_in_doubt": is_in_doubt, "left_groups": left}
        version, versions = results.current[entrant.id], results.ledger.versions_of(entrant)
        scrub, examined = PathScrubber(results.folder, version), self._examined.get(entrant.id)
        # A bot may be named after its options, and those may be paths.
        settings = without_paths(version, results.folder).settings
        name = row.name.replace(tidy_name(version.settings), tidy_name(settings))
        row = replace(row, name=name, skipped=[*map(scrub, row.skipped)])
        findings = self._findings(examined) if examined else {"data": {"events": []}, "links": {}}
        links = findings["links"] if examined is version else {}
        usual = display.standings_columns(results, [row])
        numbers = {"Version": [f"v{own.number}" for own in versions]}
        return "entrant", {
            "row": row,
            "public_name": self._names.of(entrant),
            "is_in_doubt": is_in_doubt,
            "verdict": self._verdict(entrant, version, scrub),
            "figures": {heading: usual[heading][0] for heading in _HEADLINE},
            "scale": self._scale,
            "events": tables.events_table(
                results, row, [links.get(own["event"], "") for own in row.events]
            ),
            "versions": tables.versions_table(results, versions, numbers),
            "change": _change(results, versions),
            "examined": examined,
            **findings,
        }

    def _verdict(
        self, entrant: LeagueEntrant, version: Version, scrub: Callable[[str], str]
    ) -> dict[str, Any]:
        """Return the facts that explain the status of an entrant's current version."""
        results = self._results
        counted = [own for own in results.events if own.event.weight]
        figures = {own.event.name: own.figures.get(version.id) for own in counted}
        failure = Fault(0, 0, 0, "error", version.error, version.traceback)
        # Only the teacher can name a class, so the student is told what to hand in instead.
        error, traceback = (
            scrub(re.sub("Name one, as in .*", "Keep only the class that is to play.", text))
            for text in (version.error, without_needless_note(failure))
        )
        return {
            "is_superseded": results.ledger.is_superseded(entrant) and not entrant.is_retired,
            "latest": results.ledger.versions_of(entrant)[-1].number,
            "is_damaged": bool(version.damage),
            "problem": scrub(version.problem),
            "error": error.rstrip("."),
            "traceback": traceback,
            "benched": {name: own for name, own in figures.items() if own and own.benched},
            "unplayed": [name for name, own in figures.items() if not own],
            "failing": [own.event.name for own in counted if own.always_failed(version)],
        }

    def _findings(self, version: Version) -> dict[str, Any]:
        """Return a version's faults and mistakes, with replays of the deals that show them."""
        key, label = version.id, self._names.label
        played = {name: games for name, games in self._games.items() if games.blocks_of[key]}
        reviews = {name: games.reviews.get(key) for name, games in played.items()}
        habits = confirmed_habits({name: own for name, own in reviews.items() if own})
        replays = {name: games.replays(label, version) for name, games in played.items()}
        reproductions, faults = Reproductions(self._results.folder, version, label), []
        for name, games in played.items():
            shown = [own.example.decision for own in habits if own.event == name]
            deals = [(decision.game, decision.deal) for decision in shown]
            replays[name].add_deals(deals + [(e.game, e.fault.deal) for e in games.faults[key]])
            for example in games.faults[key]:
                scrubbed = example._replace(fault=reproductions.scrubbed(example.fault))
                faults.append(replays[name].fault(scrubbed) | reproductions.add(games, example))
        data = {
            "events": [own.to_json() for own in replays.values() if own.games],
            "faults": faults,
            "plugins": reproductions.plugins,
            "mistakes": [_mistake(own, replays[own.event]) for own in habits],
        }
        links = {
            name: f"#{urlencode({'event': name, 'game': own.games[0]})}"
            for name, own in replays.items()
            if own.games
        }
        return {"reviews": reviews, "data": data, "links": links}


def _mistake(habit: Habit, replays: EmbeddedReplays) -> dict[str, Any]:
    decision, better, cost = habit.example
    return {
        "kind": printable(habit.kind),
        "count": habit.number,
        "priced": habit.review.priced,
        "mean": habit.mean,
        "judge": habit.review.judge,
        "at": replays.place(decision.game, decision.deal, decision.seat, decision.move),
        "made": printable(str(decision.made)),
        "better": printable(str(better)),
        "cost": cost,
    }


def _change(results: LeagueResults, versions: Sequence[Version]) -> str:
    """Compare the last two versions that have a strength, in the events that both have played."""
    rated = [own for own in versions if results.row(own).strength is not None][-2:]
    events = [e for e in results.events if e.counts and all(v.id in e.figures for v in rated)]
    strengths = [own for version in rated if (own := results.strength(version, events))]
    if len(strengths) < 2:
        return ""
    (_, old_low, old_high), (_, low, high) = strengths
    old, new = (version.number for version in rated)
    if low > old_high or high < old_low:
        return f"Version {new} is {'stronger' if low > old_high else 'weaker'} than version {old}."
    return f"The intervals of versions {old} and {new} overlap, so the change may be luck."
