"""Whose a hand-in is: by an id first, by a name only if one person has it, and never by a guess."""

from pathlib import Path

import pytest

from cardcore import InputError
from hand_ins import moodle, zipped
from terms import tagged, tags_by_id

WORKSHEET = "Identifier,Full name,ID number"


@pytest.fixture
def league(intake_only):
    return intake_only


@pytest.fixture
def add(league, write):
    """Adds a Moodle export of bots, each given as `NAME_NUMBER`, which is also its tag."""

    def add_export(*folders, roster=None):
        files = {f"{own}_assignsubmission_file/bot.py": tagged(own) for own in folders}
        specs = [write("export.zip", zipped(files))] if files else []
        return league.add(*specs, roster=roster and write("roster.csv", roster))

    return add_export


def unassigned(league):
    return sorted(row.name for row in league.standings() if row.unassigned)


def reason_of(league, id_):
    return next(row.reason for row in league.standings() if row.id == id_)


def test_students_are_matched_and_the_absent_get_rows(league, write):
    pdf = {"a.pdf": ""}
    write("m.zip", moodle([("Jose Nunez", pdf), ("Sam Wu", pdf), ("Sam Wu", pdf), ("Al Bo", pdf)]))
    write("c.zip", zipped({"vanleeannmae_5_6_a.pdf": ""}))
    names = ["Núñez, José", "Van Lee, Ann Mae", "Sam Wu", "Sam Wu", "Al Bo", "Al Bo", "Not Here"]
    numbers = [100, 90, 102, 101, 91, 92, 93]
    lines = (f'"{n}",s{i},{p}' for i, (n, p) in enumerate(zip(names, numbers, strict=True)))
    write("roster.csv", "\n".join(["Name,Student ID,Identifier", *lines]))
    league.add("m.zip", "c.zip", roster="roster.csv")
    rows = {row.id: row for row in league.standings()}
    entrants = ["Jose Nunez", "vanleeannmae", "Sam Wu (2)", "Sam Wu"]
    assert [rows[f"s{n}"].name for n in range(4)] == entrants
    assert all("ambiguous whether a hand-in" in rows[key].reason for key in ("s4", "s5"))
    assert (rows["s6"].status, rows["s6"].version) == ("not-entered", None)
    assert "Nothing was handed in" in rows["s6"].reason


@pytest.mark.parametrize(
    "name",
    [
        "Ann Lee 4711",
        "4711",
        "hw1_20990001",
        "20990001-final",
        "a.lee",
        "A.Lee@uni.example",
        "lee_ann",
    ],
)
def test_a_file_may_be_named_after_any_id(league, write, name):
    roster = 'Student,ID,SIS User ID,Email\n"Lee, Ann",4711,020990001,a.lee@uni.example\n'
    write(f"class/{name}.py", tagged("ann"))
    league.add("class", roster=write("roster.csv", roster + '"Ode, Ben",4712,2,b@uni.example'))
    assert tags_by_id(league) == {"4711": "ann"}


@pytest.mark.parametrize("names", [["Ann Lee 222"], ["Ann Lee 999"], ["111", "111_again"]])
def test_a_name_and_an_id_that_disagree_wait(league, write, names):
    for name in names:
        write(f"class/{name}.py", tagged(name))
    league.add("class", roster=write("roster.csv", "Name,ID\nAnn Lee,111\nBen Ode,222"))
    assert (tags_by_id(league), unassigned(league)) == ({}, names)
    assert "ambiguous" in reason_of(league, "111")


@pytest.mark.parametrize("order", ["together", "roster first", "export first"])
def test_a_renamed_student_is_found_by_her_number(league, add, order):
    add("Ann Lee_101", roster=f"{WORKSHEET}\nParticipant 101,Ann Lee,S1")
    roster = f"{WORKSHEET}\nParticipant 201,Kim Vale,S1"
    if order == "roster first":
        add(roster=roster)
    add("Kim Vale_201", roster=roster if order == "together" else None)
    if order == "export first":
        assert unassigned(league) == ["Kim Vale"]
        add(roster=roster)
    assert tags_by_id(league) == {"S1": "Kim Vale_201"}
    assert [(r.name, r.version) for r in league.standings() if not r.anchor] == [("Kim Vale", 2)]


def test_canvas_knows_a_renamed_student_without_a_roster(league, write):
    league.add(write("1.zip", zipped({"leeann_47_1_bot.py": tagged("1")})))
    files = {"valekim_47_2_bot.py": tagged("2"), "leeann_48_3_bot.py": tagged("3")}
    assert league.add(write("2.zip", zipped(files))) == ["leeann (2)", "leeann"]
    rows = {row.name: row.version for row in league.standings() if not row.anchor}
    assert rows == {"leeann": 2, "leeann (2)": 1}


def test_numbers_of_another_assignment_mean_nothing(league, add):
    roster = f"{WORKSHEET}\nParticipant 1,Ann Lee,S1\nParticipant 2,Ben Ode,S2"
    add("Ann Lee_1", "Ben Ode_2", roster=roster)
    add("Ben Ode_1", "Cleo Park_2", roster=roster)
    assert tags_by_id(league) == {"S1": "Ann Lee_1", "S2": "Ben Ode_1"}
    assert unassigned(league) == ["Cleo Park"]


def test_namesakes_wait_until_a_worksheet_or_the_teacher_says(cli, league, add):
    two = WORKSHEET + "\nParticipant {}1,Sam Wu,S1\nParticipant {}2,Sam Wu,S2"
    add("Sam Wu_11", "Sam Wu_12", roster=two.format(1, 1))
    add("Sam Wu_21", "Sam Wu_22")
    assert tags_by_id(league) == {"S1": "Sam Wu_11", "S2": "Sam Wu_12"}
    assert "may be this student's too" in reason_of(league, "S1")
    said = cli("league", "standings", "league").stdout
    assert "Sam Wu (3) is not assigned. It fits Sam Wu (S1) and Sam Wu (S2)." in said
    with pytest.raises(InputError, match=r"fits Sam Wu \(S1\) and Sam Wu \(S2\)\. Give an id"):
        league.assign("Sam Wu (3)", "Sam Wu")
    said = cli("league", "assign", "league", "Sam Wu (3)", "s1").stdout
    assert said == "Sam Wu (3) belongs to Sam Wu (S1). The current version is Sam Wu v2.\n"
    add(roster=two.format(2, 2))
    assert tags_by_id(league) == {"S1": "Sam Wu_21", "S2": "Sam Wu_22"}
    assert len(league.standings()) == 4


def test_a_later_roster_parts_namesakes_that_were_taken_for_one(league, add):
    add("Sam Wu_11")
    add("Sam Wu_22")
    add(roster=f"{WORKSHEET}\nParticipant 21,Sam Wu,S1\nParticipant 22,Sam Wu,S2")
    assert (tags_by_id(league), len(unassigned(league))) == ({"S2": "Sam Wu_22"}, 1)


def test_a_namesake_who_joins_puts_only_later_hand_ins_in_doubt(league, add):
    add("Sam Wu_11", roster="Name,ID\nSam Wu,S1")
    add("Sam Wu_22")
    add(roster="Name,ID\nSam Wu,S1\nSam Wu,S2")
    assert (tags_by_id(league), unassigned(league)) == ({"S1": "Sam Wu_11"}, ["Sam Wu (2)"])


def test_ids_that_were_swapped_by_mistake_can_be_corrected(league, add):
    add("Ann Lee_1", "Ben Ode_2", roster="Name,ID\nAnn Lee,S2\nBen Ode,S1")
    add(roster="Name,ID\nAnn Lee,S1\nBen Ode,S2")
    assert tags_by_id(league) == {"S1": "Ann Lee_1", "S2": "Ben Ode_2"}


def test_ids_that_may_only_count_the_rows_are_trusted_while_they_stay_put(league, add):
    add("Ann Lee_11", "Ben Ode_12", roster="ID,Name\n1,Ann Lee\n2,Ben Ode\n3,Cy Fox")
    add(roster="ID,Name\n1,Kim Vale\n2,Ben Ode\n3,Cy Fox")
    assert tags_by_id(league) == {"1": "Ann Lee_11", "2": "Ben Ode_12"}
    add(roster="ID,Name\n1,Al Bo\n2,Cy Fox\n3,Ben Ode")
    rows = {row.name: (row.id, row.version) for row in league.standings()}
    assert (rows["Al Bo"], rows["Ben Ode"]) == (("1", None), ("3", 1))


def test_somebody_who_has_left_may_still_be_the_author_of_an_old_hand_in(league, add):
    add(roster="Name,ID\nSam Wu,S1\nSam Wu,S2")
    add("Sam Wu_1", roster="Name,ID\nSam Wu,S1")
    assert (tags_by_id(league), unassigned(league)) == ({}, ["Sam Wu"])


def test_a_mistyped_id_leaves_no_namesake_behind(league, add):
    add(roster="Name,ID\nAnn Lee,S11\nBen Ode,S2")
    add("Ann Lee_1", roster="Name,ID\nAnn Lee,S1\nBen Ode,S2")
    assert tags_by_id(league) == {"S1": "Ann Lee_1"}


def test_rosters_with_different_kinds_of_id_describe_the_same_people(league, add, write):
    add("Ann Lee_1", roster="Name,Email\nAnn Lee,ann@uni.example")
    add(roster="Name,Student number\nAnn Lee,20990001")
    league.add(f"ann@uni.example={write('fix.py', tagged('fixed'))}")
    assert tags_by_id(league) == {"20990001": "fixed"}


def test_blind_hand_ins_get_their_names_from_the_later_worksheet(league, add):
    add("Participant_71", roster="Identifier,Status\nParticipant 71,Submitted\nParticipant 72,No")
    assert tags_by_id(league) == {"Participant 71": "Participant_71"}
    add(roster=f"{WORKSHEET}\nParticipant 71,Ann Lee,S1\nParticipant 72,Ben Ode,S2")
    rows = [(row.name, row.id, row.version) for row in league.standings() if not row.anchor]
    assert rows == [("Ann Lee", "S1", 1), ("Ben Ode", "S2", None)]


def test_a_blind_hand_in_whose_number_two_worksheets_dispute_waits(league, add, write):
    sheet = WORKSHEET + "\nParticipant {},Ann Lee,S1\nParticipant {},Ben Ode,S2"
    add("Participant_1", roster=sheet.format(1, 2))
    write("2/Participant_1_assignsubmission_file/bot.py", tagged("ben"))
    for _ in range(2):
        league.add("2", roster=write("roster.csv", sheet.format(2, 1)))
    assert (tags_by_id(league), len(unassigned(league))) == ({"S1": "Participant_1"}, 1)


def test_lone_anonymous_hand_ins_are_not_taken_for_one_person(league, add):
    add("Participant_71")
    add("Participant_81")
    assert unassigned(league) == ["Participant 71", "Participant 81"]


@pytest.mark.parametrize("heading", ["Group", "Porukka"])
def test_each_member_has_the_row_of_the_group(league, add, heading):
    roster = f"Name,ID,{heading}\nAnn Lee,S1,Red\nBen Ode,S2,{{}}\nCleo Park,S3,Blue"
    add("Red_61", "Blue_62", roster=roster.format("Red"))
    assert tags_by_id(league) == {"S1": "Red_61", "S2": "Red_61", "S3": "Blue_62"}
    add("Red_71", "Blue_72", roster=roster.format("Blue"))
    add("Red_61", "Blue_62", roster=roster.format("Red"))
    add("Ann Lee_81")
    assert tags_by_id(league) == {"S1": "Ann Lee_81", "S2": "Blue_72", "S3": "Blue_72"}
    add("Red_91")
    assert tags_by_id(league)["S1"] == "Red_91"
    rows = {row.name: row.group for row in league.standings() if not row.anchor}
    assert rows == {"Ann Lee": "Red", "Ben Ode": "Blue", "Cleo Park": "Blue"}
    with pytest.raises(InputError, match="hand-in of the group 'Blue'"):
        league.retire("Ben Ode")


def test_a_roster_that_has_come_before_is_in_force_again_with_new_hand_ins(league, add):
    roster = "Name,ID,Group\nAnn Lee,S1,Red\nBen Ode,S2,{}\nCleo Park,S3,Blue"
    for week, group in enumerate(["Red", "Blue", "Red"], 6):
        add(f"Red_{week}1", f"Blue_{week}2", roster=roster.format(group))
    assert tags_by_id(league)["S2"] == "Red_81"


def test_the_teacher_s_word_lasts_for_later_exports(league, add):
    add("Annie_1", "Ben Ode_2", roster="Name,ID\nAnn Lee,S1\nBen Ode,S2")
    assert "No hand-in is known to be this student's" in reason_of(league, "S1")
    league.assign("Annie", "Ann Lee")
    add("Annie_1", "Ben Ode_2")
    add("Annie_11")
    assert (tags_by_id(league), unassigned(league)) == ({"S1": "Annie_11", "S2": "Ben Ode_2"}, [])


def test_assign_merges_renames_and_can_be_undone(league, add):
    add("Ann_1", "Ben_2")
    add("Annie_11")
    league.assign("Annie", "Ann")
    league.assign("Ann", "Ann Lee")
    assert add("Annie_21") == ["Ann Lee"]
    league.assign("Ann Lee v2", "Annie Vale")
    rows = {row.name: row.version for row in league.standings() if not row.anchor}
    assert rows == {"Ann Lee": 3, "Annie Vale": 1, "Ben": 1}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("Anne Lee", "S1"), "no entrant 'Anne Lee'. Did you mean 'Ann Lee'"),
        (("Ann Lee", "S1002"), "Nobody on the roster has the id 'S1002'"),
        (("Ann Lee v2", "S1001"), "has no version 2, only 1"),
        (("random", "S1001"), "random is an anchor"),
        (("Ann Lee", "greedy"), "greedy is an anchor"),
        (("Ann Lee", " "), "name is empty"),
    ],
)
def test_a_mistake_in_assign_is_named_and_changes_nothing(league, add, words, message):
    add("Ann Lee_1", roster="Name,ID\nAnn Lee,S1001")
    before = Path("league/entrants.json").read_bytes()
    with pytest.raises(InputError, match=message):
        league.assign(*words)
    assert Path("league/entrants.json").read_bytes() == before


def test_a_correction_under_the_roster_s_name_or_id_reaches_a_canvas_entrant(league, write):
    write("export/leeann_47_1_bot.py", tagged("broken"))
    league.add("export", roster=write("roster.csv", 'Student,ID\n"Lee, Ann",47'))
    for name in ("Ann Lee", "47"):
        assert league.add(f"{name}={write('fix.py', tagged(name))}") == ["leeann"]
        assert tags_by_id(league) == {"47": name}


def test_what_was_merged_before_the_roster_came_passes_whole_to_its_person(league, add):
    add("Dan Wolf_1")
    add("Danny Wolf_11")
    league.assign("Danny Wolf", "Dan Wolf")
    add(roster="Name,ID\nDan Wolf,S1")
    assert (tags_by_id(league), unassigned(league)) == ({"S1": "Danny Wolf_11"}, [])


def test_what_was_taken_from_a_person_does_not_go_back(league, add):
    add("Ann Lee_1", roster="Name,ID\nAnn Lee,S1")
    add("Ann Lee_11")
    league.assign("Ann Lee v2", "A guest")
    add(roster=f"{WORKSHEET}\nParticipant 11,Ann Lee,S1")
    assert (tags_by_id(league), unassigned(league)) == ({"S1": "Ann Lee_1"}, [])


def test_namesakes_in_two_sections_are_two_people(league, add):
    add("Ann Lee_1", roster="Name,ID\nAnn Lee,S01\nBen Ode,S02")
    add(roster="Name,ID\nAnn Lee,S51\nCy Fox,S52")
    assert tags_by_id(league) == {"S01": "Ann Lee_1"}
    assert "a namesake's may be" in reason_of(league, "S51")


def test_a_canvas_group_s_upload_is_not_its_uploader_s_alone(league, write):
    write("export/redteam_47_1_bot.py", tagged("red"))
    league.add("export", roster=write("r.csv", "Name,ID\nAnn Lee,47\nBen Ode,48"))
    league.add(roster=write("r.csv", "Name,ID,Group\nAnn Lee,47,Red Team\nBen Ode,48,Red Team"))
    assert tags_by_id(league) == {"47": "red", "48": "red"}


@pytest.mark.parametrize(
    ("folders", "groups", "tags"),
    [
        (["Default group_1", "Default group_2"], ["Default group"] * 2, [0, 1]),
        (["Group 1.11_61", "Group 11.1_62"], ["Group 1.11", "Group 11.1"], [0, 1]),
        (["Red-Ann Lee_1"], ["Red", "Red"], [0, 0]),
        (["Red_61"], ['"Red, Tutorial A"', '"Tutorial B, Red"'], [0, 0]),
    ],
)
def test_groups_are_told_apart_and_held_together(league, add, folders, groups, tags):
    rows = f"Participant 1,Ann Lee,S1,{groups[0]}\nParticipant 2,Ben Ode,S2,{groups[1]}"
    add(*folders, roster=f"{WORKSHEET},Group\n{rows}")
    assert tags_by_id(league) == {"S1": folders[tags[0]], "S2": folders[tags[1]]}


def test_moving_one_version_does_not_give_the_account_away(league, write):
    league.add(roster=write("r.csv", "Name,ID\nAnn Lee,47\nBen Ode,48"))
    for upload in (1, 2, 3):
        league.add(write(f"{upload}/leeann_47_{upload}_bot.py", tagged(upload)).parent)
        if upload == 2:
            league.assign("leeann v2", "48")
    assert tags_by_id(league) == {"47": "3", "48": "2"}


def test_a_file_that_was_given_for_an_id_stays_with_that_id(league, add, write):
    add("Sam Wu_1", roster="Name,ID\nSam Wu,S1")
    league.add(f"S1={write('mail.py', tagged('mail'))}")
    add(roster=f"{WORKSHEET}\nParticipant 1,Sam Wu,S2\nParticipant 2,Sam Wu,S1")
    assert tags_by_id(league) == {"S1": "mail", "S2": "Sam Wu_1"}


def test_numbers_that_agree_only_by_chance_are_not_trusted(league, add):
    rows = "Participant 1,Ann Lee,1002\nParticipant 2,Ben Ode,1003\nParticipant 3,Cy Fox,1004"
    add("Ann Lee_1", "Ben Ode_2", "Cy Fox_99", roster=f"{WORKSHEET}\n{rows}")
    add("Red_1")
    add("Participant_1002", "Participant_2002")
    assert tags_by_id(league) == {"1002": "Ann Lee_1", "1003": "Ben Ode_2"}


def test_a_name_that_anybody_might_use_is_not_remembered(league, add, write):
    add("Default group_0", roster="Name,ID\nAnn Lee,S1\nBen Ode,S2")
    league.add(write("my_bot.py", tagged("ben")))
    league.assign("Default group", "S1")
    league.assign("my_bot", "S2")
    league.add(
        write("my_bot.py", tagged("other")),
        write("2.zip", moodle({"Default group": {"bot.py": tagged("x")}}, 0)),
    )
    assert tags_by_id(league) == {"S1": "Default group_0", "S2": "ben"}
