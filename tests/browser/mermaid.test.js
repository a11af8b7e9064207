// Has Mermaid draw the charts that `tests/all/hosts/browser.rs` has put in the current directory.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { MARKUP, launch } from "./browser.js";

/** Mermaid drops the spaces where it wraps a line. */
const squeezed = (/** @type {string} */ text) => text.replaceAll(" ", "");

const browser = await launch();
after(() => browser.close());
const page = await browser.newPage({ offline: true });
await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });

/**
 * The text of what Mermaid draws.
 * @param {string} name
 */
async function draw(name) {
  await page.evaluate(
    async (chart) => {
      /** @type {import("mermaid").Mermaid} */
      const mermaid = Reflect.get(window, "mermaid");
      document.body.innerHTML = (await mermaid.render("chart", chart)).svg;
    },
    readFileSync(`${name}.mermaid`, "utf8"),
  );
  return {
    boxes: await page.locator(".cluster").allTextContents(),
    shapes: await page.locator(".node").allTextContents(),
    labels: await page.locator("g.edgeLabel").allTextContents(),
    arrows: await page.locator(".flowchart-link").count(),
    markup: await page.locator("body :is(script, img, b)").count(),
  };
}

test("each namespace is a box, and each link an arrow", async () => {
  const { boxes, shapes, arrows } = await draw("100");
  assert.deepEqual(boxes.sort(), ["team-0", "team-1", "team-2", "team-3"]);
  assert.deepEqual([shapes.length, arrows], [101, 100]);
});

test("markup in a name and in a filter stays text", async () => {
  const { shapes, labels, markup } = await draw("10");
  assert.deepEqual([shapes.length, markup], [10, 0]);
  assert.ok(shapes.map(squeezed).includes(squeezed(`Trigger${MARKUP}`)), shapes.join("\n"));
  assert.match(labels.join(), /type = .*<script>alert/);
});

test("markup in a kind and in a namespace stays text, and a name may be a keyword", async () => {
  const { boxes, shapes, markup } = await draw("markup");
  assert.deepEqual([boxes.map(squeezed), markup], [[squeezed(MARKUP)], 0]);
  assert.ok(shapes.map(squeezed).includes(squeezed(`${MARKUP}end`)), shapes.join("\n"));
});

test("a chart with no links is still a chart", async () => {
  assert.deepEqual((await draw("empty")).shapes, []);
});
