"""Leagues. Name the parts to run (simulated, real, event, scale, intake, site), or none for all."""

import json
import random
import resource
import sys
import time
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean

from common import scratch, timed

sys.path.append(str(Path(__file__).parents[1] / "support"))
import synthetic
from cardcore_tournaments import League, Results
from cardcore_tournaments.league.play.event_file import places_of
from cardcore_tournaments.league.records.catalogue import Person, Submission, Version
from cardcore_tournaments.league.records.catalogue_file import read_ledger, write_ledger
from cardcore_tournaments.league.records.settings import LeagueEvent
from cardcore_tournaments.league.standings.event_results import rate_event
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.checkpoint import load_state
from cardcore_tournaments.storage.store import Store
from leagues import edit_settings

SLOPPY = """from cardcore_bots.greedy import Greedy

class Sloppy(Greedy):
    def bid(self, view):
        return self.rng.choice(view.legal) if self.rng.random() < {0} else super().bid(view)

    def play(self, view):
        return self.rng.choice(view.legal) if self.rng.random() < {0} else super().play(view)
"""
FAULTY = """
    def deal_ended(self, result):
        assert self.rng.random() > 0.005
"""
SITE_GAMES = (["oh-hell"], ["oh-hell", "hearts", "spades"], ["euchre"], ["zheng-shangyou"])


def simulated(_):
    rng = random.Random(1)
    shapes = [(3, 1, 3, 4), (3, 4, 25, 4), (25, 4, 5, 4), (25, 4, 25, 4), (25, 4, 25, 2)]
    for size, weeks, blocks, sides in [*shapes, (300, 5, 10, 4)]:
        covered, steady, moved = [], [], []
        for _ in range(max(6000 // size // weeks, 12) * (4 if size > 3 else 1)):
            terms = synthetic.improving_class(rng, size, weeks, blocks, sides)
            fits = [(term, term.fit().strengths) for term in terms]
            if all(strengths for _, strengths in fits):
                term, last = fits[-1]
                covered += term.covered(last, range(2, len(term.points)))
                steady += (term.covered(strengths, [2])[0] for _, strengths in fits)
                moved.append(last[2].value - fits[0][1][2].value)
        print(
            f"{size} entrants, {weeks} weeks, {blocks} blocks, {sides} sides: intervals cover "
            f"{fmean(covered):.1%} of {len(covered):,}; the unchanged bot's {fmean(steady):.1%} of "
            f"{len(steady):,}, and it moves by {fmean(moved):+.1f} on average"
        )


def in_workers(folder, **options):
    league = League.new(folder, isolation="worker", **options)
    edit_settings(folder, shipped_bots=None)
    return league


def enter(league, folder, shares):
    for name, share in shares.items():
        Path(folder, f"{name}.py").write_text(SLOPPY.format(share))
    league.add(*(Path(folder, f"{name}.py") for name in shares))


def real(folder):
    """At Oh Hell. The truth is a long league's figure for each kind of sloppy bot."""

    def new(name, seed):
        return in_workers(Path(folder, name), seed=seed)

    kinds = [0, 0.1, 0.25, 0.5, 0.75]
    enter(long := new("long", 0), folder, {f"k{n}": share for n, share in enumerate(kinds)})
    long.play(4000)
    truth = {row.name: row.strength for row in long.standings()}
    covered = []
    for seed in range(1, 21):
        names = {f"k{n}-{copy}": share for n, share in enumerate(kinds) for copy in "abc"}
        enter(league := new(f"short{seed}", seed), folder, names)
        league.play(40)
        rows = (row for row in league.standings() if not row.anchor)
        covered += (r.strength_low <= truth[r.name[:2]] <= r.strength_high for r in rows)
    print(f"Intervals after 40 games cover {fmean(covered):.1%} of {len(covered)}")
    enter(league := new("term", 99), folder, {"steady": kinds[2]})
    for week, share in enumerate([0.9, 0.6, 0.3, 0], 1):
        enter(league, folder, {f"s{n}": share + n / 200 for n in range(20)})
        league.play(100)
        rows = {row.name: row for row in league.standings()}
        own, others = rows["steady"], fmean(rows[f"s{n}"].strength for n in range(20))
        print(
            f"Week {week}: the class is at {others:.0f}; the unchanged bot at {own.strength:.1f} "
            f"({own.strength_low:.1f} to {own.strength_high:.1f}; the long league has "
            f"{truth['k2']:.1f}), mu {own.mu:.1f}"
        )


def made_up_event(path, spec, weeks, rng, games=b""):
    """An event's file with the real schedule and checkpoint, but made-up scores.

    `spec.bots` are the two anchors, and then each week's versions, which play 100 games each.
    """
    term, sign = synthetic.Term(rng), 1 - 2 * spec.lowest_wins
    for _ in range(weeks):
        term.play([term.enter(rng.gauss(50, 30)) for _ in range((len(spec.bots) - 2) // weeks)], 25)
    with Store.create(path, spec) as store:
        for number, (group, scores) in enumerate(zip(term.groups, term.scores, strict=True)):
            summary = synthetic.summary(group, [[sign * round(s) for s in scores]] * 4)
            store.pending.append(PlayedBlock(number, json.dumps(summary), games, None))
        store.commit()
        load_state(store, repair=True)


def event(folder):
    """Needs no league. The first time includes importing scipy."""
    path, seconds = Path(folder, "event.db"), []
    made_up_event(path, spec := synthetic.spec(3002, schedule="league"), 10, random.Random(1))
    first, last, *_ = places_of(spec.bots)
    for _ in range(3):
        started = time.process_time()
        with Store(path) as store:
            games = rate_event(LeagueEvent("", "", 4, 1), store, [[first], [last]]).games
        seconds.append(f"{time.process_time() - started:.2f} s")
    print(f"Rating an event of 3,000 versions and {games:,} games takes {', '.join(seconds)}")


def add_made_up_versions(folder, anchors, entrants, weeks):
    """Write them into a league's catalogue, and give the bots of its events' files."""
    ledger, bots = read_ledger(folder), [*anchors]
    for number in range(entrants):
        ledger.add_person(Person(f"p{number}", f"student {number}", str(number)))
        ledger.set_owner(ledger.add_entrant(f"student {number}", str(number)), f"p{number}")
    for week, number in product(range(1, weeks + 1), range(entrants)):
        key, entrant, day = f"{number}-{week}", ledger.owned_by(f"p{number}"), "2000-01-01"
        version = Version(key, entrant.id, week, "file", "bot.py", "", f"bots/{key}", key, day)
        ledger.add_submission(Submission(key, key, entrant.name, key, day, source="."), version)
        bots.append(replace(anchors[0], name=ledger.label(version), kind="file", version=key))
    write_ledger(ledger, folder)
    return tuple(bots)


def made_up_league(folder, entrants, weeks):
    games = ["oh-hell", "oh-well", "up-and-down", "plump", "hearts"]
    League.new(folder, games=games, isolation="worker").play(4)
    bots, rng = None, random.Random(1)
    for path in sorted((folder / "events").iterdir()):
        with Store(path) as store:
            spec, blob = store.spec, next(store.blocks(0, 1)).games
        path.unlink()
        bots = bots or add_made_up_versions(folder, spec.bots, entrants, weeks)
        made_up_event(path, replace(spec, bots=bots), weeks, rng, blob)


def scale(folder):
    for weeks in (5, 10):
        made_up_league(league := Path(folder, f"weeks{weeks}"), 300, weeks)
        seconds, megabytes = timed("league", "standings", league, "--json", folder=folder)
        games = sum(len(Results(path)) for path in (league / "events").iterdir())
        print(
            f"300 entrants, {weeks} versions each, 5 events, {games:,} games: standings take "
            f"{seconds:.1f} s and {megabytes:.0f} MB"
        )


def intake(folder):
    """Two weeks of a Moodle export with its worksheet, and the second again, in the sandbox."""
    rng = random.Random(1)
    for size in (250, 1000):
        names = ["".join(rng.choices("abcdefgh", k=9)).title() + " Lee" for _ in range(size)]
        league, times = League.new(Path(folder, f"class{size}")).folder, []
        for week in (1, 2, 2):
            numbers = range(10_000 * week, 10_000 * week + size)
            rows = [
                f"Participant {n},{own},S{n % 10_000}"
                for n, own in zip(numbers, names, strict=True)
            ]
            (sheet := Path(folder, "sheet.csv")).write_text(
                "\n".join(["Identifier,Name,ID number", *rows])
            )
            with zipfile.ZipFile(export := Path(folder, "week.zip"), "w") as archive:
                for number, name in zip(numbers, names, strict=True):
                    path = f"{name}_{number}_assignsubmission_file/bot.py"
                    archive.writestr(path, SLOPPY.format(1 / number))
            seconds, _ = timed("league", "add", league, export, "--roster", sheet, folder=folder)
            times.append(f"{seconds:.1f} s")
        print(f"{size:,} hand-ins: week 1, week 2 and week 2 again take {', '.join(times)}")


def site(folder):
    """Real games, by 100 entrants of two versions each. One in ten has faults."""
    for games in SITE_GAMES:
        league = in_workers(Path(folder, "+".join(games)), games=games, seed=1)
        for week, count in enumerate((4, 24)):
            files = [Path(folder, f"student{number}.py") for number in range(100)]
            for number, file in enumerate(files):
                faulty = FAULTY * (week and number % 10 == 0)
                file.write_text(SLOPPY.format(number / 200 + 0.1 * (1 - week)) + faulty)
            league.add(*files)
            league.play(count, workers=1)
        # The first time compiles the kernel, unless that is cached.
        League.new(warm := Path(f"{league.folder}-warm"), games=games, isolation="worker")
        enter(small := League(warm), folder, {"one": 0})
        small.play(4, workers=1)
        small.report(warm / "site")
        before, out = cpu_of_children(), league.folder / "site"
        _, megabytes = timed("league", "report", league.folder, "--out", out, folder=folder)
        sizes = [page.stat().st_size / 1e6 for page in out.glob("private/*.html")]
        seconds = cpu_of_children() - before
        print(
            f"{', '.join(games)}: {seconds:.0f} s of CPU and {megabytes:.0f} MB; "
            f"{len(sizes)} private pages of up to {max(sizes):.2f} MB",
            flush=True,
        )


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (simulated, real, event, scale, intake, site)}
    with scratch() as scratch_folder:
        for part in sys.argv[1:] or parts:
            parts[part](scratch_folder)
