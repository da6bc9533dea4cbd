// Stores the page's state in its address, so that Back, a reload and a shared link all restore what was on screen.

/**
 * The parts of the page that have state. A part has the address `keys` that it owns, the id of its `section`,
 * `read(params)` to apply an address, `write()` to return its values, and optionally `visit()`, called when a link leads to it.
 */
const addressParts = [];
const TOP = "top";
const [SCROLL_PAUSE_MS, RETRY_MS] = [150, 1000];
// The hash that describes the page. `location.hash` lags behind it while the browser refuses changes.
let address = "";
// The scroll position at which the address's section was chosen, or null while an address is being applied.
let settledAt = null;
let pendingSave;

function notify(text) {
  byId("notice").hidden = !text;
  show("notice", text);
}

/** Return the number that the address has for `key`. Return `otherwise` if the key is absent, or if its value is invalid, which is reported. */
function numberIn(params, key, least, most, otherwise) {
  if (!params.has(key)) return otherwise;
  const text = params.get(key);
  if (/^\d+$/.test(text) && least <= Number(text) && Number(text) <= most) return Number(text);
  notify(`The address asks for ${key} “${isolate(text.slice(0, 20))}”. It must be a number from ${least} to ${most}.`);
  return otherwise;
}

const hashOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value !== null && value !== ""))}`;
const paramsOf = (hash) => new URLSearchParams(hash.slice(1));
const currentHash = (more = {}) => hashOf(Object.assign({}, ...addressParts.map((part) => part.write()), more));
const partNamedBy = (params) => addressParts.find((part) => part.keys.some((key) => params.has(key)));
const urlOf = (hash) => location.href.split("#")[0] + hash;
const topOf = (section) => (byId(section) ?? document.documentElement).getBoundingClientRect().top;

/** Return the id of the section that a hash leads to: its `section`, or that of the first part that it names, or the hash itself, as in `#rules`. */
function sectionIn(hash) {
  const params = paramsOf(hash);
  return params.get("section") || partNamedBy(params)?.section || (!hash.includes("=") && [...params.keys()][0]) || TOP;
}

/** Return the shortest hash that has the state of `hash` and leads to `section`. */
function withSection(hash, section) {
  const params = new URLSearchParams([...paramsOf(hash)].filter(([key]) => addressParts.some((part) => part.keys.includes(key))));
  if (!params.size) return section === TOP ? "" : `#${encodeURIComponent(section)}`;
  if (partNamedBy(params).section !== section) params.set("section", section);
  return `#${params}`;
}

/** Write the address to the current history entry, with the position of its section on the screen. */
function saveAddress() {
  clearTimeout(pendingSave);
  settledAt = scrollY;
  try {
    history.replaceState({ top: topOf(sectionIn(address)) }, "", urlOf(address));
  } catch {
    // Browsers limit the rate of changes, which dragging the slider exceeds. Some throw, and others ignore the call.
  }
  if (location.hash !== address) pendingSave = setTimeout(saveAddress, RETRY_MS);
}

/** Update the address after the reader has used a control in the section with this id. */
function remember(section) {
  notify("");
  address = withSection(currentHash(), section ?? sectionIn(address));
  saveAddress();
}

function sectionOnScreen() {
  if (scrollY < 1) return TOP;
  // A short last section can never be scrolled to the top of the screen.
  const atEnd = scrollY + innerHeight > document.documentElement.scrollHeight - 2;
  const begun = [...document.querySelectorAll("main > section[id]")].filter(({ id }) => atEnd || topOf(id) < innerHeight * 0.4);
  return begun.at(-1)?.id ?? TOP;
}

function rememberScroll() {
  if (settledAt === null) return;
  if (scrollY !== settledAt) address = withSection(address, sectionOnScreen());
  saveAddress();
}

/** Put the page in the state of a hash. `saved` is the state of its history entry, if the reader has been there before. */
async function followAddress(hash, saved) {
  notify("");
  [address, settledAt] = [hash, null];
  for (const part of addressParts) {
    await part.read(paramsOf(hash));
    if (address !== hash) return;
  }
  // Scrolling comes last, because drawing a replay moves everything below it.
  const section = sectionIn(hash);
  if (section !== TOP && !byId(section)) notify(`This page has no section “${isolate(section.slice(0, 20))}”.`);
  if (saved) scrollBy(0, topOf(section) - saved.top);
  else if (byId(section)) byId(section).scrollIntoView();
  else scrollTo(0, 0);
  addressParts.find((part) => part.section === section)?.visit?.(Boolean(saved));
  saveAddress();
}

/** Follow a link within the page. It replaces the state of the part that it names, and keeps that of the others. */
function followLink(event) {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href) return;
  rememberScroll();
  if (!href.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const params = paramsOf(href);
  const cleared = Object.fromEntries((partNamedBy(params)?.keys ?? []).map((key) => [key, null]));
  const hash = withSection(currentHash({ ...cleared, ...Object.fromEntries(params) }), sectionIn(href));
  if (hash !== address) history.pushState(null, "", urlOf(hash));
  followAddress(hash);
}

async function startPage() {
  // The browser would restore the scroll position before the replay is drawn, and so miss it.
  history.scrollRestoration = "manual";
  document.addEventListener("click", followLink);
  addEventListener("popstate", ({ state }) => {
    clearTimeout(pendingSave);
    followAddress(location.hash, state);
  });
  addEventListener("scroll", () => {
    clearTimeout(pendingSave);
    pendingSave = setTimeout(rememberScroll, SCROLL_PAUSE_MS);
  });
  await followAddress(location.hash, history.state);
  document.body.classList.add("ready");
}
