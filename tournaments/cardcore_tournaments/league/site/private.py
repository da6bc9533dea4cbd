"""The page that is sent to one entrant. Of the others it has only public names and moves."""

import base64
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from cardcore_tournaments.league.records.catalogue import Version
from cardcore_tournaments.league.records.copies import files_of
from cardcore_tournaments.league.site import tables
from cardcore_tournaments.league.site.events import EventGames
from cardcore_tournaments.league.site.folder import file_names
from cardcore_tournaments.league.site.mistakes import Habit, Review
from cardcore_tournaments.league.site.privacy import PublicNames, own_paths
from cardcore_tournaments.league.site.public import Page
from cardcore_tournaments.league.standings import display
from cardcore_tournaments.league.standings.results import LeagueResults, LeagueStanding
from cardcore_tournaments.output.text import command, printable
from cardcore_tournaments.report.faults import Example
from cardcore_tournaments.report.replays import EmbeddedReplays
from cardcore_tournaments.storage.excerpt import excerpt

_HABITS = 4


class _Finding(NamedTuple):
    """Holds one kind of mistake in one event."""

    event: str
    kind: str
    habit: Habit
    review: Review

    @property
    def weight(self) -> float:
        """Its cost for each decision, on a scale that all games share."""
        return self.habit.cost / self.review.priced / self.review.deviation


def examined_versions(results: LeagueResults) -> dict[str, Version]:
    """By the name of each entrant that gets a page, its latest version that has played."""
    played = {place for own in results.events for place in own.figures}
    versions = (results.catalogue.versions[place] for place in sorted(played))
    return {version.name: version for version in versions if _has_author(results, version.name)}


def _has_author(results: LeagueResults, name: str) -> bool:
    """All have one but the anchors that are installed bots."""
    is_installed = results.catalogue.versions[results.current[name]].kind == "plugin"
    return not (is_installed and name in results.settings.anchors)


class PrivatePages:
    """Makes a page for each entrant, and for each student of the roster who has none."""

    def __init__(
        self, results: LeagueResults, games: Mapping[str, EventGames], names: PublicNames
    ) -> None:
        self._results, self._games, self._names = results, games, names
        self._examined = examined_versions(results)

    def by_file(self) -> dict[str, Callable[[], Page]]:
        standings = self._results.rows()
        entered = {row.name: row for row in standings if row.version}
        rows = [entered[name] for name in self._results.current if _has_author(self._results, name)]
        rows += [row for row in standings if not row.version]
        files = file_names(row.name for row in rows)
        return {file: partial(self._page, row) for file, row in zip(files, rows, strict=True)}

    def _page(self, row: LeagueStanding) -> Page:
        if not row.version:
            return "absent", {"row": row, "reason": self._names.within(row.reason or "")}
        results, examined = self._results, self._examined.get(row.name)
        version = results.catalogue.versions[results.current[row.name]]
        history = tables.history(results, row.name)
        numbers = {"Version": [f"v{own.version}" for own in history]}
        in_events = [tables.in_event(row, place) for place in range(len(results.events))]
        events = {"Event": [own.event.name for own in results.events]}
        usual = display.standings_columns(results, [row])
        return "entrant", {
            "row": row,
            "public_name": self._names.of(row.name),
            "reason": own_paths(row.reason or "", version),
            "traceback": own_paths(version.traceback, version),
            "figures": {
                key: usual[key][0] for key in ("Ranks", "Strength", "95% interval", "Games")
            },
            "scale": [self._names.within(display.scale_note(results))],
            "events": tables.figures_table(results, in_events, events),
            "versions": tables.figures_table(
                results, history, numbers | tables.history_columns(results, history)
            ),
            "change": _change(history),
            "examined": examined,
            **(self._findings(examined) if examined else {"data": {"events": []}}),
        }

    def _findings(self, version: Version) -> dict[str, Any]:
        """Its faults and mistakes, with the games in which they can be seen."""
        label = version.label
        played = {name: games for name, games in self._games.items() if games.blocks_of[label]}
        reviews = {name: games.reviews.get(label) for name, games in played.items()}
        findings = [
            _Finding(name, kind, habit, review)
            for name, review in reviews.items()
            if review
            for kind, habit in review.habits.items()
        ]
        findings = sorted(findings, key=lambda finding: -finding.weight)[:_HABITS]
        replays = {
            name: games.replays(self._names.label, version) for name, games in played.items()
        }
        faults: list[dict[str, Any]] = []
        for name, games in played.items():
            shown = [own.habit.costliest.decision for own in findings if own.event == name]
            deals = [(decision.game, decision.deal) for decision in shown]
            replays[name].add_deals(deals + [(e.game, e.fault.deal) for e in games.faults[label]])
            for example in games.faults[label]:
                file = f"fault-{len(faults) + 1}.db"
                faults.append(self._fault(games, replays[name], version, example, file))
        data = {
            "events": [own.to_json() for own in replays.values() if own.games],
            "faults": faults,
            "mistakes": [_mistake(own, replays[own.event]) for own in findings],
        }
        return {"reviews": reviews, "data": data}

    def _fault(
        self,
        games: EventGames,
        replays: EmbeddedReplays,
        version: Version,
        example: Example,
        file: str,
    ) -> dict[str, Any]:
        """With a results file of its own, as the league's is not for entrants."""
        run, fault, scrub = games.run, example.fault, partial(own_paths, version=version)
        block, rotation = divmod(example.game, run.players)
        stored = run.game(example.game)
        before = stored.record.faults[: example.number]
        number = sum(stored.seats[other.seat] == version.label for other in before)
        files = files_of(version, self._results.folder)
        content = excerpt(run, block, version.label, files, self._names.label, scrub)
        own = [file, rotation, *_fault_flag(number), "--bot", version.spec]
        in_league = [games.event.file.as_posix(), example.game, *_fault_flag(example.number)]
        return replays.fault(example) | {
            **{key: scrub(getattr(fault, key)) for key in ("message", "traceback", "output")},
            "file": {"name": file, "content": base64.b64encode(content).decode()},
            "command": command("cardcore", "reproduce", *own),
            "inLeague": command("cardcore", "reproduce", *in_league),
        }


def _fault_flag(number: int) -> list[object]:
    return ["--fault", number] if number else []


def _mistake(finding: _Finding, replays: EmbeddedReplays) -> dict[str, Any]:
    habit, review = finding.habit, finding.review
    decision, better, cost = habit.costliest
    return {
        "kind": printable(finding.kind),
        "count": habit.count,
        "priced": review.priced,
        "mean": habit.cost / habit.count,
        "judge": review.judge,
        "at": replays.place(decision.game, decision.deal, decision.seat, decision.move),
        "made": printable(str(decision.made)),
        "better": printable(str(better)),
        "cost": cost,
    }


def _change(history: Sequence[LeagueStanding]) -> str:
    """Compares the last two versions that have a strength."""
    rated = [
        (row.version, row.strength_low, row.strength_high)
        for row in history
        if row.strength_low is not None and row.strength_high is not None
    ]
    if len(rated) < 2:
        return ""
    (old, old_low, old_high), (new, low, high) = rated[-2:]
    if low > old_high or high < old_low:
        return f"Version {new} is {'stronger' if low > old_high else 'weaker'} than version {old}."
    return f"The intervals of versions {old} and {new} overlap, so the change may be luck."
