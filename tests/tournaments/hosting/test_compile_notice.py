"""The process that compiles the kernel says so, and the user hears it wherever that runs."""

import pytest

from runs import bot, flags, rows
from sandboxing import linux_only

pytestmark = pytest.mark.slow

# The real kernel takes too long to compile, so one small function passes for a part of it.
SMALL = """
import numba
import cardcore.simulation.kernel.primitives

def one():
    return 1

one.__module__ = "{module}"
one = numba.njit(one)
"""


@pytest.mark.parametrize(
    ("isolation", "module", "notices"),
    [
        ("worker", "cardcore.model", 1),
        ("process", "cardcore.model", 1),
        pytest.param("sandbox", "cardcore.model", 1, marks=[linux_only, pytest.mark.sandbox]),
        ("worker", "json", 0),
    ],
)
def test_compiling_the_kernel_is_announced_once(shell, write, isolation, module, notices):
    write("mine.py", bot(top=SMALL.format(module=module), bid="one()"))
    done = shell(*flags("mine.py", "random", games=4), "--isolation", isolation)
    assert done.stderr.count("Compiling cardcore's kernel.") == notices
    assert rows(done)["mine"]["faults"] == 0
