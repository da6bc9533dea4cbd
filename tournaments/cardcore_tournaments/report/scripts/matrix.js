// Draws the head-to-head matrix. Its figures are those of `cardcore standings --pairs`.
// An attribute cannot hold a <bdi>, so these characters keep a right-to-left name apart from the figures beside it.

/** `tint` is the share of the largest lead. Only a lead whose interval excludes zero gets a sign and a colour. */
function leadCell([text, interval, games, clearLead], bot, opponent, tint) {
  const lead = text.replace("-", "−");
  const doubt = clearLead ? "" : interval ? " There is no clear lead." : " There are too few blocks for an interval.";
  const title = `${isolate(bot.name)} against ${isolate(opponent.name)}: ${`${lead} ${interval}`.trim()} points a game, over ${counted(games, "game")}.${doubt}`;
  if (!clearLead) return html("td", { class: "unclear", title }, interval ? "~" : "?", html("small", {}, lead), html("small", {}, interval));
  const style = `background:color-mix(in srgb,var(--${clearLead < 0 ? "bad" : "good"}) ${Math.round(10 + 40 * Math.sqrt(Math.min(tint, 1)))}%,transparent)`;
  return html("td", { style, title, "data-sign": clearLead < 0 ? "−" : "+" }, html("b", {}, lead), html("small", {}, interval));
}

/** Turn the column headings on their side if the matrix does not fit otherwise. */
function fitMatrix() {
  const grid = byId("grid");
  grid.classList.toggle("turned", grid.classList.contains("many"));
  if (grid.scrollWidth > grid.clientWidth) grid.classList.add("turned");
}

function drawMatrix() {
  const bots = data.bots.slice(0, data.matrix.length);
  const many = bots.length > 10;
  const short = shortNames(bots.map((bot) => bot.name));
  const size = (cell) => Math.abs(cell?.[3] ?? 0);
  // A benched bot's large losses would make every other tint pale.
  const sizes = data.matrix.map((cells, row) => cells.map((cell, column) => (bots[row].benched || bots[column].benched ? 0 : size(cell))));
  const reach = Math.max(...sizes.map((row) => Math.max(...row))) || 1;
  const heading = (bot, place, ranked) => html("a", { href: botAddress(bot) }, ranked && html("small", {}, `${bot.rank} `), html("bdi", {}, short[place]));
  const rows = bots.map((bot, row) => {
    const cells = data.matrix[row].map((cell, column) => {
      if (cell) return leadCell(cell, bot, bots[column], size(cell) / reach);
      return html("td", { title: row !== column && "These bots never met as opponents." }, row === column ? "╲" : "·");
    });
    return html("tr", {}, html("th", { class: "name", scope: "row", title: bot.name }, heading(bot, row, true)), cells);
  });
  show("grid", table([html("th"), bots.map((bot, column) => html("th", { scope: "col", title: bot.name }, heading(bot, column, many)))], rows));
  byId("grid").classList.toggle("many", many);
  byId("grid").classList.toggle("tall", bots.length > 20);
  byId("overview-label").hidden = !many;
  fitMatrix();
}

addEventListener("resize", fitMatrix);
