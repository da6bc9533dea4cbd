"""Over random terms, nobody gets another's bot, page or grade, and no hand-in is denied."""

import csv
import html
import re
from pathlib import Path

import pytest

from cardcore_tournaments.league.records.page_names import page_names
from cardcore_tournaments.league.standings.results import LeagueResults
from terms import Term, tag_in, tagged


class Observer:
    """Holds a league to the truth of its term."""

    def __init__(self, league, term):
        self.league, self.term, self.pages, self.aliases = league, term, {}, {}

    def tags(self, results, entrant):
        versions = results.ledger.versions_of(entrant)
        return {v.number: tag_in(self.league.folder / v.copy) for v in versions}

    def check(self):
        """Gives the tag that stands for each student."""
        results, standing = LeagueResults(self.league.folder), {}
        placed = [(own, row) for own, row in results.placed() if row.id]
        files = page_names(results.ledger)
        assert len({*files.values()}) == len(files)
        assert {p.id for p in self.term.enrolled} <= {row.id for _, row in placed}
        assert len({row.id for _, row in placed}) == len(placed)
        for participant, row in placed:
            pupil = next(pupil for pupil in self.term.everybody if pupil.id == row.id)
            assert self.pages.setdefault(files[participant.key], pupil) is pupil
            if not participant.entrant:
                assert not (pupil.latest and row.reason.startswith("Nothing was handed in"))
                continue
            tags = self.tags(results, participant.entrant)
            assert {tag.split("/")[0] for tag in tags.values()} <= {pupil.id, pupil.group}
            assert self.aliases.setdefault(row.group or row.id, row.alias) == row.alias
            standing[row.id] = tags[row.version]
        return standing

    def assign_all(self):
        """Does what the teacher is asked to."""
        while unassigned := (results := LeagueResults(self.league.folder)).unassigned:
            number, tag = self.tags(results, unassigned[0]).popitem()
            self.league.assign(f"{unassigned[0].name} v{number}", tag.split("/")[0])


def live_through(term, league):
    observer, rng = Observer(league, term), term.rng
    for _ in range(rng.randint(2, 5)):
        week = term.new_week()
        if week.roster and rng.random() < 0.3:
            league.add(roster=week.roster)
            league.add(week.export)
        else:
            league.add(week.export, roster=week.roster)
        observer.check()
        if rng.random() < 0.5:
            observer.assign_all()
            if not term.has_groups and rng.random() < 0.5:
                pupil = rng.choice(term.enrolled)
                pupil.latest = f"{pupil.id}/{term.next_number()}"
                Path("fixed.py").write_text(tagged(pupil.latest))
                league.add(f"{pupil.id}=fixed.py")
        before = league.standings(all_versions=True)
        for old in rng.choices(term.weeks, k=rng.randint(0, 2)):
            assert league.add(old.export, roster=rng.choice([None, old.roster])) == []
            assert league.standings(all_versions=True) == before
    observer.assign_all()
    standing = observer.check()
    if not term.has_groups:
        latest = {pupil.id: pupil.latest for pupil in term.everybody if pupil.latest}
        assert standing == latest
    return observer


@pytest.mark.parametrize(
    "seed",
    [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in (*range(8, 150), 752))],
)
def test_everybody_has_their_own_latest_bot(intake_only, seed):
    live_through(Term(seed, "."), intake_only)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(200, 206))
def test_everybody_has_their_own_grade_and_page(new_league, seed):
    term, league = Term(seed, "."), new_league()
    observer = live_through(term, league)
    league.play(60, workers=1)
    rows = {row.id: row for row in league.standings() if row.id}
    strengths = {key: row.strength and round(row.strength, 2) for key, row in rows.items()}
    assert {key for key in strengths if strengths[key] is not None} == {*observer.check()}

    for into, wanted in ((None, rows), (term.gradebook, [pupil.id for pupil in term.enrolled])):
        league.grades("grades.csv", into=into)
        lines = [*csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())]
        grades = {key: line["Grade"] for key in rows for line in lines if key in line.values()}
        assert {key: float(text) if text else None for key, text in grades.items()} == {
            key: strengths[key] for key in wanted
        }

    league.report("site")
    for file, pupil in observer.pages.items():
        if (page := Path("site/private", file)).exists():
            text = html.unescape(re.sub("</?bdi>", "", page.read_text("utf-8")))
            assert re.findall(r"<span>id (\w+)", text) == [pupil.id]
            assert not rows[pupil.id].alias or f"call you “{rows[pupil.id].alias}”" in text
    assert len([*Path("site/private").iterdir()]) == len(rows)
    for page in Path("site/public").iterdir():
        text = html.unescape(page.read_text("utf-8"))
        assert not [p for p in term.everybody if p.name in text or f">{p.id}" in text]
