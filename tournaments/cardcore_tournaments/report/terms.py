"""Explains the columns and terms of the report's standings."""

from collections.abc import Collection, Sequence

from cardcore_tournaments.output.display import ranked_by
from cardcore_tournaments.rating.standings import Standing


def standings_terms(rows: Sequence[Standing], headings: Collection[str]) -> dict[str, str]:
    """Return the meaning of each of these column `headings`, and of each term that applies."""
    columns = {
        "#": f"The bot's place. Bots are ranked by {ranked_by(rows)}.",
        "Ranks": "The best and the worst place that the bot could have, given the intervals.",
        "Mu": "The bot's TrueSkill rating. It starts at 25, and rises when the bot beats others.",
        "Sigma": "The uncertainty of Mu, as a standard deviation. It falls as the bot plays more.",
        "Games": "The number of games that the bot played.",
        "Score": "The bot's average total at the end of a game.",
        "Margin": "The points a game by which the bot beat the average of its opponents. "
        "A positive margin is good in every game.",
        "Adjusted": "The margin that the bot would have if it had met every bot equally often. "
        "Where partners are mixed, it also allows for the partners that the bot had.",
        "Wins": "The share of its games that the bot won. A shared win counts in part.",
        "Made": "The share of its bids that the bot made. Partners make or miss a bid together.",
        "Move": "The average time that the bot took for one move.",
        "Faults": "The number of times that the bot raised an error, answered illegally, crashed, "
        "or ran out of time or memory. A bot places last in a game in which it has a fault.",
    }
    terms = {heading: text for heading, text in columns.items() if heading in headings}
    terms["±"] = (
        "The 95% confidence interval: the range in which the true figure probably lies. "
        "The bar in the table draws it, and the upright line marks zero."
    )
    if not all(row.separated for row in rows):
        terms["~"] = "The data cannot separate this bot from the next, as their intervals overlap."
    if any(row.benched and not row.error for row in rows):
        terms["benched"] = (
            "The bot had faults in so many games that it was taken out of the tournament. "
            "It is listed at the bottom."
        )
    if any(row.error for row in rows):
        terms["no load"] = "The bot could not be loaded, so it played no games."
    terms["Block"] = (
        "A set of games that are dealt the same cards. The bots move one seat on for each game, "
        "so every bot plays every hand and the luck of the cards largely cancels out."
    )
    return terms
