"""Recomputes what the site's pages show from `league standings --json` and `cardcore export`."""

import json
import re
from collections import Counter
from statistics import pstdev
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from cardcore import load_game
from cardcore_bots.policy import Policy
from cardcore_tournaments import Results
from cardcore_tournaments.cli import cli as commands
from leagues import edit_settings
from pages import moves_of
from sites import PageTree, class_league, data_of, text_of

pytestmark = pytest.mark.slow
STATUSES = {"rated", "waiting", "benched", "not-entered", "retired"}


class Course:
    """Holds a league's site, and what the commands say about that league."""

    def __init__(self, folder):
        self.league, self.site = class_league(folder), folder / "site"
        edit_settings(self.league.folder, public_names="aliases")
        self.league.report(self.site)
        standings = "league", "standings", self.league.folder, "--json"
        self.events = json.loads(self.printed(*standings))["events"]
        self.rows = json.loads(self.printed(*standings))["standings"]
        self.versions = json.loads(self.printed(*standings, "--all-versions"))["standings"]
        self.games = {
            name: [*map(json.loads, self.printed("export", self.file(name)).splitlines())]
            for name in (event["name"] for event in self.events)
        }
        ranked = [row for row in self.rows if row["rank"]]
        rest = [row for row in self.rows if row["version"] and not row["rank"]]
        self.posted = ranked + sorted(rest, key=lambda row: (row["status"], public(row)))
        self.students = [row for row in self.posted if not row["anchor"]]

    @staticmethod
    def printed(*words):
        return CliRunner().invoke(commands, [*map(str, words)], catch_exceptions=False).stdout

    def file(self, event):
        return self.league.folder / f"events/{event}.db"

    def page_of(self, row):
        return self.site / f"private/{row['name'].lower().replace(' ', '-')}.html"

    def versions_of(self, row):
        own = (version for version in self.versions if version["name"] == row["name"])
        return sorted(own, key=lambda version: version["version"])

    def games_of(self, row, event):
        return [game for game in self.games[event] if label(row) in game["seats"]]

    def faults_of(self, row, event):
        games = self.games_of(row, event)
        return [(g, f) for g in games for f in g["faults"] if g["seats"][f["seat"]] == label(row)]

    def cells(self, row, event=None):
        """Return a version's figures. Its games and faults are counted in the export."""
        own = next((own for own in row["events"] if own["event"] == event), row)
        events = [event] if event else self.games
        low, high = own["strength_low"], own["strength_high"]
        return {
            "Strength": number(own["strength"]),
            "95% interval": f"{number(low)} to {number(high)}" if low != high else "",
            "Mu": number(own["mu"]),
            "Sigma": number(own["sigma"], 2),
            "Games": f"{sum(len(self.games_of(row, name)) for name in events):,}",
            "Faults": f"{sum(len(self.faults_of(row, name)) for name in events):,}",
        }

    def by_event(self, row):
        return [{"name": name, **self.cells(row, name)} for name in self.games]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))


def number(value, digits=1):
    return "–" if value is None else f"{value:z.{digits}f}"


def label(row):
    return f"{row['name']} v{row['version']}"


def public(row):
    return row["alias"] or row["name"]


def ranks(row):
    best, worst = row["rank_best"], row["rank_worst"]
    return row["status"] if not row["rank"] else str(best) if best == worst else f"{best}–{worst}"


def check(shown, expected):
    """A table without faults has no such column."""
    pairs = zip(shown, expected, strict=True)
    assert [{key: ({"Faults": "0"} | row)[key] for key in own} for row, own in pairs] == expected


def test_the_leaderboard_and_its_events(course):
    page = PageTree(course.site / "public/index.html")
    expected = [
        course.cells(row)
        | {"#": str(row["rank"] or ""), "name": public(row) + " (anchor)" * row["anchor"]}
        | {"Version": str(row["version"]), "Ranks": ranks(row)}
        | {own["event"]: number(own["strength"]) for own in row["events"]}
        for row in course.posted
    ]
    check(page.rows("standings"), expected)
    assert [*map(text_of, page.part("events").iter("li"))] == [
        f"{name}: {len(games):,} games, weight 1" for name, games in course.games.items()
    ]
    total = sum(map(len, course.games.values()))
    assert f"2 events {total:,} games" in text_of(page.root.find(".//header"))


def test_the_progress_page_and_the_section_that_each_name_links_to(course):
    page = PageTree(course.site / "public/progress.html")
    played = [own for row in course.posted for own in course.versions_of(row) if own["games"]]
    expected = [
        course.cells(own) | {"name": f"{public(own)} v{own['version']}", "Status": own["status"]}
        for own in played
    ]
    check(page.rows("progress"), expected)
    linked = PageTree(course.site / "public/index.html").rows("standings")
    for row, shown in zip(course.posted, linked, strict=True):
        key = shown["link"].removeprefix("progress.html#")
        place = f", place {row['rank']}" * bool(row["rank"])
        heading = f"{public(row)} version {row['version']}, {row['status']}{place}"
        assert text_of(page.part(key).find("h3")) == heading
        check(page.rows(key), course.by_event(row))


def test_each_event_s_table_and_the_game_that_each_name_links_to(course):
    for place, (event, games) in enumerate(course.games.items()):
        page = PageTree(file := course.site / f"public/event-{event}.html")
        rows = [row for row in course.posted if course.games_of(row, event)]
        strengths = {row["name"]: row["events"][place]["strength"] for row in rows}
        rows.sort(key=lambda r: (strengths[r["name"]] is None, -(strengths[r["name"]] or 0)))
        by_name = {
            shown["name"].removesuffix(" (anchor)"): shown for shown in page.rows("standings")
        }
        rated = [public(row) for row in rows if strengths[row["name"]] is not None]
        assert ([*by_name][: len(rated)], {*by_name}) == (rated, {*map(public, rows)})
        embedded = data_of(file)["events"][0]["games"]
        for row in rows:
            check([shown := by_name[public(row)]], [course.cells(row, event)])
            assert (shown["Status"] == "benched") == row["events"][place]["benched"]
            game = int(shown["link"].removeprefix("#game="))
            assert game in embedded and label(row) in games[game]["seats"]
        assert f"{len(games):,} games" in text_of(page.root.find(".//header"))
        assert f"This page holds {len(embedded)} games" in page.words("replay")


def test_each_student_s_figures_and_versions(course):
    for row in course.students:
        page, versions = PageTree(course.page_of(row)), course.versions_of(row)
        expected = [
            course.cells(own) | {"name": f"v{own['version']}", "Status": own["status"]}
            for own in versions
        ]
        check(page.rows("versions"), expected)
        cells = course.cells(row) | {"Ranks": ranks(row)}
        played = f"has played {cells['Games']} games" if row["games"] else "has not played"
        assert f"Version {row['version']} {played}." in page.words("hand-in")
        assert f"handed in on {row['handed_in'][:10]}" in page.words("hand-in")
        if row["games"]:
            check(page.rows("standing"), course.by_event(row))
            headline = {own[0].text: own[1].text for own in page.part("standing").find("dl")}
            keys = "Ranks", "Strength", "95% interval", "Games"
            assert headline == {key: cells[key] for key in keys if cells[key]}
        for event in (own["event"] for own in row["events"] if own["benched"]):
            faulty = len({game["index"] for game, _ in course.faults_of(row, event)})
            counts = f"{faulty} of its {len(course.games_of(row, event))} games"
            assert f"benched in {event}: it had faults in {counts}" in page.words("hand-in")
        is_better = versions[1:] and versions[-1]["strength_low"] > versions[-2]["strength_high"]
        assert ("is stronger than" in page.words("versions")) == bool(is_better)


def test_each_student_s_faults_are_the_first_from_each_line(course):
    seen = 0
    for row in course.students:
        first = {}
        for event in course.games:
            for game, fault in course.faults_of(row, event):
                sort = event, fault["kind"], *re.findall(r'", line (\d+)', fault["traceback"])
                first.setdefault(sort, [event, game["index"], fault["deal"], fault["seat"]])
        shown = data_of(course.page_of(row)).get("faults", [])
        assert [[own[key] for key in ("event", "game", "deal", "seat")] for own in shown] == [
            *first.values()
        ]
        seen += len(shown)
    assert seen >= 4


def screened(course, row, event):
    """Return policy's opinion of each real choice that a version made in a deal without faults."""
    results, policy, found = Results(course.file(event)), Policy(), {}
    rules = load_game(results.config).rules(results.players)
    for game in course.games_of(row, event):
        spoilt = {(fault["deal"], fault["seat"]) for fault in game["faults"]}
        for deal, moves in enumerate(moves_of(results[game["index"]], rules)):
            for step, (state, move, _) in enumerate(moves):
                is_own = game["seats"][seat := state.actor] == label(row)
                if is_own and len(state.legal) > 1 and (deal, seat) not in spoilt:
                    values = policy.evaluate(state.view(seat))
                    best = max(values, key=values.get)
                    found[game["index"], deal, step] = move, best, values[best] - values[move]
    return found


def test_the_counts_of_mistakes(course):
    """This class is so small that every decision is screened."""
    seen = Counter()
    for row in course.students:
        for shown in data_of(course.page_of(row)).get("mistakes", []):
            at, games = shown["at"], course.games[shown["at"]["event"]]
            found = screened(course, row, at["event"])
            assert shown["priced"] == len(found)
            made, best, cost = found[at["game"], at["deal"], at["move"]]
            assert (shown["made"], shown["better"]) == (str(made), str(best))
            students = {label(own) for own in course.students}
            blocks = sorted({game["block"] for game in games if students & {*game["seats"]}})[-5:]
            latest = (deal for game in games if game["block"] in blocks for deal in game["deals"])
            least = 0.1 * pstdev(score for deal in latest for score in deal["scores"])
            words = f"checked {len(found):,} decisions from your latest games, and counted those "
            words += f"that seemed to cost over {least:.2f} points"
            assert words in PageTree(course.page_of(row)).words("mistakes")
            assert cost > least and min(shown["cost"], shown["mean"]) > least / 2
            if shown["kind"].startswith("Bidding"):
                bids = [(m, b) for m, b, c in found.values() if type(m) is int and c > least]
                flagged = sum((m > b) == (shown["kind"] == "Bidding too high") for m, b in bids)
                # Fresh samples may reject two of the three that are tested.
                assert flagged - 2 <= shown["count"] <= flagged
                seen["bids"] += 1
            seen["all"] += 1
    assert seen["all"] > seen["bids"] > 0


def test_every_column_and_status_is_explained_and_every_public_name_is_a_link(course):
    for file in course.site.glob("*/*"):
        page = PageTree(file)
        tables = [own for own in page.root.iter("div") if "figure-table" in own.get("class", "")]
        headings = {text_of(cell) for own in tables for cell in own.findall(".//thead//th")} - {""}
        explained = {*map(text_of, page.part("key").iter("dt"))} if tables else STATUSES
        assert headings | STATUSES <= explained, file
        if file.parent.name == "public":
            names = [cell for own in tables for cell in own.findall(".//tbody/tr/th")]
            assert names and all(cell.find(".//a") is not None for cell in names)
        for link in {own.get("href") for own in page.root.iter("a")} - {None}:
            path, _, key = link.partition("#")
            assert not path or (file.parent.name == "public" and "/" not in unquote(path))
            target = PageTree(file.with_name(unquote(path))) if path else page
            assert not key or "=" in key or target.part(key) is not None, (file, link)
