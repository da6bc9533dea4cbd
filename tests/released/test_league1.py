"""A league of format 1 opens whole, and goes on. Its files are never edited or made again."""

import json
import shutil
from pathlib import Path

import pytest

from cardcore import InputError
from cardcore_tournaments import League
from hand_ins import notebook, sloppy, zipped


@pytest.fixture
def league(write):
    shutil.copytree(Path(__file__).with_name("league1"), ".", dirs_exist_ok=True)
    return League("league")


def as_it_is_given_now(row):
    """A benched version has no strength, and no student is denied a hand-in that may be theirs."""
    for own in (row, *row["events"]):
        if own.get("benched") or own.get("status") == "benched":
            own.update(strength=None, strength_low=None, strength_high=None)
    if row["status"] == "benched":
        row["reason"] = row["reason"].replace("Mend it", "Fix it")
    if row["status"] == "retired":
        row["reason"] = row["reason"].replace("Adding it again", "A new version, or `league use`,")
    if row["name"] == "Gus":
        row["reason"] = (
            "No hand-in is known to be this student's. The league has 4 hand-ins from nobody on "
            "the roster, which the teacher can give to its author with: cardcore league assign"
        )


def test_it_has_the_standings_that_it_had(cli, league):
    stored = json.loads(Path("standings.json").read_text("utf-8"))["standings"]
    read = json.loads(cli("league", "standings", "league", "--json", "--all-versions").stdout)
    for old, new in zip(stored, read["standings"], strict=True):
        as_it_is_given_now(old)
        for before, now in zip([*old.pop("events"), old], [*new["events"], new], strict=True):
            assert {key: now[key] for key in before} == pytest.approx(before, abs=1e-4)


@pytest.mark.slow
def test_it_knows_its_hand_ins_and_plays_on(league):
    assert league.add("week2.zip") == []
    assert league.play(24) == 0
    assert league.play(28) > 0
    assert league.notes() == []


def test_it_is_saved_as_format_2_with_the_same_people_aliases_and_figures(league):
    before = league.standings(all_versions=True)
    assert json.loads(Path("league/entrants.json").read_bytes())["format"] == 1
    league.retire("Flo")
    assert json.loads(Path("league/entrants.json").read_bytes())["format"] == 2
    assert league.standings(all_versions=True) == before


def test_an_earlier_export_does_not_roll_it_back(league, write):
    first = Path("league/bots/jose-nunez-v1-cbbf6516/bot.py").read_text()
    files = {"José Núñez_100_assignsubmission_file/bot.py": first}
    files["Di_103_assignsubmission_file/n.ipynb"] = notebook(sloppy(0))
    league.add(write("week1.zip", zipped(files)))
    rows = {row.name: row.version for row in league.standings()}
    assert (rows["José Núñez"], rows["Di"]) == (2, 1)


def test_a_group_s_folder_without_a_number_is_recognised(league, write):
    first = Path("league/bots/jose-nunez-v1-cbbf6516/bot.py").read_text()
    write("week1/José Núñez_0_assignsubmission_file/bot.py", first)
    assert league.add("week1") == []


def test_a_notebook_of_which_only_a_part_was_kept_becomes_a_new_version(league, write):
    kept = Path("league/bots/di-v1-3718cd58/n.py").read_text()
    write("Di_203_assignsubmission_file/n.ipynb", notebook(kept, "print('train')"))
    assert league.add("Di_203_assignsubmission_file") == ["Di"]
    assert next(row.version for row in league.standings() if row.name == "Di") == 2


def test_a_version_that_took_another_s_place_does_not_inherit_its_games(league):
    data = json.loads(Path("league/entrants.json").read_bytes())
    data["versions"][4] |= {"name": "Zoe", "person": "Zoe", "copy": "bots/zoe-v1-0a"}
    Path("league/entrants.json").write_text(json.dumps(data))
    assert next(row.games for row in league.standings() if row.name == "Zoe") == 0


def test_a_newer_format_is_refused(league):
    file = Path("league/entrants.json")
    file.write_text(file.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(InputError, match="format 99, newer"):
        league.play()
