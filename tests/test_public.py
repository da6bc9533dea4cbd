"""The promise: what is public stays, and what was stored still opens."""

import dataclasses
import inspect
import json
import os
import shutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import click
import pytest

from cardcore import Bot, Deck, Game, Registry, ScoreTable, Segment, load_game
from cardcore.loading import hooks
from cardcore.rl import BatchEnv, CardEnv, GymEnv
from cardcore_tournaments import Results
from cardcore_tournaments.cli import cli as root_command
from cardcore_tournaments.output.rulebook import rules_schema
from cardcore_tournaments.running.settings import Settings
from released_quantiles import released_quantiles  # noqa: F401
from runs import ROOT, exported

HERE = Path(__file__).parent
MODULES = (
    "cardcore",
    "cardcore.rulekit",
    "cardcore.testing",
    "cardcore.rl",
    "cardcore_tournaments",
)
SEQUENCE = ("__len__", "__iter__", "__getitem__")
WRITE = os.environ.get("CARDCORE_GOLDEN") == "write"


def parameters(function):
    def shown(p):
        mark = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**", p.KEYWORD_ONLY: "keyword "}.get(
            p.kind, ""
        )
        return f"{mark}{p.name}{'' if p.default is p.empty else '=…'}"

    listed = inspect.signature(function).parameters.values()
    return f"({', '.join(shown(p) for p in listed if p.name not in ('self', 'cls'))})"


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("cardcore")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted(names):
        member = inspect.getattr_static(kind, name, None)
        member = getattr(member, "__func__", member)
        made_by_us = kind in (Game, Deck) or dataclasses.is_dataclass(kind)
        constructor = name == "__init__" and (kind in (Segment, ScoreTable) or not made_by_us)
        if constructor or name in SEQUENCE or not name.startswith(("_", "model_")):
            yield name + (parameters(member) if inspect.isfunction(member) else "")
    # A named tuple can be unpacked, so its order and its length are promised too.
    if fields := getattr(kind, "_fields", None):
        yield f"({', '.join(fields)})"


def yaml_keys(schema, models, path=""):
    if "$ref" in schema:
        schema = models[schema["$ref"].rpartition("/")[2]]
    for key, inner in schema.get("properties", {}).items():
        if "-" not in key:
            yield path + key
            yield from yaml_keys(inner, models, f"{path}{key}.")
    for inner in [*schema.get("anyOf", ()), *([schema["items"]] if "items" in schema else ())]:
        yield from yaml_keys(inner, models, path)


def commands(command=root_command, path="cardcore"):
    yield path, command
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from commands(child, f"{path} {name}")


def surface():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            thing, full = getattr(module, name), f"{module.__name__}.{name}"
            yield full + (parameters(thing) if inspect.isfunction(thing) else "")
            yield from (
                f"{full}.{member}" for member in (members(thing) if isinstance(thing, type) else ())
            )
    for specs in (hooks.PluginHooks, hooks.RuleHooks):
        yield from (f"hook {member}" for member in members(specs) if member.startswith("cardcore_"))
    registry, game = Registry(), load_game("whist")
    for name, thing in {
        "cardcore.Game": game,
        "cardcore.Registry": registry,
        "cardcore.rl.CardEnv": CardEnv(),
        "cardcore.rl.GymEnv": GymEnv(),
        "cardcore.rl.BatchEnv": BatchEnv("euchre", size=1),
        "cardcore.Deck": game.rules().deck,
        "cardcore_tournaments.Results": Results(HERE / "released/format1/run.db"),
    }.items():
        yield from (f"{name}.{key}" for key in vars(thing) if not key.startswith("_"))
    for name, bot in registry.offered("bot").items():
        yield f"bot {name} {bot.__module__}.{bot.__name__}{parameters(bot.__init__)}"
        yield from (
            f"bot {name}.{member}"
            for member in {*members(bot)} - {*members(Bot)}
            if member[0] != "_"
        )
    yield from (f"preset {name}" for name in registry.offered("game"))
    schema = rules_schema(registry)
    yield from (f"rules key {key}" for key in yaml_keys(schema, schema["$defs"]))
    yield from (f"tournament key {key}" for key in Settings.model_fields)
    for path, command in commands():
        yield from (f"{path} {flag}" for parameter in command.params for flag in parameter.opts)
        yield path


def test_the_public_surface_is_the_pinned_one():
    """Lines are added to surface.txt for what is new. To remove one breaks the promise."""
    pinned = set((HERE / "surface.txt").read_text("utf-8").splitlines())
    if WRITE:
        pinned |= set(surface())
        (HERE / "surface.txt").write_text("\n".join(sorted(pinned)) + "\n", "utf-8")
    assert set(surface()) == pinned


def test_the_reference_of_commands_is_what_help_prints():
    pages = []
    for path, command in commands():
        if not isinstance(command, click.Group):
            context = click.Context(
                command, info_name=path, terminal_width=96, **root_command.context_settings
            )
            text = "\n".join(
                line for line in command.get_help(context).splitlines() if "--help" not in line
            )
            title, text = path.removeprefix("cardcore "), text.removesuffix("Options:").strip()
            pages.append(f"## {title}\n\n```text\n{text}\n```\n")
    file = ROOT / "docs/commands.md"
    expected = file.read_text("utf-8").partition("## ")[0] + "\n".join(pages)
    if WRITE:
        file.write_text(expected, "utf-8")
    assert file.read_text("utf-8") == expected


# That release added up the wins of a bot's copies, rated a bot that never loaded, and stopped its
# fit before the sixth decimal had settled.
CORRECTED = {
    ("run", "ben"): {
        "win_rate": 0.375,
        "adjusted_margin": 1.875,
        "adjusted_low": -148.294593,
        "adjusted_high": 152.044593,
    },
    ("run", "steady"): {"win_rate": 0.3125},
    ("run", "ann"): {
        "win_rate": 0.3125,
        "adjusted_margin": -45.46875,
        "adjusted_low": -153.204054,
        "adjusted_high": 62.266554,
    },
    ("run", "unfinished"): {"mu": None, "sigma": None},
    ("adaptive", "c"): {"adjusted_high": 0.711072},
    ("paired", "new"): {"win_rate": 0.479167},
    ("paired", "old"): {"win_rate": 0.479167},
    ("paired", "steady"): {"win_rate": 0.520833},
}


def test_a_results_file_of_format_1_opens_whole_and_goes_on(cli):
    """These fixtures are never made again: they stand for what users have stored."""
    shutil.copytree(HERE / "released/format1", ".", dirs_exist_ok=True)
    stored = json.loads(Path("standings.json").read_text())
    assert exported(cli) == [
        json.loads(line) for line in Path("export.jsonl").read_text().splitlines()
    ]
    for old, new in zip(
        stored["standings"],
        json.loads(cli("standings", "run.db", "--json").stdout)["standings"],
        strict=True,
    ):
        assert (old | CORRECTED.get(("run", old["name"]), {})).items() <= new.items()
    assert "Deal 3" in cli("replay", "run.db", 1, "--ask", "greedy").stdout
    assert "ZeroDivisionError" in cli("faults", "run.db").stdout
    cli("report", "run.db")
    cli("run", "cup.yaml", "--games", 24, "--workers", 1)
    cli("run", "cup.yaml", "--games", 24, "--workers", 1, "--out", "anew.db")
    assert [game.record.deals for game in Results("run.db")] == [
        game.record.deals for game in Results("anew.db")
    ]


@pytest.mark.parametrize("checkpoint", [True, False])
@pytest.mark.parametrize("schedule", ["adaptive", "paired"])
def test_other_schedules_of_format_1_open_with_or_without_their_checkpoint(
    cli, schedule, checkpoint
):
    shutil.copytree(HERE / "released/format1", ".", dirs_exist_ok=True)
    if not checkpoint:
        with closing(sqlite3.connect(f"{schedule}.db")) as db, db:
            assert db.execute("DELETE FROM meta WHERE key = 'checkpoint'").rowcount == 1
    stored = json.loads(Path(f"{schedule}.json").read_text())
    read = json.loads(cli("standings", f"{schedule}.db", "--json").stdout)
    for old, new in zip(stored.pop("standings"), read["standings"], strict=True):
        expected = old | CORRECTED.get((schedule, old["name"]), {})
        assert {key: new[key] for key in old} == pytest.approx(expected)
    assert stored.items() <= read.items()
    assert len(exported(cli, f"{schedule}.db")) == stored["games"]


def test_a_stored_game_replays_through_public_names():
    results = Results(HERE / "released/format1/run.db")
    rules = load_game(results.config).rules(results.players)
    assert [game.index for game in results[-3:]] == [13, 14, 15]
    for game in results[::5]:
        moves = [str(move) for _, move in game.record.replay(rules, game.seed)]
        assert moves == [str(move) for deal in game.record.deals for move in deal.moves]
