"""Begins games and deals."""

from cardcore.simulation.kernel.batch.asking import put_question
from cardcore.simulation.kernel.batch.knowing import forget, note_steps
from cardcore.simulation.kernel.batch.records import NOWHERE, Batch, GameCourse
from cardcore.simulation.kernel.batch.shuffling import CUT, DEAL, shuffle
from cardcore.simulation.kernel.bits import count, lowest, nth
from cardcore.simulation.kernel.deal.turns import begin, reset
from cardcore.simulation.kernel.jit import Ints, compiled, inlined, linked
from cardcore.simulation.kernel.layout import NO_CARD, StateRecord


@inlined
def _clear_seats(batch: Batch, row: int, state: StateRecord) -> None:
    setup, accounts, spread = batch.setup, batch.accounts[row], 1
    for account in accounts:
        spread = max(spread, abs(account.total))
    for number in range(setup.players):
        seat, total = batch.seats[row, number], accounts[number].total
        for watcher in range(setup.players + 1 if seat.known else 0):
            forget(seat, batch.known[row, number], watcher)
        seat.played = seat.played_twice = seat.played_more = 0
        seat.ruled_out = seat.voids = seat.known = seat.watchers = 0
        seat.word, state.totals[number] = NOWHERE, total
        seat.standing = (total / spread + 1) / 2
        seat.total = (total / (abs(total) + setup.total_scale) + 1) / 2


@linked
def begin_deal(batch: Batch, row: int) -> None:
    """Deal the cards of the game's deal `number`, from its `dealer`."""
    game, course, state = batch.games[row], batch.courses[row], batch.states[row]
    deals, number = len(batch.schedule), course.number
    course.place = min(number, deals - 1) if batch.setup.has_extra_deal else number % deals
    plan = batch.schedule[course.place]
    rules, game.kind = batch.rules[plan.kind], plan.kind
    reset(rules, state, course.dealer, number)
    state.carried = course.carried
    shuffle(rules, batch.scratch, course.seed, DEAL, number, plan.cards_needed, course.cards)
    for place in range(plan.cards_needed):
        state.cards[place] = course.cards[place]
    _clear_seats(batch, row, state)
    game.calling, game.progress = NO_CARD, number % deals / deals
    course.step, course.top, course.is_tucked = state.step, state.top, False
    course.turned_at = course.turned_end = 0
    begin(rules, state)
    note_steps(batch, row)
    put_question(rules, state, game)


@inlined
def _first_dealer(batch: Batch, course: GameCourse) -> int:
    setup, cards = batch.setup, course.cards
    if not setup.most_cuts:
        return setup.first_dealer
    cutting = (1 << setup.players) - 1
    for again in range(setup.most_cuts):
        seats = count(cutting)
        if seats == 1:
            break
        shuffle(batch.rules[0], batch.scratch, course.seed, CUT, again, seats, cards)
        highest = setup.heights[cards[0]]
        for place in range(seats):
            highest = max(highest, setup.heights[cards[place]])
        before = cutting
        for place in range(seats):
            if setup.heights[cards[place]] < highest:
                cutting ^= 1 << nth(before, place)
    return lowest(cutting)


@compiled
def begin_games(batch: Batch, rows: Ints) -> None:
    """Begin a game in each of these rows, from its `seed`."""
    for row in rows:
        course = batch.courses[row]
        course.number, course.carried, course.dealer = 0, 0, _first_dealer(batch, course)
        for account in batch.accounts[row]:
            account.total = account.streak = account.bags = 0
        begin_deal(batch, row)


@compiled
def begin_deals(batch: Batch, rows: Ints) -> None:
    for row in rows:
        begin_deal(batch, row)
