"""In a sandbox a bot works in its own folder, and finds what ordinary libraries expect."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from cardcore_tournaments import League
from cardcore_tournaments.entries.entrants import file_entrant
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.hosting.sandbox import contents
from hand_ins import notebook, zipped
from hosted import kinds, program, quick
from runs import bot, exported, faults_of, rows
from sandboxing import linux_only

pytestmark = [linux_only, pytest.mark.slow, pytest.mark.sandbox]

SCRIBBLES = """
    assert os.getcwd() == os.path.dirname(__file__)
    assert sorted(os.listdir()) == FILES, os.listdir()
    assert open("{data}").read() == "1" and not os.listdir(os.environ["HOME"])
    print("bid", file=open("log.txt", "a"))
    open("{data}", "w").write("2")
    os.chmod("{data}", 0o600)
    os.makedirs("runs/today")
    os.remove(__file__)
    open(os.path.expanduser("~/notes"), "w")
"""


def assert_sound(cli, *bots, **options):
    standings = rows(cli(*quick(*bots, **options)))
    assert [row["error"] for row in standings.values() if row["error"]] == []
    assert faults_of(exported(cli)) == []


def files_of(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("loading", ["", "time.sleep(0.1)"], ids=["quick", "slow"])
def test_what_a_bot_writes_in_its_folder_is_gone_after_each_game(cli, write, loading):
    for main, data in {"ann, lee/bot.py": "q.json", "ben.py": "ben.json"}.items():
        top = f"{loading}\nFILES = {sorted([Path(main).name, data])}"
        write(
            write(f"class/{main}", bot(top=top, bid=SCRIBBLES.format(data=data))).with_name(data),
            "1",
        )
    before = files_of("class")
    assert_sound(cli, "class/", "random", games=9)
    assert files_of("class") == before


@pytest.mark.parametrize("loading", ["", "time.sleep(0.1)"], ids=["quick", "slow"])
def test_a_bot_keeps_what_it_wrote_as_it_loaded(cli, write, loading):
    top = (
        f"{loading}\nos.mkdir('logs'); LOG = open('logs/a.txt', 'a', 1); print('loaded', file=LOG)"
    )
    bid = "assert open('logs/a.txt').read() == 'loaded\\n'; print('bid', file=LOG)"
    write("class/ann/bot.py", bot(top=top, bid=bid))
    assert_sound(cli, "class/", "a=random", "b=random", games=9)


def test_a_hand_in_finds_its_data_from_its_top_and_from_its_code(cli, write):
    reads = "open('q.json'), open('data/w.txt'), open('../data/w.txt')"
    write("ann.zip", zipped({"src/bot.py": bot(top=reads), "src/q.json": "", "data/w.txt": ""}))
    assert_sound(cli, "ann.zip", "random")


def test_empty_folders_and_a_notebooks_data_are_there_in_a_run_and_in_a_league(cli, write):
    logs = bot(bid="open('logs/a.txt', 'w'), open('out/b/c.txt', 'w')")
    write("class/ann/bot.py", logs)
    write("class/ann/logs/.gitkeep", "")
    Path("class/ann/out/b").mkdir(parents=True)
    write("class/ben.zip", zipped({"x/bot.py": logs, "x/logs/.gitkeep": "", "x/out/b/": ""}))
    write("class/cy.ipynb", notebook(bot(bid="open('cy.json')")))
    write("class/cy.json", "")
    assert_sound(cli, "class/", "random", games=6)
    league = League.new("L", games="one.yaml", anchors=["random", "greedy"])
    assert sorted(league.add("class")) == ["ann", "ben", "cy"]
    league.play(4, workers=1)
    assert {(row.status, row.faults) for row in league.standings()} == {("rated", 0)}


def test_a_wrapper_may_use_a_virtual_environment_in_its_folder(cli, write):
    venv.create("ann/.venv", symlinks=True)
    program(write, "speaks")
    Path("speaks.py").rename("ann/speaks.py")
    write("ann/run.sh", 'cd "$(dirname "$0")"; exec .venv/bin/python speaks.py')
    assert_sound(cli, "cmd:sh ann/run.sh", "random", isolation="sandbox")


def test_an_option_that_names_a_file_beside_the_bot_arrives_unchanged(cli, write):
    write("bot.py", bot(extra="def __init__(self, book): assert book == 'b.json'; open(book)"))
    write("b.json", "")
    assert_sound(cli, "bot.py:book=b.json", "random", isolation="sandbox")
    league = League.new("L", games="one.yaml", anchors=["random", "greedy"])
    league.add("bot.py:book=b.json")
    assert {row.status for row in league.standings()} == {"waiting"}


def test_a_command_works_in_its_own_folder(cli, write):
    Path("ann").mkdir()
    start = "open('q.json'), open('ann/q.json'); assert not os.path.exists('log'); open('log', 'w')"
    spec = program(write, "bot", start=start).replace("bot.py", "ann/bot.py")
    Path("bot.py").rename("ann/bot.py")
    write("ann/q.json", "")
    assert_sound(cli, spec, "random", isolation="sandbox")
    assert {path.name for path in Path("ann").iterdir()} == {"bot.py", "q.json"}


def test_a_file_among_the_options_is_found(cli, write):
    write("bots/mine.py", bot(extra="def __init__(self, book): open(book)"))
    write("far/book.json", "")
    assert_sound(cli, "bots/mine.py:book=far/book.json", "random", isolation="sandbox")


def test_packages_that_are_installed_inside_the_bots_folder_stay_there(cli, write, monkeypatch):
    monkeypatch.setenv(
        "PYTHONPATH", str(write("ann/.venv/site-packages/lib.py", "").parent), os.pathsep
    )
    write("ann/bot.py", bot(top="import lib", bid="open(lib.__file__); open('log', 'w')"))
    assert_sound(cli, "ann/bot.py", "random", isolation="sandbox")


def test_the_largest_files_of_a_large_bot_are_mounted_and_not_copied(write, monkeypatch):
    monkeypatch.setattr(contents, "MAX_MEGABYTES", 1)
    main, large = write("ann/bot.py", bot()), write("ann/large.bin", bytes(2_000_000))
    found = contents.contents_for(with_own_files([file_entrant(main)])[0], frozenset())
    assert found.copied == (str(main),)
    assert str(large) in found.mounted and found.layers.areas[-1].read_only == (str(large),)


def test_a_bot_has_a_user_and_can_ask_about_the_machine(cli, write):
    top = """
        import getpass, grp, pwd, psutil
        assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name
        assert grp.getgrgid(os.getgid()) and len(pwd.getpwall()) == 1
        assert open("/sys/devices/system/cpu/possible").read()
        assert psutil.Process().memory_info().rss and psutil.virtual_memory().total
    """
    write("class/ann.py", bot(top=top))
    assert_sound(cli, "class/", "random")


def test_a_bot_may_use_a_pool_of_processes(cli, write):
    top = "from multiprocessing import get_context\ndef square(x): return x * x"
    for method in ("spawn", "fork"):
        bid = f"if view.seat == 0: assert get_context('{method}').Pool(1).map(square, [2]) == [4]"
        write(f"class/{method}/bot.py", bot(top=top, bid=bid))
    assert_sound(cli, "class/", "random", move_time=30)


@pytest.mark.data_science
def test_a_torch_model_that_its_own_script_saved_plays(cli, write):
    pytest.importorskip("torch")
    top = """
        import torch
        class Net(torch.nn.Linear): pass
        if __name__ == "__main__":
            torch.save(Net(2, 1), "net.pt")
        NET = torch.load("net.pt", weights_only=False)
    """
    folder = write("class/ann/bot.py", bot(top=top, bid="NET(torch.ones(2))")).parent
    subprocess.run([sys.executable, "bot.py"], cwd=folder, check=True)
    assert_sound(cli, "class/", "a=random", "b=random")


SAVES_ITSELF = """
    import pickle
    class Link:
        owner = "{name}"
    FILE = os.path.join(os.path.dirname(__file__), "model.pkl")
    if __name__ == "__main__":
        pickle.dump(Link(), open(FILE, "wb"))
    EARLY = pickle.load(open(FILE, "rb"))
"""


@pytest.mark.parametrize("mode", [(), ("--isolation", "worker"), ("--foreground",)], ids=str)
def test_a_pickle_finds_the_classes_of_the_script_that_saved_it(cli, write, mode):
    for name in ("ann", "ben"):
        bid = f"assert EARLY.owner == pickle.load(open(FILE, 'rb')).owner == '{name}'"
        script = write(f"class/{name}/bot.py", bot(top=SAVES_ITSELF.format(name=name), bid=bid))
        subprocess.run([sys.executable, script], check=True)
    standings = rows(cli(*quick("class/", "random"), *mode))
    assert [row["error"] for row in standings.values()] == [None] * 3
    assert kinds(cli) == {}
