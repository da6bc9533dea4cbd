// Runs the live table.
const DOUBLE_TAP_MS = 400;
/** The server's latest message: all that this seat knows, and what it may do. */
let picture = null;
/** The turn for which an answer has been sent, so that a second tap does nothing. */
let answered = null;
/** The place in the review of the costly move that is on the table, if any. */
let visited = null;
/** The turn that was last drawn. */
let focusTurn = null;

/** Return what the viewer's scripts draw: the deal in play or, in a review, an earlier moment. */
function shownNow() {
  const costly = picture.review?.moves?.[visited];
  const number = costly?.number ?? picture.sheet.length - picture.ended;
  const standIns = (deal) => {
    const seats = picture.faults.filter((fault) => fault.fatal && fault.deal <= deal).map((fault) => fault.seat);
    return { replaced: seats, movedFor: seats };
  };
  const blank = { dealt: range(data.event.players), bids: [], adjustments: [], faults: [], countsStock: true };
  const deals = picture.sheet.slice(0, number).map((row, deal) => ({ ...blank, ...row, ...standIns(deal) }));
  const deal = { ...blank, ...picture.sheet[number], ...(costly ?? picture).deal, ...standIns(number) };
  const next = costly ? { seat: data.seat, question: costly.question } : picture.next;
  const scene = { ...sceneAt(deal, deal.steps.length, data.seat), ended: !costly && picture.ended, next };
  const game = { seats: picture.names, deals: [...deals, deal] };
  return { event: data.event, game, deal, scene, costly, viewer: data.seat, names: shortNames(picture.names), fullNames: picture.names, redraw: draw };
}

function answer(request) {
  answered = picture.turn;
  send({ ...request, turn: picture.turn });
  draw();
}

function waitingText({ names }, seats) {
  const absent = seats.filter((seat) => picture.absent.includes(seat));
  const why = absent.length ? ` ${seatsText(names, absent)} ${absent.length > 1 ? "are" : "is"} not connected.` : "";
  return seats.length ? `Waiting for ${seatsText(names, seats)}.${why}` : "Waiting…";
}

/** Offer what follows a deal or a game: going on, and the review. */
function drawPause(shown, mayAnswer) {
  const { result, review, unconfirmed } = picture;
  const mustConfirm = unconfirmed.includes(data.seat);
  const visit = (place) => {
    visited = place;
    draw();
  };
  if (shown.costly) return drawCostly(shown, () => visit(null));
  show("prompt", result ? withNames(result, shown.names) : "The deal is over.", !mustConfirm && ` ${waitingText(shown, unconfirmed)}`);
  show("advice", review && reviewText(review));
  show(
    "choices",
    result && !review && button("review", () => send({ type: "review" }), {}, "Review my moves"),
    review?.moves?.map((costly, place) => button(`costly ${place}`, () => visit(place), { class: "costly" }, verdict(costly))),
  );
  Object.assign(byId("ready"), { hidden: !(mustConfirm && mayAnswer), textContent: result ? "Play again" : "Next deal" });
  if (review?.moves?.length) show("hand");
  else drawIdleHand(shown);
}

function drawTray(shown) {
  const { choices, hint, next } = picture;
  const mayAnswer = isConnected() && answered !== picture.turn;
  const isAsked = mayAnswer && choices.length > 0;
  byId("hint").hidden = !isAsked;
  byId("ready").hidden = true;
  byId("tray").classList.toggle("asked", isAsked);
  document.title = `${isAsked ? "Your turn: " : ""}${data.event.name}`;
  if (picture.ended) return drawPause(shown, mayAnswer);
  show("prompt", isAsked ? withNames(picture.prompt, shown.names) : waitingText(shown, next && next.seat !== data.seat ? [next.seat] : []));
  show("advice", isAsked && hint && (hint.pending ? "The search bot is thinking. Its first hint after installing can take a minute." : moveText(hint.text).split("\n").map((sentence) => [html("span", {}, sentence), " "])));
  if (isAsked) return drawChoices(shown, picture, ({ move }) => answer({ type: "move", move }), draw);
  show("choices");
  drawIdleHand(shown);
}

/** Show each seat's total at the seat, so that the score sheet need not be open. */
function drawTotals({ game, scene }) {
  const totals = game.deals.at(scene.ended ? -1 : -2)?.totals ?? [];
  totals.forEach((total, seat) => document.querySelector(`[data-seat="${seat}"] .plate`).append(" · ", html("span", { class: "total" }, `total ${total}`)));
}

const offers = () => [...byId("tray").querySelectorAll("#ready:not([hidden]), #choices button, #hand button:enabled")];

function draw() {
  const focused = document.activeElement;
  const shown = shownNow();
  show("caption", caption(shown));
  drawFelt(shown);
  drawTotals(shown);
  drawTray(shown);
  // Where the table does not fit, the latest cards matter most. They lie just above the person's own seat.
  if (shown.scene.trick.length || shown.scene.to_beat) document.querySelector(".south .seat").scrollIntoView({ block: "nearest" });
  document.querySelector('[data-open="history"]').textContent = shown.deal.inTricks ? "Last trick" : "Moves";
  if (byId("history-dialog").open) drawHistory(shown, picture);
  if (byId("scores-dialog").open) drawScores(shown, picture);
  // Drawing replaces the buttons. The focus never jumps to another move, where a held key would play it.
  const successor = picture.turn === focusTurn && offers().find((offer) => offer.dataset.id === focused.dataset.id);
  if (!focused.isConnected || focused.hidden) (successor || byId("tray")).focus({ preventScroll: true });
  focusTurn = picture.turn;
}

function faultText({ seat, kind, fatal }) {
  const what = { timeout: "took too long", illegal: "made an illegal move", memory: "used too much memory", crash: "crashed" }[kind] ?? "raised an error";
  return withNames(`The bot ${seatSign(seat)} ${what}. ${fatal ? "A stand-in plays the rest of its game." : "The game goes on."}`, picture.names);
}

function receive(latest) {
  const [known, turn] = [picture?.faults.length ?? latest.faults.length, picture?.turn];
  picture = latest;
  if (picture.turn !== turn) [selected, visited] = [[], null];
  if (picture.faults.length > known) notify(faultText(picture.faults.at(-1)), 5);
  draw();
  document.body.classList.add("ready");
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
  const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const all = offers();
  if (by && all.length) {
    const place = all.indexOf(document.activeElement);
    all.at(place < 0 ? Math.min(by, 0) : (place + by) % all.length).focus();
    event.preventDefault();
  }
  const tool = [...document.querySelectorAll("[data-key]:not([hidden])")].find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (tool) event.preventDefault();
  tool?.click();
}

for (const opener of document.querySelectorAll("[data-open]")) {
  opener.onclick = () => {
    if (!picture) return;
    byId("name").value = picture.names[data.seat];
    byId(`${opener.dataset.open}-dialog`).showModal();
    byId("name").select();
    draw();
  };
}
for (const closer of document.querySelectorAll("[data-close]")) closer.onclick = () => closer.closest("dialog").close();
byId("hint").onclick = () => send({ type: "hint", turn: picture.turn });
byId("ready").onclick = () => answer({ type: "ready" });
// The second tap of a double tap would land on whatever the first has brought up, such as the next move.
byId("tray").addEventListener("click", ({ target, detail }) => {
  const isSelecting = target.closest("[aria-pressed]");
  if (!detail || isSelecting || !target.closest("button")) return;
  byId("tray").classList.add("resting");
  setTimeout(() => byId("tray").classList.remove("resting"), DOUBLE_TAP_MS);
});
byId("name-form").onsubmit = (event) => {
  event.preventDefault();
  send({ type: "name", name: byId("name").value });
  byId("name-dialog").close();
};
addEventListener("keydown", onKey);
byId("felt").classList.toggle("many", data.event.players > 5);
useDeck(data.event.deck);
connect(receive, () => {
  answered = null;
  if (picture) draw();
});
