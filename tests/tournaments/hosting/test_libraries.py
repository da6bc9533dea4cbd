"""Bots that use numpy, scipy or pools of processes work, and repeat, as they do elsewhere."""

import os
from pathlib import Path

import pytest

from hosted import kinds, quick
from runs import bot, exported, faults_of

pytestmark = pytest.mark.slow


def choosing(expression, top="import numpy as np"):
    return bot(top=top, bid=f"return {expression}", play=f"return {expression}")


@pytest.mark.parametrize("mode", [["--foreground"], ["--isolation", "process"]], ids=str)
def test_a_card_that_went_through_numpy_is_accepted_and_its_index_is_not(cli, write, mode):
    write("drawn.py", choosing("np.random.choice(view.legal)"))
    write("picked.py", choosing("np.array(view.legal)[-1]"))
    write("index.py", bot(top="import numpy as np", play="return np.argmax(view.legal)"))
    cli(*quick("drawn.py", "picked.py", "index.py"), *mode)
    assert kinds(cli) == {"index": {"illegal"}}


def test_the_generator_behind_numpys_functions_repeats_in_every_mode(cli, write, monkeypatch):
    """scipy and scikit-learn take it as they are imported, and call its methods."""
    write("site/stats.py", "import numpy as np\nSTATE = np.random.mtrand._rand")
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()), os.pathsep)
    top = "import numpy as np"
    note = "print(stats.STATE.randint(10**9), np.random.rand(), file=open('drawn', 'a'))"
    write("plain.py", bot(top=f"{top}; import stats", play=note))
    write("seeded.py", bot(top=f"{top}; np.random.seed(0); import stats", play=note))
    write("late.py", bot(top=top, play=f"import stats; {note}"))
    drawn = []
    for isolation in ("worker", "process"):
        file = write("drawn", "")
        command = quick("plain.py", "seeded.py", "late.py", out=isolation, isolation=isolation)
        cli(*command)
        drawn.append(file.read_text().split())
    assert drawn[0] == drawn[1]
    assert len({*drawn[0]}) == 3 * 3 * 2 * 2


POOLS = {
    "spawn": "get_context('spawn').Pool(1).map(square, [2])",
    "fork": "get_context('fork' if os.name == 'posix' else 'spawn').Pool(1).map(square, [2])",
    "futures": "[*ProcessPoolExecutor(1, get_context('spawn')).map(sums.square, [2])]",
}
TEAM = """
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context
    import sums
    def square(x): return x * x
"""


def test_a_pool_of_processes_finds_the_bots_functions(cli, write):
    for name, pool in POOLS.items():
        write(f"class/{name}/sums.py", "def square(x): return x * x")
        # One pool in the block is enough.
        bid = f"if view.seat == 0: assert {pool} == [4]; open('{name}.done', 'w')"
        write(f"class/{name}/bot.py", bot(top=TEAM, bid=bid))
    # Named, it begins in a worker.
    cli(
        *quick(
            "class/spawn/bot.py", "class/fork/", "class/futures/", move_time=30, isolation="worker"
        )
    )
    assert faults_of(exported(cli)) == []
    assert {file.stem for file in Path().glob("*.done")} == {*POOLS}
