// Runs the replay viewer. `place` says what is on the table: `move` counts the deal's moves made so far, and a null `seat` opens all hands.
const place = { event: "", game: null, deal: 0, move: 0, seat: null };
const VIEWER_KEYS = ["event", "game", "deal", "move", "seat", "pile"];
const embedded = data.events.flatMap((event) => event.games.map((game) => ({ event: event.name, game })));
const unpacked = new Map();
/** A page may add advice on moves. Each item has the place `at` just before a move, and `draw(shown)`, which returns the `advice` that table.js describes. */
const adviceOnMoves = [];
let viewerUsed = false;
// The bot that the reader was watching before choosing a game in which it did not play.
let absentBot = null;

const eventNamed = (name) => data.events.find((event) => event.name === name);
const embeddedAt = ({ event, game }) => embedded.findIndex((own) => own.event === event && own.game === game);
const packedBlock = ({ event, game }) => eventNamed(event).blocks[Math.floor(game / eventNamed(event).players)];
const currentGame = () => unpacked.get(packedBlock(place))[place.game];
const firstDeal = (deals) => Math.max(deals.findIndex((deal) => !deal.omitted), 0);
const addressOf = ({ event, game, deal, move, seat }) => ({ event, game, deal: deal + 1, move, seat });
const linkTo = (at) => hashOf(addressOf(at));
const gameName = ({ event, game }, noun = "Game") => (event && data.events.length > 1 ? `${isolate(event)}, game ${game}` : `${noun} ${game}`);

function replayLink(at) {
  const text = `${gameName(at)}, deal ${at.deal + 1}`;
  return embeddedAt(at) >= 0 ? html("a", { href: linkTo(at) }, text) : `${text} (not in this page)`;
}

/** Decompress the block of a place, unless that has been done, and return the place's game. */
async function unpack(at) {
  const packed = packedBlock(at);
  if (!unpacked.has(packed)) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const block = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
    for (const game of Object.values(block)) game.short = withSeats(shortNames(game.seats));
    unpacked.set(packed, block);
  }
  return unpacked.get(packed)[at.game];
}

/** Return the `shown` of a place, from which the table, the caption and the sheet are drawn. */
function shownAt(at) {
  const block = unpacked.get(packedBlock(at));
  const game = block[at.game];
  const deal = game.deals[at.deal];
  const scene = sceneAt(deal, at.move, at.seat);
  const shown = {
    event: eventNamed(at.event), block, game, deal, scene, viewer: at.seat, names: game.short, fullNames: withSeats(game.seats),
    dealCount: game.deals.length, dealLink: (number) => linkTo({ ...at, deal: number, move: 0 }), redraw: () => go({}),
  };
  const advice = adviceOnMoves.find((item) => ["event", "game", "deal", "move"].every((key) => item.at[key] === at[key]));
  return { ...shown, advice: advice?.draw(shown) };
}

function drawControls({ game, deal, scene, names }) {
  show("deal-choice", game.deals.map((each, number) => option(number, `Deal ${number + 1}: ${each.cards}`)));
  show("seat-choice", option("", "All hands open"), names.map((name, seat) => option(seat, `As ${isolate(name)} saw it`)));
  byId("scrub").max = deal.steps.length;
  const values = { "game-choice": embeddedAt(place), "deal-choice": place.deal, "seat-choice": place.seat ?? "", scrub: place.move };
  for (const [id, value] of Object.entries(values)) byId(id).value = value;
  const last = place.deal === game.deals.length - 1;
  const ends = { back: !place.deal && !place.move, "previous-deal": !place.deal, forward: last && scene.ended, "next-deal": last };
  // A disabled button would lose the focus, and with it the arrow keys.
  for (const [id, ended] of Object.entries(ends)) byId(id).setAttribute("aria-disabled", ended);
  byId("permalink").href = hashOf({ ...addressOf(place), pile: spreadPile });
}

function draw() {
  useDeck(eventNamed(place.event).deck);
  const shown = shownAt(place);
  drawControls(shown);
  show("caption", caption(shown));
  drawFelt(shown);
  drawSheet(shown);
  drawRotations(shown);
  coverSecrets();
}

/** Change the place, redraw, and update the address. The new place's game must already be unpacked. */
function go(change) {
  Object.assign(place, change);
  viewerUsed = true;
  draw();
  remember("replay");
}

function step(by) {
  const { deals } = currentGame();
  const move = place.move + by;
  if (move >= 0 && move <= deals[place.deal].steps.length) go({ move });
  else if (deals[place.deal + by]) go({ deal: place.deal + by, move: by > 0 ? 0 : deals[place.deal + by].steps.length });
}

const skip = (by) => currentGame().deals[place.deal + by] && go({ deal: place.deal + by, move: 0 });

/** Show another game through the eyes of the same bot, whose seat changes from game to game. */
async function chooseGame(at) {
  const { seats, deals } = await unpack(at);
  const bot = currentGame().seats[place.seat] ?? absentBot;
  const seat = seats[place.seat] === bot ? place.seat : seats.indexOf(bot);
  go({ ...at, deal: firstDeal(deals), move: 0, seat: seat < 0 ? null : seat });
  absentBot = seat < 0 ? bot : null;
  if (absentBot !== null) notify(`${isolate(bot)} did not play in this game, so all hands are open.`);
}

/** Return the game that the address names. If the page does not have that game, say why and return null. */
function gameIn(params) {
  const event = eventNamed(params.get("event") ?? data.events[0]?.name);
  if (!event?.count) return notify("The address names a game that this page does not have.") ?? null;
  const at = { event: event.name, game: numberIn(params, "game", 0, event.count - 1, null) };
  if (at.game === null) return null;
  if (embeddedAt(at) >= 0) return at;
  notify(`${gameName(at)} is not in this page.${data.canEmbed ? ` Write the report again with --replay ${at.game}.` : ""}`);
  return null;
}

async function readPlace(params) {
  const asked = params.has("game") ? gameIn(params) : embedded[0];
  if (!embedded.length) return;
  const hash = address;
  const at = asked ?? embedded[0];
  const { deals, seats } = await unpack(at);
  if (hash !== address) return;
  const number = (key, least, most, otherwise) => (asked ? numberIn(params, key, least, most, otherwise) : otherwise);
  const deal = number("deal", 1, deals.length, firstDeal(deals) + 1) - 1;
  Object.assign(place, at, { deal, move: number("move", 0, deals[deal].steps.length, 0), seat: number("seat", 0, seats.length - 1, null) });
  spreadPile = params.get("pile");
  viewerUsed = Boolean(asked) && VIEWER_KEYS.some((key) => params.has(key));
  absentBot = null;
  draw();
}

/** Give the table the arrow keys. Unless the reader is `returning` to a scroll position, bring any advice into view with its hand. */
function visitViewer(returning) {
  byId("stage").focus({ preventScroll: true });
  if (!returning) document.querySelector(".seat:has(.advice)")?.scrollIntoView({ block: "nearest" });
}

addressParts.push({
  keys: VIEWER_KEYS,
  section: "replay",
  read: readPlace,
  write: () => (viewerUsed ? { ...addressOf(place), pile: spreadPile } : {}),
  visit: visitViewer,
});

byId("viewer").hidden = document.querySelector("#replay .choices").hidden = !embedded.length;
show("game-choice", embedded.map((at, number) => option(number, gameName(at))));
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("previous-deal").onclick = () => skip(-1);
byId("next-deal").onclick = () => skip(1);
byId("scrub").oninput = ({ target }) => go({ move: Number(target.value) });
byId("deal-choice").onchange = ({ target }) => go({ deal: Number(target.value), move: 0 });
byId("seat-choice").onchange = ({ target }) => {
  absentBot = null;
  go({ seat: target.value ? Number(target.value) : null });
};
byId("game-choice").onchange = ({ target }) => chooseGame(embedded[target.value]);
// The arrow keys step through moves only while the table or its buttons have the focus. Elsewhere they scroll, or choose from a list.
byId("stage").onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  (event.shiftKey ? skip : step)(by);
};
