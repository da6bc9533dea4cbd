"""A submission is recorded once, and the latest one stands unless the teacher has chosen."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from cardcore import InputError
from hand_ins import moodle, zipped
from terms import tagged, tags_by_id

ROSTER = "Name,ID\nAnn Lee,47\nBen Ode,48"


@pytest.fixture
def league(intake_only, write):
    intake_only.add(roster=write("roster.csv", ROSTER))
    return intake_only


def export(day, files):
    with zipfile.ZipFile(name := f"day{day}.zip", "w") as archive:
        for path, tag in files.items():
            archive.writestr(zipfile.ZipInfo(path, (2026, 3, day, 9, 30, 0)), tagged(tag))
    return name


def ann(league):
    return next(row for row in league.standings() if row.id == "47")


def in_moodle(number, name="Ann Lee"):
    return f"{name}_{number}_assignsubmission_file/bot.py"


@pytest.mark.parametrize("order", ["12", "21", "121", "2121"])
@pytest.mark.parametrize(
    "files",
    [
        [in_moodle(101), in_moodle(201)],
        [in_moodle(101), in_moodle(101)],
        ["leeann_47_901_bot.py", "leeann_47_902_bot.py"],
    ],
)
def test_the_later_hand_in_stands_in_whatever_order_exports_are_added(league, files, order):
    for week in map(int, order):
        league.add(export(week, {files[week - 1]: f"week {week}"}))
    assert tags_by_id(league) == {"47": "week 2"}
    assert ann(league).handed_in == "2026-03-02T09:30:00"
    assert len(json.loads(Path("league/entrants.json").read_bytes())["submissions"]) == 4


def test_canvas_s_file_ids_outweigh_the_time_of_a_download(cli, league):
    league.add(export(1, {"leeann_47_902_bot.py": "week 2"}))
    said = cli("league", "add", "league", export(9, {"leeann_47_901_bot.py": "week 1"})).stdout
    assert "leeann v2 is entered. The later version 1 stays current." in said


def test_adding_an_export_again_leaves_the_records_as_they_are(league):
    league.add(week := export(1, {in_moodle(101): "a", in_moodle(102, "Zed"): "z"}))
    league.add(export(2, {in_moodle(201): "b"}))
    before = Path("league/entrants.json").read_bytes()
    assert league.add(week) == league.add(export(9, {in_moodle(101): "a"})) == []
    assert Path("league/entrants.json").read_bytes() == before


def test_a_correction_stands_until_different_files_come(league, write):
    league.add(export(1, {in_moodle(101): "broken"}))
    league.add(f"Ann Lee={write('fix.py', tagged('fixed'))}")
    league.add(export(2, {in_moodle(101): "broken", in_moodle(102, "Ben Ode"): "late"}))
    league.add(export(8, {in_moodle(201): "broken"}))
    assert tags_by_id(league) == {"47": "fixed", "48": "late"}
    league.add(f"47={write('fix.py', tagged('fixed again'))}", export(9, {in_moodle(301): "new"}))
    assert tags_by_id(league)["47"] == "fixed again"
    league.add(export(10, {in_moodle(401): "newer"}))
    assert tags_by_id(league)["47"] == "newer"


@pytest.mark.parametrize(
    "files",
    [
        [in_moodle(101), in_moodle(201), in_moodle(301)],
        [f"leeann_47_{upload}_bot.py" for upload in (1, 2, 3)],
    ],
)
def test_a_student_may_go_back_to_earlier_files(league, files):
    for day, (file, tag) in enumerate(zip(files, "aba", strict=True), 1):
        assert len(league.add(export(day, {file: tag}))) == 1
    assert (tags_by_id(league), ann(league).version) == ({"47": "a"}, 1)


@pytest.mark.parametrize("file", [in_moodle(61), in_moodle(0), "Ann Lee/bot.py"])
def test_an_old_export_that_is_downloaded_again_changes_nothing(cli, league, file):
    for day, tag in enumerate("ab", 1):
        league.add(export(day, {file: tag, file.replace("Ann Lee", "Ben Ode") + "x.py": tag}))
    again = export(9, {file: "a", file.replace("Ann Lee", "Ben Ode") + "x.py": "a"})
    assert "the later ones stay current: Ann Lee v1" in cli("league", "add", "league", again).stdout
    assert tags_by_id(league)["47"] == "b"


def test_old_files_that_a_shell_names_one_by_one_change_nothing(league, write):
    for week in "121":
        league.add(*(write(f"{week}/{name}.py", tagged(week)) for name in ("47", "48")))
    assert tags_by_id(league) == {"47": "2", "48": "2"}


def test_canvas_s_anonymous_upload_is_recognised_once_it_has_a_name(league, write):
    league.add(export(1, {"anon_aB3xZ_901_bot.py": "a", "anon_Zx81m_902_bot.py": "b"}))
    league.add(f"anon aB3xZ={write('fix.py', tagged('fixed'))}")
    league.add(export(2, {"leeann_47_901_bot.py": "a", "odeben_48_902_bot.py": "b"}))
    assert (tags_by_id(league), len(league.standings())) == ({"47": "fixed", "48": "b"}, 4)


def test_a_file_may_be_changed_back_in_its_folder_but_an_old_folder_changes_nothing(league, write):
    for folder, tag in (("week1", "a"), ("week2", "b"), ("week1", "a")):
        league.add(write(f"{folder}/Ann Lee.py", tagged(tag)).parent)
    assert tags_by_id(league) == {"47": "b"}
    os.utime(write("week2/Ann Lee.py", tagged("a")), (10**9, 10**9))
    assert league.add("week2") == []
    league.add(write("week2/Ann Lee.py", tagged("a")).parent)
    assert tags_by_id(league) == {"47": "a"}


def test_use_chooses_a_version_until_a_new_hand_in_comes(cli, league):
    weeks = [export(day, {in_moodle(day): f"week {day}"}) for day in (1, 2, 3)]
    league.add(*weeks[:2])
    said = cli("league", "use", "league", "47", "v1").stdout
    assert said == "Ann Lee v1 is the current version until a new hand-in arrives.\n"
    league.add(*weeks[:2])
    assert tags_by_id(league) == {"47": "week 1"}
    second = next(row for row in league.standings(all_versions=True) if row.version == 2)
    assert (second.status, second.reason) == (
        "retired",
        "Version 1 is the current version instead.",
    )
    league.add(weeks[2])
    assert tags_by_id(league) == {"47": "week 3"}
    with pytest.raises(InputError, match="no version 4, only 1, 2 and 3"):
        league.use("Ann Lee", 4)
    assert "is not a version" in cli("league", "use", "league", "47", "last", status=2).stderr


def test_lateness_comes_from_canvas_s_names_and_from_moodle_s_worksheet(league, write):
    league.add(export(1, {"leeann_LATE_47_1_bot.py": "a", "odeben_48_2_bot.py": "b"}))
    assert {row.id: row.late for row in league.standings() if row.id} == {"47": True, "48": False}
    sheet = (
        "Identifier,Full name,ID number,Status\nParticipant 1,Ann Lee,47,Submitted for grading\n"
        "Participant 2,Ben Ode,48,Submitted for grading - 2 hours 5 mins late"
    )
    week = export(2, {in_moodle(1): "c", in_moodle(2, "Ben Ode"): "d"})
    league.add(week, roster=write("sheet.csv", sheet))
    assert {row.id: row.late for row in league.standings() if row.id} == {"47": False, "48": True}


def test_the_same_document_in_three_exports_is_one_version(league, write):
    for week in (100, 200, 300):
        league.add(write("week.zip", moodle({"Ann Lee": {"report.pdf": "text"}}, week)))
    assert (ann(league).status, ann(league).version) == ("not-entered", 1)


def test_an_old_export_does_not_bring_back_somebody_who_has_left(league):
    league.add(export(8, {in_moodle(201): "b"}))
    league.retire("47")
    league.add(export(1, {in_moodle(101): "a"}))
    assert ann(league).status == "retired"


def test_identical_code_is_shown_whatever_its_names_line_ends_and_notes(cli, league, write):
    code = tagged("shared")
    people = {
        "Ann Lee": {"bot.py": code},
        "Ben Ode": {"mine.zip": zipped({"x.py": code.replace("\n", "\r\n"), "README.md": "Mine"})},
        "Cy": {"bot.py": code, "weights.json": "[1]"},
        "Di": {"report.pdf": ""},
        "Ed": {"report.pdf": ""},
    }
    league.add(write("week.zip", moodle(people)))
    same = {row.name: row.same_as for row in league.standings() if row.same_as}
    assert same == {"Ann Lee": ["Ben Ode"], "Ben Ode": ["Ann Lee"]}
    assert "Ann Lee and Ben Ode have identical code." in cli("league", "standings", "league").stdout
    league.add(export(31, {"odeben_48_1_bot.py": "own"}))
    assert ann(league).same_as == []
