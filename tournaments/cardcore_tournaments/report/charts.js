// Ratings over time, the head-to-head matrix, and the page of one bot.
const DASHES = ["", "7 4", "2 3", "10 3 2 3", "4 4", "14 4"];

function niceStep(span, most) {
  const unit = 10 ** Math.floor(Math.log10(span / most));
  return unit * [1, 2, 5, 10].find((multiple) => span / (unit * multiple) <= most);
}

function drawCurve(chosen) {
  const bots = data.bots.filter((bot) => bot.played);
  if (!bots.length) return show("curve", "No games have been played yet.");
  const width = Math.max(byId("curve").clientWidth - 30, 280);
  const [height, left, right, foot] = [320, 30, Math.min(150, width / 3.5), 38];
  const ratings = bots.map((bot) => [25, ...bot.curve]);
  const low = Math.min(...ratings.map((curve) => Math.min(...curve))) - 1;
  const high = Math.max(...ratings.map((curve) => Math.max(...curve))) + 1;
  const x = (games) => left + ((width - left - right) * games) / data.games;
  const y = (mu) => 8 + ((height - foot - 8) * (high - mu)) / (high - low);
  const ticks = (from, to, gap) => range(Math.floor(to / gap) - Math.ceil(from / gap) + 1).map((n) => (Math.ceil(from / gap) + n) * gap);
  const axes = [
    ...ticks(low, high, niceStep(high - low, 6)).map((mu) => [
      svg("line", { x1: left, x2: width - right, y1: y(mu), y2: y(mu), stroke: "var(--line)" }),
      svg("text", { x: left - 6, y: y(mu) + 4, "text-anchor": "end" }, `${+mu.toFixed(1)}`),
    ]),
    ticks(0, data.games, Math.max(niceStep(data.games, width / 130), 1)).map((games) =>
      svg("text", { x: x(games), y: height - foot + 17, "text-anchor": "middle" }, games.toLocaleString("en"))),
    svg("text", { x: x(data.games / 2), y: height - 2, "text-anchor": "middle" }, "TrueSkill rating, by games played"),
  ];
  const line = (bot, look) => {
    const points = [[0, 25], ...bot.curve.map((mu, n) => [data.curveGames[n], mu])].map(([games, mu]) => `${x(games)},${y(mu)}`);
    return svg("polyline", { points: points.join(" "), fill: "none", "stroke-linejoin": "round", ...look }, svg("title", {}, bot.name));
  };
  const named = bots.slice(0, DASHES.length);
  if (chosen.played && !named.includes(chosen)) named[named.length - 1] = chosen;
  // Labels keep their order, and are pushed apart where the lines end close together.
  const order = [...named].sort((a, b) => b.curve.at(-1) - a.curve.at(-1));
  let floor = 0;
  const labelled = order.map((bot, row) => {
    const look = named.indexOf(bot);
    const end = y(bot.curve.at(-1));
    const level = (floor = Math.min(Math.max(end, floor + 15), height - foot - 15 * (order.length - 1 - row)));
    const letters = Math.floor((right - 18) / 7);
    const name = bot.name.length > letters ? `${bot.name.slice(0, letters - 1)}…` : bot.name;
    return [
      line(bot, { stroke: `var(--c${look})`, "stroke-width": 2.2, "stroke-dasharray": DASHES[look] }),
      svg("line", { x1: width - right + 2, y1: end, x2: width - right + 13, y2: level, stroke: `var(--c${look})` }),
      svg("text", { x: width - right + 16, y: level + 4, style: `fill:var(--c${look});font-weight:600` }, name),
    ];
  });
  const rest = bots.filter((bot) => !named.includes(bot)).map((bot) => line(bot, { stroke: "var(--soft)", opacity: 0.25 }));
  show("curve", svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Ratings over time" }, axes, rest, labelled));
}

function drawMatrix() {
  const bots = data.bots.slice(0, data.matrix.length);
  const many = bots.length > 10;
  const reach = Math.max(...data.matrix.map((row) => Math.max(...row.map((cell) => Math.abs(cell?.[0] ?? 0))))) || 1;
  const rows = bots.map((bot, row) => {
    const cells = data.matrix[row].map((cell, column) => {
      if (!cell) return html("td", { title: row !== column && "They were never opponents" }, row === column ? "╲" : "·");
      const [lead, games] = cell;
      const tint = `background:color-mix(in srgb,var(--${lead < 0 ? "bad" : "good"}) ${Math.round(55 * Math.sqrt(Math.abs(lead) / reach))}%,transparent)`;
      const title = `${bot.name} against ${bots[column].name}: ${signed(lead, 1)} a game over ${counted(games, "game")}`;
      return html("td", { style: tint, title, "data-sign": lead ? signed(lead, 1)[0] : "" }, signed(lead, many && reach > 20 ? 0 : 1));
    });
    return html("tr", {}, html("th", { class: "name", scope: "row" }, html("small", {}, `${bot.rank} `), bot.name), cells);
  });
  const names = bots.map((bot) => html("th", { scope: "col", title: bot.name }, html("span", {}, many ? `${bot.rank} ${bot.name}` : bot.name)));
  show("grid", table([html("th"), names], rows));
  byId("grid").classList.toggle("many", many);
  byId("compact-label").hidden = !many;
  byId("compact").onchange = ({ target }) => byId("grid").classList.toggle("compact", target.checked);
  const cut = bots.length < data.bots.length ? ` The first ${bots.length} bots are shown.` : "";
  show("grid-note", `Points a game by which the row's bot beat the column's, when they were opponents.${cut}`);
}

const panel = (title, ...children) => html("div", { class: "panel pad" }, html("h3", {}, title), children);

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
  // A lean smaller than two standard errors may be luck.
  const verdict = Math.abs(short - over) <= 2 * Math.sqrt(short + over) ? "It has no clear lean" : short > over ? "It overbids" : "It underbids";
  const detail = `it takes fewer tricks than it bid in ${share(short)} of deals and more in ${share(over)}`;
  return html("p", { style: "margin:0" }, html("b", {}, verdict), `: ${detail}. On average, tricks less bid is ${signed(bot.surplus, 2)}.`);
}

function replayLink(game, deal, text) {
  return hasReplay(game) ? html("a", { href: linkTo({ game, deal, move: 0, seat: null }) }, text) : `${text} (not in this page)`;
}

function drawBot(bot) {
  const seatLabel = (after) => (after === 0 ? "eldest" : after === data.players - 1 ? "dealer" : `${after + 1}${["nd", "rd"][after - 1] ?? "th"}`);
  const worst = bot.worst.map((deal) => html("li", {},
    replayLink(deal.game, deal.deal, `Game ${deal.game}, deal ${deal.deal + 1}`),
    `: ${deal.bid === null ? "" : `bid ${deal.bid}, `}took ${deal.won} of ${deal.cards} and scored ${deal.score}. `,
    html("small", {}, `The same cards scored ${deal.usual.toFixed(1)} in the block's other games.`)));
  const faults = bot.faults.map((fault, number) => html("details", { open: number === 0 && "" },
    html("summary", {}, html("b", {}, `${fault.kind}: `), fault.message),
    fault.traceback && html("pre", {}, fault.traceback),
    fault.output && ["Its last output:", html("pre", {}, fault.output)],
    replayLink(fault.game, fault.deal, `Game ${fault.game}, deal ${fault.deal + 1}`), ". To reproduce it:", html("pre", {}, fault.command)));
  const bids = bot.bySize.length > 0;
  show("bot",
    html("dl", { class: "figures" }, bot.summary.map(([name, value]) => html("div", { class: "panel" }, html("dt", {}, name), html("dd", {}, value)))),
    html("div", { class: "pair" },
      bids && panel("Bids made, by hand size", bidBars(bot.bySize, (size) => counted(size, "card"))),
      html("div", { class: "stack" },
        bids && panel("Bids made, by seat", bidBars(bot.bySeat, seatLabel)),
        bids && panel("Overbids and underbids", leaning(bot)),
        worst.length > 0 && panel("Worst deals", html("ol", {}, worst)))),
    bot.error && panel("It could not be loaded", html("pre", {}, bot.error)),
    faults.length > 0 && panel("Faults, the first of each sort", faults));
}
