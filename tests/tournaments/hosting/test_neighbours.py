"""What one bot does to its interpreter costs no other bot anything."""

import subprocess
import sys

import pytest

from hosted import both_modes, kinds, posix, quick
from runs import bot, rows

pytestmark = pytest.mark.slow

MESSES = {
    "moves": "os.chdir('/')",
    "shadows": "sys.path.insert(0, os.path.abspath('other'))",
    "prints": "print('{' * 10**5); os.write(1, b'[' * 10**5); os.write(2, b'oops')",
    "closes": "sys.stdout.close(); sys.stdin.close()",
    "unsets": "sys.stdout = None",
    "seeds": "import random; random.seed(1); random.random()",
}


@both_modes
def test_a_messy_bot_changes_nothing_for_the_others(shell, write, isolation):
    write("data.txt", "1")
    read = "print('hm'); assert open('data.txt').read() == '1' and 'other' not in sys.path[0][-5:]"
    write("reader.py", bot(bid=read))
    for name, code in MESSES.items():
        write(f"messy/{name}.py", bot(play=code))
    done = shell(*quick("reader.py", "messy/", games=18, isolation=isolation, schedule="gauntlet"))
    assert {(row["faults"], row["games"] > 0) for row in rows(done).values()} == {(0, True)}
    said = [line for line in done.stderr.splitlines() if not line.endswith("remaining")]
    assert (said[0].partition(":")[0], *said[1:]) == ("Isolation", "Seed 1. Results go to run.db.")


@posix
@both_modes
def test_a_bot_that_dies_in_another_bots_turn_is_the_one_blamed(cli, write, isolation):
    write("timer.py", bot(bid="import threading; threading.Timer(0.02, os._exit, [1]).start()"))
    write("alarm.py", bot(bid="import signal; signal.setitimer(0, 0.02)"))
    write("slow.py", bot(play="time.sleep(0.05)"))
    cli(*quick("timer.py", "alarm.py", "slow.py", isolation=isolation))
    assert kinds(cli) == {"timer": {"crash"}, "alarm": {"crash"}}


def test_one_bots_strictness_does_not_fault_another(cli, write):
    write("early.py", bot(top="import numpy; numpy.seterr(all='raise')"))
    write("late.py", bot(bid="import warnings; warnings.simplefilter('error')"))
    write("lax.py", bot(top="import numpy", play="numpy.log(0)"))
    cli(*quick("early.py", "late.py", "lax.py"))
    assert kinds(cli) == {}


@posix
def test_a_leak_of_descriptors_costs_no_other_bot(shell, cli, write):
    import resource

    write("leaky.py", bot(bid="for _ in range(40): os.open(os.devnull, os.O_RDONLY)"))
    write("tidy.py", bot(play="[file.close() for file in [open(__file__) for _ in range(45)]]"))
    command = quick("leaky.py", "tidy.py", "random", games=9, isolation="worker")
    shell(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)))
    assert kinds(cli) == {}


def test_a_leak_of_memory_costs_no_other_bot(cli, write):
    write("leaky.py", bot(top="HOARD = []", bid="HOARD.append(b'x' * (40 << 20))"))
    write("tidy.py", bot(play="time.sleep(0.02)"))
    cli(*quick("leaky.py", "tidy.py", "random", games=9, isolation="worker", memory=200))
    assert kinds(cli) == {}


LOADS = """
    import pickle, pathlib
    def load(): return pickle.loads(pathlib.Path(__file__).with_name("net.pkl").read_bytes())
    NETS = load()
"""
SAVES = """
import pickle, model, nets.deep
pickle.dump([model.Net(), nets.deep.Net()], open("net.pkl", "wb"))
"""


@pytest.mark.parametrize("mode", [(), ("--isolation", "worker"), ("--foreground",)], ids=str)
def test_a_saved_model_gets_its_own_bots_class(cli, write, mode):
    for name in ("ann", "ben", "cleo"):
        check = f"assert [net.owner() for net in NETS + load()] == ['{name}'] * 4"
        # In a process of its own, a bot need not even import the module.
        top = "import model, nets.deep" * (name != "cleo" or "--foreground" in mode)
        folder = write(f"class/{name}/bot.py", bot(top=f"    {top}{LOADS}", bid=check)).parent
        for file in ("model.py", "nets/deep.py"):
            write(folder / file, f"class Net:\n    def owner(self): return '{name}'")
        subprocess.run([sys.executable, "-S", "-c", SAVES], cwd=folder, check=True)
    standings = rows(cli(*quick("class/"), *mode))
    assert [(row["error"], row["faults"]) for row in standings.values()] == [(None, 0)] * 3
