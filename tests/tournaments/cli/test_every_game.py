"""Each command, on the games that are more than plain tricks, held to the state machine."""

import json
import re
import shutil
from collections import Counter

import pytest

from cardcore import TrickPlay, load_game
from cardcore.model.moves import cards_of
from cardcore_tournaments import Results
from cardcore_tournaments.terminal.game import TerminalGame
from declared_games import DECLARED
from outside_games import TOYS
from pages import CARD, cards_in, moves_of, spelt
from runs import ROOT, exported, flags, rows

pytestmark = pytest.mark.slow

PRESETS = {
    "spades": "nil: {blind: 0}, end: {max_deals: 2}",
    "euchre": "end: {max_deals: 6}",
    "briscola": "players: 2, deals: 3",
    "durak": "players: 3, deck: {ranks: A..9}, deals: 4 x 2, bouts: {transfer: true}",
    "skat": "deals: 10 x 3",
    "zheng-shangyou": "players: 4, end: {max_deals: 2}",
    "san-jia-xi": "end: {max_deals: 2}",
    "zheng-shangyou-bombs": "players: 3, end: {max_deals: 2}",
    "sueca": "end: {max_deals: 2}",
    "tarneeb": "end: {max_deals: 3}",
}
GAMES = {name: f"{{extends: {name}, {keys}}}" for name, keys in PRESETS.items()}
GAMES |= {name: f"{{{keys}, {name}: true}}" for name, (_, keys) in TOYS.items()}
GAMES |= {name: DECLARED[name] for name in ("five", "chiamata", "taken")}
# What each shows that the others may not: in the export, the replay and the terminal.
SIGNS = {
    "spades": ('"bags": [', "  bags: ", "Your hand: not seen yet"),
    "euchre": ('"alone": true', "sits out", "out."),
    "briscola": ('"drawn": true', "  draws  ", "Stock: 34 cards, ending in"),
    "durak": ('"losers": [', "  Defender: ", " under "),
    "skat": ('"matadors": ', "  overbid: ", "; contract: "),
    "zheng-shangyou": ('"hand_size": 13', "13 or 14 cards", "To beat: "),
    "san-jia-xi": ('"places": [', " against ", "is out of cards"),
    "zheng-shangyou-bombs": ('"tribute"', " receives ", "Your play> "),
    "sueca": ('"points": [', "  points: ", "Points taken: "),
    "tarneeb": ('"contract": ', " declares ", "; contract: "),
    "five": ('"denomination": "', " to the kitty.", "Choices: pass; "),
    "chiamata": ('"question": "partner"', ", partner: ", "with whoever holds"),
    "taken": ('"hand_size": 8', "8 cards (5 at first)", "maker: "),
    "soloist": ('"sides": [[', "contract: declarer ", "Sides: "),
    "bridge": ('"turns"', "chooses the cards of", " choose"),
    "landlord": ('"hand_size": 5', "5 or 8 cards", "Cards held: "),
    "own": ('"drawn": true', "bid: ", "You draw "),
}
ONTO = dict.fromkeys(("attack", "throw in", "transfer"), " to the attack pile")
ONTO["defend"] = " to the defence pile"


def played_by(moves):
    """Each card of the tricks, with the seat whose hand it left."""
    return [
        (next(s for s, hand in enumerate(state.hands) if move in hand), str(move))
        for state, move, _ in moves
        if state.question == "play" and isinstance(state.deal.phases[state.phase], TrickPlay)
    ]


def check_export(game, deals):
    players = len(game["seats"])
    for deal, moves in zip(game["deals"], deals, strict=True):
        end = moves[-1][2]
        result = end.history[-1]
        assert [*map(sorted, deal["hands"])] == [*map(spelt, end.dealt)]
        assert (deal["scores"], deal["bids"]) == ([*result.scores], [*result.bids])
        assert deal["trump"] == result.trump
        assert deal.get("details", {}).keys() == result.details.keys()
        assert played_by(moves) == [
            pair
            for trick in deal["tricks"]
            for seats in [[(trick["leader"] + n) % players for n in range(players)]]
            for pair in zip(trick.get("seats", seats), trick["cards"], strict=True)
        ]
        if "moves" in deal:
            assert deal["moves"] == [str(move) for _, move, _ in moves]


def check_replay(text, names, deals):
    for part, moves in zip(text.split("\n\nDeal ")[1:], deals, strict=True):
        lines = part.splitlines()
        hands = [sorted(CARD.findall(line)) for line in lines[1 : len(names) + 1]]
        assert hands == [*map(spelt, moves[0][0].dealt)]
        heading = next(line for line in lines if line.split() == names)
        columns = [heading.index(name) for name in names]
        in_columns = [
            (sum(column <= card.start() for column in columns) - 1, card[0])
            for line in lines
            if line.startswith("  trick ")
            for card in CARD.finditer(line)
        ]
        assert sorted(in_columns) == sorted(played_by(moves))
        outside = [
            (
                names[state.actor],
                state.question,
                str(move) + (ONTO.get(state.question, "") if cards_of(move) else ""),
            )
            for state, move, _ in moves
            if not (state.question == "play" and state.deal.play)
            and not (state.question == "bid" and type(move) is int and in_columns)
            and state.question not in ("auction", "kitty")
            and not (state.question == "call" and state.trick)
        ]
        assert outside == [
            (name, question, move)
            for name, question, said in re.findall(r"(?m)^  (\S+), ([\w ]+): (.*)", part)
            for move in (said.split() if question == "discard" else [said])
        ]
        if bids := [(names[s.actor], m) for s, m, _ in moves if s.question == "auction"]:
            verbs = {"pass": "passes", "double": "doubles", "redouble": "redoubles"}
            told = re.findall(r"(?m)^  (\S+) (passes|\w*doubles|bids .*)\.$", part)
            assert told == [(name, verbs.get(bid, f"bids {bid}")) for name, bid in bids]


SCENES = """(seat) => JSON.stringify(currentGame().deals.map((deal, number) =>
  range(deal.steps.length).map((move) => {
    const shown = shownAt({ ...place, deal: number, move: move + 1, seat });
    const hands = shown.scene.hands.map((hand) => hand.map((card) => card ?? "?"));
    return { ...shown.scene, hands, caption: caption(shown) };
  })))"""


def check_report(page, names, deals):
    for seat in (None, 1):
        for scenes, moves in zip(json.loads(page.evaluate(SCENES, seat)), deals, strict=True):
            for scene, (state, move, after) in zip(scenes, moves, strict=True):
                assert scene["won"] == [*after.won]
                assert (scene.get("to_beat") or [None])[0] == (after.to_beat and after.to_beat.seat)
                assert scene["sitting_out"] == [*after.sitting_out]
                if seat is None:
                    assert scene["caption"].startswith(names[state.actor])
                    assert [*map(sorted, scene["hands"])] == [*map(spelt, after.hands)]
                    assert {*spelt(cards_of(move))} <= {*cards_in(scene["caption"])}
                    continue
                view = after.view(seat)
                for owner, hand in enumerate(after.hands):
                    known = spelt(view.hand if owner == seat else view.shown[owner])
                    assert sorted(scene["hands"][owner]) == sorted(
                        known + ["?"] * (len(hand) - len(known))
                    )
                secret = {*view.unseen} - {*view.called}
                assert not {*cards_in(scene["caption"])} & {*spelt(secret)}


@pytest.fixture(params=GAMES)
def name(request, write, outside_games):
    write("game.yaml", GAMES[request.param])
    return request.param


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_a_run_is_exported_replayed_and_reported_truly(cli, open_page, monkeypatch, name):
    rules = load_game("game.yaml").rules()
    bots = [f"js=cmd:node '{ROOT}/tournaments/bots/careful.js'", "thumb=greedy"]
    bots += [f"luck{number}=random" for number in range(4)]
    run = flags(*bots[: rules.players], game="game.yaml", players=rules.players, games=1)
    assert not any(
        row["faults"] for row in rows(cli(*run, "--foreground", "--partners", "mixed")).values()
    )
    stored = Results("run.db")[0]
    names, deals = [*stored.seats], moves_of(stored, rules)
    in_export, in_replay, _ = SIGNS[name]

    check_export(exported(cli)[0], deals)
    assert in_export in cli("export", "run.db").stdout

    text, _, opinions = cli("replay", "run.db", 0, "--ask", "greedy").stdout.partition("\nWhat ")
    check_replay(text, names, deals)
    assert in_replay in text
    choices = Counter(names[s.actor] for moves in deals for s, _, _ in moves if len(s.legal) > 1)
    assert Counter(re.findall(r": (\w+) \(.*\) chose", opinions)) == choices
    assert "prefers" not in "".join(re.findall(r": thumb \(.*", opinions))

    cli("report", "run.db")
    check_report(page := open_page("run.html"), names, deals)
    monkeypatch.setattr("cardcore.load_game", lambda *_: Results("absent.db"))
    cli("report", "run.db")
    page.reload()
    page.wait_for_selector("body.ready")
    check_report(page, names, deals)


def test_a_person_is_shown_every_open_card_and_no_hidden_one(cli, monkeypatch, name):
    step, steps = TerminalGame.step, []

    def watched(game):
        before = game.session.state.copy()
        with game.screen.console.capture() as shown:
            step(game)
        steps.append((before, " ".join(shown.get().split()), game.session.state.view(0)))
        print(steps[-1][1])

    monkeypatch.setattr(TerminalGame, "step", watched)
    screen = cli(
        "play", "--game", "game.yaml", "--seed", 1, "--bot", "random", input="1\n0\npass\n" * 200
    )
    assert "Game over." in screen.stdout
    assert SIGNS[name][2] in screen.stdout
    for state, text, view in steps:
        shown = {*cards_in(text)}
        if state.legal:
            hidden = {*state.view(0).unseen} & {*view.unseen}
            fresh = [card for _, move in view.plays[len(state.plays) :] for card in cards_of(move)]
            assert {*spelt(fresh)} <= shown
            for trick in view.tricks[len(state.tricks) :]:
                plays = re.search(r"Trick \d+: (.*?)\. ", text)[1].split(", ")
                seats = [
                    0 if play.startswith("You") else int((re.findall(r" (\d) ", play) or [1])[0])
                    for play in plays
                ]
                assert (seats, cards_in(" ".join(plays))) == (
                    [*trick.seats],
                    [*map(str, trick.cards)],
                )
        else:
            hidden = view.unseen
        # A card is called without being seen.
        assert not shown & {*spelt({*hidden} - {*view.called, *(state.called or [(), ()])[1]})}


@pytest.mark.parametrize("name", ["euchre", "landlord"], indirect=True)
def test_the_rules_are_checked(cli, name):
    assert "is valid." in cli("rules", "check", "game.yaml").stdout


def test_tricks_are_described_only_where_they_are_played(cli, name):
    shown = cli("rules", "show", "game.yaml").stdout
    in_tricks = load_game("game.yaml").rules().deals[0].play is not None
    assert ("wins the trick" in " ".join(shown.split())) == in_tricks
