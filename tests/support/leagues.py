"""Small leagues whose settings a test chooses, made only through the public class."""

from pathlib import Path

import yaml

from cardcore_tournaments import League
from runs import SHORT


def edit_settings(folder, **keys):
    """Set keys of a league's file. None takes one out."""
    file = Path(folder, "league.yaml")
    settings = yaml.safe_load(file.read_text("utf-8")) | keys
    file.write_text(yaml.safe_dump({k: v for k, v in settings.items() if v is not None}), "utf-8")


def short_league(folder="league", isolation="process", anchors=(), **keys):
    """Make a league of one event, `short-4`."""
    Path("short.yaml").write_text(SHORT)
    league = League.new(folder, games="short.yaml", anchors=anchors, seed=1, isolation=isolation)
    edit_settings(folder, **keys)
    return league


def quick_league(folder, **options):
    """Make a league of short games, with bots inside the workers and anchors that think little."""
    (rules := folder.with_name("short.yaml")).write_text(SHORT)
    usual = {"games": rules, "anchors": ["random", "greedy"], "isolation": "worker", "seed": 1}
    league = League.new(folder, **usual | options)
    if (usual | options)["isolation"] == "worker":
        # A hand-in from which bots are withheld gets a process of its own.
        file = folder / "league.yaml"
        file.write_text(file.read_text().partition("\nshipped_bots:")[0])
    return league
