// Draws the panel of one bot.
const botAddress = (bot) => `#bot=${bot.rank}`;
const botLink = (bot) => html("a", { href: botAddress(bot) }, html("bdi", {}, bot.name));
const explanation = (text) => html("p", { class: "note" }, text);

function bidBars(rows, label) {
  const kinds = [["short", "took fewer"], ["made", "made"], ["over", "took more"]];
  const bars = rows.map(([key, ...counts]) => {
    const parts = kinds.map(([kind, text], n) =>
      counts[n] > 0 && html("i", { class: kind, style: `flex:${counts[n]}`, title: `${text}: ${counts[n]} of ${sum(counts)}` }));
    return [html("span", {}, label(key)), html("div", { class: "bar" }, parts), html("b", {}, `${Math.round((100 * counts[1]) / sum(counts))}%`)];
  });
  const key = kinds.map(([kind, text]) => html("span", {}, html("i", { class: kind }), text));
  return [html("div", { class: "bars" }, bars), html("p", { class: "note key" }, key)];
}

function leaning(bot) {
  const [short, made, over] = [1, 2, 3].map((column) => sum(bot.bySize.map((row) => row[column])));
  const share = (count) => `${Math.round((100 * count) / (short + made + over))}%`;
  const verdict = bot.lean ? `It ${bot.lean}.` : "It neither overbids nor underbids clearly.";
  const detail = `It takes fewer tricks than it bid in ${share(short)} of deals, and more in ${share(over)}.`;
  return html("p", { class: "lean" }, html("b", {}, verdict), ` ${detail} On average, its tricks minus its bid come to ${signed(bot.surplus, 2)}.`);
}

/** The sentences that name a bot's partners in one of its worst deals, and whoever else shot the moon. */
function companyIn(event, deal) {
  const named = (seat) => (deal.bots[seat] === deal.bots[deal.seat] ? "a copy of itself" : botLink(data.bots[deal.bots[seat] - 1]));
  const side = sideOf(event, deal, deal.seat);
  const partners = side.filter((seat) => seat !== deal.seat).flatMap((seat) => {
    const result = resultText(deal, seat);
    return [" Its partner was ", named(seat), result && `, which ${result.replace(/, (?=[^,]*$)/, " and ")}`, "."];
  });
  const shooters = deal.moon.filter((seat) => !side.includes(seat));
  return [...partners, ...(shooters.length ? [" The moon was shot by ", ...shooters.flatMap((seat, n) => [n > 0 && " and ", named(seat)]), "."] : [])];
}

function worstDeal(deal) {
  const [event] = data.events;
  const result = resultText(deal, deal.seat);
  const others = deal.others.flatMap(([rank, score], n) =>
    [n > 0 && (n === deal.others.length - 1 ? " and " : ", "), botLink(data.bots[rank - 1]), ` scored ${scoreText(event, score)}`]);
  const mean = sum(deal.others.map(([, score]) => score)) / deal.others.length;
  const average = deal.others.length > 1 && `, an average of ${event.lowestWins && mean > 0 ? mean.toFixed(1) : signed(mean, 1)}`;
  return html("li", {},
    replayLink(deal),
    `: it ${result && `${result} and `}scored ${scoreText(event, deal.score)}.`,
    companyIn(event, deal),
    html("small", {}, " With the same cards, ", others, average, ".", deal.adjusted && " These scores leave out adjustments, such as a bonus for a streak."));
}

function drawBot(bot) {
  const [{ players, sides }] = data.events;
  const seatLabel = (after) => (after === players - 1 ? "dealer" : `${after + 1}${["st", "nd", "rd"][after] ?? "th"}`);
  const bids = bot.bySize.length > 0;
  const together = sides.length < players ? " Partners' bids and tricks are added together." : "";
  show("bot",
    html("h3", { class: "subject" }, html("bdi", {}, bot.name)),
    html("dl", { class: "figures" }, bot.summary.map(([name, value]) => html("div", { class: "panel" }, html("dt", {}, name), html("dd", {}, value)))),
    bids && html("div", { class: "pair" },
      panel("Bids made, by hand size", ...bidBars(bot.bySize, (size) => counted(size, "card")),
        explanation(`A bid is made by taking exactly that many tricks. The figure is the share of bids made.${together}`)),
      html("div", { class: "stack" },
        panel("Bids made, by seat", ...bidBars(bot.bySeat, seatLabel), explanation("Seats are counted from the dealer, in the order of play.")),
        panel("Overbids and underbids", leaning(bot)))),
    bot.worst.length > 0 && panel("Worst deals", html("ol", {}, bot.worst.map(worstDeal)),
      explanation("In these deals the bot fell furthest below what the same cards scored in the other games of the block.")),
    bot.leftOut > 0 && explanation(
      `The bids and worst deals leave out ${counted(bot.leftOut, "deal")} in which cardcore made a move for the bot's side after a fault. The standings count them.`),
    bot.error && panel("The bot could not be loaded", html("pre", {}, bot.error)),
    bot.faults.length > 0 && panel("Faults, one example of each sort", drawFaults(bot.faults, ({ command }) => ["To reproduce it:", html("pre", {}, command)])));
}
