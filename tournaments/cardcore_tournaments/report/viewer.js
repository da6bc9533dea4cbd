// The replay viewer. `place` says what is on the table; `move` counts the deal's moves already made.
const place = { game: 0, deal: 0, move: 0, seat: null };
const unpacked = new Map();
const words = (text) => (text ? text.split(" ") : []);
const blockOf = (game) => Math.floor(game / data.players);
const hasReplay = (game) => blockOf(game) in data.blocks;
const currentGame = () => unpacked.get(blockOf(place.game))?.[place.game % data.players];

function linkTo({ game, deal, move, seat }) {
  return `#game=${game}&deal=${deal + 1}&move=${move}${seat === null ? "" : `&seat=${seat}`}`;
}

async function unpack(block) {
  if (!unpacked.has(block)) {
    const bytes = Uint8Array.from(atob(data.blocks[block]), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(block, await new Response(stream).json());
  }
  return unpacked.get(block);
}

function remove(cards, card) {
  if (cards.includes(card)) cards.splice(cards.indexOf(card), 1);
}

/** The table after `moves` moves. A finished trick stays in view until the next card. */
function sceneAt(deal, moves) {
  let scene = { hands: deal.dealt.map(words), bids: deal.bids.map(() => null) };
  let trick = [];
  let tricks = 0;
  for (let number = 0; number <= moves && number < deal.steps.length; number++) {
    const [seat, question, answer, before] = deal.steps[number];
    if (before) scene = { ...before, hands: before.hands.map(words), sees: before.sees?.map((row) => row.map(words)) };
    if (number === moves) break;
    if (question === "call") trick.at(-1).call = answer;
    if (question !== "play" || !deal.winners.length) continue;
    if (trick.length === data.players) [trick, tricks] = [[], tricks + 1];
    trick.push({ seat, card: answer });
    for (const cards of [scene.hands[seat], ...(scene.sees ?? []).map((row) => row[seat])]) remove(cards, answer);
  }
  const finished = trick.length === data.players && deal.steps[moves]?.[1] !== "call";
  const winners = deal.winners.slice(0, tricks + finished);
  const won = range(data.players).map((seat) => winners.filter((winner) => winner === seat).length);
  return { ...scene, trick, won, winner: finished ? winners.at(-1) : null };
}

function handFor(scene, owner) {
  const hand = scene.hands[owner];
  if (place.seat === null) return hand;
  const seen = scene.sees ? [...scene.sees[place.seat][owner]] : owner === place.seat ? [...hand] : [];
  // Known cards come last, so that their places in the hand give nothing away.
  const known = hand.filter((card) => seen.includes(card) && !remove(seen, card));
  return [...Array(hand.length - known.length), ...known];
}

function seatName(game, seat) {
  const name = game.seats[seat];
  return game.seats.indexOf(name) === game.seats.lastIndexOf(name) ? name : `${name} [${seat}]`;
}

function drawSeat(game, deal, scene, seat) {
  const facts = [
    scene.bids[seat] !== null && `bid ${scene.bids[seat]}`,
    `took ${scene.won[seat]}`,
    seat === deal.dealer && "dealer",
    data.sides.length < data.players && `side ${data.sides.findIndex((side) => side.includes(seat)) + 1}`,
  ];
  return html(
    "div",
    { class: deal.steps[place.move]?.[0] === seat ? "seat turn" : "seat", "data-seat": seat },
    html("div", { class: "plate" }, html("b", {}, seatName(game, seat)), facts.filter(Boolean).join(" · ")),
    html("div", { class: "hand" }, handFor(scene, seat).map((card) => drawCard(card))),
  );
}

function drawFelt(game, deal, scene) {
  const { players } = data;
  const bottom = place.seat ?? 0;
  // From the bottom of the screen, clockwise.
  const ring = range(players).map((step) => (bottom + (data.clockwise ? step : players - step)) % players);
  const side = Math.floor((players + 1) / 4) || Math.floor((players - 1) / 2);
  const seats = (name, list) => html("div", { class: name }, list.map((seat) => drawSeat(game, deal, scene, seat)));
  const played = scene.trick.map(({ seat, card, call }) => {
    const angle = (2 * Math.PI * ring.indexOf(seat)) / players;
    const style = `left:${50 - 32 * Math.sin(angle)}%;top:${50 + 28 * Math.cos(angle)}%`;
    const label = [call, seat === scene.winner && "wins"].filter(Boolean).join(", ");
    const look = `played${seat === scene.winner ? " wins" : ""}${Math.cos(angle) < -0.1 ? " upper" : ""}`;
    return html("div", { class: look, style }, drawCard(card), label && html("span", { class: "chip" }, label));
  });
  const trump = SUITS[scene.trump];
  const chips = [
    `Deal ${place.deal + 1} of ${game.deals.length}`,
    counted(deal.cards, "card"),
    trump ? `Trump: ${trump.sign}\ufe0e ${trump.name}` : deal.steps[place.move]?.[1] === "trump" ? "Trump to be chosen" : "No trump",
    scene.call && `Bids ${sum(scene.bids)}: ${scene.call}`,
  ];
  show(
    "felt",
    html("div", { class: "info" }, scene.turned && drawCard(scene.turned), chips.map((text) => text && html("span", { class: "chip" }, text))),
    seats("north", ring.slice(1 + side, players - side)),
    seats("west", ring.slice(1, 1 + side).reverse()),
    html("div", { class: "centre" }, played),
    seats("east", ring.slice(players - side)),
    seats("south", [bottom]),
  );
}

function caption(game, deal, scene) {
  if (!place.move) return `${seatName(game, deal.dealer)} deals.`;
  const [seat, question, answer] = deal.steps[place.move - 1];
  const open = place.seat === null || place.seat === seat;
  const said = {
    bid: open || scene.bids[seat] !== null ? `bids ${answer}` : "makes a sealed bid",
    play: `plays ${deal.winners.length ? cardText(answer) : answer}`,
    call: `calls ${answer}`,
    trump: `chooses ${SUITS[answer]?.name ?? "no trump"}`,
    pass: `passes ${open ? cardText(answer) : "a card"}`,
  }[question];
  const number = sum(game.deals.slice(0, place.deal).map((earlier) => earlier.steps.length)) + place.move - 1;
  const fault = game.faults.find(([move, faulty]) => move === number && faulty === seat);
  return [
    `${seatName(game, seat)} ${typeof said === "string" ? said : `answers ${open ? `${answer} to ` : ""}“${question}”`}.`,
    scene.winner !== null && `${seatName(game, scene.winner)} takes the trick.`,
    fault && `That move was made for it, after a fault: ${fault[2]}`,
  ].filter(Boolean).join(" ");
}

function record(deal, seat) {
  const [bid, won] = [deal.bids[seat], deal.won[seat]];
  return bid === null ? `${won}` : `${won}/${bid}${bid === won ? "✓" : ""}`;
}

function drawSheet(game, finished) {
  const seats = range(data.players);
  const rows = game.deals.map((deal, number) => {
    const done = number < place.deal + finished;
    const cell = (seat) => html("td", { title: done && signed(deal.scores[seat]) }, done ? [html("small", {}, record(deal, seat)), " ", html("b", {}, deal.totals[seat])] : number === place.deal && "…");
    const link = html("a", { href: linkTo({ ...place, deal: number, move: 0 }) }, number + 1);
    return html("tr", { class: number === place.deal && "now" }, html("td", {}, link), seats.map(cell));
  });
  const names = seats.map((seat) => html("th", { title: seatName(game, seat) }, seatName(game, seat)));
  const key = game.deals.some((deal) => deal.bids[0] !== null) ? "tricks/bid" : "tricks";
  show("sheet", table([html("th", {}, "#"), names], rows, [html("b", {}, "Score sheet "), html("small", {}, `${key}, and total`)]));
  byId("sheet").scrollTop = rows[place.deal].offsetTop - byId("sheet").clientHeight / 2;
}

function drawRotations(deal) {
  const first = blockOf(place.game) * data.players;
  const games = unpacked.get(blockOf(place.game));
  const seats = place.seat === null ? range(data.players) : [place.seat];
  const rows = seats.map((seat) => {
    const cards = words(deal.dealt[seat]).map((card) => html("span", { class: isRed(card) && "red" }, cardText(card)));
    const cells = games.map((game, rotation) => {
      const same = game.deals[place.deal];
      const attributes = { class: first + rotation === place.game && "now" };
      if (!same) return html("td", attributes, html("small", {}, "had ended"));
      const href = linkTo({ ...place, game: first + rotation, move: Math.min(place.move, same.steps.length) });
      const bid = same.bids[seat] === null ? "" : `bid ${same.bids[seat]}, `;
      const result = html("small", {}, `${bid}took ${same.won[seat]}: `);
      return html("td", attributes, html("a", { href }, game.seats[seat]), html("br"), result, html("b", {}, signed(same.scores[seat])));
    });
    return html("tr", {}, html("th", { class: "holding", scope: "row" }, cards), cells);
  });
  show("rotations", table([html("th", {}, "Cards dealt"), games.map((_, rotation) => html("th", {}, `Game ${first + rotation}`))], rows));
}

function draw() {
  const game = currentGame();
  const clamp = (value, most) => Math.min(Math.max(Math.trunc(value) || 0, 0), most);
  place.deal = clamp(place.deal, game.deals.length - 1);
  const deal = game.deals[place.deal];
  place.move = clamp(place.move, deal.steps.length);
  place.seat = place.seat === null ? null : clamp(place.seat, data.players - 1);
  const scene = sceneAt(deal, place.move);
  const finished = place.move === deal.steps.length;
  drawFelt(game, deal, scene);
  drawSheet(game, finished);
  drawRotations(deal);
  show("caption", caption(game, deal, scene));
  show("deal-choice", game.deals.map((each, number) => option(number, `Deal ${number + 1}: ${counted(each.cards, "card")}`)));
  show("seat-choice", option("", "All hands open"), game.seats.map((_, seat) => option(seat, `As ${seatName(game, seat)} saw it`)));
  byId("scrub").max = deal.steps.length;
  const values = { "game-choice": place.game, "deal-choice": place.deal, "seat-choice": place.seat ?? "", scrub: place.move };
  for (const [id, value] of Object.entries(values)) byId(id).value = value;
  const last = place.deal === game.deals.length - 1;
  const ends = { back: !place.deal && !place.move, "previous-deal": !place.deal, forward: last && finished, "next-deal": last };
  for (const [id, ended] of Object.entries(ends)) byId(id).disabled = ended;
  byId("permalink").href = linkTo(place);
}

async function go(change, remember = true) {
  const game = change.game ?? place.game;
  const missing = !hasReplay(game);
  byId("replay-missing").hidden = !missing;
  if (missing) {
    show("replay-missing", `Game ${game} is not in this page. Write the report again with --replay ${game}.`);
    return;
  }
  if (!unpacked.has(blockOf(game))) await unpack(blockOf(game));
  Object.assign(place, change);
  draw();
  if (remember) history.replaceState(null, "", linkTo(place));
}

function step(by) {
  const { deals } = currentGame();
  const move = place.move + by;
  if (move < 0 && place.deal > 0) go({ deal: place.deal - 1, move: Infinity });
  else if (move > deals[place.deal].steps.length && place.deal + 1 < deals.length) go({ deal: place.deal + 1, move: 0 });
  else go({ move });
}

async function startViewer() {
  const games = Object.keys(data.blocks).flatMap((block) => range(data.players).map((rotation) => block * data.players + rotation));
  if (!games.length) {
    byId("viewer").hidden = document.querySelector("#replay .choices").hidden = true;
    return;
  }
  show("game-choice", games.map((game) => option(game, `Game ${game}`)));
  await go({ game: games[0] }, false);
  const skip = (by) => currentGame().deals[place.deal + by] && go({ deal: place.deal + by, move: 0 });
  byId("back").onclick = () => step(-1);
  byId("forward").onclick = () => step(1);
  byId("previous-deal").onclick = () => skip(-1);
  byId("next-deal").onclick = () => skip(1);
  byId("scrub").oninput = ({ target }) => go({ move: Number(target.value) });
  byId("game-choice").onchange = ({ target }) => go({ game: Number(target.value), deal: 0, move: 0 });
  byId("deal-choice").onchange = ({ target }) => go({ deal: Number(target.value), move: 0 });
  byId("seat-choice").onchange = ({ target }) => go({ seat: target.value ? Number(target.value) : null });
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // Elsewhere the arrows have their own work, in a list or a table that scrolls.
    if (!by || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("#bot-choice, #grid")) return;
    event.preventDefault();
    (event.shiftKey ? skip : step)(by);
  });
}
