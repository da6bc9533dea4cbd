"""What a learning platform's export says about each hand-in."""

import os
import struct
import time
import zipfile
import zlib
from pathlib import Path

import pytest

from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.files.platforms import Receipt
from cardcore_tournaments.entries.finding.folders import FolderReader
from hand_ins import sloppy, zipped

MINE = sloppy(0)


def read(path):
    entrants = FolderReader(Path("unpacked").absolute(), by_person=True)(Path(path).absolute())
    assert len({entrant.name for entrant in entrants}) == len(entrants)
    return {entrant.name: entrant for entrant in entrants}


@pytest.fixture(params=["zip", "folder"])
def export(request, write):
    """Read some files as an export, both zipped and unzipped."""

    def read_files(files, name="week"):
        if request.param == "zip":
            return read(write(f"{name}.zip", zipped(files)))
        for path, content in files.items():
            write(f"{name}/{path}", content)
        return read(name)

    return read_files


def facts(found):
    receipts = {name: entrant.receipt for name, entrant in found.items()}
    return {n: (r.platform_id, r.is_anonymous, r.is_late, r.upload) for n, r in receipts.items()}


def test_canvas_gives_one_entrant_for_each_person_or_token(export):
    found = export(
        {
            "anon_k3Pq9_7001_bot.py": sloppy("tactics.SHARE", "import tactics"),
            "anon_k3Pq9_7002_tactics.py": "SHARE = 0",
            "LATE_anon_12345_7003_essay.pdf": "",
            "leeann_LATE_11_7004_bot.py": MINE,
            "lateef_12_7005_late_bot.py": MINE,
            "王伟_13_7006_bot.py": MINE,
            "_14_7007_bot.py": MINE,
            "_LATE_15_7008_bot.py": MINE,
        }
    )
    assert facts(found) == {
        "anon k3Pq9": ("canvas-anonymous k3Pq9", True, False, 7002),
        "anon 12345": ("canvas-anonymous 12345", True, True, 7003),
        "leeann": ("canvas 11", False, True, 7004),
        "lateef": ("canvas 12", False, False, 7005),
        "王伟": ("canvas 13", False, False, 7006),
        "Canvas user 14": ("canvas 14", True, False, 7007),
        "Canvas user 15": ("canvas 15", True, True, 7008),
    }
    assert sorted(found["anon k3Pq9"].code) == ["bot.py", "tactics.py"]
    assert [name for name, entrant in found.items() if entrant.problem] == ["anon 12345"]


@pytest.mark.parametrize("stray", ["bot.py", "solution.py", "marks/a.py"])
def test_stray_files_do_not_hide_a_canvas_export(export, stray):
    strays = {f"notes{number}.txt": "" for number in range(5)} | {stray: MINE}
    found = export({"ann_1_701_a.py": MINE, "ben_2_702_b.ipynb": "", **strays})
    assert [found[name].receipt.platform_id for name in ("ann", "ben")] == ["canvas 1", "canvas 2"]


def test_numbered_data_files_are_no_canvas_export(write):
    files = {"mine.py": MINE, "q_1_1000_a.npy": "", "q_2_2000_a.npy": ""}
    assert [*read(write("ann.zip", zipped(files)))] == ["ann"]


@pytest.mark.parametrize("end", ["/", "_/", "_"])
@pytest.mark.parametrize(
    ("start", "name", "platform_id", "is_anonymous"),
    [
        ("Default group_0", "Default group", "moodle", False),
        ("Default group_", "Default group", "moodle", False),
        ("Default group", "Default group", "moodle", False),
        ("Red-Ida Marsh_801", "Red-Ida Marsh", "moodle 801", False),
        (". Sukarno_13", ". Sukarno", "moodle 13", False),
        ("._Sukarno_13", "._Sukarno", "moodle 13", False),
        ("_ Sukarno_13", "_ Sukarno", "moodle 13", False),
        ("test_user_13", "test_user", "moodle 13", False),
        *(
            (f"{word}_907", "Participant 907", "moodle 907", True)
            for word in (
                *("Participant", "Participant 907", "Red-Participant", "Participante"),
                *("Teilnehmerin", "Teilnehmer_in", "Teilnehmer-in", "Teilnehmer in907"),
            )
        ),
    ],
)
def test_moodle_gives_one_entrant_for_each(export, start, end, name, platform_id, is_anonymous):
    own = {"bot.py": sloppy("utils.SHARE", "import utils"), "utils.py": "SHARE = 0"}
    files = {f"{start}_assignsubmission_file{end}{file}": text for file, text in own.items()}
    found = export({**files, f"Ann_1_assignsubmission_file{end}bot.py": MINE})
    assert facts(found) == {
        name: (platform_id, is_anonymous, False, 0),
        "Ann": ("moodle 1", False, False, 0),
    }
    assert sorted(found[name].code) == sorted(own)


@pytest.mark.parametrize(("word", "count"), [("Þátttakandi", 3), ("Teilnehmer/in", 2)])
def test_blind_marking_is_known_in_any_language(export, word, count):
    found = export({f"{word}_{n + 1}_assignsubmission_file/bot.py": MINE for n in range(count)})
    assert [*found] == [f"Participant {n + 1}" for n in range(count)]
    assert all(entrant.receipt.is_anonymous for entrant in found.values())


def test_the_files_that_macos_adds_are_nobody(export):
    name = "Ann_1_assignsubmission_file_bot.py"
    assert [*export({name: MINE, f"._{name}": "x", f"__MACOSX/._{name}": "x"})] == ["Ann"]


def test_a_hand_in_has_the_date_of_its_newest_file(write, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEGABYTES", 0.001)
    march, may = (2026, 3, 1, 17, 5, 0), (2026, 5, 2, 9, 0, 30)
    files = {
        zipfile.ZipInfo("ann_1_701_bot.py", march): MINE,
        zipfile.ZipInfo("ann_1_702_notes.pdf", may): "",
        zipfile.ZipInfo("ben_2_703_essay.pdf", march): "",
        zipfile.ZipInfo("cy_LATE_3_704_bot.py", may): "#" * 2000,
        zipfile.ZipInfo("di_4_705_bot.py"): MINE,
    }
    found = read(write("week.zip", zipped(files)))
    dates = [found[name].receipt.date for name in ("ann", "ben", "di")]
    assert dates == ["2026-05-02T09:00:30", "2026-03-01T17:05:00", ""]
    assert "past the limit" in found["cy"].problem
    assert found["cy"].receipt == Receipt("canvas 3", False, True, 704, "2026-05-02T09:00:30")
    for name in ("ann.py", "ben/bot.py", "cy.pdf"):
        os.utime(write(f"class/{name}", MINE), (0, time.mktime((*march, 0, 0, -1))))
    assert [e.receipt.date for e in read("class").values()] == ["2026-03-01T17:05:00"] * 3


@pytest.mark.parametrize(("name", "content"), [("essay.pdf", "a"), ("bot.py", "#" * 2000)])
def test_a_refused_hand_in_is_the_same_in_every_export(export, monkeypatch, name, content):
    monkeypatch.setattr(archives, "MAX_MEGABYTES", 0.001)
    starts = ["ann_1_assignsubmission_file/", "ann_2_assignsubmission_file_", "ann_LATE_1_701_"]
    seen = [export({start + name: content}, f"w{n}")["ann"] for n, start in enumerate(starts)]
    assert len({(entrant.digests["hand-in"], entrant.problem) for entrant in seen}) == 1
    assert export({starts[0] + name: content + "b"})["ann"].digests != seen[0].digests


class InCodePage(zipfile.ZipInfo):
    """Names a member as Windows does."""

    def __init__(self, name, page, has_unicode_path=False):
        super().__init__(name)
        self.raw = name.encode(page)
        if has_unicode_path:
            field = struct.pack("<BI", 1, zlib.crc32(self.raw)) + name.encode()
            self.extra = struct.pack("<HH", 0x7075, len(field)) + field

    def _encodeFilenameFlags(self):
        # Newer Pythons mark every name that they write as UTF-8.
        return self.raw, self.flag_bits & ~0x800


@pytest.mark.parametrize("is_beside", [False, True])
@pytest.mark.parametrize(
    ("name", "page"),
    [("权重.txt", "gbk"), ("表.txt", "cp932"), ("веса.txt", "cp866"), ("váhyř.txt", "cp852")],
)
def test_a_file_in_a_code_page_gets_the_name_that_the_code_uses(export, name, page, is_beside):
    code = {"bot.py": sloppy(0, f"FILE = '{name}'")}
    packed = zipped({InCodePage(name, page): "0"} | ({} if is_beside else code))
    files = {"hw.zip": packed} | (code if is_beside else {})
    ann = export({f"Ann_1_assignsubmission_file/{n}": text for n, text in files.items()})["Ann"]
    assert ([file.name for file in Path(ann.home).rglob("*.txt")], ann.warning) == ([name], "")


@pytest.mark.parametrize("has_unicode_path", [False, True])
def test_a_class_in_a_code_page_has_its_names_or_a_warning(write, has_unicode_path):
    paths = ["王伟_1_assignsubmission_file/bot.py", "李娜_2_assignsubmission_file/bot.py"]
    files = {InCodePage(path, "gbk", has_unicode_path): MINE for path in paths}
    found = read(write("week.zip", zipped(files)))
    assert {e.receipt.platform_id for e in found.values()} == {"moodle 1", "moodle 2"}
    assert (found.keys() == {"王伟", "李娜"}) == has_unicode_path
    assert any("not UTF-8" in e.warning for e in found.values()) != has_unicode_path


def test_many_small_zips_are_held_to_the_limits_once(write, monkeypatch):
    checked, check = [], archives.check_limits
    monkeypatch.setattr(archives, "check_limits", lambda f: (checked.append(len(f)), check(f)))
    files = {f"runs/{number}.zip": zipped({"a.txt": ""}) for number in range(100)}
    ann = read(write("ann.zip", zipped({"bot.py": MINE, **files})))["ann"]
    assert len([*Path(ann.home).rglob("a.txt")]) == 100
    assert sum(checked) < 10 * 101
