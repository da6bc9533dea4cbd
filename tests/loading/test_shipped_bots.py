"""What the list of shipped bots says is true of the bots themselves."""

import sys
from importlib import import_module
from pathlib import Path

import pytest

import cardcore_bots
from cardcore import InputError, Registry, load_game
from cardcore.loading.registry import plugins_of, require_offer
from cardcore.loading.shipped_bots import AllowedBots, shipped_bot_names, withholding
from cardcore_tournaments.entries.code.sources import imports

ROOT = Path(cardcore_bots.__file__).parent
MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in ROOT.rglob("*.py")
    if file != ROOT / "__init__.py"
}


def test_the_names_are_those_of_the_entry_points():
    ours = [plugin for plugin in plugins_of(Registry()) if plugin.package == "cardcore"]
    assert {name for p in ours for name in p.offers.get("bot", ())} == {*shipped_bot_names()}


def test_every_module_belongs_to_a_bot():
    assert [name for name in MODULES if not AllowedBots([]).withheld_owner(name)] == []


@pytest.mark.parametrize("name", shipped_bot_names())
def test_a_bot_is_allowed_exactly_the_modules_that_it_needs(name):
    waiting = [Registry().offered("bot")[name].__module__.removeprefix("cardcore_bots.")]
    for module in waiting:
        found = {
            full.removeprefix("cardcore_bots.") for full in imports(MODULES[module].read_bytes())
        }
        # To `policy`, the package of `search` is only where the networks lie.
        waiting += (found & MODULES.keys()) - {"search", *waiting}
    allowed = {module for module in MODULES if not AllowedBots([name]).withheld_owner(module)}
    # These come with `search`, which does not play by them.
    others = {m for m in MODULES if m.startswith("search.train")}
    packages = {module.rpartition(".")[0] for module in waiting} - {"", "search"}
    assert allowed == {*waiting} | packages | (others if name == "search" else {*()})


@pytest.mark.parametrize(
    ("named", "allowed"),
    [
        (None, "random greedy heuristic policy search"),
        ([], ""),
        (["heuristic"], "greedy heuristic"),
        (["policy", "random"], "random greedy heuristic policy"),
        (["search"], "greedy heuristic search"),
    ],
)
def test_a_bot_brings_those_that_it_is_built_on(named, allowed):
    assert AllowedBots(named) == tuple(allowed.split())


def test_an_import_is_refused_in_words_and_not_as_a_missing_module():
    before = {**sys.modules}
    with withholding(AllowedBots(["random", "greedy"])):
        assert import_module("cardcore_bots.greedy").Greedy
        with pytest.raises(ImportError) as raised:
            import_module("cardcore_bots.search.networks.weights")
    assert not isinstance(raised.value, ModuleNotFoundError)
    assert str(raised.value) == (
        "The league withholds the shipped bot 'search'. "
        "A hand-in may import only random and greedy."
    )
    assert all(sys.modules[name] is module for name, module in before.items())


def test_the_registry_takes_a_withheld_bot_for_no_broken_plugin():
    with withholding(AllowedBots([])):
        registry = Registry()
    assert not registry.offered("bot") and not any(p.error for p in plugins_of(registry))
    with pytest.raises(InputError, match=r"withholds .* 'policy'\. .* none of the shipped bots"):
        require_offer(registry, "bot", "Policy")
    with pytest.raises(InputError) as raised:
        load_game("oh-hel", registry)
    assert str(raised.value) == "Unknown game 'oh-hel'. Did you mean 'oh-hell'?"
