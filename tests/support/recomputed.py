"""Works out a report's figures from `cardcore export`, without any of the code behind the page."""

import json
from collections import Counter, defaultdict
from itertools import combinations, product
from statistics import fmean, stdev

import numpy as np
import trueskill
from scipy.stats import t


def radius(values):
    """The half-width of the 95% interval of a mean, or None if there is to be no interval."""
    if len(values) < (10 if len({round(value, 9) for value in values}) == 1 else 2):
        return None
    return t.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5


def tricks_won(deal, seat):
    return sum(trick["winner"] == seat for trick in deal["tricks"])


def sat_out(deal):
    changes = [e["value"] for e in deal["events"] if e.get("field") == "sitting_out"]
    return changes[-1] if changes else []


def is_void(deal):
    return len(sat_out(deal)) == len(deal["hands"])


def earned(deal, seat):
    return deal["scores"][seat] - deal.get("adjustments", [0] * (seat + 1))[seat]


class Recomputed:
    """Reads the export of a results file. `sign` is −1 if the lowest score wins."""

    def __init__(self, cli, file, sign=1, benched=()):
        def export(*options):
            return [*map(json.loads, cli("export", file, *options).stdout.splitlines())]

        self.games, self.sign, self.benched = export("--events"), sign, {*benched}
        self.seats = range(len(self.games[0]["seats"]))
        labels = [row["side"] for row in export("--table", "games")[: len(self.seats)]]
        self.sides = [[s for s in self.seats if labels[s] == own] for own in sorted({*labels})]
        moves = export("--table", "moves")
        self.moved_for = {(row["game"], row["deal"], row["seat"]) for row in moves if row["fault"]}
        self.blocks = defaultdict(list)
        for game in self.games:
            self.blocks[game["block"]].append(game)

    def side_of(self, deal, seat):
        return next(side for side in deal.get("sides", self.sides) if seat in side)

    def is_spoilt(self, game, number, seat):
        side = self.side_of(game["deals"][number], seat)
        return any((game["index"], number, own) in self.moved_for for own in side)

    def cards_of(self, game):
        """The same for all the games that are dealt from the same shuffles."""
        return str(game["deals"][0]["hands"] if self.is_paired else game["block"])

    @property
    def is_paired(self):
        first, second = (self.blocks[n][0]["deals"][0]["hands"] for n in (0, 1))
        return first == second

    def deals_of(self, name):
        for game in self.games:
            for (number, deal), seat in product(enumerate(game["deals"]), self.seats):
                if game["seats"][seat] == name:
                    yield game, number, deal, seat

    def _score(self, game, name):
        return fmean(game["totals"][s] for s in self.seats if game["seats"][s] == name)

    def _teams(self, game):
        return [frozenset(game["seats"][seat] for seat in side) for side in self.sides]

    def _results(self, game):
        """For each side, a key that sorts the winner first."""
        faulty = {fault["seat"] for fault in game["faults"]}
        return [
            (bool(faulty & {*side}), -self.sign * sum(game["totals"][seat] for seat in side))
            for side in self.sides
        ]

    def _margin(self, game, name):
        absent = set() if name in self.benched else self.benched
        teams = [team for team in self._teams(game) if not team & absent]
        own = {bot for team in teams if name in team for bot in team}
        others = [self._score(game, bot) for bot in set().union(*teams) - own]
        return self.sign * (self._score(game, name) - fmean(others)) if own and others else None

    def _win(self, game, name):
        teams, results = self._teams(game), self._results(game)
        copies = [[n for n, team in enumerate(teams) if team == own] for own in {*teams}]
        contests = [range(len(teams))] if len({*map(len, copies)}) == 1 else product(*copies)
        shares = []
        for contest in contests:
            best = min(results[side] for side in contest)
            winners = [name in teams[side] for side in contest if results[side] == best]
            shares.append(0 if best[0] else fmean(winners))
        return fmean(shares)

    def block_margins(self, name):
        """The margins of each game, by block."""
        blocks = {n: games for n, games in self.blocks.items() if name in games[0]["seats"]}
        found = {n: [self._margin(game, name) for game in games] for n, games in blocks.items()}
        return {n: margins for n, margins in found.items() if None not in margins}

    def standing(self, name):
        games = [game for game in self.games if name in game["seats"]]
        by_block, by_cards = self.block_margins(name), defaultdict(list)
        for number, margins in by_block.items():
            by_cards[self.cards_of(self.blocks[number][0])] += margins
        blocks, draws = [*by_block.values()], [*by_cards.values()]
        fair = [g for g in games if name in self.benched or not self.benched & {*g["seats"]}]
        made = [self._is_made(deal, seat) for _, _, deal, seat in self.deals_of(name)]
        made = [own for own in made if own is not None]
        return {
            "Games": len(games),
            "Score": fmean(self._score(game, name) for game in games),
            "Margin": fmean(map(fmean, blocks)),
            "radius": radius([*map(fmean, draws)] if draws[1:] else blocks[0]),
            "Wins": 100 * fmean(self._win(game, name) for game in fair) if fair else None,
            "Made": 100 * fmean(made) if made else None,
            "Faults": sum(g["seats"][f["seat"]] == name for g in games for f in g["faults"]),
        }

    def _is_made(self, deal, seat):
        if "bags" in deal.get("details", ()):
            bidders = [own for own in self.side_of(deal, seat) if deal["bids"][own]]
            return sum(tricks_won(deal, own) - deal["bids"][own] for own in bidders) >= 0
        over = self.over(deal, seat)
        return None if over is None else over == 0

    def over(self, deal, seat):
        """The side's tricks less its bid, if the bid is an exact number of tricks."""
        if None in deal["bids"] or "details" in deal or "sides" in deal:
            return None
        return sum(tricks_won(deal, own) - deal["bids"][own] for own in self.side_of(deal, seat))

    def ratings(self):
        """Each bot's TrueSkill rating, from each side's mean place and then its points."""
        rater = trueskill.TrueSkill(tau=0, draw_probability=0.05)
        ratings = defaultdict(rater.create_rating)
        for games in self.blocks.values():
            found = defaultdict(list)
            for game in games:
                results = self._results(game)
                for team, own in zip(self._teams(game), results, strict=True):
                    place = fmean(n for n, other in enumerate(sorted(results)) if other == own)
                    found[(*sorted(team),)].append((place, own[1]))
            keys = {team: (*np.mean(own, 0).round(9),) for team, own in found.items()}
            rated = rater.rate(
                [[ratings[bot] for bot in team] for team in keys],
                [sorted(keys.values()).index(key) for key in keys.values()],
                [[1 / len(team)] * len(team) for team in keys],
            )
            for team, new in zip(keys, rated, strict=True):
                ratings.update(zip(team, new, strict=True))
        return ratings

    def adjusted(self):
        """Each bot's margin against the whole field, by dense least squares."""
        names = sorted({name for game in self.games for name in game["seats"]})
        margins = {name: self.block_margins(name) for name in names}
        rows, leads, shares = [], [], defaultdict(list)
        for block, (game, *_) in self.blocks.items():
            table = {*game["seats"]}
            for team in {*self._teams(game)}:
                for name in team:
                    rows.append(
                        [(n in team) / len(team) - (n in table) / len(table) for n in names]
                    )
                    leads.append((1 - len(team) / len(table)) * fmean(margins[name][block]))
                    shares[name].append(1 / len(team))
        strengths = np.linalg.lstsq(rows, leads, rcond=1e-9)[0]
        scaled = (strengths - strengths.mean()) * len(names) / (len(names) - 1)
        return {name: own * fmean(shares[name]) for name, own in zip(names, scaled, strict=True)}

    def pairs(self):
        """For each bot and opponent: the games, the blocks, the lead and its radius."""
        gaps, games = defaultdict(lambda: defaultdict(list)), defaultdict(set)
        for game in self.games:
            names, totals = game["seats"], game["totals"]
            judged = [
                [s for s in side if not ({names[p] for p in side} - {names[s]}) & self.benched]
                for side in self.sides
            ]
            for one, other in combinations(judged, 2):
                for a, b in (*product(one, other), *product(other, one)):
                    if names[a] != names[b]:
                        lead = self.sign * (totals[a] - totals[b])
                        gaps[names[a], names[b]][self.cards_of(game)].append(lead)
                        games[names[a], names[b]].add(game["index"])
        leads = {pair: [*map(fmean, own.values())] for pair, own in gaps.items()}
        return {p: (len(games[p]), len(own), fmean(own), radius(own)) for p, own in leads.items()}

    def bidding(self, name):
        """The counts by hand size and by seat, the tricks over each bid, and the lean's sign."""
        by_size, by_seat = defaultdict(Counter), defaultdict(Counter)
        overs, leans = [], Counter()
        for game, number, deal, seat in self.deals_of(name):
            if (over := self.over(deal, seat)) is not None:
                leans[self.cards_of(game)] += 0
                if not self.is_spoilt(game, number, seat):
                    by_size[len(deal["hands"][seat])][np.sign(over)] += 1
                    by_seat[(seat - deal["dealer"] - 1) % len(self.seats)][np.sign(over)] += 1
                    leans[self.cards_of(game)] += int(np.sign(over))
                    overs.append(over)
        spread = radius([*leans.values()])
        is_clear = spread is not None and abs(fmean(leans.values())) > spread
        return by_size, by_seat, overs, np.sign(leans.total()) * is_clear

    def left_out(self, name):
        deals = self.deals_of(name)
        return len({(g["index"], n) for g, n, _, seat in deals if self.is_spoilt(g, n, seat)})

    def same_cards(self, game, number, seat):
        """The games of the block in which this seat was dealt the same hand in this deal."""
        hand = game["deals"][number]["hands"][seat]
        games = (own for own in self.blocks[game["block"]] if number < len(own["deals"]))
        return [own for own in games if own["deals"][number]["hands"][seat] == hand]

    def worst(self, name):
        """A bot's three worst deals, each as its game, deal, seat and the games compared."""
        found = []
        for game, number, deal, seat in self.deals_of(name):
            alike = self.same_cards(game, number, seat)
            others = [g for g in alike if g is not game and not self.is_spoilt(g, number, seat)]
            if others and seat not in sat_out(deal) and not self.is_spoilt(game, number, seat):
                usual = fmean(earned(g["deals"][number], seat) for g in others)
                if (gain := round(self.sign * (earned(deal, seat) - usual), 9)) < 0:
                    found.append((gain, game["index"], number, seat, others))
        unique = {}
        for _, index, number, seat, others in sorted(found):
            game = self.games[index]
            deal = game["deals"][number]
            own = (s for s in self.side_of(deal, seat) if game["seats"][s] == name)
            cards = self.cards_of(game), number, str(sorted((s, deal["hands"][s]) for s in own))
            unique.setdefault(cards, (game, number, seat, others))
        return [*unique.values()][:3]
