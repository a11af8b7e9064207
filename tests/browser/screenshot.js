// node screenshot.js PAGE PNG: the page of examples/shop, as the README shows it.
import { launch, open } from "./browser.js";

const [file, path] = process.argv.slice(2);
const browser = await launch();
const { page } = await open(browser, file, { viewport: { width: 1440, height: 680 }, deviceScaleFactor: 1.5 });
await page.locator(".card", { hasText: "Trigger shop/bill" }).click();
await page.mouse.move(0, 0);
await page.screenshot({ path });
await browser.close();
