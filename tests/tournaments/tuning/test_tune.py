"""`cardcore tune`, with real bots."""

import json
from collections import Counter
from pathlib import Path

import pytest

import manual
from runs import bot
from sandboxing import linux_only

pytestmark = pytest.mark.slow

# With one card, a bid of nothing is usually right.
GAME = "name: one\nextends: oh-hell\ndeals: 1 x 2\nscoring: {exact: 10, miss: 0}\n"
BOLD = bot(
    bid="""
    if self.bold == "raise":
        raise ValueError
    if self.log:
        with open(self.log, "a") as file:
            print(self.bold, view.hand[0], file=file)
    return int(self.rng.random() < self.bold)
    """,
    extra="""
    def __init__(self, bold=0.5, log=None, idle=0):
        assert bold != "broken", "no such boldness"
        self.bold, self.log = bold, log
    """,
)
SMALL = "--game", "one.yaml", "--players", 4, "--seed", 1


@pytest.fixture
def tune(cli, write):
    write("one.yaml", GAME)
    write("bold.py", BOLD)

    def invoke(*words, spec="bold.py", games=600, hosting=("--foreground",), status=0):
        result = cli("tune", spec, *words, *SMALL, "--max-games", games, *hosting, status=status)
        return json.loads(result.stdout) if "--json" in words else result.output

    return invoke


def test_it_finds_the_best_and_confirms_it(tune):
    found = tune("--option", "bold=1,1e-9,0.6", "--json", games=4000)
    best, rows = found["best"], found["settings"]
    assert [(row["options"]["bold"], row["status"]) for row in rows] == [
        (1e-9, "best"),
        (0.6, "dropped"),
        (1, "dropped"),
    ]
    assert best["spec"].endswith("bold.py:bold=1e-09")
    assert best["confirmed"]
    # It is right 3 times in 4, and a bot of boldness b is right b / 2 less often.
    assert best["over_runner_up"]["low"] < 6 < best["over_runner_up"]["high"]
    assert best["over_untuned"]["low"] < 5 < best["over_untuned"]["high"]
    assert found["games"] == sum(row["games"] for row in rows) + 2 * best["games"] < 4000


def test_settings_share_their_cards_and_the_confirmation_has_others(tune):
    words = "--option", "bold=0,1", "--option", "log=log.txt", "--field", "random", "--json"
    found = tune(*words, games=203)
    seen = [line.split() for line in Path("log.txt").read_text().splitlines()]
    timid, bold = ([card for who, card in seen if who == value] for value in "01")
    assert timid == bold
    assert Counter(timid[:80]) != Counter(timid[80:])
    # The untuned bot, which keeps no log, played the other 40.
    assert (len(seen), found["games"]) == (2 * 160, 200)
    assert found["best"]["over_untuned"]["mean"] != found["best"]["margin"]["mean"]


def test_an_option_that_does_nothing_is_not_confirmed(tune):
    text = tune("--option", "idle=1,2", games=200)
    assert "close" in text
    assert "+0.00 ±0.00 over idle=2\nThat does not confirm" in text


def test_a_seed_repeats_for_any_workers(tune):
    words = "--option", "bold=0,0.2,1", "--field", "random", "--field", "greedy", "--json"
    assert tune(*words, hosting=("--workers", 2)) == tune(*words)


@linux_only
def test_a_sandbox_confines_the_settings(tune):
    log = Path.cwd().with_name(f"{Path.cwd().name}.txt")
    words = "--option", "bold=0,raise", "--option", f"log={log}", "--json"
    found = tune(*words, hosting=("--isolation", "sandbox", "--workers", 1), status=1)
    assert [row["status"] for row in found["settings"]] == ["benched"] * 2
    assert not log.exists()


def test_broken_settings_are_reported_and_change_nothing_for_the_rest(tune):
    clean = tune("--option", "bold=0,1", "--json", games=2000)
    found = tune("--option", "bold=broken,raise,0,1", "--json", games=2000)
    assert (found["best"], found["settings"][:2]) == (clean["best"], clean["settings"])
    benched, broken = found["settings"][2:]
    assert (benched["status"], benched["games"], benched["faulty_games"]) == ("benched", 8, 8)
    assert (broken["status"], broken["games"]) == ("error", 0)
    assert "no such boldness" in broken["error"]


def test_there_may_be_one_setting_left_or_none(tune):
    text = tune("--option", "bold=broken,raise", status=1)
    assert "bold=broken could not be loaded" in text
    assert "none is the best" in text
    best = tune("--option", "bold=broken,0", "--json")["best"]
    assert (best["options"], best["over_runner_up"], best["confirmed"]) == (
        {"bold": 0},
        None,
        False,
    )


def test_the_untuned_bot_need_not_load_if_there_is_a_field(tune):
    words, spec = ("--option", "bold=0,1"), "bold.py:bold=broken"
    assert "or name other opponents with --field" in tune(*words, spec=spec, status=2)
    assert tune(*words, "--field", "random", "--json", spec=spec)["best"]["over_untuned"] is None


MANY = ",".join(map(str, range(100)))


@pytest.mark.parametrize(
    ("spec", "words", "message"),
    [
        ("bold.py", "blod=1,2", "The bot 'bold' has no option 'blod'. Did you mean"),
        ("greedy", "depth=1,2", "no option 'depth'"),
        ("cmd:sh", "depth=1,2", "takes no options"),
        ("bold.py", "bold", "a name and its values"),
        ("bold.py", "bold=1,,2", "a name and its values"),
        ("bold.py", "bold=1", "two values or more"),
        ("bold.py", "bold=0.5,.50", "the same value twice"),
        ("bold.py", "bold=1,2 --option bold=3", "given twice"),
        ("bold.py", " --option ".join(f"{k}={MANY}" for k in "abcde"), "10,000,000,000 settings"),
        ("bold.py", f"bold={MANY}", "--max-games 4080 or more"),
        ("bold.py", "bold=0,1 --field bold.py:bold=broken", "cannot be loaded"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_is_named(tune, spec, words, message):
    assert message in tune("--option", *words.split(), spec=spec, status=2)


def test_the_manual_explains_every_key_and_its_examples_run(cli, tune, write):
    def keys(data):
        for key, value in data.items():
            yield key
            inner = value[0] if key == "settings" else value
            yield from keys(inner) if isinstance(inner, dict) and key != "options" else ()

    page = (manual.ROOT / "docs/tuning.md").read_text("utf-8")
    assert [k for k in keys(tune("--option", "bold=0,1", "--json")) if f"`{k}`" not in page] == []
    manual.save_files("docs/tuning.md", write)
    (command,) = manual.commands("docs/tuning.md")
    assert "Best: " in cli(*command, "--foreground").stdout
