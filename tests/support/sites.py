"""Reads all that a league's pages hold, however it is packed."""

import base64
import html
import json
import re
import zlib
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

from cardcore_tournaments.storage.store import Store
from hand_ins import moodle, sloppy
from leagues import edit_settings, quick_league
from pages import EVIL
from runs import bot

SEED = 987654321987
# What each student's page alone may hold.
SECRETS = {
    "ann-lee.html": ["id-of-ann"],
    "ben-ode.html": ["id-of-ben", "ben_source_line", "ben message", "ben output", "bens_file"],
    "cleo-park.html": ["id-of-cleo", "cleo_module"],
    "dan-fox.html": ["id-of-dan", "Dan Fox"],
    "s7654321.html": ["7654321", "eve_source_line", "eve output"],
}


def class_league(folder):
    """Two weeks of a class with every kind of trouble, in two events."""
    league = quick_league(folder / "course", players=[3, 4], seed=SEED)
    edit_settings(league.folder, public_names="real")
    ben = "print('ben output')\nben_source_line = self.rng.random() > 0.03\n"
    ben += f"assert ben_source_line, f'ben message {EVIL} {{__file__}}'"
    eve = "print('eve output', flush=True)\neve_source_line = 1 / 0"
    people = {
        "Ann Lee": {"bot.py": sloppy(1)},
        "Ben Ode": {"bens_file.py": bot(play=ben, bid="return view.legal[-1]")},
        "Cleo Park": {"bot.py": bot(top="import cleo_module")},
    }
    roster = "Name,ID\nAnn Lee,id-of-ann\nBen Ode,id-of-ben\nCleo Park,id-of-cleo\n"
    (folder / "roster.csv").write_text(roster + "Dan Fox,id-of-dan\nEve Ray,s7654321")
    (folder / "s7654321.py").write_text(bot(play=eve))
    league.add(folder / "s7654321.py", roster=folder / "roster.csv")
    for week in (1, 2):
        (folder / "week.zip").write_bytes(moodle(people, 100 * week))
        league.add(folder / "week.zip")
        league.play(48, workers=1)
        people["Ann Lee"] = {"bot.py": sloppy(0)}
    return league


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', Path(page).read_text("utf-8"))[1])


def everything_in(page, scratch):
    """A page's text, and the contents of all that is encoded, compressed or a database in it."""
    text = Path(page).read_text("utf-8")
    parts = [text, html.unescape(text), json.dumps(data_of(page), ensure_ascii=False)]
    plugins = data_of(page).get("plugins", {}).values()
    for packed in re.findall(r"[A-Za-z0-9+/]{100,}={0,2}", text):
        raw = base64.b64decode(packed)
        if raw.startswith(b"SQLite"):
            (file := Path(scratch, "found.db")).write_bytes(raw)
            with Store(file) as store:
                raw += b"".join(zlib.decompress(b.games) for b in store.blocks(0, store.count()))
        elif packed not in plugins:
            raw = zlib.decompress(raw)
        parts.append(raw.decode(errors="replace"))
    return "\n".join(parts)


def save_downloads(page, number, folder):
    """Save the files that a private page offers for a fault, and return its command."""
    data = data_of(page)
    fault = data["faults"][number]
    offered = {name: data["plugins"][name] for name in fault["plugins"]}
    for name, content in {fault["file"]["name"]: fault["file"]["content"], **offered}.items():
        Path(folder, name).write_bytes(base64.b64decode(content))
    return fault["command"]


class PageTree(HTMLParser):
    """Parses a page into elements, without a browser and without running its scripts."""

    def __init__(self, page):
        super().__init__()
        self.builder = TreeBuilder()
        self.feed(Path(page).read_text("utf-8"))
        self.root = self.builder.close()

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, dict(attributes))
        if tag in ("meta", "link", "br", "input"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        self.builder.end(tag)

    def handle_data(self, text):
        self.builder.data(text)

    def part(self, key):
        return self.root.find(f".//*[@id='{key}']")

    def words(self, key):
        return text_of(self.part(key))

    def rows(self, key):
        """Return a table as a row of text by heading, with the row's `name` and `link`."""
        return [
            {cell.get("data-label"): text_of(cell) for cell in row.findall("td[@data-label]")}
            | {"name": text_of(row.find("th"))}
            | {"link": next((link.get("href") for link in row.findall("th//a")), None)}
            for row in self.part(key).findall(".//tbody/tr")
        ]


def text_of(element):
    return " ".join("".join(element.itertext()).split())
