"""The docs of the rules match the code. With CARDCORE_GOLDEN=write, their tables are rewritten."""

import inspect
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin

import jsonschema
import pytest
import yaml

import ladder
from cardcore import Registry, Section, State, hookimpl, load_game, play_game
from cardcore.loading import compiler, yaml_reader
from cardcore.loading.game import MAX_EXTENDS, Heading
from cardcore.loading.hooks import PluginHooks, RuleHooks
from cardcore.model import limits as model_limits
from cardcore.model.wording import listing, span
from cardcore.testing import check_rules
from cardcore_rules.cards import deck, declared, special_cards
from cardcore_rules.cards.declared import SpecialCard
from cardcore_rules.cards.other_trumps import OtherTrump
from cardcore_rules.common import formula, values
from cardcore_rules.contracts.auction import keys as auction_keys
from cardcore_rules.contracts.auction.keys import SpecialBid
from cardcore_rules.dealing import deals
from cardcore_rules.points.cards.card_points import Capture
from cardcore_rules.points.cards.honours import Honour
from cardcore_rules.points.formulas import varying
from cardcore_rules.points.formulas.outcomes import OF_OUTCOME
from cardcore_rules.points.formulas.scoring import Bonus, Slams
from cardcore_tournaments.output.rulebook import rules_schema
from rule_helpers import PRESETS, REGISTRY, Anything, game_of, registry_with
from runs import ROOT

DOCS = Path(__file__).parents[3] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def hooks_of(specs):
    return {name: spec for name, spec in vars(specs).items() if name.startswith("cardcore_")}


def table(*rows):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return [lines[0], "|" + "---|" * len(rows[0]), *lines[1:]]


def presets():
    games = [load_game(name, REGISTRY) for name in PRESETS]
    rows = [
        (f"`{game.name}`", span(game.table_sizes), game.description, ", ".join(game.also_called))
        for game in games
    ]
    return table(("Preset", "Players", "About", "Also called"), *rows)


def default_of(key, field):
    value = field.default
    if field.is_required():
        return "required"
    if isinstance(value, formula.Formula) and key in ("hook", "blind", "forehead", "when"):
        value = bool(value({}))
    if key == "ranks" and value:
        value = "A..2"
    if isinstance(value, tuple):
        value = " ".join(map(str, value))
    return (
        ""
        if value in (None, "", [], {})
        else f"`{str(value).lower() if type(value) is bool else value}`"
    )


def key_rows(model, prefix=""):
    nested = {"slams": Slams, "bonuses": Bonus, "captures": Capture, "honours": Honour}
    nested |= {"special_bids": SpecialBid}
    for key, field in model.model_fields.items():
        assert field.description, key
        words = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        choices = f" Write {listing((f'`{word}`' for word in words), 'or')}." if words else ""
        yield f"`{prefix}{key}`", default_of(key, field), field.description + choices
        if key in nested:
            yield from key_rows(nested[key], f"{key}.NAME." if key == "special_bids" else f"{key}.")


def keys():
    heading = ("Key", "Default", "Meaning")
    lines = table(heading, *key_rows(Heading))
    for key, section in REGISTRY.offered("section").items():
        if section.__module__.startswith("cardcore_rules."):
            by_name = {"special_cards": SpecialCard, "other_trumps": OtherTrump}
            model = {"deals": deals.SegmentOptions, **by_name}.get(key, section)
            bare = f" Its main key is `{model.shorthand}`." if model.shorthand else ""
            bare += " A segment may override this section." * section.per_deal
            lines += ["", f"### `{key}`", "", " ".join(section.__doc__.split()) + bare, ""]
            lines += table(heading, *key_rows(model, "NAME." * (key in by_name)))
    return lines


def limits():
    most = {
        "Bytes in a file": yaml_reader.MAX_BYTES,
        "Levels of nesting": yaml_reader.MAX_DEPTH,
        "YAML aliases": yaml_reader.MAX_ALIASES,
        "Values in a file, with aliases expanded": yaml_reader.MAX_VALUES,
        "Files in a chain of `extends`": MAX_EXTENDS,
        "Players": model_limits.MAX_PLAYERS,
        "Cards in a hand": model_limits.MAX_HAND,
        "Suits": deck.MAX_SUITS,
        "Letters in a suit's name": values.MAX_SUIT_LETTERS,
        "Rank of a card": model_limits.MAX_RANK,
        "Suited cards in the deck": deck.MAX_CARDS,
        "Copies of the deck": deck.MAX_COPIES,
        "Kinds of special card": special_cards.MAX_KINDS,
        "Copies of a special card": declared.MAX_COUNT,
        "Different bids in an auction": auction_keys.MAX_BIDS,
        "Deals in a game": model_limits.MAX_DEALS,
        "Characters in the hand sizes of `deals`": deals.MAX_LETTERS,
        "Segments with rules of their own": compiler.MAX_SPECIAL_SEGMENTS,
        "Combinations of hand size, segment and table size": compiler.MAX_KINDS_OF_DEAL,
        "Entries in all score tables (long formulas count several times)": compiler.MAX_CASES,
        "Cases tested when checking formulas that have no score table": varying.MAX_TRIED,
        "Characters in a formula": formula.MAX_LENGTH,
        "Absolute value of a number or a score": formula.MAX_NUMBER,
    }
    return table(("Quantity", "Maximum"), *((what, f"{limit:,}") for what, limit in most.items()))


def hooks():
    lines = []
    for specs in (PluginHooks, RuleHooks):
        rows = []
        for name, spec in hooks_of(specs).items():
            parameters = ", ".join(list(inspect.signature(spec).parameters)[1:])
            asked = "first" if spec.cardcore_spec["firstresult"] else "all"
            rows.append((f"`{name}({parameters})`", asked, inspect.getdoc(spec)))
        lines += ["", specs.__doc__, "", *table(("Hook", "Results used", "What to do"), *rows)]
    return lines[1:]


@pytest.mark.parametrize(
    ("name", "generate"),
    [
        ("games.md", presets),
        ("yaml-reference.md", keys),
        ("yaml-reference.md", limits),
        ("plugins.md", hooks),
    ],
)
def test_generated_tables_are_current(name, generate):
    before, mark, rest = page(name).partition(f"<!-- generated: {generate.__name__} -->\n")
    current = before + mark + "\n".join(generate()) + "\n" + rest[rest.index("<!-- end -->") :]
    if os.environ.get("CARDCORE_GOLDEN") == "write":
        (DOCS / name).write_text(current, "utf-8")
    assert page(name) == current


@pytest.mark.parametrize(
    "text",
    [
        text
        for name in ("yaml", "yaml-reference", "games", "climbing")
        for text in blocks(f"{name}.md", "yaml")
    ],
)
def test_yaml_examples_load_play_and_fit_the_schema(write, text):
    game = load_game(write("example.yaml", text), REGISTRY)
    check_rules(game.rules(), games=1, moves=5)
    assert game.warnings() == []
    jsonschema.validate(yaml.safe_load(text), rules_schema(REGISTRY))


def test_the_reference_explains_every_variable():
    rows = page("yaml-reference.md").partition("| Variable |")[2].partition("\n\n")[0].splitlines()
    explained = {name for row in rows[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert explained == {"bid", "tricks", "off", "cards", "players", *varying.VARYING, *OF_OUTCOME}


@pytest.mark.parametrize("name", hooks_of(RuleHooks))
def test_every_rule_hook_is_called_on_an_outside_section(name):
    called = []

    def spy(self):
        called.append(name)

    body = {"key": "spy", "__module__": __name__, name: hookimpl(spy)}
    game_of(
        "{spy: true, players: 4, deals: 1}", registry=registry_with(type("Spy", (Section,), body))
    )
    assert called


def test_every_plugin_hook_is_called(tmp_path):
    class Toy(Section):
        key = "toy"

    (tmp_path / "toy.yaml").write_text("extends: oh-hell\ntoy: true")
    answers = {
        "cardcore_sections": hookimpl(lambda self: [Toy]),
        "cardcore_games": hookimpl(lambda self: [tmp_path / "toy.yaml"]),
        "cardcore_bots": hookimpl(lambda self: {"toy": Anything}),
    }
    assert answers.keys() == hooks_of(PluginHooks).keys()
    registry = Registry({"toy": type("Plugin", (), answers)()})
    assert "toy" in load_game("toy", registry).config
    assert registry.offered("bot")["toy"] is Anything


@pytest.mark.parametrize(
    ("heading", "owner"), [("On the state", State), ("To handle cards", State), ("Member", Section)]
)
def test_the_documented_members_exist(heading, owner):
    rows = page("plugins.md").partition(f"| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    names = [name for row in rows for name in re.findall(r"`(\w+)", row.split("|")[1])]
    assert names
    assert {*names} <= {*dir(owner), *owner.__annotations__}


@pytest.mark.slow
@pytest.mark.lowest
@pytest.mark.parametrize(
    ("tutorial", "sayings"),
    [
        (0, ["sections: tavern", "JC wins any trick.", "2 passed", "heuristic"]),
        (1, ["search", "Deal 4", "discard", "eights.html"]),
        (2, ["sections: crazy_eights", "crazy-eights is valid."]),
    ],
)
def test_a_tutorial_works_from_an_empty_folder(write, tmp_path, tutorial, sayings):
    pytest.importorskip("hatchling")
    for path, text in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", page("plugins.md"), re.DOTALL):
        write(path, text)
    # Installed beside the environment, with no network.
    site = str(tmp_path / "site")
    aside = ["--target", site, "--no-deps", "--no-index", "--no-build-isolation"]
    environment = {**os.environ, "PYTHONPATH": site, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    printed = ""
    for line in blocks("plugins.md", "console")[tutorial].splitlines():
        program, *words = shlex.split(line)
        module = "cardcore_tournaments" if program == "cardcore" else program
        command = [sys.executable, "-m", module, *words, *aside * (program == "pip")]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        printed += done.stdout + done.stderr
    for expected in sayings:
        assert expected in printed


def test_the_tutorial_shows_the_example_files_and_its_game_is_short():
    examples = ROOT / "docs/examples"
    source = (examples / "crazy_eights.py").read_text("utf-8")
    assert source in blocks("plugins.md", "python") and len(source.splitlines()) < 60
    assert (examples / "crazy-eights.yaml").read_text("utf-8") in blocks("plugins.md", "yaml")


@pytest.mark.slow
def test_a_game_that_reads_the_hands_as_lists_conforms_and_bots_play_it():
    subprocess.run([sys.executable, ladder.__file__], check=True)
    registry = registry_with(ladder.Ladder)
    rules = game_of("{players: 3, deals: 7 x 4, trump: none, ladder: true}", None, registry).rules()
    bots = [registry.offered("bot")[name] for name in ("greedy", "random", "random")]
    records = [play_game(rules, bots, seed) for seed in range(20)]
    assert not any(record.faults for record in records)
    assert (
        sum(2 * first - second - third for first, second, third in (r.totals for r in records)) > 0
    )
