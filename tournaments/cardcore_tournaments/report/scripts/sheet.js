// Draws the score sheet of a game, as far as it has been played.
const hadFault = (deal, seat) => deal.movedFor.includes(seat);
const FAULT_NOTE = "† Moves were made for the bot, after a fault.";

/** Return the small figure above a seat's total: its tricks and bid, or its score for the deal. */
function record(event, deal, seat) {
  const [bid, won] = [deal.bids[seat], deal.won[seat]];
  if (deal.void) return "void";
  if (!deal.inTricks || (deal.points && bid === null)) return event.lowestWins ? `${deal.scores[seat]}` : signed(deal.scores[seat]);
  const side = event.sides.find((seats) => seats.includes(seat));
  const made = deal.exact && sum(side.map((partner) => deal.won[partner] - deal.bids[partner])) === 0;
  return bid === null ? `${won}` : `${won}/${bid}${made ? "✓" : ""}`;
}

function sheetKey(event, deals) {
  const played = deals.filter((deal) => deal.inTricks && !deal.void);
  if (played.some((deal) => deal.bids.some((bid) => bid !== null))) return "tricks/bid";
  return !played.every((deal) => deal.points) ? "tricks" : event.lowestWins ? "penalty points" : "score";
}

/** While the sheet is too wide, first wrap the names, then turn them on end, and then narrow the columns. */
function fitSheet() {
  const sheet = byId("sheet");
  const remedies = ["wrapped", "upright", "crowded"];
  sheet.classList.remove(...remedies);
  for (const remedy of remedies) sheet.classList.toggle(remedy, sheet.scrollWidth > sheet.clientWidth);
}

// Fitting changes the sheet's size, which an observer may not do within its own callback.
const sheetResizes = new ResizeObserver(() => requestAnimationFrame(fitSheet));

/** Draw the sheet in `#sheet`. The optional `dealLink(number)` returns the address of a deal. */
function drawSheet({ event, game, deal: current, scene, names, fullNames, dealLink }) {
  const now = game.deals.indexOf(current);
  const seats = range(event.players);
  const done = game.deals.slice(0, now + scene.ended);
  const rows = game.deals.flatMap((deal, number) => {
    const figures = (seat) => [html("small", {}, record(event, deal, seat), hadFault(deal, seat) && "†"), " ", html("b", {}, deal.totals[seat])];
    const cells = seats.map((seat) => html("td", {}, number < done.length ? figures(seat) : number === now && "…"));
    const link = dealLink ? html("a", { href: dealLink(number) }, number + 1) : number + 1;
    const adjustments = (number < done.length ? deal.adjustments : []).map(([name, added]) => {
      const gainers = seats.filter((seat) => added[seat]).map((seat) => html("span", {}, named(names[seat]), ` ${scoreText(event, added[seat])}`));
      return html("tr", { class: "adjustment" }, html("td", { colspan: seats.length + 1 }, "For ", named(name), ": ", gainers.flatMap((gainer, n) => [n > 0 && ", ", gainer])));
    });
    return [html("tr", { class: number === now && "now" }, html("td", {}, link), cells), ...adjustments];
  });
  const headings = seats.map((seat) => html("th", { title: fullNames[seat] }, html("span", {}, named(names[seat]))));
  const faulty = done.some((deal) => seats.some((seat) => hadFault(deal, seat)));
  const key = html("small", {}, `${sheetKey(event, game.deals)}, and total. `, faulty && FAULT_NOTE);
  const sheet = byId("sheet");
  const before = sheet.textContent;
  show("sheet", table([html("th", {}, "#"), headings], rows, [html("b", {}, "Score sheet "), key]));
  // Measuring is slow, and most moves leave the sheet as it was.
  if (sheet.textContent !== before) fitSheet();
  sheetResizes.observe(sheet);
  requestAnimationFrame(() => {
    sheet.scrollTop = sheet.querySelector(".now").offsetTop - (sheet.clientHeight + sheet.querySelector("thead").offsetHeight) / 2;
  });
}
