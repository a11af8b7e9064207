// Holds what the reader has asked for, and turns clicks and keys into changes of it.
/* global Camera, Flow, Panel, Scene, byId, plural */

const ZOOM_STEP = 1.4;

/** @type {Data} */
const data = JSON.parse(byId("data").textContent);
const flow = new Flow(data);
const scene = new Scene(flow, byId("scene"));
const panel = new Panel(flow, byId("panel"));
const camera = new Camera(byId("map"), byId("scene"));
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const unitChoice = /** @type {HTMLSelectElement} */ (byId("unit"));

let view = show(null);

/**
 * @param {number | null} selected
 * @returns {View}
 */
function show(selected) {
  const unit = unitChoice.value === "" ? null : Number(unitChoice.value);
  const query = searchBox.value.trim();
  const next = {
    unit,
    selected,
    upstream: flow.side(selected, "from", unit),
    downstream: flow.side(selected, "to", unit),
    matches: query === "" || selected !== null ? null : flow.search(query, unit),
  };
  scene.show(next);
  panel.show(next);
  /** @param {(FlowObject | Link)[]} items */
  const count = (items) => items.filter((item) => Flow.isIn(item, unit)).length;
  byId("counts").textContent = `${plural(count(data.objects), "object")} · ${plural(count(data.links), "link")}`;
  byId("status").textContent = selected === null ? "" : flow.title(selected);
  return next;
}

function fit() {
  camera.fit(scene.everythingShown());
}

/** @param {number | undefined} id */
function select(id) {
  if (id === undefined) return;
  view = show(id);
  const [card] = scene.cardsThatAre(".selected:not(.stand-in)");
  const neighbours = scene.cardsThatAre(":not(.dimmed)").filter((other) => other.frame === card.frame);
  // The map stays still under a reader who is moving about in it.
  if (document.activeElement !== byId("map") || !camera.canRead(card)) camera.reveal(card, neighbours);
  byId("map").focus();
}

/**
 * The first object at the other end of a link. With nothing selected, the first of all.
 * @param {"from" | "to"} towards
 */
function linked(towards) {
  if (view.selected === null) return nextInColumn(1);
  const links = flow.links(view.selected, towards === "to" ? "from" : "to", view.unit);
  return links.map((link) => data.links[link][towards]).find((id) => id !== view.selected);
}

/**
 * Goes down a column and on to the next, so that every object can be reached.
 * @param {1 | -1} step
 */
function nextInColumn(step) {
  const cards = scene.cardsThatAre(":not(.stand-in)");
  cards.sort((a, b) => (a.frame ?? data.frames.length) - (b.frame ?? data.frames.length) || a.x - b.x || a.y - b.y);
  const at = cards.findIndex((card) => card.object === view.selected);
  return cards.at(at < 0 ? 0 : (at + step) % cards.length)?.object;
}

/**
 * The number in a `data-` attribute of what was clicked.
 * @param {Event} event
 * @param {string} name
 */
function clicked(event, name) {
  const value = /** @type {Element} */ (event.target).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
  return value ? Number(value) : undefined;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions
 */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const isTyping = event.target === searchBox && event.key.length === 1;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** @param {1 | -1} step */
function focusInPanel(step) {
  const buttons = [...byId("panel").querySelectorAll("button")];
  (buttons[buttons.findIndex((button) => button === document.activeElement) + step] ?? searchBox).focus();
}

onKeys(document.body, {
  "/": () => searchBox.select(),
  "+": () => camera.zoom(ZOOM_STEP),
  "=": () => camera.zoom(ZOOM_STEP),
  "-": () => camera.zoom(1 / ZOOM_STEP),
  0: fit,
  Escape: () => {
    searchBox.value = "";
    view = show(null);
    byId("map").focus();
  },
});
onKeys(byId("map"), {
  ArrowLeft: () => select(linked("from")),
  ArrowRight: () => select(linked("to")),
  ArrowUp: () => select(nextInColumn(-1)),
  ArrowDown: () => select(nextInColumn(1)),
});
onKeys(byId("panel"), { ArrowUp: () => focusInPanel(-1), ArrowDown: () => focusInPanel(1) });
onKeys(searchBox, {
  Enter: () => select([...flow.search(searchBox.value.trim(), view.unit)][0]),
  ArrowDown: () => focusInPanel(1),
});

searchBox.addEventListener("input", () => {
  view = show(null);
  const found = scene.cardsThatAre(".match:not(.stand-in)");
  if (!found.every((card) => camera.canRead(card))) camera.fit(found);
});
unitChoice.addEventListener("change", () => {
  view = show(null);
  fit();
});
byId("panel").addEventListener("click", (event) => select(clicked(event, "object")));
byId("map").addEventListener("click", (event) => {
  if (camera.hasDragged) return;
  const card = clicked(event, "card");
  if (card === undefined) view = show(null);
  else select(data.cards[card].object);
});
byId("map").addEventListener("dblclick", (event) => {
  const frame = clicked(event, "frame");
  if (frame !== undefined) camera.fit([data.frames[frame]]);
});
byId("zoom-in").addEventListener("click", () => camera.zoom(ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => camera.zoom(1 / ZOOM_STEP));
byId("fit").addEventListener("click", fit);
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

data.units.forEach((name, id) => unitChoice.add(new Option(name, String(id))));
unitChoice.hidden = data.units.length < 2;
fit();
