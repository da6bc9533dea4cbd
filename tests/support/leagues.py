"""Leagues that play quickly."""

from cardcore_tournaments import League
from runs import SHORT


def quick_league(folder, **options):
    """Has short games, bots inside the workers, and anchors that think little."""
    (rules := folder.with_name("short.yaml")).write_text(SHORT)
    usual = {"games": rules, "anchors": ["random", "greedy"], "isolation": "worker", "seed": 1}
    league = League.new(folder, **usual | options)
    if (usual | options)["isolation"] == "worker":
        # A hand-in from which bots are withheld gets a process of its own.
        edit_settings(league, "shipped_bots:\n- random\n- greedy\n", "")
    return league


def edit_settings(league, old, new):
    text = (file := league.folder / "league.yaml").read_text()
    assert old in text
    file.write_text(text.replace(old, new))
