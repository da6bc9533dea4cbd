"""Creates a starter bot: one file, or a package that installs as a plugin."""

import keyword
import re
import sys
import unicodedata
from importlib.util import find_spec
from pathlib import Path
from string import Template

from cardcore import InputError, Registry
from cardcore.loading.registry import find_offer, plugins_of

_BOT = '''from cardcore import Bot, Card, View


class $Class(Bot):
    """Bids a trick for each ace and trump, then tries to take exactly that many."""

    def bid(self, view: View) -> int:
        # view.deck.heights gives the top card of each suit 14, like an ace, in any deck.
        likely_tricks = sum(view.deck.heights[c] >= 14 or c.suit == view.trump for c in view.hand)
        # Every answer must be one of view.legal.
        return min(view.legal, key=lambda bid: abs(bid - likely_tricks))

    def play(self, view: View) -> Card:
        wants_trick = view.won[view.seat] != view.bids[view.seat]
        suitable = [card for card in view.legal if view.would_win(card) == wants_trick]
        # Cards sort by rank. For a random choice, use self.rng.choice(view.legal).
        return max(suitable) if suitable else min(view.legal)
'''
_PROJECT = """[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "cardcore-bot-$slug"
version = "0.1.0"
requires-python = ">=3.11"
# Install this where cardcore is already installed.

[project.entry-points.cardcore]
$slug = "$module:$Class"

[tool.hatch.build.targets.wheel]
packages = ["$module"]

[tool.pytest.ini_options]
pythonpath = ["."]
"""
_TEST = """from $module import $Class

from cardcore import Card, load_game, play_game
from cardcore.testing import position


def test_it_ducks_when_it_has_bid_nothing():
    view = position("AH 3H", turned="2S", bids=[1, 0, 0, 0], played="9H")
    assert $Class().play(view) == Card("3H")


def test_it_plays_a_whole_game_without_a_fault():
    game = play_game(load_game("oh-hell").rules(4), [$Class] * 4, seed=1)
    assert game.faults == ()
"""


def new_bot(name: str, plugin: bool, registry: Registry) -> Path:
    """Write a starter bot and return its path. Existing files are never overwritten.

    `name` may start with a folder.
    """
    given = Path(name.removesuffix(".py"))
    plain = unicodedata.normalize("NFKD", given.name).encode("ascii", "ignore").decode()
    words = re.findall(r"[A-Za-z0-9]+", plain)
    if not (words and words[0][0].isalpha() and re.fullmatch(r"[\w -]+", given.name)):
        raise InputError(f"'{name}' cannot name a bot. Start with a letter, as in 'my-bot'.")
    slug, module = "-".join(words).lower(), "_".join(words).lower()
    title = "".join(word[0].upper() + word[1:] for word in words)
    if keyword.iskeyword(title) or title in ("Bot", "Card", "View"):
        title = f"My{title}"
    reserved = keyword.iskeyword(module) or module in {*sys.stdlib_module_names, "tests"}
    if reserved or find_spec(module):
        module += "_bot"
    target = given if plugin else given.with_name(f"{given.name}.py")
    if target.exists():
        raise InputError(f"{target} already exists, and is never overwritten. Choose another name.")
    files = {target: _BOT}
    if plugin:
        if find_offer(registry, "bot", slug) or slug in (p.name for p in plugins_of(registry)):
            raise InputError(f"A plugin named '{slug}' is already installed. Choose another name.")
        files = {
            target / "pyproject.toml": _PROJECT,
            target / module / "__init__.py": _BOT,
            target / "tests" / f"test_{module}.py": _TEST,
        }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(Class=title, module=module, slug=slug), "utf-8")
    return target
