"""Defines the `cardcore league` commands."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardcore_tournaments.cli.command import Group, say
from cardcore_tournaments.cli.shared import (
    FILE,
    cluster_option,
    csv_options,
    installed,
    isolation_option,
    json_option,
    one_format,
    plugin_option,
    seed_option,
    workers_option,
)
from cardcore_tournaments.output.text import command, printable

if TYPE_CHECKING:
    from cardcore_tournaments.league.operations import LeagueWriter
    from cardcore_tournaments.running.runner import Listener

_folder = click.argument("folder", metavar="DIR", type=FILE)
_isolation = isolation_option("the setting in league.yaml")


def _writer(folder: Path, listener: Listener | None = None) -> LeagueWriter:
    from cardcore_tournaments.league.operations import LeagueWriter
    from cardcore_tournaments.running.runner import Listener

    return LeagueWriter(folder, listener or Listener(), lambda line: say(printable(line)))


@click.group(cls=Group)
def league() -> None:
    """Run a league, which rates a class's bots week after week."""


@league.command()
@_folder
@click.option(
    "--game",
    "games",
    multiple=True,
    metavar="NAME|FILE",
    help="A built-in game or a YAML file of rules. Can be repeated.  [default: oh-hell]",
)
@plugin_option
@click.option(
    "--players",
    multiple=True,
    type=int,
    help="The number of players at a table. Can be repeated.  [default: 4]",
)
@click.option(
    "--anchor",
    "anchors",
    multiple=True,
    metavar="SPEC",
    help="A reference bot for the rating scale. Give at least two: the first has strength 0, and "
    "the last 100.  [default: random, heuristic]",
)
@seed_option
@isolation_option("sandbox")
def new(
    folder: Path,
    games: tuple[str, ...],
    plugins: tuple[str, ...],
    players: tuple[int, ...],
    anchors: tuple[str, ...],
    seed: int | None,
    isolation: str | None,
) -> None:
    """Create a league in the folder DIR.

    The league gets an event for each game at each table size that the game allows.
    """
    from cardcore.model.wording import listing
    from cardcore_tournaments.league import operations
    from cardcore_tournaments.league.records import settings
    from cardcore_tournaments.running.progress import progress_bar

    installed()
    with progress_bar(live=False) as listener:
        operations.create(folder, games, players, anchors, seed, isolation, listener, plugins)
    events = listing(event.name for event in settings.read_settings(folder).events)
    say(f"Made a league of {events}. Its settings are in {folder / settings.FILE}.")
    say("Next, add the students' hand-ins:")
    say(f"  {command('cardcore', 'league', 'add', folder)} HAND-INS")


@league.command()
@_folder
@click.argument("specs", metavar="SPEC...", nargs=-1)
@click.option(
    "--roster", type=FILE, metavar="FILE.csv", help="A CSV file of the students' names and ids."
)
@click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE.py",
    help="Copy this plugin file into the league, for events in league.yaml to use. Can be "
    "repeated.",
)
@_isolation
def add(
    folder: Path,
    specs: tuple[str, ...],
    plugins: tuple[str, ...],
    roster: Path | None,
    isolation: str | None,
) -> None:
    """Add hand-ins or a roster to a league.

    Each SPEC is a Moodle or Canvas export, a folder or zip of bots, or a single bot. Write
    NAME=FILE to add a file for one student.

    The league stores a copy of each bot. Changed files make a new version, and a hand-in that was
    added before is ignored.
    """
    from cardcore_tournaments.running.progress import progress_bar

    if not (specs or roster or plugins):
        raise click.UsageError(
            "Name a bot, a folder or a zip to add, or give --roster or --plugin."
        )
    installed()
    with progress_bar(live=False) as listener:
        _writer(folder, listener).add(*specs, roster=roster, plugins=plugins, isolation=isolation)


@league.command()
@_folder
@click.argument("entrant")
@click.argument("person")
def assign(folder: Path, entrant: str, person: str) -> None:
    """Assign an entrant to a student, or merge or rename it.

    PERSON is a student's id or name on the roster, a group, or another entrant to merge with. Any
    other name renames the entrant. To move a single version, write ENTRANT as in 'Ann Lee v2'.
    """
    _writer(folder).assign(entrant, person)


@league.command()
@_folder
@click.argument("name")
@click.argument("version")
def use(folder: Path, name: str, version: str) -> None:
    """Choose which of an entrant's versions plays and is graded.

    NAME is an entrant's name or a student's id, and VERSION is a number. The choice lasts until a
    new hand-in arrives. A version that was benched for its faults plays again.
    """
    if not (found := re.fullmatch(r"(?i)v?(\d{1,9})", version.strip())):
        raise click.UsageError(f"'{version}' is not a version. Give its number, such as 2.")
    _writer(folder).use(name, int(found[1]))


@league.command()
@_folder
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def retire(folder: Path, names: tuple[str, ...]) -> None:
    """Stop entrants from playing. Their games are kept."""
    _writer(folder).retire(*names)


@league.command()
@_folder
@click.option(
    "--games",
    default=100,
    show_default=True,
    help="The number of games that each bot should have in each event.",
)
@workers_option
@cluster_option
@_isolation
def play(
    folder: Path, games: int, workers: int | None, cluster: str | None, isolation: str | None
) -> None:
    """Play the games that are missing, and print the standings.

    If it is interrupted, run the same command again to continue.
    """
    from cardcore_tournaments.league.standings import display
    from cardcore_tournaments.league.standings.results import LeagueResults
    from cardcore_tournaments.running.progress import progress_bar

    installed()
    with progress_bar() as listener:
        writer = _writer(folder, listener)
        if not writer.play(games, workers=workers, cluster=cluster, isolation=isolation):
            listener.say(
                f"Nothing to play: every bot that can play has {games:,} games in every event."
            )
    display.print_standings(LeagueResults(folder), False, False, False, False)


@league.command()
@_folder
@json_option
@csv_options
@click.option("--all-versions", is_flag=True, help="Include the versions that were replaced.")
def standings(folder: Path, as_json: bool, as_csv: bool, bom: bool, all_versions: bool) -> None:
    """Print a league's standings, even while it is playing."""
    from cardcore_tournaments.league.standings import display
    from cardcore_tournaments.league.standings.results import LeagueResults

    one_format(as_json, as_csv, bom)
    display.print_standings(LeagueResults(folder), all_versions, as_json, as_csv, bom)


@league.command()
@_folder
@click.option("--out", required=True, type=FILE, metavar="FILE", help="The CSV file to write.")
@click.option(
    "--into",
    type=FILE,
    metavar="GRADEBOOK.csv",
    help="Fill in a copy of this gradebook or grading worksheet.",
)
@click.option("--column", metavar="NAME", help="The column for the grades.  [default: Grade]")
@click.option(
    "--scale",
    metavar="0=50,100=90",
    help="Convert strengths to grades, with STRENGTH=GRADE points. Grades are linear between the "
    "points, and constant beyond them.  [default: the grade is the strength]",
)
def grades(
    folder: Path, out: Path, into: Path | None, column: str | None, scale: str | None
) -> None:
    """Write the grades, as a new table or in a copy of a gradebook.

    A student whose current version is not rated gets an empty cell.
    """
    from cardcore_tournaments.league.standings.grades import write_grades

    for line in write_grades(folder, out, into, column, scale):
        say(printable(line))


@league.command()
@_folder
@click.option("--out", required=True, type=FILE, metavar="SITE", help="The folder for the pages.")
def report(folder: Path, out: Path) -> None:
    """Write the league's results as web pages.

    SITE/public is safe to publish. SITE/private has a page for each student, to send only to that
    student. Pages from an earlier report are replaced.
    """
    from cardcore.model.wording import counted
    from cardcore_tournaments.league.site.folder import PRIVATE, PUBLIC
    from cardcore_tournaments.league.site.writing import write_site

    pages = counted(write_site(folder, out), "page")
    say(f"Wrote {out / PUBLIC / 'index.html'}, whose folder is safe to publish.")
    say(f"Wrote {pages} in {out / PRIVATE}. Send each page only to its own student.")


@league.command()
@_folder
@click.option("--out", required=True, type=FILE, metavar="FOLDER", help="The folder for the kit.")
def kit(folder: Path, out: Path) -> None:
    """Write the students' kit.

    The kit has the rules, the limits, a starter bot and a README. Run the command again to update
    it. A file that you have created or edited is never overwritten.
    """
    from cardcore_tournaments.league.kit import write_kit

    installed()
    for name in write_kit(folder, out):
        say(f"Kept your own {out / name}. To replace it, remove it and write the kit again.")
    say(f"Wrote the kit in {out}, which is safe to publish. Students check their bots with:")
    say(f"  {command('cardcore', 'bots', 'check', out / 'bot.py', '--league', out)}")
