"""Runs `cardcore tune`, from its options to its findings."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from cardcore import InputError, Registry
from cardcore.model.wording import counted
from cardcore_tournaments.entries.entrants import BotError
from cardcore_tournaments.entries.specs import read_one, with_checked_options
from cardcore_tournaments.hosting.pools.pool import Pool
from cardcore_tournaments.hosting.workers.job import Job
from cardcore_tournaments.rating.stats import Moments
from cardcore_tournaments.running.comparing import MAX_GAMES
from cardcore_tournaments.running.isolation import Purpose
from cardcore_tournaments.running.runner import Listener
from cardcore_tournaments.running.settings import Tournament, gather
from cardcore_tournaments.running.start import pool_for, specify, why_not_loaded
from cardcore_tournaments.tuning.findings import Best, Findings, PointsEstimate, Setting
from cardcore_tournaments.tuning.grid import read_grid
from cardcore_tournaments.tuning.playing import FieldGames
from cardcore_tournaments.tuning.race import Race, least_blocks


class Tuning:
    """Gathers a bot's settings and their opponents, and races them."""

    def __init__(
        self,
        bot: str,
        options: Sequence[str],
        field: Sequence[str],
        flags: Mapping[str, Any],
        registry: Registry,
    ) -> None:
        self.untuned, self.grid = read_one(bot, registry), read_grid(options)
        self.has_field = bool(field)
        settings = [with_checked_options(self.untuned, own, registry) for own in self.grid]
        given = gather(None, {**flags, "bots": field or [bot]}, registry, seat_each=False)
        # Against copies of itself, the untuned bot's margin is known to be zero.
        own = [*settings, self.untuned] if field else settings
        # No other name can contain a colon, so these names are unique.
        named = [replace(e, name=f"{e.name}:{number}") for number, e in enumerate(own)]
        self.tournament: Tournament = replace(given, entrants=named + given.entrants)
        self.max_games = given.settings.games or MAX_GAMES
        least = least_blocks(len(settings), self.has_field) * given.players
        if self.max_games < least:
            raise InputError(
                f"A limit of {counted(self.max_games, 'game')} is too low to race {len(settings)} "
                f"settings and confirm the best. Give --max-games {least} or more, or a smaller "
                "grid."
            )

    def run(self, listener: Listener) -> Findings:
        tournament, size = self.tournament, len(self.grid)
        featured = size + self.has_field
        spec, job, isolated = specify(tournament, "tuning", featured, Purpose.AUTHORING, kept=False)
        isolated.announce(listener, tournament.settings.foreground)
        grid = dict(zip(spec.featured, self.grid, strict=False))
        with closing(pool_for(tournament.settings, job, listener)) as pool:
            errors = _load_errors(job, pool)
            settings = [number for number in grid if number not in errors]
            field = [n for n in range(len(job.entrants)) if n not in spec.featured]
            field = self._usable_field(job, field, errors, listener)
            if not settings:
                reasons = [*dict.fromkeys(errors[number] for number in grid)][:5]
                raise BotError("\n".join(["None of the settings can be loaded.", *reasons]))
            baseline = next((n for n in spec.featured[size:] if n not in errors), None)
            listener.say(f"Seed {spec.seed}.")
            for warning in dict.fromkeys(e.warning for e in job.entrants if e.warning):
                listener.say(warning)
            games = FieldGames(spec, field, pool, listener, self.max_games)
            budget = self.max_games // spec.players
            race = Race(settings, baseline, budget, spec.players, games.play)
            ranking = race.run()
        rows = [
            _setting(race, ranking, n, grid[n], job.entrants[n].spec, errors.get(n, ""))
            for n in dict.fromkeys([*ranking, *settings, *grid])
        ]
        return Findings(
            bot=self.untuned.name,
            field=[job.entrants[number].name for number in field],
            game=spec.game,
            players=spec.players,
            seed=spec.seed,
            games=games.blocks * spec.players,
            max_games=self.max_games,
            best=self._best(race, ranking, baseline, rows[0]) if ranking else None,
            settings=rows,
            field_faults=games.field_faults,
        )

    def _usable_field(
        self, job: Job, field: list[int], errors: dict[int, str], listener: Listener
    ) -> list[int]:
        """Return the field's bots that load. As in a run, only a folder's bots may fail to."""
        for number in filter(errors.__contains__, field):
            entrant = job.entrants[number]
            news = f"The bot '{entrant.name}' ({entrant.spec}) cannot be loaded: {errors[number]}"
            if not self.has_field:
                advice = (
                    "Without --field, the settings play against this bot. Give it options that "
                    "work, or name other opponents with --field."
                )
                raise BotError(f"{news}\n{advice}")
            if not entrant.optional:
                raise BotError(news)
            listener.say(f"{news} It sits out.")
        if usable := [number for number in field if number not in errors]:
            return usable
        raise BotError("No bot of the field can be loaded.")

    def _best(self, race: Race, ranking: list[int], baseline: int | None, row: Setting) -> Best:
        def plain(moments: Moments) -> PointsEstimate:
            return PointsEstimate.of(moments, moments.radius)

        def lead_over(other: int | None) -> PointsEstimate | None:
            return None if other is None else plain(record.lead_over(race.fresh[other]))

        record = race.fresh[ranking[0]]
        margin, lead = plain(record.moments()), lead_over(ranking[1] if ranking[1:] else None)
        return Best(
            options=row.options,
            spec=row.spec,
            games=race.games(record),
            faulty_games=record.faulty_games,
            margin=margin,
            over_runner_up=lead,
            over_untuned=lead_over(baseline) if self.has_field else margin,
            confirmed=bool(lead and (lead.low or 0) > 1e-9) and not race.fails(record),
        )


def _load_errors(job: Job, pool: Pool) -> dict[int, str]:
    errors = {number: e.problem for number, e in enumerate(job.entrants) if e.problem}
    checks = {n: pool.submit("check", n) for n in range(len(job.entrants)) if n not in errors}
    for number, check in checks.items():
        if fault := check.result().fault:
            entrant = job.entrants[number]
            why = why_not_loaded(entrant, fault)
            errors[number] = why.replace(f"'{entrant.name}'", f"'{entrant.name.split(':')[0]}'")
    return errors


def _setting(
    race: Race, ranking: list[int], number: int, options: dict[str, Any], spec: str, error: str
) -> Setting:
    if number not in race.records:
        return Setting(options, spec, "error", error=error)
    record, behind = race.records[number], None
    if number in race.benched:
        status = "benched"
    elif number == ranking[0]:
        status = "best"
    else:
        status = "dropped" if number in race.dropped_by else "close"
        lead = race.records[ranking[0]].lead_over(record)
        behind = PointsEstimate.of(lead, lead.sequential_radius(race.alpha))
    games, margin = race.games(record), record.moments().mean
    return Setting(options, spec, status, games, margin, behind, record.faulty_games)
