"""Honest bots play in a sandbox as they do outside it, here and on a cluster."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sandboxing
from runs import ROOT, bot, exported, faults_of, flags, replacing
from sandboxing import linux_only, run_in, trying, what_worked

pytestmark = [pytest.mark.slow, pytest.mark.sandbox, linux_only]

NUMPY = bot(
    top="""
    import tempfile
    from pathlib import Path
    import numpy as np
    WEIGHTS = np.loadtxt(Path(__file__).with_name("weights.txt"))
    """,
    bid="""
    with tempfile.TemporaryFile() as file:
        np.save(file, np.linalg.inv(WEIGHTS))
    return view.legal[int(Path(__file__).with_name("bid.txt").read_text())]
    """,
    play="return view.legal[np.random.randint(len(view.legal))]",
)


@pytest.fixture
def bots(write):
    """Bots that read their own files in each of the usual ways."""
    write("class/ann/bot.py", NUMPY)
    write("class/ann/weights.txt", "1 2\n3 4")
    write("class/ann/bid.txt", "-1")
    reads = "open(__file__[:-2] + 'json'), open(__file__[:-3] + '_bids.txt')"
    write("class/bob.py", bot(top=f"import helper\n{reads}", bid="return view.legal[helper.LAST]"))
    write("class/helper.py", "LAST = -1")
    write("class/bob.json", "1")
    write("class/bob_bids.txt", "1")
    if not shutil.which("node"):
        assert not os.environ.get("CI"), "CI must have Node"
        return ["class/", "a=random", "b=random"]
    careful = (ROOT / "tournaments/bots/careful.js").read_text()
    write("js/cat/bot.js", f"require('fs').readFileSync('js/cat/n.txt');\n{careful}")
    write("js/cat/n.txt", "1")
    write("once.js", careful.replace("many_games: true", "many_games: false"))
    write("dan.sh", "#!/bin/sh\nexec node once.js\n").chmod(0o755)
    return ["class/", "cmd:node js/cat/bot.js", "cmd:./dan.sh"]


def test_results_are_those_of_the_workers(cli, bots):
    bots += ["heuristic", "search:samples=2"]
    games = run_in("worker", cli, *bots, players=6, games=6)
    assert not faults_of(games)
    assert len({*games[0]["seats"]}) == 6
    assert run_in("sandbox", cli, *bots, players=6, games=6) == games


def test_an_ordinary_user_gets_the_same_results(cli, bots):
    command = replacing(flags(*bots, games=4), isolation="sandbox")
    words = [sys.executable, sandboxing.__file__, "ordinary user", *command]
    subprocess.run(words, check=True, timeout=180)
    assert Path("run.db").stat().st_uid != 0
    assert exported(cli) == run_in("process", cli, *bots)


def test_a_cluster_keeps_the_guards_and_the_results(cli, write, bots):
    distributed = pytest.importorskip("distributed")
    key = write("key.txt", "42")
    attempts = {
        "own": "Path(__file__).with_name('own.txt').read_text()",
        "key": f"open({str(key)!r}).read()",
        "link": "Path(__file__).with_name('link.txt').read_text()",
        "others": "any(Path(os.path.abspath(__file__)).parents[UP].glob('**/bob.json'))",
    }
    write("class/spy/bot.py", trying(attempts, top=f"UP = {len(Path.cwd().parts) + 2}"))
    write("class/spy/own.txt", "1")
    Path("class/spy/link.txt").symlink_to(key)
    settings = {"players": 5, "games": 5, "workers": None}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        options = ("--cluster", cluster.scheduler_address)
        games = run_in("sandbox", cli, *bots, options=options, **settings)
        unconfined = run_in("process", cli, *bots, options=options, **settings)
    assert what_worked(games, "spy") == {"own"}
    assert what_worked(unconfined, "spy") == {*attempts} - {"link"}
    assert {name for name, _ in faults_of(games)} == {"spy"}
    assert [game["deals"] for game in games] == [game["deals"] for game in unconfined]
