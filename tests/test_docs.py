"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shutil
from pathlib import Path

import pytest

import manual
from cardcore_tournaments import Standing
from runs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["README.md", "docs/tournaments.md", "docs/watching.md", "docs/protocol.md"]
)
def test_the_examples_run(cli, write, page, capsys):
    if page == "docs/protocol.md" and not shutil.which("node"):
        pytest.skip("Node is not installed")
    shutil.copytree(ROOT / "tournaments/bots", "tournaments/bots")
    manual.save_files(page, write)
    commands = list(manual.commands(page))
    assert commands
    for command in commands:
        assert "First faults" not in cli(*command, input="").stderr
    if Path("notebook.py").exists():
        runpy.run_path("notebook.py")
        assert capsys.readouterr().out.endswith("better\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_key_of_the_standings_is_explained():
    page = (ROOT / "docs/tournaments.md").read_text("utf-8")
    assert not [
        key for key in Standing.__dataclass_fields__ if key != "name" and f"`{key}`" not in page
    ]
