"""What the server sends to each seat, and what it refuses."""

import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from cardcore import load_game
from cardcore.model.events import Answered
from cardcore_tournaments.hosting.runtime.loader import registry
from cardcore_tournaments.web.guest import BURST
from cardcore_tournaments.web.messages import MOST_BYTES
from cardcore_tournaments.web.server import MOST_CONNECTIONS
from installed_games import RULE_FILES
from rule_helpers import PRESETS
from runs import ROOT
from web_tables import Person, table_of

EXAMPLES = sorted((ROOT / "docs/examples/rules").glob("*.yaml"))


def is_asked(picture):
    return picture["choices"]


@pytest.fixture
def table():
    with table_of(load_game({"extends": "oh-hell", "deals": "3 x 2"}), people=(0, 1)) as table:
        yield table


@pytest.fixture
def asked(table):
    """Connect both people, and return the one who is asked first, and then the other."""
    people = [Person(link) for link in table.links.values()]
    seat = people[0].until(lambda p: p["next"]["seat"] < 2 and not p["absent"])["next"]["seat"]
    people[seat].until(lambda picture: is_asked(picture) and not picture["absent"])
    yield people[seat], people[1 - seat]
    for person in people:
        person.close()


def check_frames(frames, table, seat):
    """No frame names a card that the seat had not seen when it had seen that many moves."""
    rules, seen, known = table.state.rules, set(), {}
    for state, move in table.session.referee.record().replay(rules, table.state.seed):
        after = state.copy()
        after.apply(move)
        for view in (state.view(seat), after.view(seat)):
            seen |= {*map(str, Counter(rules.deck.cards) - Counter(view.unseen))}
            # A card that is called, or that a wild card stands for, is named without being seen.
            seen |= {*re.findall(r"[\w-]+", str([view.legal, view.called, view.plays]))}
            known[sum(isinstance(event, Answered) for event in view.events)] = {*seen}
    deck = {*map(str, rules.deck.cards)}
    for frame in frames:
        picture = json.loads(frame)
        named = deck & {*re.findall(r"[\w-]+", json.dumps(picture, ensure_ascii=False))}
        assert named <= known[len(picture["deal"]["steps"])]
    assert named, "cards are sent in some other form, which this check would miss"


def check_first_deal(game):
    people = (0, 1)
    with table_of(game, people) as table, ThreadPoolExecutor() as pool:

        def play(seat):
            person = Person(table.links[seat])
            person.play(lambda picture: picture["ended"], random.Random(seat).choice)
            person.close()
            return person.frames

        for seat, frames in zip(people, [*pool.map(play, people)], strict=True):
            check_frames(frames, table, seat)
            assert json.loads(frames[-1])["sheet"][0]["totals"] == [*table.state.totals]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [*PRESETS, *EXAMPLES], ids=lambda name: getattr(name, "stem", name)
)
def test_a_seat_is_sent_no_card_that_it_has_not_seen(name):
    check_first_deal(load_game(name))


@pytest.mark.slow
@pytest.mark.parametrize("name", RULE_FILES)
def test_the_same_holds_for_a_plugin_s_game(install_games, name):
    install_games()
    check_first_deal(load_game(f"{name}.yaml", registry()))


@pytest.mark.parametrize(
    "keys",
    [{"extends": "hearts"}, {"extends": "up-and-down", "deals": 5}],
    ids=["cards passed", "sealed bids"],
)
def test_the_bots_secret_choices_change_no_byte(keys):
    def first_question(place):
        game = load_game(keys | {"seating": {"first_dealer": "last-seat"}})
        with table_of(game, [3], 4, choose=lambda view: view.legal[place]) as table:
            person = Person(table.links[3])
            person.until(is_asked)
            person.close()
            return person.frames[-1], table.state.events

    (one, events), (other, other_events) = first_question(0), first_question(-1)
    assert events != other_events
    assert one == other


def test_a_new_connection_gets_the_same_moment(table, asked):
    person, _ = asked
    again = Person(table.links[table.state.actor])
    assert again.frames[0] == person.frames[-1]
    again.send("move", turn=again.picture["turn"], move=again.picture["choices"][0]["move"])
    assert person.until(lambda picture: not picture["choices"])["deal"]["steps"]
    again.close()


def test_a_stale_repeated_or_illegal_move_changes_nothing(table, asked):
    person, other = asked
    turn, move = person.picture["turn"], person.picture["choices"][0]["move"]
    before = table.state.events
    other.send("move", turn=other.picture["turn"], move=move)
    person.send("move", turn=turn - 1, move=move)
    person.send("move", turn=turn, move="17")
    person.send("ready", turn=turn)
    person.send("review")
    reasons = [other.refusal(), *(person.refusal() for _ in range(4))]
    assert ["not legal" in reason for reason in reasons] == [False, False, True, False, False]
    assert table.state.events == before
    seat = table.state.actor
    for _ in range(2):
        person.send("move", turn=turn, move=move)
    assert "nothing was changed" in person.refusal()
    assert len(table.session.decisions[seat]) == 1


@pytest.mark.parametrize(
    "text",
    ["", "{", "[]", '{"type": "deal"}', '{"type": "move", "turn": true, "move": "0"}', b"\xff"],
)
def test_a_malformed_message_is_refused(asked, text):
    asked[0].socket.send(text)
    assert "does not understand" in asked[0].refusal()


def get(link, **headers):
    parts = urlsplit(link)
    connection = HTTPConnection(parts.netloc)
    connection.request("GET", parts.path, headers=headers)
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response, text


@pytest.mark.lowest
def test_a_request_needs_a_secret_and_the_table_s_own_origin(table):
    link = table.links[0]
    origin = link.partition("/seat/")[0]
    for wrong in (link[:-1], f"{link}x", f"{origin}/seat/%C3%A9", f"{origin}/seat/", f"{origin}/"):
        assert get(wrong)[0].status == 403
        with pytest.raises(InvalidStatus, match="403"):
            Person(wrong)
    for foreign in ("http://other.example", "null", f"{origin}0", "http://127.0.0.1"):
        assert get(link, Origin=foreign)[0].status == 403
        with pytest.raises(InvalidStatus, match="403"):
            Person(link, origin=foreign)
    Person(link, origin=origin).close()
    response, page = get(link)
    assert (response.status, response.headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert table.links[1].rpartition("/")[2] not in page


@pytest.mark.lowest
def test_a_long_message_or_a_flood_closes_only_that_connection(table, asked):
    person, other = asked
    link = table.links[1 - table.state.actor]
    long = Person(link)
    long.send("name", name="x" * MOST_BYTES)
    with pytest.raises(ConnectionClosed, match="1009"):
        long.refusal()
    with pytest.raises(ConnectionClosed, match="Too many messages"):
        for _ in range(100 * BURST):
            other.send("review")
            other.refusal()
    person.send("move", turn=person.picture["turn"], move=person.picture["choices"][0]["move"])
    assert person.until(lambda picture: not picture["choices"])


def test_a_seat_has_only_so_many_connections(table):
    people = [Person(table.links[0]) for _ in range(MOST_CONNECTIONS)]
    with pytest.raises(ConnectionClosed, match="too many tabs"):
        Person(table.links[0])
    for person in people:
        person.close()


@pytest.mark.parametrize(
    ("name", "why"),
    [
        (" ", "from 1 to 24"),
        ("x" * 25, "from 1 to 24"),
        ("Dan", "Another seat"),
        ("a\x1b[2J", "control"),
        ("\u202eabc", "control"),
        ("\ue001", "private-use"),
    ],
)
def test_a_name_that_could_mislead_is_refused(asked, name, why):
    asked[0].send("name", name=name)
    assert why in asked[0].refusal()
