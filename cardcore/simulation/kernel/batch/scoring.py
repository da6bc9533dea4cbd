"""Ends a deal: computes the scores, adjustments and rewards, and starts the next deal."""

from cardcore.simulation.kernel.batch import records
from cardcore.simulation.kernel.batch.dealing import begin_deal
from cardcore.simulation.kernel.batch.records import Account, Batch, ScheduledDeal, Setup
from cardcore.simulation.kernel.deal.scoring import carried_after, score
from cardcore.simulation.kernel.deal.seats import next_seat, team_of
from cardcore.simulation.kernel.deal.table_scores import bags, is_exact
from cardcore.simulation.kernel.jit import Doubles, Ints, Records, inlined, linked
from cardcore.simulation.kernel.layout import RulesRecord, StateRecord


@inlined
def _streak_points(setup: Setup, account: Account, made: bool) -> int:
    account.streak = max(account.streak, 0) + 1 if made else min(account.streak, 0) - 1
    if account.streak % setup.streak_length:
        return 0
    return setup.streak_made if made else setup.streak_missed


@inlined
def _set_points(
    setup: Setup, plan: ScheduledDeal, account: Account, all_bid: bool, made: bool, points: int
) -> int:
    if plan.starts_set:
        account.set_bids = account.set_misses = 0
    if all_bid:
        account.set_best = max(account.set_best, points) if account.set_bids else points
        account.set_bids += 1
        account.set_misses += not made
    if plan.ends_set and account.set_bids and not account.set_misses:
        return setup.set_bonus + setup.set_best_deal * account.set_best
    return 0


@inlined
def _bag_points(setup: Setup, account: Account, taken: int) -> int:
    account.bags += taken
    penalties = account.bags // setup.bag_limit
    account.bags %= setup.bag_limit
    return penalties * setup.bag_penalty


@inlined
def _is_over(setup: Setup, rules: RulesRecord, accounts: Records, deals: int, sides: Ints) -> bool:
    highest = lowest = accounts[0].total
    for account in accounts:
        highest, lowest = max(highest, account.total), min(lowest, account.total)
    done = highest >= setup.target if setup.target else deals >= setup.scheduled
    done |= setup.floor != 0 and lowest <= setup.floor
    if done and setup.play_on:
        for side in range(rules.sides):
            sides[side] = 0
        for seat in range(rules.players):
            sides[rules.side[seat]] += rules.sign * accounts[seat].total
        best, leaders = sides[0], 0
        for side in range(rules.sides):
            leaders = 1 if sides[side] > best else leaders + (sides[side] == best)
            best = max(best, sides[side])
        done = leaders == 1
    return done or deals >= setup.max_deals


@inlined
def _next_dealer(setup: Setup, rules: RulesRecord, state: StateRecord, accounts: Records) -> int:
    if setup.next_dealer == records.SAME:
        return state.dealer
    if setup.next_dealer == records.LAST_WINNER and state.tricks_done:
        return state.winner
    best = seat = next_seat(rules, state.dealer)
    for _ in range(rules.players if setup.next_dealer == records.LOWEST_TOTAL else 0):
        best = seat if accounts[seat].total < accounts[best].total else best
        seat = next_seat(rules, seat)
    return best


@inlined
def _add_margins(rules: RulesRecord, state: StateRecord, scores: Ints, rewards: Doubles) -> None:
    for seat in range(rules.players):
        team, points, opponents = team_of(rules, state, seat), 0, 0
        for other in range(rules.players):
            if not team >> other & 1:
                points, opponents = points + scores[other], opponents + 1
        rewards[seat] += rules.sign * (scores[seat] - points / opponents)


@linked
def end_deal(batch: Batch, row: int, rewards: Doubles) -> None:
    """Add each seat's margin to `rewards`, and begin the next deal unless the game is over."""
    setup, course, state = batch.setup, batch.courses[row], batch.states[row]
    plan, accounts, all_bid = batch.schedule[course.place], batch.accounts[row], True
    rules, scores = batch.rules[plan.kind], batch.scratch.by_seat
    for seat in range(rules.players):
        all_bid &= state.bid[seat] >= 0
    for seat in range(rules.players):
        account, side = accounts[seat], rules.side[seat]
        points, made = score(rules, state, seat), is_exact(state, side)
        points += _set_points(setup, plan, account, all_bid, made, points)
        if plan.counts_for_streak and all_bid:
            points += _streak_points(setup, account, made)
        if setup.bag_limit and all_bid:
            points += _bag_points(setup, account, bags(state, side))
        scores[seat] = points
        account.total += points
    _add_margins(rules, state, scores, rewards)
    course.number, course.carried = course.number + 1, carried_after(rules, state)
    if not _is_over(setup, rules, accounts, course.number, scores):
        course.dealer = _next_dealer(setup, rules, state, accounts)
        begin_deal(batch, row)
