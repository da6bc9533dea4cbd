// Covers text outside the viewer that may name cards which the seat being watched cannot see.
const knownAt = new WeakMap();
const uncovered = new WeakSet();

/** Wrap something that the seat of `at`, a place in a game, knew there. While it is covered, a button offers to uncover it. */
function secret(at, ...children) {
  const content = html("div", { tabindex: -1 }, children);
  const button = html("button", { type: "button" }, "Uncover");
  const cover = html("p", { class: "cover" }, "This is covered because it may name cards that the seat in the replay has not seen. ", button);
  const element = html("div", { class: `secret${isKeptFromViewer(at) ? " covered" : ""}` }, content, cover);
  knownAt.set(element, at);
  button.onclick = () => {
    uncovered.add(at);
    coverSecrets();
    content.focus({ preventScroll: true });
  };
  return element;
}

function isKeptFromViewer(at) {
  if (uncovered.has(at) || place.seat === null || at.event !== place.event || at.deal !== place.deal) return false;
  // Only the games that were dealt the same cards can give anything away.
  const { alike } = eventNamed(at.event);
  if (Math.floor(at.game / alike) !== Math.floor(place.game / alike)) return false;
  return !(at.game === place.game && at.seat === place.seat && at.move <= place.move);
}

function coverSecrets() {
  for (const element of document.querySelectorAll(".secret")) element.classList.toggle("covered", isKeptFromViewer(knownAt.get(element)));
}
