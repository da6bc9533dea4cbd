"""`league grades` gives each student the grade of their own current bot, and nothing else."""

import csv
import io
import shutil
from pathlib import Path

import pytest

from cardcore_tournaments import League
from hand_ins import sloppy, zipped
from leagues import quick_league
from runs import bot

pytestmark = pytest.mark.slow

WORKSHEET = (
    "\ufeffIdentifier,Full name,ID number,Grade,Maximum Grade,Feedback comments\r\n"
    'Participant 1,Zoë Lee,007,{},100.00,"Two\r\nlines"\r\n'
    "Participant 2,Sam Wu,S2,{},100.00,=kept\r\n"
    "Participant 3,Sam Wu,S3,{},100.00,\r\n"
    "Participant 4,=Dan Fox,S4,{},100.00,\r\n"
    "Participant 5,Eve Ray,S5,{},100.00,\r\n"
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A league that has played, and has no roster."""
    folder = tmp_path_factory.mktemp("course")
    league = quick_league(folder / "league")
    bots = {"Zoë Lee_1": sloppy(0.3), "Sam Wu_2": sloppy(0), "Sam Wu_3": sloppy(1)}
    bots["Eve Ray_5"] = bot(play="1 / 0")
    files = {f"{name}_assignsubmission_file/bot.py": code for name, code in bots.items()}
    (folder / "week.zip").write_bytes(zipped(files))
    league.add(folder / "week.zip", "heuristic")
    league.play(100, workers=1)
    return league


@pytest.fixture
def league(played, write):
    write("sheet.csv", WORKSHEET.format("", "", "", "", "55").encode())
    return League(shutil.copytree(played.folder, "league"))


def strengths(league):
    rows = {row.name: row.strength for row in league.standings()}
    return [rows[name] for name in ("Zoë Lee", "Sam Wu", "Sam Wu (2)")]


def test_the_table_has_a_row_for_each_student_and_opens_in_excel(cli, league):
    league.add(roster="sheet.csv")
    said = cli("league", "grades", "league", "--out", "grades.csv", "--column", "Bot").stdout
    assert "3 grades, and 2 empty cells" in said
    assert "Eve Ray has no grade. It had faults" in said
    data = Path("grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfname,id,Bot,")
    zoe, first, second = (str(round(own, 2)) for own in strengths(league))
    lines = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert [(line["name"], line["id"], line["Bot"], line["page"]) for line in lines] == [
        ("'=Dan Fox", "S4", "", "dan-fox.html"),
        ("Eve Ray", "S5", "", "eve-ray.html"),
        ("Sam Wu", "S2", first, "sam-wu.html"),
        ("Sam Wu", "S3", second, "sam-wu-2.html"),
        ("Zoë Lee", "007", zoe, "zoe-lee.html"),
    ]


def test_a_worksheet_is_filled_and_the_league_is_only_read(league):
    before = Path("league/entrants.json").read_bytes()
    league.grades("out.csv", into="sheet.csv", scale="20=50,80=90")
    marks = [50 + 40 * min(max((own - 20) / 60, 0), 1) for own in strengths(league)]
    assert (marks[1], marks[2]) == (90, 50)
    cells = (f"{round(mark, 2):g}" for mark in marks)
    assert Path("out.csv").read_bytes() == WORKSHEET.format(*cells, "", "").encode()
    assert Path("league/entrants.json").read_bytes() == before


def test_a_blind_worksheet_is_filled_by_its_numbers(league, write):
    league.add(roster=write("roster.csv", "Name,ID\nZoë Lee,007"))
    write("blind.csv", "Identifier,Grade\nParticipant 3,\nParticipant 2,\nParticipant 4,\n")
    league.grades("out.csv", into="blind.csv", scale="20=50,80=90")
    assert Path("out.csv").read_text().split()[2::2] == ["3,50", "2,90", "4,"]


def test_namesakes_whom_a_gradebook_does_not_tell_apart_get_no_grade(league, write):
    write("book.csv", "Name,ID,Grade\nSam Wu,S2,\nSam Wu,S3,\n")
    said = league.grades("out.csv", into="book.csv")
    assert Path("out.csv").read_text() == Path("book.csv").read_text()
    assert "a grade may be missing or out of date" in said[-1]


def test_grades_that_the_platform_would_refuse_are_pointed_out(league):
    said = league.grades("out.csv", into="sheet.csv", scale="20=50,80=120")
    assert "outside 0 to 100" in said[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--out league/entrants.json", "not a table of grades"),
        ("--out sheet.csv", "a roster of this league"),
        ("--out grades.xlsx", "Name the file grades.csv"),
        ("--out league", "is a folder"),
        ("--out g.csv --scale 50", "0=50"),
        ("--out g.csv --column id", "has a column 'id' already"),
        ("--out g.csv --into none.csv", "none.csv"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(cli, league, words, message):
    league.add(roster="sheet.csv")
    before = {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()}
    assert message in cli("league", "grades", "league", *words.split(), status=2).stderr
    assert {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()} == before
