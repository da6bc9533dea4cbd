"""Whatever is handed in gets an entry: its bot, or the reason why there is none."""

import io
import os
import struct
import zipfile
from pathlib import Path

import pytest

from cardcore import InputError, Registry
from cardcore_tournaments.entries.files import archives
from cardcore_tournaments.entries.finding.folders import FolderReader
from cardcore_tournaments.running import settings
from hand_ins import moodle, notebook, sloppy, zipped
from runs import bot, flags, rows

pytestmark = pytest.mark.slow

MINE, OTHER = sloppy(0), sloppy(1)
WITH_HELPER = sloppy("utils.SHARE", "import utils")


def read(path):
    return {e.name: e for e in FolderReader(Path("unpacked").absolute(), True)(path)}


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"bot.py": MINE})


def with_flag(data, offset, value):
    """A zip whose directory says something else about its first file."""
    at = data.index(b"PK\1\2") + offset
    return data[:at] + value + data[at + len(value) :]


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"Bot.py": MINE}, "Bot.py"),
        ({"bot (1).py": MINE, "report.pdf": ""}, "bot (1).py"),
        ({"BOT.PY": MINE}, "BOT.py"),
        ({"bot.py.txt": MINE}, "bot.py"),
        ({"test_bot.py": MINE, "notes.py": ""}, "test_bot.py"),
        ({"project/src/agent.py": MINE, "project/train.py": "print(1)"}, "src/agent.py"),
        ({"bot.py": MINE, "baseline.py": OTHER, "old/bot.py": OTHER}, "bot.py"),
        ({"mine.py": "import base\n" + MINE, "base.py": OTHER}, "mine.py"),
        ({"mine.py": MINE, "tests/helpers.py": OTHER, "test_mine.py": OTHER}, "mine.py"),
        ({"mine.py": MINE, "mine (1).py": MINE}, "mine.py"),
        ({"mine.py": MINE, "env/pyvenv.cfg": "", "env/x/bot.py": OTHER}, "mine.py"),
        ({"p/mine.py": MINE, "p/pyvenv.cfg": "", "p/site-packages/bot.py": OTHER}, "mine.py"),
        ({"a.zip": zipped({"p\\bot.py": MINE, "__MACOSX/p/._bot.py": OTHER})}, "bot.py"),
        ({"a.ZIP": nested(archives.MAX_NESTING)}, "bot.py"),
        ({"my work.ipynb": notebook("x = 1", MINE)}, "my work.py"),
        ({"n.ipynb": notebook(f"%%writefile mine.py\n{MINE}", "!cardcore run")}, "n.py"),
        ({"n.ipynb": notebook(f"%%writefile mine.py\n{MINE}"), "mine.py": MINE}, "mine.py"),
        ({"mine.ipynb": notebook(OTHER), "mine.py": MINE}, "mine.py"),
        ({"mine.py": MINE, "plots.ipynb": notebook("import mine")}, "mine.py"),
        ({"é" * 150 + ".py": MINE}, "é" * 98 + ".py"),
    ],
)
def test_the_bot_is_found(write, files, main):
    entrant = read(write("export.zip", moodle({"Ann Lee": files})))["Ann Lee"]
    assert entrant.problem == ""
    assert Path(entrant.target).relative_to(entrant.home).as_posix() == main
    assert "random() < 0" in Path(entrant.target).read_text()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"report.pdf": ""}, "no Python code, only report.pdf"),
        ({"bot.rar": ""}, "bot.rar cannot be opened"),
        ({"a.py": "x = 1", "b.py": ""}, "None of a.py and b.py defines a bot"),
        ({"a.py": MINE, "b.py": OTHER}, "ambiguous: a.py and b.py"),
        ({"bot.py": MINE, "bot (1).py": OTHER}, "ambiguous"),
        ({"v1/bot.py": MINE, "v2/bot.py": OTHER}, "ambiguous: v1/bot.py and v2/bot.py"),
        ({"n.ipynb": "<html>"}, "n.ipynb is no notebook"),
        ({"n.ipynb": notebook("x = 1")}, "n.ipynb defines no bot"),
        ({"a.zip": "text"}, "a.zip is damaged"),
        ({"a.zip": zipped({})}, "empty"),
        ({"a.zip": with_flag(nested(1), 8, b"\1")}, "a.zip has a password"),
        ({"a.zip": with_flag(nested(1), 10, b"\x62")}, "unusual method"),
        ({"a.zip": with_flag(nested(1), 24, struct.pack("<I", 2**31))}, "limit of 200 MB"),
        ({"a.zip": with_flag(nested(1), 24, struct.pack("<I", 9))}, "damaged"),
        ({"a.zip": nested(archives.MAX_NESTING + 2)}, "more than 4 deep"),
        ({f"{n}.txt": "" for n in range(2001)}, "limit of 2,000 files"),
        ({"a": "", "a/bot.py": MINE}, "both a file and a folder"),
    ],
)
def test_a_hand_in_without_a_clear_bot_says_why_and_costs_nobody_else(write, files, reason):
    found = read(write("export.zip", moodle({"Ann": files, "Ben": {"bot.py": MINE}})))
    assert reason in found["Ann"].problem
    assert found["Ben"].code == {"bot.py": MINE.encode()}


@pytest.mark.parametrize(
    ("module", "method"), [("lzma", zipfile.ZIP_LZMA), ("bz2", zipfile.ZIP_BZIP2)]
)
@pytest.mark.parametrize("is_nested", [True, False])
def test_a_method_that_this_python_lacks_costs_only_its_owner(
    write, monkeypatch, module, method, is_nested
):
    monkeypatch.setattr(zipfile, module, None)
    files = {"a.zip": with_flag(nested(1), 10, bytes([method]))} if is_nested else {"bot.py": MINE}
    export = moodle({"Ann": files, "Ben": {"bot.py": MINE}})
    found = read(
        write("export.zip", export if is_nested else with_flag(export, 10, bytes([method])))
    )
    assert "a method that this Python lacks" in found["Ann"].problem
    assert module in found["Ann"].problem
    assert found["Ben"].code == {"bot.py": MINE.encode()}


def test_a_damaged_lzma_stream_is_called_damaged(write):
    pytest.importorskip("lzma")
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("bot.py", MINE)
    damaged = data.getvalue()[:45] + b"\xff" * 20 + data.getvalue()[65:]
    found = read(write("export.zip", moodle({"Ann": {"a.zip": damaged}})))
    assert "a.zip is damaged" in found["Ann"].problem


def test_canvas_files_get_their_names_back_and_the_later_upload_stands(write):
    files = {
        "leeann_11_998_bot.py": OTHER,
        "leeann_LATE_11_1001_bot-1.py": WITH_HELPER,
        "leeann_11_996_utils-2.py": "SHARE = 1",
        "leeann_11_999_utils-0a1b2c3d-0000-4000-8000-0123456789ab.py": "SHARE = 0",
        "leeann_11_997_model-1.npy": "",
        "o'neil_ray-ben_12_1002_my_bot_v2.zip": nested(1),
        "parkcleo_13_text.html": "",
    }
    found = read(write("submissions.zip", zipped(files)))
    assert found["leeann"].code == {"bot.py": WITH_HELPER.encode(), "utils.py": b"SHARE = 0"}
    assert {"model.npy", "model-1.npy"} < {*os.listdir(found["leeann"].home)}
    assert [name for name, entrant in found.items() if entrant.problem] == ["parkcleo"]
    assert sorted(found) == ["leeann", "o'neil_ray-ben", "parkcleo"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"p/mine.py": WITH_HELPER, "p/utils.py": "", "p/data/x.txt": ""}, ["given"]),
        ({"mine.py": "import base\n" + MINE, "base.py": OTHER}, ["given"]),
        ({"class/ann.py": MINE, "class/ben/x.py": MINE, "class/cy.pdf": ""}, ["ann", "ben", "cy"]),
        ({"a/submission.zip": nested(1), "b/bot.ipynb": notebook(MINE)}, ["a", "b"]),
        ({"x/export.zip": moodle({"Ann": {"bot.py": MINE}})}, ["Ann"]),
        ({"Ann Lee_7_assignsubmission_file_my.py": MINE}, ["Ann Lee"]),
        ({"bot_2024_01_final.py": MINE, "ann.py": MINE}, ["ann", "bot_2024_01_final"]),
    ],
)
def test_a_zip_holds_one_person_or_several(write, files, names):
    assert sorted(read(write("given.zip", zipped(files)))) == names


def test_a_name_from_macos_keeps_its_accents(write):
    data = moodle({"Jose\u0301": {"bot.py": MINE}})
    unflagged = with_flag(data[:7] + b"\0" + data[8:], 9, b"\0")
    assert [*read(write("export.zip", unflagged))] == ["José"]


def test_nothing_is_written_outside_and_no_link_is_followed(write, tmp_path):
    key = write("key.txt", "secret")
    link = zipfile.ZipInfo("key.txt")
    link.external_attr = 0o120777 << 16
    escapes = {"../../up.txt": "", f"{tmp_path}/root.txt": "", link: str(key), "bot.py": MINE}
    write("class/ann.zip", zipped(escapes))
    write("class/ben/mine.py", MINE)
    os.symlink(key, "class/ben/key.txt")
    before = {*tmp_path.rglob("*")}
    home = Path(read(tmp_path / "class")["ann"].home)
    assert all("unpacked" in path.parts for path in {*tmp_path.rglob("*")} - before)
    assert not os.path.lexists(home / "key.txt")
    assert [*map(str, archives.in_folder(Path("class/ben")))] == ["mine.py"]


def test_a_run_gives_each_hand_in_a_row_under_the_name_of_its_file(cli, write):
    write("class/a/submission.zip", zipped({"p/my.py": WITH_HELPER, "p/utils.py": "SHARE = 0"}))
    write("class/b/bot.ipynb", notebook(MINE))
    write("class/c.zip", nested(2))
    write("class/d/essay.pdf", "")
    write("class/e.py", bot(top="NAMES = 'b', 'data'"))
    write("class/data/table.txt", "")
    write("m.zip", moodle({"Ann": {"bot.py": MINE}, "Ben": {"x.py": MINE}}))
    files = {"cy_1_2_bot.py": WITH_HELPER, "cy_1_3_utils.py": "SHARE = 0", "di_4_5_my.py": MINE}
    write("c.zip", zipped(files))
    found = rows(cli(*flags("class/", "m.zip", "c.zip", games=12), "--isolation", "sandbox"))
    assert "only essay.pdf" in found.pop("d")["error"]
    platforms = ["Ann_100_assignsubmission_file", "Ben_101_assignsubmission_file_"]
    assert sorted(found) == [*platforms, "a", "b", "c", "cy_1_2_bot", "di_4_5_my", "e"]
    assert all(row["games"] and not row["faults"] for row in found.values())


def test_a_lone_zip_without_a_bot_is_refused(write):
    write("ann.zip", zipped({"essay.pdf": ""}))
    with pytest.raises(InputError, match=r"ann\.zip cannot be entered\. It holds no Python"):
        settings.gather(None, {"bots": ["ann.zip"]}, Registry())


TWO_CLASSES = bot() + "\nclass New(Bot):\n    bid = play = lambda self, view: view.legal[-1]\n"


@pytest.mark.parametrize("spec", ["x=class/x/bot.py:New", "class/x/bot.py:New"])
def test_the_entry_that_names_the_class_replaces_that_of_the_folder(write, spec):
    write("class/x/bot.py", TWO_CLASSES)
    write("class/y.py", MINE)
    entrants = settings.gather(None, {"bots": ["class/", spec]}, Registry()).entrants
    assert [(entrant.name, entrant.settings) for entrant in entrants] == [("y", ""), ("x", "New")]


def test_bots_check_takes_a_class(cli, write):
    people = {"Ann": {"my.py": MINE}, "Ben": {"a.pdf": ""}, "Cy": {"bot.py": "import nothing"}}
    write("export.zip", moodle(people))
    write("short.yaml", "extends: oh-hell\nplayers: 3\ndeals: 2")
    said = cli("bots", "check", "export.zip", "--game", "short.yaml", "--games", 0, status=1).stdout
    assert "Ann_100_assignsubmission_file is sound" in said
    assert "only a.pdf" in said
    assert "No module named 'nothing'" in said
    assert "1 of 3 bots are sound" in said
