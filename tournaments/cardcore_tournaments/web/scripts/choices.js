// Draws the person's hand and offers their legal moves. A choice has a `move`, a `text`, `cards` and `inHand`.
const MOST_LISTED = 24;
/** The places in the hand of the cards that have been tapped to build a combination. */
let selected = [];

function button(key, onclick, attributes, ...children) {
  return Object.assign(html("button", { type: "button", "data-id": key, ...attributes }, children), { onclick });
}

function includesAll(cards, wanted) {
  const left = [...cards];
  return wanted.every((card) => remove(left, card));
}

function choiceText(deal, question, { text }) {
  if (question === "bid") return bidText(deal, text);
  return question === "trump" && text === "none" ? "no trump" : answerText(text);
}

function choiceButton({ deal }, { next, hint }, choice, play) {
  const text = choiceText(deal, next.question, choice);
  const meaning = choice.text.split(" as ")[1];
  const face = choice.cards.length ? [html("span", { class: "fan" }, choice.cards.map((card) => drawCard(card))), meaning && `as ${moveText(meaning)}`] : text;
  const attributes = { class: hint?.move === choice.move && "advised", "data-move": choice.move };
  return button(`move ${choice.move}`, () => play(choice), attributes, face);
}

/** Draw a hand in which no card can be tapped. `marks` gives a class for a card. */
function drawIdleHand({ scene }, marks = () => null) {
  const picked = pickedBy(scene, data.seat);
  show("hand", scene.hands[data.seat].map((card) => html("span", { class: marks(card) }, drawCard(card, card && remove(picked, card) && "picked"))));
}

/** Tapping a card plays it. Where moves have several cards, it narrows the list of moves instead. */
function drawChoices(shown, picture, play, redraw) {
  const { choices, hint } = picture;
  const hand = shown.scene.hands[data.seat];
  const fromHand = choices.filter((choice) => choice.inHand);
  const builds = fromHand.some((choice) => choice.cards.length > 1 || choice.text.includes(" as "));
  const wanted = selected.map((place) => hand[place]);
  const fitting = (cards) => fromHand.filter((choice) => includesAll(choice.cards, cards));
  const picked = pickedBy(shown.scene, data.seat);
  const cardButton = (card, place) => {
    const isSelected = selected.includes(place);
    const isPicked = card && remove(picked, card);
    const [first] = isPicked ? [] : fitting(isSelected ? wanted : [...wanted, card]);
    const toggle = () => {
      selected = isSelected ? selected.filter((other) => other !== place) : [...selected, place];
      redraw();
    };
    const attributes = builds ? { "aria-pressed": `${isSelected}` } : { "data-move": first?.move, class: first && hint?.move === first.move && "advised" };
    return button(`card ${place}`, builds ? toggle : () => play(first), { ...attributes, disabled: !first }, drawCard(card, isPicked && "picked"));
  };
  if (fromHand.length) show("hand", hand.map(cardButton));
  else drawIdleHand(shown);

  const isAdvised = (choice) => Number(hint?.move === choice.move);
  const combinations = builds ? fitting(wanted).sort((a, b) => isAdvised(b) - isAdvised(a) || a.cards.length - b.cards.length) : [];
  const listed = [...choices.filter((choice) => !choice.inHand), ...combinations.slice(0, MOST_LISTED)];
  const more = combinations.length - MOST_LISTED;
  show(
    "choices",
    listed.map((choice) => choiceButton(shown, picture, choice, play)),
    more > 0 && html("small", {}, `There are ${more} more. Tap cards in your hand to narrow the list.`),
  );
}
