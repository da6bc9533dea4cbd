// Draws each bot's rating over the run.
const DASHES = ["", "7 4", "2 3", "10 3 2 3", "4 4", "14 4"];

function niceStep(span, most) {
  const unit = 10 ** Math.floor(Math.log10(span / most));
  return unit * [1, 2, 5, 10].find((multiple) => span / (unit * multiple) <= most);
}

function drawCurve(chosen) {
  const played = data.bots.filter((bot) => bot.played);
  // A benched bot would set the scale for all, so it is drawn only when it is chosen.
  const bots = played.filter((bot) => !bot.benched || bot === chosen);
  if (!bots.length) return show("curve", played.length ? "Every bot that played is benched." : "No games have been played yet.");
  const games = data.curveGames.at(-1);
  const width = Math.max(byId("curve").clientWidth - 30, 280);
  const [height, left, right, foot] = [300, 30, 16, 38];
  const ratings = bots.map((bot) => [25, ...bot.curve]);
  const low = Math.min(...ratings.map((curve) => Math.min(...curve))) - 1;
  const high = Math.max(...ratings.map((curve) => Math.max(...curve))) + 1;
  const x = (count) => left + ((width - left - right) * count) / games;
  const y = (mu) => 8 + ((height - foot - 8) * (high - mu)) / (high - low);
  const ticks = (from, to, gap) => range(Math.floor(to / gap) - Math.ceil(from / gap) + 1).map((n) => (Math.ceil(from / gap) + n) * gap);
  const axes = [
    ...ticks(low, high, niceStep(high - low, 6)).map((mu) => [
      svg("line", { x1: left, x2: width - right, y1: y(mu), y2: y(mu), stroke: "var(--line)" }),
      svg("text", { x: left - 6, y: y(mu) + 4, "text-anchor": "end" }, `${+mu.toFixed(1)}`),
    ]),
    ticks(0, games, Math.max(niceStep(games, width / 130), 1)).map((count) =>
      svg("text", { x: x(count), y: height - foot + 17, "text-anchor": "middle" }, count.toLocaleString("en"))),
    svg("text", { x: x(games / 2), y: height - 2, "text-anchor": "middle" }, "Games played in the tournament"),
  ];
  const line = (bot, look) => {
    const points = [[0, 25], ...bot.curve.map((mu, n) => [data.curveGames[n], mu])].map(([count, mu]) => `${x(count)},${y(mu)}`);
    return svg("polyline", { points: points.join(" "), fill: "none", "stroke-linejoin": "round", ...look }, svg("title", {}, bot.name));
  };
  const named = bots.slice(0, DASHES.length);
  if (chosen.played && !named.includes(chosen)) named[named.length - 1] = chosen;
  const look = (bot) => ({ stroke: `var(--c${named.indexOf(bot)})`, "stroke-width": 2.2, "stroke-dasharray": DASHES[named.indexOf(bot)] });
  const rest = bots.filter((bot) => !named.includes(bot)).map((bot) => line(bot, { stroke: "var(--soft)", opacity: 0.25 }));
  const key = named.map((bot) => html("span", {}, svg("svg", { viewBox: "0 0 30 6" }, svg("line", { x2: 30, y1: 3, y2: 3, ...look(bot) })), botLink(bot)));
  show(
    "curve",
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Ratings over time" }, axes, rest, named.map((bot) => line(bot, look(bot)))),
    html("p", { class: "legend" }, key),
    bots.length < played.length && html("p", { class: "note" }, "A benched bot is drawn only while it is selected in the section “Bots”."),
  );
}
