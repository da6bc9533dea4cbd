"""Checks a hand-in by playing it in a temporary league with the same rules and limits."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import platformdirs

from cardcore import Registry
from cardcore.model.wording import counted, first_few, listing
from cardcore_tournaments.entries.entrants import Entrant
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.finding.folders import FolderReader
from cardcore_tournaments.entries.origins import LEAGUE_COPIES
from cardcore_tournaments.entries.own_files import with_own_files
from cardcore_tournaments.entries.specs import read_spec
from cardcore_tournaments.league.api import League
from cardcore_tournaments.league.records.copies import SCRATCH
from cardcore_tournaments.league.records.plugin_copies import PLUGINS
from cardcore_tournaments.league.records.settings import FILE, KIT_FILE
from cardcore_tournaments.league.standings.rows import LeagueStanding
from cardcore_tournaments.league.terms import Terms
from cardcore_tournaments.output.text import printable
from cardcore_tournaments.output.transcript import fault_reports
from cardcore_tournaments.planning.limits import Isolation
from cardcore_tournaments.running.isolation import Purpose, isolate
from cardcore_tournaments.storage.stored_run import StoredRun

# The league's own anchors may be private, so the check uses these opponents instead. Their names
# are unlikely to clash with a hand-in's.
_OPPONENTS = {"First opponent": "random", "Second opponent": "heuristic"}
_OF_A_KIT = (KIT_FILE, "README.md", "rules", PLUGINS)
_WITHOUT_SANDBOX = (
    "The league runs bots in the sandbox, where a bot has no network and only its own files, and "
    "what it writes is discarded after each game. This check does not notice if a bot needs more. "
    "In the sandbox, relative paths start from the bot's own folder; here they start from the "
    "current folder."
)


def check_for_league(
    spec: str,
    folder: Path,
    games: int,
    isolation: Isolation | None,
    registry: Registry,
    say: Callable[[str], None],
) -> bool:
    """Check the bots that `spec` names against the league or kit in `folder`.

    The findings are passed to `say`. Returns whether the league would enter every bot, and none had
    a fault.
    """
    terms, path = Terms.read(folder, registry), Path(os.path.abspath(os.path.expanduser(spec)))
    is_packed = bool(spec) and (path.is_dir() or (archives.is_zip(path) and path.is_file()))
    with tempfile.TemporaryDirectory(prefix="cardcore-") as temporary:
        scratch = Path(temporary).resolve()
        reader = FolderReader(scratch / "unpacked", by_person=True)
        found = reader(path) if is_packed else read_spec(spec, Path(), registry, reader)
        is_hand_in = is_packed or any(entrant.is_hand_in for entrant in found)
        mode = _isolation(terms, isolation, is_hand_in, say)
        if not is_packed and (files := _files_beside(found[0], folder, scratch)):
            shown = first_few(files)
            say(printable(f"It is checked with {shown}. Hand in any that the bot needs too."))
        given = spec
        if is_packed and not _is_several(path, found, terms):
            try:
                given = str(_as_an_export(path, scratch / "export"))
            except archives.Unusable as error:
                say(printable(f"{path.name} would not be entered. {error}"))
                return False
        league = _league_like(terms, scratch / "league", mode)
        league.add(given)
        if any(row.status == "waiting" for row in _rows(league)):
            say(f"Playing {listing(printable(event.name) for event in terms.games)}.")
            league.play(max(games, 1))
        rows, events = _rows(league), league.folder
        if any(row.faults for row in rows):
            events = _keep(league.folder, f"{os.getcwd()} {spec} {folder.resolve()}")
        # `reproduce` should run a named file's current code, so that its author can test a fix.
        flags = ["--bot", spec] if len(rows) == 1 and not is_hand_in else []
        # Tracebacks have paths into the temporary league, which are removed from the reports.
        roots = (league.folder / root / LEAGUE_COPIES for root in ("", SCRATCH))
        copy = rf"(?:{'|'.join(re.escape(str(root)) for root in roots)})[/\\][^/\\]+[/\\]"
        for row in rows:
            say("\n".join(["", *_findings(row)]))
            for report in _fault_reports(row, terms, events, flags):
                say(re.sub(copy, "", report))
            say(printable(_verdict(row)))
    failing = [printable(row.name) for row in rows if not _passes(row)]
    if len(rows) > 1:
        to_fix = f" To fix: {listing(failing)}." if failing else ""
        say(f"\n{len(rows) - len(failing)} of {len(rows)} hand-ins pass.{to_fix}")
    return bool(rows) and not failing


def _isolation(
    terms: Terms, chosen: Isolation | None, is_hand_in: bool, say: Callable[[str], None]
) -> Isolation:
    """Choose the isolation for the check, and say how it differs from the league's."""
    usual = terms.settings.isolation
    bot = Entrant("", "file", "", is_hand_in=is_hand_in, shipped_bots=terms.settings.shipped_bots)
    isolated = isolate([bot], chosen or (None if usual == "sandbox" else usual), Purpose.CHECKING)
    say(isolated.describe())
    mode = isolated.entrants[0].isolation
    if usual == "sandbox" and mode != usual:
        say(_WITHOUT_SANDBOX)
    elif chosen not in (None, usual):
        say(f"The league's own isolation is {usual}.")
    return mode


def _files_beside(entrant: Entrant, kit: Path, scratch: Path) -> list[str]:
    """List the other files that a league would copy with a named file, except the kit's own."""
    (listed,) = with_own_files([entrant], [kit / name for name in _OF_A_KIT])
    files = (Path(file) for file in listed.files if Path(file) != entrant.main_file)
    return [
        os.path.relpath(file) for file in files if file.is_file() and scratch not in file.parents
    ]


def _is_several(path: Path, found: Sequence[Entrant], terms: Terms) -> bool:
    """Return whether a folder or a zip holds several people's hand-ins.

    Only an export says so for certain. Otherwise several bots could be a class's or one student's.
    A kit is used by students, so with a kit they count as one student's.
    """
    if any(entrant.receipt.platform_id for entrant in found):
        return True
    bots = [entrant for entrant in found if not entrant.problem]
    return not terms.is_kit and len(bots) > 1 and not (path / "bot.py").is_file()


def _as_an_export(path: Path, export: Path) -> Path:
    """Copy a folder or a zip into a Moodle-style export, so that it is read as one hand-in."""
    own = export / f"{path.name if path.is_dir() else path.stem}_1_assignsubmission_file"
    if path.is_dir():
        archives.check_limits(files := archives.in_folder(path))
        archives.write(files, own)
    else:
        own.mkdir(parents=True)
        shutil.copyfile(path, own / path.name)
    return export


def _league_like(terms: Terms, folder: Path, isolation: Isolation) -> League:
    """Create a temporary league with these terms.

    Its seed is fixed, so that a corrected bot is dealt the cards on which it failed.
    """
    anchors = [f"{name}={bot}" for name, bot in _OPPONENTS.items()]
    league = League.new(folder, anchors=anchors, seed=1, isolation=isolation)
    for name, data in terms.files(FILE, anchors=[*_OPPONENTS], isolation=isolation).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return league


def _rows(league: League) -> list[LeagueStanding]:
    return sorted((row for row in league.standings() if not row.anchor), key=lambda row: row.name)


def _keep(league: Path, check: str) -> Path:
    """Save the temporary league for `reproduce`, replacing the one from the same check.

    It is saved in the cache folder, because in the working folder it could become part of the
    student's hand-in.
    """
    name = hashlib.sha256(os.fsencode(check)).hexdigest()[:8]
    kept = platformdirs.user_cache_path("cardcore") / "checks" / name
    shutil.rmtree(kept, ignore_errors=True)
    shutil.copytree(league, kept)
    return kept


def _passes(row: LeagueStanding) -> bool:
    has_played = bool(row.events) and all(event["games"] for event in row.events)
    return has_played and not row.faults and row.status != "not-entered"


def _findings(row: LeagueStanding) -> Iterator[str]:
    yield printable(row.name)
    for line in row.skipped:
        yield printable(f"  Skipped: {line}")
    for event in row.events if row.games else ():
        faults = counted(event["faults"], "fault") if event["faults"] else "no faults"
        yield printable(f"  {event['event']}: {faults} in {counted(event['games'], 'game')}")


def _fault_reports(
    row: LeagueStanding, terms: Terms, league: Path, flags: Sequence[str]
) -> Iterator[str]:
    """Report a bot's faults in the first event that has any. Other events usually repeat them."""
    faulty = {own["event"] for own in row.events if own["faults"]}
    for event in [event for event in terms.games if event.name in faulty][:1]:
        yield f"\nIn {printable(event.name)}:"
        run = StoredRun(league / event.file)
        yield from fault_reports(run, f"{row.name} v{row.version}", every=False, flags=flags)


def _verdict(row: LeagueStanding) -> str:
    if _passes(row):
        return f"{row.name} would be entered, and plays every event without a fault."
    if row.status == "not-entered":
        return f"{row.name} would not be entered. {row.reason}"
    if row.status == "benched":
        return f"{row.name} would be benched. {row.reason}"
    return f"{row.name} would be entered, but has {counted(row.faults, 'fault')}."
