"""Games stay with their versions, and damage to a league's files is named and can be repaired."""

import json
import shutil
from pathlib import Path

import pytest

from cardcore import InputError
from hand_ins import notebook, sloppy
from leagues import edit_settings
from runs import bot


def by_name(league):
    return {row.name: row for row in league.standings()}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d["versions"][0].update(number="1"), "versions.0.number: .*integer"),
        (lambda d: d.update(versions=7), "versions: "),
        (lambda d: d.update(format="2"), "it names no format"),
        (lambda d: d.update(format=1), "versions.0.name: Field required"),
        (lambda d: d.pop("seed"), "seed: Field required"),
        (lambda d: d["versions"].pop(), "it lacks the version"),
        (lambda d: d["entrants"].pop(), "it lacks the entrant"),
        (lambda d: d["submissions"].pop(), "it lacks a submission"),
        (lambda d: d["versions"].append(d["versions"][0]), "it has the version .* twice"),
        (lambda d: d["versions"][0].update(copy="../x"), "the copy '../x' is not a folder in bots"),
    ],
)
def test_damage_to_the_catalogue_is_named(intake_only, change, cause):
    change(data := json.loads(Path("league/entrants.json").read_bytes()))
    Path("league/entrants.json").write_text(text := json.dumps(data))
    for command in (intake_only.standings, lambda: intake_only.add("heuristic")):
        with pytest.raises(InputError, match=rf"entrants.json is damaged \({cause}"):
            command()
    assert Path("league/entrants.json").read_text() == text


@pytest.mark.slow
def test_after_a_backup_is_restored_games_stay_with_their_version(new_league, write):
    league = new_league()
    shutil.copy("league/entrants.json", "backup.json")
    league.add(write("bob.py", sloppy(0)))
    league.play(8)
    games = by_name(league)["bob"].games
    shutil.copy("backup.json", "league/entrants.json")
    league.add(write("zoe.py", sloppy(1)))
    assert by_name(league)["zoe"].games == 0
    assert "games of 1 version that entrants.json lacks" in league.notes()[-1]
    league.play(8)
    league.report("site")
    league.add("bob.py")
    assert by_name(league)["bob"].games == games


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda copy: (copy / "ann.py").write_text(sloppy(0)),
        lambda copy: (copy / "ann.json").unlink(),
        lambda copy: (copy / "random.py").write_text(""),
        shutil.rmtree,
    ],
)
def test_a_damaged_copy_does_not_play_until_it_is_added_again(cli, new_league, write, damage):
    league = new_league()
    write("class/ann.json", "1")
    league.add(write("class/ann.py", sloppy(1)).parent)
    damage(copy := next(Path("league/bots").iterdir()))
    assert (
        "ann v1 sits out. The league's copy" in cli("league", "play", "league", "--games", 4).stderr
    )
    row = by_name(league)["ann"]
    assert (row.status, row.games, "no fault of its author" in row.reason) == (
        "not-entered",
        0,
        True,
    )
    assert "is restored" in cli("league", "add", "league", "class").stdout
    assert sorted(file.name for file in copy.iterdir()) == ["ann.json", "ann.py"]
    league.play(4)
    assert (by_name(league)["ann"].status, by_name(league)["ann"].version) == ("rated", 1)


@pytest.mark.slow
def test_an_unconfined_bot_that_writes_to_its_files_does_not_damage_its_copy(new_league, write):
    league = new_league(isolation="process")
    write("class/ann/q.json", "0")
    learns = "open(os.path.join(os.path.dirname(__file__), 'q.json'), 'w').write('1')"
    league.add(write("class/ann/bot.py", bot(bid=learns)).parents[1])
    for games in (4, 8):
        league.play(games)
    copy = next(Path("league/bots").iterdir())
    assert (copy / "q.json").read_text() == "0"
    write(f"{copy}/debug.log", "left by reproduce")
    league.play(12)
    assert (by_name(league)["ann"].games, by_name(league)["ann"].faults) == (12, 0)
    assert not Path("league/.scratch").exists()


@pytest.mark.slow
@pytest.mark.parametrize("cure", ["limit", "use", "add"])
def test_a_benched_bot_has_no_strength_and_starts_afresh_once_the_cause_may_be_gone(
    new_league, write, cure
):
    league, cause = new_league(), write("cause", "")
    league.add(write("ann.py", bot(play=f"assert not os.path.exists({str(cause)!r})")))
    league.play(4)
    assert (by_name(league)["ann"].status, by_name(league)["ann"].strength) == ("waiting", None)
    league.play(60)
    row = by_name(league)["ann"]
    assert (row.status, row.strength, row.events[0]["strength"]) == ("benched", None, None)
    cause.unlink()
    assert league.play(60) == 0
    if cure == "limit":
        edit_settings("league", move_time=3)
    elif cure == "use":
        league.use("ann", 1)
    else:
        league.add("ann.py")
    league.play(60)
    row = by_name(league)["ann"]
    assert (row.status, row.version, row.games, row.faults) == ("rated", 1, 60, 0)
    assert row.strength is not None


@pytest.mark.slow
def test_a_notebook_s_skipped_statements_are_listed_for_its_teacher_and_its_author(
    cli, new_league, write
):
    league = new_league()
    write("class/ann.ipynb", notebook("import otter", sloppy(0)))
    write("class/ben.ipynb", notebook(sloppy(0), "def train():\n    1 / 0", "train()"))
    said = cli("league", "add", "league", "class").stdout
    assert "ann v1 is entered.\n  Skipped: code cell 1, line 1: `import otter`" in said
    assert "ben v1 is not entered" in said
    league.report("site")
    assert "`import otter`" in Path("site/private/ann.html").read_text("utf-8")
    assert "code cell 2" in Path("site/private/ben.html").read_text("utf-8")
    assert not [page for page in Path("site/public").iterdir() if b"otter`" in page.read_bytes()]
    assert (
        "Skipped: code cell 1"
        in cli("bots", "check", "class/ann.ipynb", "--league", "league", "--games", 1).stdout
    )


@pytest.mark.slow
def test_earlier_versions_keep_their_strength_when_an_event_is_added(new_league, write):
    league = new_league()
    for share in (1, 0):
        league.add(write("ann.py", sloppy(share)))
        league.play(60)
    edit_settings("league", events=[{"game": "rules/short.yaml", "players": n} for n in (4, 3)])
    league.play(60)
    new, old = (row for row in league.standings(all_versions=True) if row.name == "ann")
    assert old.strength == old.events[0]["strength"] is not None
    assert new.strength == pytest.approx(sum(event["strength"] for event in new.events) / 2)


@pytest.mark.slow
def test_a_version_takes_its_games_along_to_its_owner(new_league, write):
    league = new_league()
    league.add(write("ann.py", sloppy(1)), write("annie.py", sloppy(0)))
    league.play(40)
    before = by_name(league)["annie"]
    league.assign("annie", "ann")
    after = by_name(league)["ann"]
    assert (after.version, after.games, after.strength) == (2, before.games, before.strength)
    assert league.play(40) == 0
