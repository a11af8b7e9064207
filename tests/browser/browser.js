// Opens a file in the Chromium that is on PATH, and records what a page must never do.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** A name and a filter in the pages of `tests/all/hosts/browser.rs`. */
export const MARKUP = `</script><script>alert("1")</script><!--<img src='x' onerror=alert(2)>{{ style }} \`&amp;\` direction TB %%`;

export function launch() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  return chromium.launch({ executablePath: candidates.find((path) => existsSync(path)) ?? "chromium" });
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(browser, file, options = {}) {
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: { width: 1440, height: 760 }, offline: true, ...options });
  /** Requests, dialogs, errors, and anything that the page's own policy had to block. */
  const incidents = /** @type {string[]} */ ([]);
  page.on("request", (request) => request.url() === url || incidents.push(`request: ${request.url()}`));
  page.on("pageerror", (error) => incidents.push(`error: ${error.message}`));
  page.on("console", (message) => incidents.push(`console: ${message.text()}`));
  page.on("dialog", (dialog) => {
    incidents.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.goto(url);
  return { page, incidents };
}
