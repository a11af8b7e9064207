// Uses the pages that `tests/all/hosts/browser.rs` has put in the current directory.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { MARKUP, launch, open } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launch();
after(() => browser.close());

/**
 * A test that also fails if the page makes a request, opens a dialog or logs anything.
 * @param {string} name
 * @param {string} claim
 * @param {(page: Page) => Promise<void>} use
 */
function onPage(name, claim, use) {
  test(`${name}: ${claim}`, async () => {
    const { page, incidents } = await open(browser, `${name}.html`);
    await use(page);
    assert.deepEqual(incidents, []);
    await page.close();
  });
}

/**
 * The titles of the cards that are shown and have a class, sorted.
 * @param {Page} page
 * @param {string} selector
 */
async function titles(page, selector) {
  return (await page.locator(`.card${selector}:not(.hidden, .stand-in) > title`).allTextContents()).sort();
}

/**
 * @param {Page} page
 * @param {string} query
 */
async function find(page, query) {
  await page.keyboard.press("/");
  await page.keyboard.insertText(query);
  await page.keyboard.press("Enter");
}

/**
 * Where things are on the screen.
 * @param {Page} page
 * @param {string} selector
 */
function boxes(page, selector) {
  return page.locator(selector).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
}

/** @type {(inner: DOMRect, outer: DOMRect) => boolean} */
const isInside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

for (const { name, objects, namespaces } of [
  { name: "10", objects: 10, namespaces: 1 },
  { name: "500", objects: 511, namespaces: 10 },
]) {
  const last = `team-${namespaces - 1}`;

  onPage(name, "each object is in sight, clear of the others, in the frame of its namespace", async (page) => {
    const cards = await boxes(page, ".card:not(.stand-in) .box");
    const names = await page.locator(".card:not(.stand-in) > title").allTextContents();
    const frames = await boxes(page, ".frame rect");
    const frameNames = await page.locator(".frame text").allTextContents();
    const [map] = await boxes(page, "#map");
    assert.deepEqual([cards.length, frames.length], [objects, namespaces]);
    cards.forEach((card, id) => {
      const frame = frames[frameNames.indexOf(names[id].split(/[ /]/)[1])];
      assert.ok(isInside(card, frame) && isInside(card, map), names[id]);
      assert.ok(!cards.slice(id + 1).some((other) => overlap(card, other)), names[id]);
    });
    const lefts = [`PingSource ${last}/tick-0`, `Broker ${last}/main`, `Trigger ${last}/on-0`, `Service ${last}/worker-1`];
    const [source, broker, trigger, service] = lefts.map((title) => cards[names.indexOf(title)].left);
    assert.ok(source < broker && broker < trigger && trigger < service);
  });

  onPage(name, "a finding is marked, and leads to its object, its line and what is around it", async (page) => {
    const trigger = `Trigger ${last}/on-0`;
    assert.ok((await titles(page, ".warning")).includes(trigger));
    assert.deepEqual(await titles(page, ".absent"), [`Service ${last}/mailr`]);
    await page.locator(".finding", { hasText: "near-miss" }).getByRole("button").click();
    assert.deepEqual(await titles(page, ".selected"), [trigger]);
    const line = 2 * (52 * (namespaces - 1) + 7);
    assert.equal(await page.textContent(".place"), `${name}/flow.yaml:${line}`);
    assert.deepEqual(await titles(page, ".downstream"), [`Service ${last}/mailr`]);
    // Each namespace's sources and Broker, and the Triggers that join them.
    assert.equal((await titles(page, ".upstream")).length, 7 * namespaces - 1);
    const [[card], [map]] = [await boxes(page, ".selected .box"), await boxes(page, "#map")];
    assert.ok(isInside(card, map) && card.height > 25);
    assert.ok(await page.locator(".selected .badge circle").isVisible());
  });

  onPage(name, "markup in a name and in a filter stays text", async (page) => {
    await find(page, "<script>alert");
    assert.equal(await page.textContent("#panel h2"), MARKUP);
    assert.match(await page.innerText("#panel"), /type = .*<script>alert/);
    assert.deepEqual([await page.locator("script").count(), await page.locator("img").count()], [2, 0]);
  });

  onPage(name, "the keyboard searches, follows links and clears", async (page) => {
    await find(page, `${last} tick-3`);
    for (const [key, title] of [
      ["ArrowDown", `PingSource ${last}/tick-4`],
      ["ArrowRight", `Broker ${last}/main`],
      ["ArrowRight", `Trigger ${last}/on-0`],
      ["ArrowLeft", `Broker ${last}/main`],
    ]) {
      await page.keyboard.press(key);
      assert.deepEqual(await titles(page, ".selected"), [title]);
    }
    await page.keyboard.press("Escape");
    assert.equal(await page.locator(".selected, .dimmed").count(), 0);
    await page.keyboard.type("/tick-2");
    assert.equal((await titles(page, ".match")).length, namespaces);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    assert.deepEqual(await titles(page, ".selected"), ["PingSource team-0/tick-2"]);
  });
}

onPage("10", "a click selects, a drag only pans, and Fit undoes it", async (page) => {
  const broker = page.locator(".card.hub");
  const before = await broker.boundingBox();
  await broker.hover();
  await page.mouse.down();
  await page.mouse.move(300, 200);
  await page.mouse.up();
  assert.notDeepEqual(await broker.boundingBox(), before);
  assert.deepEqual(await titles(page, ".selected"), []);
  await page.click("#fit");
  assert.deepEqual(await broker.boundingBox(), before);
  await broker.click();
  assert.deepEqual(await titles(page, ".selected"), ["Broker team-0/main"]);
});

onPage("10", "light and dark follow the system, and the button", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.click("#theme");
  assert.equal(await background(), light);
});

test("the page's policy would stop a request, and these tests would notice the attempt", async () => {
  const { page, incidents } = await open(browser, "10.html");
  await page.evaluate(() => fetch("10/flow.yaml").catch(() => {}));
  await page.close();
  assert.match(incidents.join(), /Content Security Policy/);
});

onPage("markup", "markup in a kind, a namespace, a URL and a file's name stays text", async (page) => {
  assert.equal(await page.textContent(".frame text"), MARKUP);
  await page.click(".card.producer");
  assert.equal(await page.textContent(".place"), `markup/<b>'".yaml:2`);
  assert.equal(await page.locator("b, img").count(), 0);
});

onPage("steps", "a shared step leads on only in the Sequence that called it", async (page) => {
  await find(page, "red-first");
  assert.deepEqual(await titles(page, ".downstream"), ["Service paint/red-last", "Service paint/shared"]);
  await find(page, "blue-last");
  assert.deepEqual(await titles(page, ".upstream"), ["Sequence paint/blue", "Service paint/blue-first", "Service paint/shared"]);
});

onPage("units", "a unit shows its own objects, links and findings", async (page) => {
  await page.selectOption("#unit", { label: "overlay units/dev" });
  assert.deepEqual(await titles(page, ""), ["Broker shop/orders", "PingSource shop/debug", "PingSource shop/tick"]);
  assert.equal(await page.locator(".warning").count(), 0);
  await page.selectOption("#unit", { label: "overlay units/prod" });
  assert.deepEqual(await titles(page, ".warning"), ["PingSource shop/tick"]);
  await find(page, "tick");
  assert.deepEqual(await titles(page, ".downstream"), ["Broker shop/ordres"]);
  assert.equal(await page.textContent(".place"), "units/base/flow.yaml:4");
});

onPage("empty", "it says that there is nothing to draw", async (page) => {
  await find(page, "main");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.textContent("#panel h2"), "No links were found");
});
