// Shortens names for narrow places, keeping the part in which they differ.
const SHORT_NAME = 16;
const NAME_START = 4;
// A letter with its accents, or an emoji of several code points, must not be cut in two.
const lettersOf = (name) => [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment);

function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function shortened(letters, others) {
  if (letters.length <= SHORT_NAME) return letters.join("");
  const differs = Math.max(0, ...others.map((other) => sharedLength(letters, other)));
  if (differs < SHORT_NAME - 4) return `${letters.slice(0, SHORT_NAME - 1).join("")}…`;
  const room = SHORT_NAME - NAME_START - 1;
  const from = Math.min(differs - 4, letters.length - room);
  const to = from + room < letters.length ? from + room - 1 : letters.length;
  return `${letters.slice(0, NAME_START).join("")}…${letters.slice(from, to).join("")}${to < letters.length ? "…" : ""}`;
}

/** Return a short form of each name. Two different names whose short forms would be equal stay whole. */
function shortNames(names) {
  const spelt = new Map(names.map((name) => [name, lettersOf(name)]));
  const short = names.map((name) => shortened(spelt.get(name), [...spelt.values()].filter((other) => other !== spelt.get(name))));
  return names.map((name, place) => (names.some((other, at) => other !== name && short[at] === short[place]) ? name : short[place]));
}

/** Add the seat's number to each name that occurs more than once, to tell copies of a bot apart. */
const withSeats = (names) => names.map((name, seat) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} [${seat}]`));
