"""An event on the runner's loop and checkpoint, with a pool that makes up its scores."""

import json
import random
from concurrent.futures import Future
from dataclasses import replace

import pytest

import synthetic
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.league.play.event import EventRun
from cardcore_tournaments.league.records.catalogue import Catalogue, Submission, Version
from cardcore_tournaments.league.records.ledger import Ledger
from cardcore_tournaments.league.records.settings import LeagueEvent
from cardcore_tournaments.league.standings.event_results import rate_event
from cardcore_tournaments.rating.outcomes import outcome
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.storage.blocks import PlayedBlock
from cardcore_tournaments.storage.checkpoint import is_current, load_state
from cardcore_tournaments.storage.store import Store
from cardcore_tournaments.storage.stored_run import StoredRun

SPEC, FAILING = synthetic.spec(12, schedule="league"), 4


class Pool(Listener):
    """Plays blocks at once, and hears the news. Its `stop`th is interrupted."""

    size, task_seconds = 1, 0

    def __init__(self, stop=None):
        self.stop, self.news = stop, []

    def say(self, news):
        self.news.append(news)

    def submit(self, request, blocks):
        ((number, table, seed, _),), future = blocks, Future()
        rng = random.Random(seed)
        totals = [[rng.randrange(20) + 50 * (bot == 1) + bot for bot in table] for _ in table]
        faults = [[int(bot == FAILING) for bot in table]] * 4
        summary = synthetic.summary(table, totals)._replace(faults=faults)
        if number == self.stop:
            future.set_exception(KeyboardInterrupt())
        else:
            result = outcome(summary, SPEC.sides, False)
            future.set_result([PlayedBlock(number, json.dumps(summary), b"", result)])
        return future


class Lineup:
    """The first few of the made-up bots. A version's id is the name of its entrant."""

    def __init__(self, bots):
        self.ledger = ledger = Ledger(Catalogue(1, seed_is_chosen=True))
        for key in (bot.name for bot in SPEC.bots[:bots]):
            version = Version(key, ledger.add_entrant(key, key).id, 1, "plugin", "", "", "", "", "")
            ledger.add_submission(Submission(key, key, key, key, ""), version)
        self.current = [*ledger.versions.values()]
        self.anchors = self.current[:2]

    def entry(self, version):
        return replace(SPEC.bots[int(version.id)], version=version.id, conditions="unchanged")


def play(path, bots, games, stop=None):
    pool = Pool(stop)
    with Store(path) if path.exists() else Store.create(path, replace(SPEC, bots=())) as store:
        EventRun("cup", store, Lineup(bots)).play(games, pool, Job({}, 4), pool)
    return pool.news


def rated(store):
    return rate_event(LeagueEvent("cup", "", 4, 1), store, [["0000"], ["0001"]])


def contents(path):
    with Store(path) as store:
        return [*store.summaries()], rated(store), load_state(store).tally.curve


def test_stops_and_steps_change_no_game_and_a_failing_bot_is_benched_at_once(tmp_path):
    news = play(whole := tmp_path / "whole.db", 7, 80)
    assert news == ["0004 v1 is benched in cup: it had faults in 8 of its 8 games."]
    play(parts := tmp_path / "parts.db", 7, 40)
    with pytest.raises(KeyboardInterrupt):
        play(parts, 7, 80, stop=25)
    assert StoredRun(parts).block_count == 25
    play(parts, 7, 80)
    assert contents(parts) == contents(whole)
    figures = contents(whole)[1].figures
    assert [int(bot) for bot, own in figures.items() if own.games < 80 or own.benched] == [FAILING]


def test_new_bots_join_a_checkpoint_that_is_only_a_shortcut(tmp_path):
    play(path := tmp_path / "event.db", 7, 40)
    blocks = StoredRun(path).block_count
    with pytest.raises(KeyboardInterrupt):
        play(path, 12, 40, stop=blocks + 1)
    before = contents(path)
    assert {len(point.mu) for point in before[2]} == {12}
    with Store(path) as store:
        store.commit(checkpoint=None)
    assert contents(path) == before
    with Store(path) as store:
        assert not is_current(store.get("checkpoint"))
        EventRun("cup", store, Lineup(12))
        assert is_current(store.get("checkpoint"))
        assert store.get("checkpoint")["tally"]["blocks"] == blocks + 1


def test_a_reader_that_opened_the_file_before_new_bots_came_rates_them(tmp_path):
    play(path := tmp_path / "event.db", 7, 40)
    with Store(path) as early:
        play(path, 12, 40)
        late = contents(path)[1]
        assert sorted(map(int, late.strengths)) == [*range(12)]
        # It has no ids for the new bots, but their games count in the figures of the others.
        known = [bot.name for bot in SPEC.bots[:7]]
        expected = late._replace(
            figures={key: late.figures[key] for key in known},
            strengths={key: late.strengths[key] for key in known},
        )
        assert rated(early) == expected
        early.commit(checkpoint=None)
        assert rated(early) == expected


def test_the_file_has_the_same_ratings_when_it_is_read_as_a_run(tmp_path):
    play(path := tmp_path / "event.db", 7, 40)
    rows = {
        row.name.removesuffix(" v1"): (row.mu, row.benched) for row in StoredRun(path).standings
    }
    assert rows == {bot: (own.mu, own.benched) for bot, own in contents(path)[1].figures.items()}
