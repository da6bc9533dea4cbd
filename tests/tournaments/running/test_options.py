"""A bot's options, given from Python as a mapping."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardcore import InputError, Registry
from cardcore_tournaments import compare, run
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.specs import as_spec, read_one
from runs import SHORT, bot
from sandboxing import linux_only

OPTIONS = {"a": 0.1 + 0.2, "b": True, "c": None, "d": "x,y=1", "e": "12", "f": "C:\\n.py:Z"}
OPTIONS |= {"g": "none", "h": " é\n", "i": 1.0, "j": float("inf"), "k": "", "l": 'a:{"b": 1}'}
# Its fault says what it was given.
TELLING = bot(
    bid="raise ValueError(ascii(sorted(self.given.items())))",
    extra="def __init__(self, **given):\n    self.given = given",
)
SMALL = {"game": "short.yaml", "players": 3, "seed": 1, "workers": 1}


@pytest.fixture(autouse=True)
def files(write):
    write("short.yaml", SHORT)
    write("telling.py", TELLING)


def told(results):
    return {fault.message for game in results for fault in game.record.faults}


@pytest.mark.slow
@pytest.mark.parametrize(
    "isolation", ["worker", "process", pytest.param("sandbox", marks=linux_only)]
)
def test_options_arrive_unchanged(isolation):
    bots = [("telling.py", OPTIONS), "random"]
    (message,) = told(run(bots=bots, games=3, isolation=isolation, **SMALL))
    assert ascii(sorted(OPTIONS.items())) in message


def test_a_run_resumes_with_the_same_options_in_any_order_and_reproduces(cli):
    def go(options, games):
        bots = {"ann": (Path("telling.py"), options), "ben": "random"}
        return run(bots=bots, games=games, out="run.db", foreground=True, **SMALL)

    go(OPTIONS, 3)
    results = go(dict(reversed(OPTIONS.items())), 6)
    (message,) = told(results)
    assert len(results) == 6
    assert message in cli("reproduce", "run.db", 5, status=1).stderr
    with pytest.raises(InputError, match="the bot 'ann' was"):
        go(OPTIONS | {"e": 12}, 9)


def test_compare_takes_pairs_for_both_bots_and_the_field(write):
    extra = "def __init__(self, high):\n    self.high = high"
    write("bidder.py", bot(bid="return view.legal[-1 if self.high is True else 0]", extra=extra))
    low, high = (("bidder.py", {"high": value}) for value in ("True", True))
    result = compare(low, high, field=high, foreground=True, **SMALL)
    assert (result.verdict, result.new) == ("better", 'bidder({"high"- "True"})')


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text('a1.,:= {"é')
SCALARS |= st.sampled_from(["a.py", "1e5", "TRUE", "1_0", "nan", "b.zip"])


@settings(max_examples=60)
@given(st.dictionaries(st.sampled_from("abc"), SCALARS), st.sampled_from(["", "Mine"]))
def test_any_options_read_back_from_their_text(options, kind):
    entrant = Entrant("x", "file", "x.py", kind).with_options(options)
    assert (entrant.class_name, repr(entrant.options)) == (
        kind,
        repr(dict(sorted(options.items()))),
    )


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (("telling.py:Mine:a=1,b=2", {"b": 0.5}), "Mine:a=1,b=0.5"),
        (
            ("telling.py", {"a": np.float64(0.5), "b": np.int8(2), "c": np.True_}),
            "a=0.5,b=2,c=True",
        ),
        (("telling.py", {"a": Path("w.npz")}), "a=w.npz"),
        (("telling.py:b=1,a=2", {}), "b=1,a=2"),
        (('telling.py:{"a": "1"}', {"b": 1}), '{"a": "1", "b": 1}'),
        (("search", {"samples": "a.py"}), '{"samples": "a.py"}'),
        ('telling.py:a={"b":{"c":1}}', 'a={"b":{"c":1}}'),
    ],
)
def test_a_mapping_joins_the_options_of_its_spec(given, text):
    entrant = read_one(as_spec(given), Registry())
    assert entrant.settings == text
    assert json.dumps(read_one(entrant.spec, Registry()).options) == json.dumps(entrant.options)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("search", {"sample": 1}), "no option 'sample'"),
        (("telling.py", {"a": [1]}), "'a' is of the type list"),
        (("telling.py", {"a b": 1}), "'a b' cannot be the name"),
        (("js=cmd:python bot.py", {"a": 1}), "takes no options"),
        (("class", {"a": 1}), "is not one bot"),
        ({"samples": 1}, "in a pair"),
        ('telling.py:{"a": }', "not JSON"),
    ],
)
def test_bad_options_are_refused(write, given, message):
    write("class/ann.py", TELLING)
    write("class/ben.py", TELLING)
    with pytest.raises(InputError, match=message):
        run(bots=[given], **SMALL)
