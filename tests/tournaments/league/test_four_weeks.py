"""The manual's page on leagues, run from top to bottom."""

import csv
import io
import runpy
import shlex
from pathlib import Path

import pytest

import manual
from cardcore_tournaments import LeagueStanding
from hand_ins import moodle, notebook, sloppy
from runs import ROOT, bot

pytestmark = pytest.mark.slow


def worksheet(names, first_id):
    rows = (f"Participant {first_id + n},{name},S0{n + 1},,100\n" for n, name in enumerate(names))
    return "Identifier,Full name,ID number,Grade,Maximum Grade\n" + "".join(rows)


def test_a_teachers_four_weeks(cli, write, capsys):
    people = {"Ann Lee": {"bot.py": sloppy(0.5)}, "Ben Ode": {"report.pdf": ""}}
    people |= {"Cleo Park": {"mine.py": bot(play="1 / 0")}, "Dan Fox": {"bot.py": sloppy(0.1)}}
    write("week1.zip", moodle(people, 100))
    write("week1.csv", worksheet([*people, "Eve Ray", "Flo Kay"], 100))
    people |= {"Ben Ode": {"bot (1).py": sloppy(1)}, "Danny Wolf": people.pop("Dan Fox")}
    people["Danny Wolf"] = {"bot.py": sloppy(0.05)}
    write("week2.zip", moodle(people, 200))
    people |= {"Ann Lee": {"bot.py": "class Mine("}, "Ben Ode": {"bot.py": sloppy(0)}}
    write("week4.zip", moodle(people, 400))
    write("week4.csv", worksheet([*people, "Eve Ray", "Flo Kay"], 400))
    write("eve.ipynb", notebook(sloppy(0.2)))
    said = []
    for language, name, text in manual.blocks("docs/league.md"):
        if language == "sh":
            said += (cli(*shlex.split(line)[1:]).stdout for line in text.splitlines())
        elif language == "text":
            assert text in "".join(said)
        else:
            write(name, text)
    assert "ZeroDivisionError" in "".join(said)
    grades, upload = (
        [*csv.DictReader(io.StringIO(Path(file).read_text("utf-8-sig")))]
        for file in ("grades.csv", "upload.csv")
    )
    assert [(row["name"], row["id"], row["status"], row["version"]) for row in grades] == [
        ("Ann Lee", "S01", "rated", "1"),
        ("Ben Ode", "S02", "rated", "3"),
        ("Cleo Park", "S03", "retired", "1"),
        ("Danny Wolf", "S04", "rated", "2"),
        ("Eve Ray", "S05", "rated", "1"),
        ("Flo Kay", "S06", "not-entered", ""),
    ]
    for row, line in zip(grades, upload, strict=True):
        if row["status"] == "rated":
            scaled = 50 + 0.4 * min(max(float(row["strength"]), 0), 100)
            assert float(line["Grade"]) == pytest.approx(scaled, abs=0.006)
        else:
            assert line["Grade"] == row["Grade"] == ""
    runpy.run_path("term.py")
    assert "baseline rated" in capsys.readouterr().out


def test_every_key_of_the_standings_is_explained():
    page = (ROOT / "docs/league-reference.md").read_text("utf-8")
    assert [key for key in LeagueStanding.__dataclass_fields__ if f"`{key}`" not in page] == []
