"""The kit has what a student needs, as the league really plays, and nothing of anybody's."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import manual
from cardcore import InputError, Registry, load_game, play_game
from cardcore_tournaments import League
from cardcore_tournaments.league.records.settings import read_kit_settings
from hand_ins import sloppy
from leagues import edit_settings, short_league
from outside_games import TOYS
from runs import SHORT

FILES = {".kit.json", "README.md", "bot.py", "kit.yaml", "rules/short-4.txt", "rules/short-4.yaml"}
PRESETS = sorted(Registry().offered("game"))


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_it_has_the_rules_the_limits_and_the_allowed_bots(cli):
    short_league(isolation="sandbox", move_time="250 ms", memory=512, shipped_bots=["Heuristic"])
    before = contents("league")
    assert "Wrote the kit in kit" in cli("league", "kit", "league", "--out", "kit").stdout
    assert contents("kit").keys() == FILES and contents("league") == before
    assert load_game("kit/rules/short-4.yaml").config == load_game("short.yaml").config
    assert Path("kit/rules/short-4.txt").read_text() == cli("rules", "show", "short.yaml").stdout
    settings = read_kit_settings(Path("kit"))
    assert (settings.move_time, settings.memory, settings.isolation) == (0.25, 512, "sandbox")
    readme = Path("kit/README.md").read_text()
    for fact in ("| 0.25 s |", "| 512 MB |", "200 MB and 2000 files", "tagged `skip`", "sandbox"):
        assert fact in readme
    assert "greedy import Greedy\nfrom cardcore_bots.heuristic import Heuristic\n```" in readme
    assert "withholds `random`, `policy` and `search`" in readme


@pytest.mark.parametrize(
    ("shipped", "said", "unsaid"),
    [([], "may import none", "```python"), (None, "import Search", "withholds")],
)
def test_it_tells_no_shipped_bots_from_all_of_them(write, shipped, said, unsaid):
    short_league(shipped_bots=shipped).kit("kit")
    assert read_kit_settings(Path("kit")).shipped_bots == (None if shipped is None else ())
    assert said in (readme := Path("kit/README.md").read_text()) and unsaid not in readme


@pytest.mark.slow
def test_every_preset_comes_back_whole_and_the_starter_plays_it(write):
    League.new("league", games=PRESETS, isolation="process").kit("kit")
    starter = runpy.run_path("kit/bot.py")["MyBot"]
    assert "cardcore_bots" not in Path("kit/bot.py").read_text()
    events = read_kit_settings(Path("kit")).events
    for name, event in zip(PRESETS, events, strict=True):
        game = load_game(Path("kit", event.game))
        assert game.config == load_game(name).config
        assert not play_game(game.rules(event.players), [starter] * event.players).faults, name


@pytest.mark.slow
def test_it_has_nothing_of_anybodys(write, tmp_path):
    write("solution_zq.py", sloppy(0, "# answer_zq"))
    write("home_zq/base.yaml", f"# remark_zq\n{SHORT}")
    write("course.yaml", "extends: home_zq/base.yaml  # remark_zq")
    write("class/student_zq.py", sloppy(0.5))
    write("roster_zq.csv", "Name,Student ID\nstudent_zq,70707070\nAbsent Zq,80808080\n")
    anchors = ["random", "solution_zq.py"]
    league = League.new("zq", games="course.yaml", anchors=anchors, isolation="process")
    league.add("class", roster="roster_zq.csv")
    edit_settings("zq", events=[{"game": str(tmp_path / "course.yaml")}])
    with open("zq/league.yaml", "a") as file:
        file.write("# remark_zq\n")
    league.play(4)
    league.kit("kit")
    seed = json.loads(Path("zq/entrants.json").read_text())["seed"]
    text = repr(contents("kit")).lower()
    for secret in (
        "zq",
        "70707070",
        "80808080",
        str(seed),
        "seed",
        "anchors",
        str(tmp_path).lower(),
    ):
        assert secret not in text


@pytest.mark.slow
def test_an_event_that_has_begun_gives_the_rules_that_it_plays(write):
    league = short_league(isolation="worker", events=[{"game": "rules/short.yaml", "name": "cup"}])
    league.play(4)
    write("league/rules/short.yaml", "extends: oh-hell\ndeals: 5")
    events = [{"game": "rules/short.yaml", "name": name, "players": 3} for name in ("cup", "new")]
    edit_settings("league", events=events)
    league.kit("kit")
    assert [event.players for event in read_kit_settings(Path("kit")).events] == [4, 3]
    deals = [load_game(f"kit/rules/{name}.yaml").config["deals"] for name in ("cup", "new")]
    assert deals == ["2..3", "5"]


def test_writing_it_again_updates_it_and_keeps_the_users_files(cli, write):
    league = short_league()
    assert league.kit("kit") == []
    own = {"bot.py": b"mine", "notes.txt": b"mine", "rules/short-4.txt": b"mine"}
    for name, text in own.items():
        write(f"kit/{name}", text)
    readme = Path("kit/README.md")
    readme.write_bytes(readme.read_bytes().replace(b"\n", b"\r\n"))
    edit_settings("league", events=["hearts"], move_time=7)
    for _ in range(2):
        assert "Kept your own kit/bot.py" in cli("league", "kit", "league", "--out", "kit").stdout
    league.kit("fresh")
    assert contents("kit") == contents("fresh") | own
    assert "| 7 s |" in readme.read_text()


@pytest.mark.parametrize("name", ["kit.yaml", "rules/short-4.yaml"])
def test_edited_rules_or_limits_stop_it_before_anything_is_written(write, name):
    league = short_league()
    league.kit("kit")
    write(f"kit/{name}", "mine")
    before = contents("kit")
    edit_settings("league", move_time=7)
    with pytest.raises(InputError, match=f"Nothing was written.*Rename or remove kit/{name}"):
        league.kit("kit")
    assert contents("kit") == before


def test_it_neither_writes_nor_removes_anything_outside_its_folder(write):
    league = short_league()
    league.kit("kit")
    shutil.move("kit/bot.py", "mine.py")
    Path("kit/bot.py").symlink_to("../mine.py")
    record = json.loads(Path("kit/.kit.json").read_text())
    write("kit/.kit.json", json.dumps({**record, "../mine.py": record["bot.py"]}))
    assert league.kit("kit") == ["bot.py"]
    assert Path("mine.py").exists() and Path("kit/bot.py").is_symlink()


@pytest.mark.parametrize("out", ["league", "other", ".", "league/bots/ann", "short.yaml"])
def test_it_is_not_written_over_a_league_or_a_file(cli, out):
    short_league()
    short_league("other")
    before = contents(".")
    assert "Give --out a folder" in cli("league", "kit", "league", "--out", out, status=2).stderr
    assert contents(".") == before


def test_only_a_league_has_a_kit(cli):
    short_league().kit("kit")
    assert "kit is not a league" in cli("league", "kit", "kit", "--out", "x", status=2).stderr
    assert not Path("x").exists()


def test_it_names_the_plugin_that_its_rules_need(write, outside_games):
    write("toy.yaml", f"{{{TOYS['soloist'][1]}, soloist: true}}")
    League.new("league", games="toy.yaml", isolation="process").kit("kit")
    assert ", with toys. Install the same versions." in Path("kit/README.md").read_text()


@pytest.mark.slow
def test_the_commands_of_its_readme_run(cli, monkeypatch):
    short_league().kit("kit")
    monkeypatch.chdir("kit")
    run, check = (cli(*words) for words in manual.commands(Path("README.md").absolute()))
    assert "First faults" not in run.stderr and "without a fault" in check.stdout
    assert "It is checked with" not in check.stdout


@pytest.mark.slow
@pytest.mark.sandbox
def test_the_manuals_examples_run(cli, write):
    page = "docs/league-kit.md"
    manual.save_files(page, write)
    *passing, last = manual.commands(page)
    said = [cli(*words).stdout for words in passing] + [cli(*last, status=1).stdout]
    shown = [text for language, _, text in manual.blocks(page) if language == "text"]
    assert len(shown) == 2 and all(text.strip() in "".join(said) for text in shown)
