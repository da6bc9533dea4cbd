(places) => places.map((at) => {
  // Returns, for each place of the viewer, the hands and piles, and every card and text on the page outside the rules.
  Object.assign(place, at);
  spreadPile = null;
  draw();
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const cards = (selector, within) => all(`${selector} .card`, within).map((card) => card.dataset.card ?? "?");
  const texts = [];
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return texts.push(node.data);
    if (node.matches("script, #rules, .card, .covered")) return;
    texts.push(node.title ?? "", node.getAttribute("aria-label") ?? "");
    node.childNodes.forEach(read);
  };
  read(document.body);
  const seats = range(currentGame().seats.length);
  const found = {
    hands: seats.map((seat) => cards(`[data-seat="${seat}"] .hand`)),
    laid: cards(".laid"),
    sides: seats.map((seat) => all(`[data-seat="${seat}"] .plate span`).find((fact) => fact.textContent.startsWith("side "))?.textContent ?? null),
    caption: byId("caption").textContent,
    text: texts.join(" "),
    piles: {},
  };
  const drawn = new Set(cards(""));
  for (const name of all(".pile").map((pile) => pile.dataset.pile)) {
    const pile = () => all(".pile").find((each) => each.dataset.pile === name);
    if (pile().querySelector("button")) {
      spreadPile = name;
      drawFelt(shownAt(place));
    }
    // A pile with no known card is drawn as a few backs, so its size is read from its label.
    const own = cards("", pile()).reverse();
    const count = Number(pile().querySelector(".chip").textContent.match(/: (\d+) card/)?.[1] ?? own.length);
    found.piles[name] = own.every((card) => card === "?") ? Array(count).fill("?") : own;
    for (const card of own) drawn.add(card);
  }
  drawn.delete("?");
  return { ...found, cards: [...drawn] };
})
