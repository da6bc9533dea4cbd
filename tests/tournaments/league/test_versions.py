"""Who is who in a league, and what makes a new version."""

import shutil
import sys
from pathlib import Path

import pytest

from cardcore import InputError
from hand_ins import moodle, notebook, sloppy, zipped
from runs import ROOT, bot

pytestmark = pytest.mark.slow


def by_name(league):
    return {row.name: row for row in league.standings()}


def test_only_changed_files_make_a_version_and_old_ones_keep_their_games(new_league, write):
    def week(first_id, share, extra):
        people = {
            "Ann Lee": {"bot.py": sloppy("utils.SHARE", "import utils"), "utils.py": share},
            "Ben": {f"{extra}.zip": zipped({f"{extra}/{extra}.py": sloppy(0), f"{extra}.pdf": ""})},
            "Cy": {"n.ipynb": notebook(sloppy(0.5), output=extra)},
        }
        return write(f"{extra}.zip", moodle(people, first_id))

    league = new_league()
    assert league.add(week(100, "SHARE = 1", "first")) == ["Ann Lee", "Ben", "Cy"]
    league.play(8)
    before = by_name(league)["Ann Lee"]
    assert league.add(week(200, "SHARE = 0", "second")) == ["Ann Lee"]
    now = by_name(league)["Ann Lee"]
    assert (now.version, now.status, now.games, now.strength) == (2, "waiting", 0, None)
    assert (now.rank, now.mu, now.sigma) == (None, None, None)
    league.play(8)
    ann = [row for row in league.standings(all_versions=True) if row.name == "Ann Lee"]
    assert [(row.version, row.status) for row in ann] == [(2, "rated"), (1, "retired")]
    assert ann[1].games == before.games > 0


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize("isolation", ["worker", "sandbox"])
def test_the_league_plays_its_own_copies_wherever_it_is_moved(cli, new_league, write, isolation):
    reads = (
        "from pathlib import Path\nSHARE = float(Path(__file__).with_name('loose.txt').read_text())"
    )
    write("work/mine/loose.py", sloppy("SHARE", reads))
    write("work/mine/loose.txt", "0")
    write("work/mine/key.txt", "secret")
    deep = "from pathlib import Path\n(Path(__file__).parents[1] / 'data/w.txt').read_text()"
    write("work/deep.zip", zipped({"p/src/my.py": sloppy(0, deep), "p/data/w.txt": ""}))
    script = (ROOT / "tournaments/bots/careful.js").read_text()
    write("work/near/near.js", script)
    far = write("far/far.js", script)
    league = new_league(isolation=isolation)
    with pytest.MonkeyPatch.context() as inside:
        inside.chdir("work")
        league.add("mine/loose.py", "deep.zip", "cmd:node near/near.js", f"cmd:node {far}")
    assert not [*Path("league").rglob("key.txt")]
    for folder in ("work", "far"):
        shutil.rmtree(folder)
    Path("short.yaml").unlink()
    Path("league").rename("moved")
    cli("league", "play", "moved", "--games", 4)
    rows = type(league)("moved").standings()
    assert [(row.status, row.faults) for row in rows] == [("rated", 0)] * 6
    assert not [f for f in Path("moved").rglob("*.*") if str(Path.cwd()).encode() in f.read_bytes()]


def test_namesakes_stay_apart_and_are_never_guessed(cli, new_league, write):
    def export(first_id, *shares):
        people = [("Ann", {"bot.py": sloppy(share)}) for share in shares]
        return write("export.zip", moodle(people, first_id))

    league = new_league()
    assert league.add(export(100, 0.1, 0.2)) == ["Ann", "Ann (2)"]
    assert league.add(export(101, 0.3)) == ["Ann (2)"]
    assert "ambiguous which Ann" in cli("league", "add", "league", export(200, 0.4)).stdout
    assert {name: row.version for name, row in by_name(league).items() if "Ann" in name} == {
        "Ann": 1,
        "Ann (2)": 2,
        "Ann (3)": 1,
    }


def test_names_that_clash(new_league, write):
    league = new_league()
    write("class/random.py", sloppy(0))
    write("class/ann.py", sloppy(0))
    write("class/ann.zip", zipped({"bot.py": sloppy(1)}))
    assert league.add("class", "greedy") == ["ann", "random (2)"]
    assert by_name(league)["random"].version == 1
    assert "ambiguous" in by_name(league)["ann"].reason
    write("other/random.py", sloppy(1))
    before = Path("league/entrants.json").read_bytes()
    with pytest.raises(InputError, match="Two bots are named 'random'"):
        league.add("class/random.py", "other/random.py")
    assert Path("league/entrants.json").read_bytes() == before


def test_a_retired_entrant_plays_no_more_until_it_is_added_again(new_league, write_class):
    league = new_league()
    league.add(write_class(3))
    league.play(4)
    games = by_name(league)["s0"].games
    league.retire("s0")
    league.add("class")
    league.play(16)
    assert (by_name(league)["s0"].status, by_name(league)["s0"].games) == ("retired", games)
    assert league.add("class/s0.py") == []
    assert by_name(league)["s0"].status == "rated"
    for name, message in (("s9", "no entrant 's9'"), ("random", "is an anchor")):
        with pytest.raises(InputError, match=message):
            league.retire(name)


@pytest.fixture
def install(write, monkeypatch):
    """Installs the bots `low` and `high`, whose play is set in a module that they import."""

    def install_bots(version, low, high):
        write("site/marks-1.dist-info/METADATA", f"Name: marks\nVersion: {version}\n")
        points = "[cardcore]\nlow = marks.low:Mine\nhigh = marks.high:Mine\n"
        write("site/marks-1.dist-info/entry_points.txt", points)
        write("site/marks/__init__.py", "")
        for name, share in (("low", low), ("high", high)):
            source = sloppy("SHARE", f"from .{name}_share import SHARE")
            write(f"site/marks/{name}.py", source + f"    name = '{name}'\n")
            write(f"site/marks/{name}_share.py", f"SHARE = {share}")

    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("site").mkdir()
    monkeypatch.syspath_prepend(Path("site").absolute())
    yield install_bots
    for name in [name for name in sys.modules if name.startswith("marks")]:
        del sys.modules[name]


@pytest.mark.parametrize("all_change", [False, True])
def test_the_scale_holds_when_an_anchor_is_upgraded(new_league, write_class, install, all_change):
    install(1, low=1, high=0.5)
    league = new_league(anchors=["low", "high"])
    league.add(write_class(3))
    league.play(600)
    before = by_name(league)["s0"]
    install(2, low=1, high=0.5)
    assert league.play(600) == 0
    install(3, low=0.99 if all_change else 1, high=0)
    league.add(write_class(3, shift=0.001 * all_change))
    league.play(600)
    rows = by_name(league)
    assert (rows["high"].version, rows["low"].version) == (2, 1 + all_change)
    assert rows["high"].strength_low > 120
    assert before.strength_low < rows["s0"].strength < before.strength_high
    assert "high has changed. The scale still uses high v1." in league.notes()


def test_a_bot_that_lacked_a_package_plays_once_it_is_installed(new_league, write, install):
    league = new_league()
    league.add(write("needy.py", sloppy(0, "import marks")))
    league.play(4)
    row = by_name(league)["needy"]
    assert row.status == "not-entered"
    assert "No module named 'marks' (needy.py, line 2)" in row.reason
    install(1, 0, 0)
    league.play(4)
    assert (by_name(league)["needy"].status, by_name(league)["needy"].version) == ("rated", 1)


@pytest.mark.parametrize("others", [{}, {"README.md": ""}])
def test_a_bot_may_import_its_own_package_by_name(new_league, write, others):
    mine = sloppy("SHARE", "from mybot.utils import SHARE")
    write("ann.zip", zipped({"src/mybot/a.py": mine, "src/mybot/utils.py": "SHARE = 0", **others}))
    league = new_league(isolation="process")
    league.add("ann.zip")
    assert by_name(league)["ann"].status == "waiting"


def test_a_class_may_be_chosen_in_any_file(new_league, write):
    two = "from cardcore import Bot\n" + "".join(
        f"class {name}(Bot):\n    def play(self, view): return view.legal[0]\n" for name in "AB"
    )
    write("two.py", two)
    write("ann.ipynb", notebook(two))
    write("ben.zip", zipped({"p/my.py": two}))
    league = new_league()
    league.add("ann.ipynb")
    assert "'ann=FILE:CLASS'" in by_name(league)["ann"].reason
    names = league.add("ann.ipynb:A", "ben.zip:B", "two.py:A", "two.py:B")
    assert names == ["ann", "ben", "two(A)", "two(B)"]
    assert {by_name(league)[name].status for name in names} == {"waiting"}
    write("all.zip", moodle({"Ann": {"a.py": two}, "Ben": {"a.py": two}}))
    with pytest.raises(InputError, match="is not one bot"):
        league.add("all.zip:A")


def test_one_students_folder_is_one_entrant(new_league, write):
    for folder in ("eve", "Ann Lee_7_assignsubmission_file"):
        write(f"{folder}/mine.py", sloppy(0))
        write(f"{folder}/report.pdf", "")
    names = new_league().add("Eve Ray=eve", "Ann Lee_7_assignsubmission_file")
    assert names == ["Eve Ray", "Ann Lee"]


def test_a_model_that_an_option_names_is_part_of_the_version(new_league, write):
    loads = "def __init__(self, model): assert open(model).read() == 'second'"
    write("mine.py", bot(extra=loads))
    league = new_league(isolation="sandbox")
    for text in ("first", "second"):
        write("far/w.npy", text)
        assert league.add("mine.py:model=far/w.npy") == ["mine"]
    shutil.rmtree("far")
    league.play(4)
    assert (by_name(league)["mine"].version, by_name(league)["mine"].status) == (2, "rated")
