"""The manual's page on leagues, run from top to bottom."""

import csv
import io
import runpy
import shlex

import pytest

import manual
from cardcore_tournaments import LeagueStanding
from hand_ins import moodle, notebook, sloppy
from runs import ROOT, bot

pytestmark = pytest.mark.slow


def test_a_teachers_four_weeks(cli, write, capsys):
    people = {"Ann Lee": {"bot.py": sloppy(0.5)}, "Ben Ode": {"report.pdf": ""}}
    people["Cleo Park"] = {"mine.py": bot(play="1 / 0")}
    write("week1.zip", moodle(people, 100))
    people["Ben Ode"] = {"bot (1).py": sloppy(1)}
    write("week2.zip", moodle(people, 200))
    people["Ben Ode"] = {"bot.py": sloppy(0)}
    write("week4.zip", moodle(people, 400))
    write("eve.ipynb", notebook(sloppy(0.2)))
    write("roster.csv", "Name,ID\nAnn Lee,01\nBen Ode,02\nCleo Park,03\nDan Fox,04\nEve Ray,05")
    said = []
    for language, name, text in manual.blocks("docs/league.md"):
        if language == "sh":
            said += (cli(*shlex.split(line)[1:]).stdout for line in text.splitlines())
        elif language == "text":
            assert text in "".join(said)
        else:
            write(name, text)
    assert "ZeroDivisionError" in "".join(said)
    grades = {row["id"]: row for row in csv.DictReader(io.StringIO(said[-1]))}
    assert [(grades[f"0{n}"]["status"], grades[f"0{n}"]["version"]) for n in range(1, 6)] == [
        ("rated", "1"),
        ("rated", "3"),
        ("retired", "1"),
        ("not-entered", ""),
        ("rated", "1"),
    ]
    assert int(grades["02"]["games"]) >= 96
    assert grades["02"]["strength in course-3"]
    runpy.run_path("grades.py")
    assert "greedy rated" in capsys.readouterr().out


def test_every_key_of_the_standings_is_explained():
    page = (ROOT / "docs/league-reference.md").read_text("utf-8")
    assert [key for key in LeagueStanding.__dataclass_fields__ if f"`{key}`" not in page] == []
