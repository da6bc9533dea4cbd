"""Names of any script and width stay legible, and leave the figures beside them alone."""

import re

import pytest

from pages import PHONE, check_readable, quick_report, unreadable

pytestmark = pytest.mark.slow

RIGHT_TO_LEFT = ["אברהם", "محمد علي", "שרה 2", "فاطمة"]
WIDE = {
    "Chinese and Japanese": [
        "欧阳修的机器人一",
        "山田太郎のボット",
        "司马相如的程序二",
        "さくらももこ二号",
    ],
    "capitals": ["WWWWWWWW", "MMMMMMMM", "WMWMWMWM", "MWMWMWMW"],
    "emoji and ligatures": ["👩‍👩‍👧‍👦" * 20, "🂡" * 8, "\ufdfd" * 8, "e\u0301" * 20],
}
RULES = "{extends: oh-hell, deals: [1, 2], streaks: {length: 1, made: -100, missed: -100}}"
_LOOSE_TEXTS = """() => {
  const walker = document.createTreeWalker(byId("replay"), NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.parentNode.closest("bdi, #rotations a")) texts.push(node.data);
  }
  return [...texts, ...[...byId("bot-choice").options].map((option) => option.text)];
}"""


def report(write, names, rules=RULES):
    write("game.yaml", rules)
    return quick_report("game.yaml", [f"{name}=random" for name in names])


@pytest.mark.parametrize("kind", WIDE)
def test_wide_names_leave_the_totals_in_view(write, open_page, kind):
    stored = report(write, WIDE[kind])
    check_readable(open_page("page.html", **PHONE), stored)
    check_readable(open_page("page.html"), stored)


def test_headings_are_turned_only_where_they_do_not_fit_and_never_upside_down(write, open_page):
    report(write, WIDE["capitals"])
    page = open_page("page.html", viewport={"width": 900, "height": 700})
    assert page.locator("#sheet.upright").count() == 0
    page.set_viewport_size(PHONE["viewport"])
    page.wait_for_selector("#sheet.upright")
    style = page.eval_on_selector(
        "#sheet th span",
        """(span) => ["writing-mode", "text-orientation", "rotate", "transform"].map(
          (name) => getComputedStyle(span).getPropertyValue(name))""",
    )
    assert style == ["vertical-rl", "mixed", "none", "none"]


def test_a_short_name_keeps_its_letters_whole(write, open_page):
    family, _, _, accented = names = WIDE["emoji and ligatures"]
    report(write, ["a", "b"])
    short = open_page("page.html").evaluate("(names) => shortNames(names)", names)
    assert short == [f"{family[: 7 * 15]}…", *names[1:3], f"{accented[: 2 * 15]}…"]


@pytest.mark.parametrize(
    "rules",
    [RULES, "{extends: hearts, end: {max_deals: 1}}", "{extends: tarneeb, end: {max_deals: 1}}"],
    ids=["adjustments", "passing", "auction"],
)
def test_right_to_left_names_are_isolated_from_the_text_around_them(write, open_page, rules):
    stored = report(write, RIGHT_TO_LEFT, rules)
    page, moves = open_page("page.html"), len(stored.record.deals[0].moves)
    for move in sorted({0, 3, 4, min(12, moves), moves}):
        page.evaluate("(move) => go({ move })", move)
        text = " ".join(page.evaluate(_LOOSE_TEXTS))
        assert not re.search("[\u0590-\u08ff]", re.sub("\u2068[^\u2068]*?\u2069", "", text))
        assert unreadable(page) == []
    assert (f"{RIGHT_TO_LEFT[0]} −100" in page.inner_text("#sheet")) == (rules == RULES)
    assert sorted(page.locator(".plate bdi").all_text_contents()) == sorted(RIGHT_TO_LEFT)
