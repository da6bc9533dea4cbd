// Runs the replay viewer. `place` says what is on the table; `move` counts the deal's moves already made.
const place = { event: "", game: null, deal: 0, move: 0, seat: null };
const embedded = data.events.flatMap((event) => event.games.map((game) => ({ event: event.name, game })));
const unpacked = new Map();
let viewerUsed = false;

const eventNamed = (name) => data.events.find((event) => event.name === name);
const embeddedAt = ({ event, game }) => embedded.findIndex((own) => own.event === event && own.game === game);
const packedBlock = ({ event, game }) => eventNamed(event).blocks[Math.floor(game / eventNamed(event).players)];
const currentGame = () => unpacked.get(packedBlock(place))[place.game];
const firstDeal = (deals) => Math.max(deals.findIndex((deal) => !deal.omitted), 0);
const addressOf = ({ event, game, deal, move, seat }) => ({ event, game, deal: deal + 1, move, seat });
const linkTo = (at) => hashOf(addressOf(at));
const gameName = ({ event, game }) => (event && data.events.length > 1 ? `${event}, game ${game}` : `Game ${game}`);

function replayLink(at) {
  const text = `${gameName(at)}, deal ${at.deal + 1}`;
  return embeddedAt(at) >= 0 ? html("a", { href: linkTo(at) }, text) : `${text} (not in this page)`;
}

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

/** What the table, the caption and the sheet are drawn from. */
function shownAt(at) {
  const block = unpacked.get(packedBlock(at));
  const game = block[at.game];
  const deal = game.deals[at.deal];
  const scene = sceneAt(deal, at.move, at.seat);
  return {
    event: eventNamed(at.event), block, game, deal, scene, viewer: at.seat, names: game.short, fullNames: withSeats(game.seats),
    dealCount: game.deals.length, dealLink: (number) => linkTo({ ...at, deal: number, move: 0 }), redraw: () => go({}),
  };
}

function drawControls({ game, deal, scene, names }) {
  show("deal-choice", game.deals.map((each, number) => option(number, `Deal ${number + 1}: ${each.cards}`)));
  show("seat-choice", option("", "All hands open"), names.map((name, seat) => option(seat, `As ${name} saw it`)));
  byId("scrub").max = deal.steps.length;
  const values = { "game-choice": embeddedAt(place), "deal-choice": place.deal, "seat-choice": place.seat ?? "", scrub: place.move };
  for (const [id, value] of Object.entries(values)) byId(id).value = value;
  const last = place.deal === game.deals.length - 1;
  const ends = { back: !place.deal && !place.move, "previous-deal": !place.deal, forward: last && scene.ended, "next-deal": last };
  // A disabled button would lose the focus, and with it the arrow keys.
  for (const [id, ended] of Object.entries(ends)) byId(id).setAttribute("aria-disabled", ended);
  byId("permalink").href = linkTo(place);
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

/** Change the place within the games that are unpacked. */
function go(change) {
  Object.assign(place, change);
  viewerUsed = true;
  draw();
  remember();
}

function step(by) {
  const { deals } = currentGame();
  const move = place.move + by;
  if (move >= 0 && move <= deals[place.deal].steps.length) go({ move });
  else if (deals[place.deal + by]) go({ deal: place.deal + by, move: by > 0 ? 0 : deals[place.deal + by].steps.length });
}

const skip = (by) => currentGame().deals[place.deal + by] && go({ deal: place.deal + by, move: 0 });

/** The game that the address names, or else null, with a word on why. */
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
  const named = params.has("game") ? gameIn(params) : null;
  if (!embedded.length) return;
  const { hash } = location;
  const at = named ?? embedded[0];
  const { deals, seats } = await unpack(at);
  if (hash !== location.hash) return;
  const number = (key, least, most, otherwise) => (named || !params.has("game") ? numberIn(params, key, least, most, otherwise) : otherwise);
  const deal = number("deal", 1, deals.length, firstDeal(deals) + 1) - 1;
  Object.assign(place, at, { deal, move: number("move", 0, deals[deal].steps.length, 0), seat: number("seat", 0, seats.length - 1, null) });
  spreadPile = params.get("pile");
  viewerUsed = Boolean(named);
  draw();
}

addressParts.push({
  keys: ["event", "game", "deal", "move", "seat", "pile"],
  section: "replay",
  read: readPlace,
  write: () => (viewerUsed ? { ...addressOf(place), pile: spreadPile } : {}),
  visit: () => byId("stage").focus({ preventScroll: true }),
});

byId("viewer").hidden = document.querySelector("#replay .choices").hidden = !embedded.length;
show("game-choice", embedded.map((at, number) => option(number, gameName(at))));
byId("back").onclick = () => step(-1);
byId("forward").onclick = () => step(1);
byId("previous-deal").onclick = () => skip(-1);
byId("next-deal").onclick = () => skip(1);
byId("scrub").oninput = ({ target }) => go({ move: Number(target.value) });
byId("deal-choice").onchange = ({ target }) => go({ deal: Number(target.value), move: 0 });
byId("seat-choice").onchange = ({ target }) => go({ seat: target.value ? Number(target.value) : null });
byId("game-choice").onchange = async ({ target }) => {
  const at = embedded[target.value];
  const { seats, deals } = await unpack(at);
  go({ ...at, deal: firstDeal(deals), move: 0, seat: place.seat < seats.length ? place.seat : null });
};
// Only while the table or its buttons have the focus: elsewhere the arrows scroll, or choose from a list.
byId("stage").onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  (event.shiftKey ? skip : step)(by);
};
