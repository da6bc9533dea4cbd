"""Random terms of a class, in which it is always known who really wrote what."""

import csv
import io
import random
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from cardcore_tournaments.league.standings.results import LeagueResults
from hand_ins import sloppy

GIVEN, FAMILY = ["Ann", "Ben", "Zoë", "Li"], ["Lee", "Ode", "Núñez"]


@dataclass(eq=False)
class Pupil:
    id: str
    canvas_id: int
    name: str
    group: str = ""
    latest: str = ""
    """The tag of the last bot that they, or their group, handed in."""


@dataclass
class Week:
    export: Path
    roster: Path | None


def tagged(tag, share=0.0):
    return sloppy(share) + f"    tag = '{tag}'\n"


def tag_in(folder):
    return re.search(r"tag = '(.*)'", next(Path(folder).rglob("*.py")).read_text("utf-8"))[1]


def tags_by_id(league):
    """The tag of the bot that stands for each student of the roster who has one."""
    results = LeagueResults(league.folder)
    return {
        row.id: tag_in(league.folder / results.current[own.entrant.id].copy)
        for own, row in results.placed()
        if row.id and own.entrant
    }


class Term:
    """Makes each week's export and roster. A bot's tag is `ID/N` or `GROUP/N`."""

    def __init__(self, seed, folder):
        self.rng, self.folder = random.Random(seed), Path(folder)
        self.platform = self.rng.choice(["moodle", "moodle", "canvas", "folder"])
        self.has_groups = self.platform == "moodle" and self.rng.random() < 0.4
        self.everybody, self.enrolled, self.weeks, self.serial = [], [], [], 1000
        for _ in range(self.rng.randint(2, 8)):
            self.join()

    def next_number(self):
        self.serial += 1
        return self.serial

    def any_name(self):
        return f"{self.rng.choice(GIVEN)} {self.rng.choice(FAMILY)}"

    def join(self):
        pupil = Pupil(f"S{self.next_number()}", 50_000 + self.next_number(), self.any_name())
        self.everybody.append(pupil)
        self.enrolled.append(pupil)
        self.regroup(pupil)

    def regroup(self, pupil):
        if self.has_groups:
            pupil.group = self.rng.choice(["Red", "Blue", "Team 3"])

    def change(self, has_roster):
        """Without a roster, only what the league could make sense of changes."""
        rng = self.rng
        if rng.random() < 0.5:
            pupil = rng.choice(self.enrolled)
            fresh = f"{pupil.name.split()[0]} {''.join(rng.sample('abcdefgh', 6)).title()}"
            pupil.name = self.any_name() if has_roster and rng.random() < 0.5 else fresh
        if has_roster and rng.random() < 0.4:
            self.join()
        if has_roster and len(self.enrolled) > 2 and rng.random() < 0.3:
            self.enrolled.remove(rng.choice(self.enrolled))
        if has_roster and rng.random() < 0.4:
            self.regroup(rng.choice(self.enrolled))

    def new_week(self):
        rng, number = self.rng, len(self.weeks) + 1
        has_roster = number == 1 or rng.random() < 0.6
        if number > 1:
            self.change(has_roster)
        numbers = {
            pupil: self.next_number() for pupil in rng.sample(self.enrolled, len(self.enrolled))
        }
        is_worksheet = self.platform == "moodle" and (self.has_groups or rng.random() < 0.7)
        is_blind = not self.has_groups and rng.random() < 0.2
        files = {}
        authors = sorted({p.group for p in self.enrolled}) if self.has_groups else self.enrolled
        for author in [own for own in authors if rng.random() < 0.7] or authors[:1]:
            tag = f"{author if self.has_groups else author.id}/{self.next_number()}"
            path = self.path_of(author, numbers.get(author), is_blind)
            # A folder cannot hold two files of one name.
            if path not in files:
                files[path] = tagged(tag, rng.random())
                for pupil in self.enrolled:
                    pupil.latest = tag if author in (pupil, pupil.group) else pupil.latest
        files["readme.txt" if self.platform == "folder" else ".DS_Store"] = ""
        export = self.folder / f"week{number}{'' if self.platform == 'folder' else '.zip'}"
        self.write_export(export, files, number)
        roster = self.folder / f"roster{number}.csv"
        roster.write_text(self.roster_text(numbers if is_worksheet else {}), "utf-8")
        self.weeks.append(Week(export, roster if has_roster else None))
        self.gradebook = roster
        return self.weeks[-1]

    def path_of(self, author, number, is_blind):
        if self.has_groups:
            return f"{author}_{self.next_number()}_assignsubmission_file/bot.py"
        if self.platform == "moodle":
            name = "Participant" if is_blind else author.name
            return f"{name}_{number}_assignsubmission_file/bot.py"
        if self.platform == "canvas":
            name = "".join(author.name.lower().split()[::-1])
            return f"{name}_{author.canvas_id}_{self.next_number()}_bot.py"
        forms = [author.name, f"{author.name} {author.id}", author.id, author.id.lower()]
        return f"{self.rng.choice(forms)}.py"

    def write_export(self, export, files, week):
        if self.platform == "folder":
            export.mkdir()
            for name, text in files.items():
                (export / name).write_text(text, "utf-8")
            return
        with zipfile.ZipFile(export, "w") as archive:
            for name, text in files.items():
                archive.writestr(zipfile.ZipInfo(name, (2026, 3, week, 12, 0, 0)), text)

    def roster_text(self, numbers):
        pupils = self.rng.sample(self.enrolled, len(self.enrolled))
        if numbers:
            rows = [["Identifier", "Full name", "ID number", "Group", "Grade"]]
            rows += [[f"Participant {numbers[p]}", p.name, p.id, p.group, ""] for p in pupils]
        elif self.platform == "canvas" and self.rng.random() < 0.6:
            rows = [["Student", "ID", "SIS User ID", "Student ID"], ["Points Possible", "", "", ""]]
            rows += [[", ".join(p.name.split()[::-1]), p.canvas_id, p.id, p.id] for p in pupils]
        else:
            rows = [["Name", "Student ID"], *([p.name, p.id] for p in pupils)]
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
        return text.getvalue()
