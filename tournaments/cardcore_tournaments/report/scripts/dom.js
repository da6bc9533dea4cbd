// Builds elements. Nothing is ever parsed as HTML, so names and messages stay text.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (![undefined, null, false].includes(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace the content of the element with this id. */
function show(id, ...children) {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
}

function table(headings, rows, caption) {
  const head = html("thead", {}, html("tr", {}, headings));
  return html("table", {}, caption && html("caption", {}, caption), head, html("tbody", {}, rows));
}

// A name in a right-to-left script would reorder the numbers beside it, so that −100 read as 100−, unless it is isolated.
const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** Return a name as an element that leaves the order of the text around it alone. */
const named = (text) => html("bdi", {}, text);
/** Do the same as `named` within a string, for a sentence, a tooltip or an <option>. */
const isolate = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

const option = (value, text) => html("option", { value }, text);
const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const signed = (number, digits = 0) => {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) ? (number < 0 ? "−" : "+") + size : size;
};
const panel = (title, ...children) => html("div", { class: "panel pad" }, html("h3", {}, title), children);
const chip = (text) => text && html("span", { class: "chip" }, text);
