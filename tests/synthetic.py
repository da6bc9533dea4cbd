"""Tournaments with made-up scores, which exercise the real schedule and statistics quickly."""

from cardcore_tournaments.blocks import Summary
from cardcore_tournaments.course import Course
from cardcore_tournaments.schedule import tables
from cardcore_tournaments.terms import Entry, Terms


def terms(bots, players=4, schedule="balanced", seed=1, sides=None):
    return Terms(
        game="made up",
        players=players,
        seed=seed,
        rules={},
        description=[],
        sides=sides or tuple((seat,) for seat in range(players)),
        lowest_wins=False,
        clockwise=True,
        bots=tuple(Entry(f"{bot:04}", "plugin", "", "", "", {}) for bot in range(bots)),
        schedule=schedule,
        featured=(0,) if schedule == "gauntlet" else (),
    )


def summary(table, totals):
    zeros = [0] * len(table)
    return Summary(table, totals, [zeros] * len(table), zeros, zeros, zeros, zeros)


def play(course, blocks, score):
    """Go on to `blocks` blocks. `score(bot)` draws one game's total."""
    while course.blocks < blocks:
        season = course.season
        for table in tables(course.terms, season, course.blocks):
            course.add_summary(summary(table, [[score(bot) for bot in table] for _ in table]))
            if course.blocks == blocks or course.season is not season:
                break
    return course


def tournament(strengths, blocks, rng, noise=10, **options):
    course = Course(terms(len(strengths), **options), list)
    return play(course, blocks, lambda bot: round(rng.gauss(strengths[bot], noise)))
