"""Every list and figure that the report derives agrees with one recomputed from the export."""

import json
import re
import shutil
from collections import Counter
from statistics import fmean

import pytest

from cardcore_tournaments import Results
from pages import table_on
from recomputed import Recomputed, earned, is_void, sat_out, tricks_won
from runs import ROOT, bot, flags

pytestmark = pytest.mark.slow

FOUR = ["a=greedy", "b=random", "c=heuristic", "d=random"]
SIX = [*FOUR, "e=greedy", "f=random"]
SHORT = "extends: oh-hell\ndeals: 2..4\n"
SPADES = "extends: spades\nend: {max_deals: 3}"
MIXED = ["--partners", "mixed"]
# The rules, the bots, further flags, and words that the worst deals or the panels must come to.
RUNS = {
    "a bot in each seat": (SHORT, FOUR, [], "It overbids"),
    "copies": (SHORT + "streaks: {length: 2, made: 7}", FOUR[:3], [], "leave out adjustments"),
    "gauntlet": (SHORT, SIX, ["--schedule", "gauntlet"], ""),
    "adaptive": (SHORT, SIX, ["--schedule", "adaptive"], ""),
    "faults": (SHORT, ["slips.py", "deaf.py", "quits.py", "greedy"], [], "†"),
    "benched": (SHORT, ["broken.py", *FOUR], [], "†"),
    "a partner's faults": (SHORT + "seating: {sides: 2}", ["slips.py", *FOUR], MIXED, "‡"),
    "a benched partner": (SHORT + "seating: {sides: 2}", ["broken.py", *FOUR], MIXED, "‡"),
    "partners": (SPADES, ["nil.py", "greedy", "heuristic"], [], "bid nil"),
    "mixed partners": (SPADES, ["nil.py", *FOUR], MIXED, "which bid nil"),
    "lowest wins": (
        "players: 4\ndeals: 13\ntrump: none\npenalties: {cards: {QS: 13, AS: 4}, moon: true}\n"
        "end: {target: 100, max_deals: 3, winner: lowest}",
        FOUR,
        [],
        "The moon was shot by",
    ),
    "climbing": ("extends: zheng-shangyou\nend: {target: 4}", FOUR, [], "had other cards"),
    "sitting out": ("extends: euchre\nmakers: {stick_the_dealer: false}", FOUR, MIXED, "sat out"),
    "void deals": ("extends: tarneeb\nend: {max_deals: 3}", ["x=shy.py", "y=shy.py"], [], "void"),
    "a deal's own sides": (
        (ROOT / "docs/examples/rules/sheepshead.yaml").read_text("utf-8") + "end: {max_deals: 2}",
        [*FOUR, "e=greedy"],
        [],
        "Its partner was",
    ),
}
RELEASED = [
    "format1/run.db",
    "format1/paired.db",
    "format1/adaptive.db",
    "d19218e/euchre.db",
    "d19218e/climbing.db",
]
DEAL_ENDED = "def deal_ended(self, result):\n    if self.rng.random() < 0.04: {}"
BOTS = {
    "slips.py": bot(play="assert self.rng.random() > 0.012"),
    "deaf.py": bot(extra=DEAL_ENDED.format("raise ValueError")),
    "quits.py": bot(extra=DEAL_ENDED.format("raise MemoryError")),
    "broken.py": bot(play="assert view.history"),
    "nil.py": bot(),
    "shy.py": bot(
        extra="def choose(self, view):\n"
        "    passes = [move for move in view.legal if str(move) == 'pass']\n"
        "    return self.rng.choice((self.rng.random() < 0.8 and passes) or view.legal)"
    ),
}


@pytest.mark.parametrize("case", RUNS)
def test_a_run(cli, write, open_page, case):
    rules, bots, more, words = RUNS[case]
    for name, source in {"house.yaml": rules, **BOTS}.items():
        write(name, source)
    games = 120 if case == "adaptive" else 40
    cli(
        *flags(*bots, game="house.yaml", players=None if "sides" in case else 4, games=games),
        *more,
        "--foreground",
    )
    assert words in check_report(cli, open_page, -1 if case == "lowest wins" else 1)


@pytest.mark.parametrize("file", RELEASED)
def test_a_file_of_format_1(cli, open_page, file):
    shutil.copy(ROOT / "tests/released" / file, "run.db")
    assert "With the same cards" in check_report(cli, open_page, 1)


def check_report(cli, open_page, sign):
    """Compare the page with the export, and return the text of the panels that were checked."""
    cli("report", "run.db")
    rows = Results("run.db").standings
    truth = Recomputed(cli, "run.db", sign, [row.name for row in rows if row.benched])
    page, names = open_page("run.html"), [row.name for row in rows]
    check_standings(page, truth)
    check_pairs(page, truth, names, cli)
    seen = [check_replay(page, truth, truth.games[0], 0)]
    for rank, name in enumerate(names, 1):
        page.select_option("#bot-choice", str(rank))
        check_bidding(page, truth, name)
        check_faults(page, truth, name)
        seen.append(page.inner_text("#bot"))
        for game, number in check_worst(page, truth, name):
            seen.append(check_replay(page, truth, game, number))
    return " ".join(seen)


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d+\.?\d*", text.replace("−", "-").replace(",", ""))]


def shown(*values, digits=1):
    """What these values may read as, once they are rounded. None stands for no figure."""
    return pytest.approx([v for v in values if v is not None], abs=0.501 / 10**digits)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def check_standings(page, truth):
    rows = [row for row in table_on(page, "#standings") if row["Ranks"] != "no load"]
    assert {row["name"] for row in rows} == {n for game in truth.games for n in game["seats"]}
    for row in rows:
        own = truth.standing(row["name"])
        assert numbers(row["Score"]) == shown(own["Score"])
        assert numbers(row["Margin"]) == shown(own["Margin"], own["radius"])
        absent = {"Games": str(len(truth.games)), "Faults": "0", "Made": ""}
        for key in ("Games", "Wins", "Made", "Faults"):
            assert numbers((absent | row)[key]) == shown(own[key], digits=0), key
    if truth.benched & {row["name"] for row in rows}:
        return
    ratings, adjusted = truth.ratings(), truth.adjusted()
    ends = page.eval_on_selector_all(
        "#curve polyline",
        """(lines) => {
          const [a, b] = [...document.querySelectorAll("#curve > svg > line")].map(
            (line) => [line.y1.baseVal.value, Number(line.nextSibling.textContent)]);
          const mu = ({ y }) => a[1] + ((y - a[0]) * (b[1] - a[1])) / (b[0] - a[0]);
          return Object.fromEntries(lines.map((l) => [l.textContent, mu([...l.points].at(-1))]));
        }""",
    )
    for row in rows:
        name, rating = row["name"], ratings[row["name"]]
        assert numbers(row.get("Adjusted", row["Margin"]))[0] == pytest.approx(
            adjusted[name], abs=0.11
        )
        # TrueSkill's result depends slightly on the order in which it is given tied sides.
        assert [float(row["Mu"]), ends[name]] == pytest.approx([rating.mu] * 2, abs=0.08)
        assert float(row["Sigma"]) == pytest.approx(rating.sigma, abs=0.02)


def check_pairs(page, truth, names, cli):
    pairs = truth.pairs()
    printed = json.loads(cli("standings", "run.db", "--pairs", "--json").stdout)["pairs"]
    order = [(a, b) for a in names for b in names]
    assert [(row["bot"], row["opponent"]) for row in printed] == [p for p in order if p in pairs]
    for row in printed:
        games, blocks, lead, radius = pairs[row["bot"], row["opponent"]]
        ends = (None, None) if radius is None else (lead - radius, lead + radius)
        expected = [games, blocks, lead, *ends, radius is not None and abs(lead) > radius]
        assert [*row.values()][2:] == pytest.approx(expected, abs=1e-5)
    cells = page.eval_on_selector_all(
        "#grid tbody td", "(cells) => cells.map((c) => [c.innerText, c.style.cssText, c.title])"
    )
    for pair, (text, colour, title) in zip(order, cells, strict=True):
        if pair not in pairs:
            assert (text, colour) == ("╲" if pair[0] == pair[1] else "·", "")
            continue
        games, _, lead, radius = pairs[pair]
        assert numbers(text) == shown(lead, radius)
        assert f"over {games} games" in title
        if radius is not None and abs(lead) > radius:
            assert (text[0], "--good" in colour) == (("+", True) if lead > 0 else ("−", False))
        else:
            assert (text[0], colour) == ("?" if radius is None else "~", "")


def check_bidding(page, truth, name):
    by_size, by_seat, overs, lean = truth.bidding(name)
    charts = page.eval_on_selector_all(
        "#bot .bars",
        """(charts) => charts.map((chart) => [...chart.querySelectorAll(".bar")].map((bar) => [
          bar.previousSibling.textContent, [...bar.children].map((part) => part.title),
          bar.nextSibling.textContent]))""",
    )
    assert len(charts) == 2 * bool(overs)
    seats = [*["1st", "2nd", "3rd", "4th"][: len(truth.seats) - 1], "dealer"]
    kinds = {-1: "took fewer", 0: "made", 1: "took more"}
    labels = (lambda size: f"{size} card{'s' * (size > 1)}", seats.__getitem__)
    for chart, table, label in zip(charts, (by_size, by_seat), labels, strict=False):
        for (heading, parts, share), (key, own) in zip(chart, sorted(table.items()), strict=True):
            assert heading == label(key)
            assert parts == [f"{kinds[k]}: {own[k]} of {own.total()}" for k in kinds if own[k]]
            assert numbers(share) == shown(100 * own[0] / own.total(), digits=0)
    if overs:
        text = page.inner_text("#bot .lean")
        assert text.startswith(["It overbids", "It neither", "It underbids"][lean + 1])
        short, over = (100 * fmean(way * n > 0 for n in overs) for way in (-1, 1))
        assert numbers(text)[:2] == shown(short, over, digits=0)
        assert numbers(text)[2:] == shown(fmean(overs), digits=2)
    left_out = re.findall(r"leave out (\d+) deal", page.inner_text("#bot"))
    assert left_out == [str(count) for count in [truth.left_out(name)] if count]


def check_faults(page, truth, name):
    firsts = {}
    for game in truth.games:
        for fault in game["faults"]:
            if game["seats"][fault["seat"]] == name:
                frames = re.findall(r'File ".*', fault["traceback"])
                heading = f"{fault['kind']} in game {game['index']}, deal {fault['deal'] + 1}"
                firsts.setdefault((fault["kind"], *frames), heading)
    assert texts(page, "#bot summary") == [*firsts.values()]


def score_text(truth, score):
    if truth.sign < 0 < score:
        return f"{score} penalty point{'s' * (score > 1)}"
    return f"{score:+}".replace("-", "−") if score else "0"


def moon_shooter(truth, deal):
    """In the game of Hearts above, the seat that took both penalty cards."""
    takers = {t["winner"] for t in deal["tricks"] if {"QS", "AS"} & {*t["cards"]}}
    return takers.pop() if truth.sign < 0 and len(takers) == 1 else None


def result_text(truth, deal, seat):
    """A pattern for what a seat did in a deal."""
    bid, won, details = deal["bids"][seat], tricks_won(deal, seat), deal.get("details", {})
    parts = {
        "declared [^,]+": details.get("declarer") == seat and details.get("contract"),
        f"bid {'nil' if bid == 0 and 'bags' in details else bid}": bid is not None,
        "void" if is_void(deal) else "sat out": seat in sat_out(deal),
        f"took {won} tricks?": deal["tricks"] and seat not in sat_out(deal),
        "shot the moon": moon_shooter(truth, deal) == seat,
    }
    return ", ".join(text for text, applies in parts.items() if applies)


def check_worst(page, truth, name):
    """Check a bot's list and follow its links. Yield each game and deal."""
    worst = truth.worst(name)
    for place, (text, found) in enumerate(zip(texts(page, "#bot li"), worst, strict=True)):
        game, number, seat, others = found
        deal, names = game["deals"][number], game["seats"]
        own, compared = text.split(" With the same cards, ")
        result = result_text(truth, deal, seat)
        expected = f"Game {game['index']}, deal {number + 1}: it {result and f'{result} and '}"
        expected += re.escape(f"scored {score_text(truth, earned(deal, seat))}.")
        for partner in (s for s in truth.side_of(deal, seat) if s != seat):
            who = "a copy of itself" if names[partner] == name else names[partner]
            did = " and ".join(result_text(truth, deal, partner).rsplit(", ", 1))
            expected += f" Its partner was {who}, which {did}."
        if (shooter := moon_shooter(truth, deal)) not in (None, seat):
            expected += f" The moon was shot by {names[shooter]}."
        assert re.fullmatch(expected, own), (expected, own)
        scores = [earned(other["deals"][number], seat) for other in others]
        listed, _, average = compared.split(". ")[0].removesuffix(".").partition(", an average of ")
        assert re.split(", | and ", listed) == [
            f"{other['seats'][seat]} scored {score_text(truth, score)}"
            for other, score in zip(others, scores, strict=True)
        ]
        assert numbers(average) == shown(fmean(scores) if scores[1:] else None)
        page.locator("#bot li").nth(place).locator("a").first.click()
        at = [game["index"], number, seat]
        page.wait_for_function(
            "(at) => `${[place.game, place.deal, place.seat]}` === `${at}`", arg=at
        )
        yield game, number


def check_replay(page, truth, game, number):
    """Check the rotations panel of a deal and the score sheet of its game, and return the text."""
    page.evaluate("(deal) => go({ deal, move: 0, seat: null })", number)
    cells = iter(
        page.eval_on_selector_all(
            ".outcomes > div",
            "(cells) => cells.map((c) => [...c.children].map((e) => e.textContent))",
        )
    )
    for seat in truth.seats:
        for other in truth.blocks[game["block"]]:
            heading, *name, text = next(cells)
            assert heading == f"Game {other['index']}"
            if other not in truth.same_cards(game, number, seat):
                assert text == ("had other cards" if other["deals"][number:] else "had ended")
                continue
            deal = other["deals"][number]
            assert name[0].split(" [")[0] == other["seats"][seat]
            score = re.escape(score_text(truth, deal["scores"][seat]))
            assert re.match(rf"{result_text(truth, deal, seat) or 'scored'}: {score}\b", text), text
            assert ("including" in text) == (earned(deal, seat) != deal["scores"][seat])
            assert ("moon" in text) == (moon_shooter(truth, deal) is not None)
            is_own = (other["index"], number, seat) in truth.moved_for
            mark = "†" if is_own else "‡" * truth.is_spoilt(other, number, seat)
            assert re.sub("[^†‡]", "", text) == mark
    assert next(cells, None) is None
    panel = page.inner_text("#rotations")

    page.evaluate(
        "(deal) => go({ deal, move: currentGame().deals[deal].steps.length })",
        len(game["deals"]) - 1,
    )
    cells, totals = iter(texts(page, "#sheet td:has(b)")), Counter()
    for own, deal in enumerate(game["deals"]):
        for seat in truth.seats:
            totals[seat] += deal["scores"][seat]
            record, total = next(cells).rsplit(" ", 1)
            assert numbers(total) == [totals[seat]]
            assert ("†" in record) == ((game["index"], own, seat) in truth.moved_for)
            assert ("✓" in record) == (truth.over(deal, seat) == 0)
            if (bid := deal["bids"][seat]) is not None:
                assert numbers(record) == [tricks_won(deal, seat), bid]
            elif is_void(deal):
                assert record == "void"
            else:
                by_points = (
                    truth.sign < 0 or not deal["tricks"] or "points" in deal.get("details", ())
                )
                assert numbers(record) == [
                    deal["scores"][seat] if by_points else tricks_won(deal, seat)
                ]
    assert next(cells, None) is None
    return panel
