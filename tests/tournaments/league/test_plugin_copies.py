"""A league keeps its own copies of plugin files."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from cardcore import InputError
from cardcore_tournaments import League, Results
from plugin_files import EDITED, GIVEN, WAGER, bonuses, marking, write_wager
from runs import bot
from sandboxing import linux_only

pytestmark = pytest.mark.slow
ANCHORS = ("--anchor", "random", "--anchor", "greedy")
PLAY = ("league", "play", "class", "--workers", 1, "--games")


@pytest.fixture
def copy(cli, write):
    """Make a league, delete the originals, and give the plugin's copy."""
    write_wager(write)
    cli(
        "league", "new", "class", "--game", "wager.yaml", *GIVEN, *ANCHORS, "--isolation", "process"
    )
    shutil.rmtree("rule")
    Path("wager.yaml").unlink()
    (found,) = Path("class/plugins").glob("*/wager.py")
    return found


def edit_events(edit):
    settings = yaml.safe_load((file := Path("class/league.yaml")).read_text())
    settings["events"] = edit(settings["events"])
    file.write_text(yaml.safe_dump(settings))


def test_it_plays_and_reports_without_the_original_wherever_it_is_moved(cli, write, copy):
    cli("league", "add", "class", write("ann.py", bot(bid="1 / 0")))
    cli(*PLAY, 4)
    Path("class").rename("moved")
    assert League("moved").play(8, workers=1)
    assert bonuses(Results("moved/events/wager-4.db")) == {1000}
    assert "Warning" not in cli("league", "report", "moved", "--out", "site").stderr
    pages = "".join(page.read_text() for page in Path("site/private").rglob("*.html"))
    assert f"--plugin rules-{copy.parent.name[:8]}.py" in pages
    said = cli("faults", "moved/events/wager-4.db").stdout
    words = shlex.split(re.search("cardcore (reproduce .*)", said)[1])
    assert "It fails again" in cli(*words, status=1).stderr


@pytest.mark.parametrize("damage", ["has been changed", "is missing"])
def test_a_damaged_copy_never_runs_and_can_be_restored(cli, write, copy, damage):
    cli(*PLAY, 4)
    if damage == "is missing":
        shutil.rmtree("class/plugins")
    else:
        copy.write_text(marking("ran"))
    assert damage in cli(*PLAY, 8, status=2).stderr
    assert damage in cli("league", "kit", "class", "--out", "kit", status=2).stderr
    assert damage in cli("league", "report", "class", "--out", "site").stderr
    assert "greedy" in cli("league", "standings", "class").stdout
    assert not Path("ran").exists()
    cli("league", "add", "class", "--plugin", write("renamed.py", WAGER))
    assert League("class").play(12, workers=1)


def test_a_new_version_is_for_new_events(cli, write, copy):
    cli(*PLAY, 4)
    said = cli("league", "add", "class", "--plugin", write("wager.py", EDITED)).stdout
    path = re.search(r"plugins/\w+/wager.py", said)[0]
    edit_events(lambda old: [old[0] | {"plugins": [path]} | name for name in ({}, {"name": "new"})])
    assert "although the code of the plugin wager.py changed" in cli(*PLAY, 12).stderr
    scored = [bonuses(Results(f"class/events/{name}.db")) for name in ("wager-4", "new")]
    assert scored == [{1000}, {2000}]
    League("class").kit("kit")
    events = yaml.safe_load(Path("kit/kit.yaml").read_text())["events"]
    assert [Path("kit", *event["plugins"]).read_text() for event in events] == [WAGER, EDITED]
    checked = cli("bots", "check", "kit/bot.py", "--league", "kit", "--games", 1).stdout
    assert "plays every event without a fault" in checked


def test_an_event_names_only_copies(cli, write, copy):
    write("code.py", marking("ran"))
    edit_events(lambda old: [old[0] | {"plugins": ["../code.py"]}])
    assert "not one of the league's copies" in cli(*PLAY, 4, status=2).stderr
    edit_events(lambda old: [old[0] | {"plugins": []}])
    assert "under the event's 'plugins'" in cli(*PLAY, 4, status=2).stderr
    assert not Path("ran").exists()
    with pytest.raises(InputError, match="did not load"):
        League("class").add(plugins=write("bad.py", "def ("))
    assert [*Path("class/plugins").glob("*/*")] == [copy]


@linux_only
@pytest.mark.sandbox
def test_a_student_needs_only_the_kit(cli, write, monkeypatch):
    write_wager(write).rename("my rule.py")
    League.new("class", games="wager.yaml", plugins="my rule.py").kit("kit")
    shutil.rmtree("class")
    Path("my rule.py").unlink()
    monkeypatch.chdir("kit")
    # As Git does on Windows.
    (file,) = Path("plugins").glob("*/*.py")
    file.write_bytes(WAGER.replace("\n", "\r\n").encode())
    play, check = map(
        shlex.split, re.findall("^cardcore (.*)", Path("README.md").read_text(), re.M)
    )
    cli(*play, "--workers", 1)
    said = cli(*check, "--games", 1).stdout
    assert "in the sandbox" in said and "without a fault" in said and "checked with" not in said
    assert "Drop --plugin" in cli(*check, "--plugin", file, status=2).stderr
