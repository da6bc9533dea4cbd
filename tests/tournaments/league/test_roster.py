"""A roster gives the same students however a spreadsheet has saved it."""

import pytest

from cardcore import InputError
from cardcore_tournaments.league.intake.roster import read_roster
from hand_ins import moodle, zipped

CLEAN = "Name,ID\nJosé Núñez,007\nAnn Lee,8\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        f"{CLEAN}-----,--\n".encode(),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        f"sep=;\nClass list;\n;\n{CLEAN.replace(',', ';')};\nTotal;2\n".encode(),
        'student_id, FULL NAME\n="007", José  Núñez\n8,Ann Lee\n8,Ann Lee'.encode(),
        "First name,Surname,ID number,Email address\nJosé,Núñez,007,j@x\nAnn,Lee,8,a@x".encode(),
        "Student,ID\n    Points Possible,\nJosé Núñez,'007\nAnn Lee,8".encode(),
    ],
)
def test_it_is_read_as_it_is_saved(write, data):
    students = read_roster(write("roster.csv", data))
    assert [(s.name, s.id) for s in students] == [("José Núñez", "007"), ("Ann Lee", "8")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann Lee,8\n", "no column of names"),
        ("Name,ID\n", "no students"),
        ("Name,ID\nAnn,8\nBen,8", "line 3: Ben and Ann share the id 8"),
        ("Name,ID\nAnn,1.23E+11", "line 2: The spreadsheet has rounded"),
        ("Name,ID\nLee, Ann,8", "line 2: There are more values"),
        ("PK\3\4", "is a workbook"),
    ],
)
def test_what_is_unclear_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(write("roster.csv", text))


def test_students_are_matched_and_the_absent_get_rows(new_league, write):
    pdf = {"a.pdf": ""}
    write("m.zip", moodle([("Jose Nunez", pdf), ("Sam Wu", pdf), ("Sam Wu", pdf), ("Al Bo", pdf)]))
    write("c.zip", zipped({"vanleeannmae_5_6_a.pdf": ""}))
    names = ["Núñez, José", "Van Lee, Ann Mae", "Sam Wu", "Sam Wu", "Al Bo", "Al Bo", "Not Here"]
    numbers = [0, 0, 102, 101, 0, 0, 0]
    lines = (f'"{n}",s{i},{p}' for i, (n, p) in enumerate(zip(names, numbers, strict=True)))
    write("roster.csv", "\n".join(["Name,Student ID,Identifier", *lines]))
    league = new_league()
    league.add("m.zip", "c.zip", roster="roster.csv")
    rows = {row.id: row for row in league.standings()}
    entrants = ["Jose Nunez", "vanleeannmae", "Sam Wu (2)", "Sam Wu"]
    assert [rows[f"s{n}"].name for n in range(4)] == entrants
    assert all("ambiguous whether Al Bo" in rows[key].reason for key in ("s4", "s5"))
    assert (rows["s6"].status, rows["s6"].version) == ("not-entered", None)
    assert "Nothing was handed in" in rows["s6"].reason
