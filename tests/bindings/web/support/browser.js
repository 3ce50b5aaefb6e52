// Opens pages in a real browser. A file's tests share one, which closes after the last.
import assert from "node:assert/strict";
import { after } from "node:test";
import { PNG } from "pngjs";
import { isFirefox, launch, launchFirefox, viewport } from "./launch.js";
import { serve } from "./server.js";

export { isFirefox, launch };

let shared;
after(async () => (await shared)?.close());

/**
 * Serves a site for the test `t`, and opens a page of it. Gives `{ page, site, problems }`.
 *
 * | option | |
 * | `path` | the page: test.html, or null for none yet |
 * | `context` | Playwright's options, such as `viewport` and `deviceScaleFactor` |
 * | `browser` | from `launch` |
 * | `allow` | matches the console errors and uncaught errors that do not fail the test |
 * | the rest | as for `serve` |
 */
export async function open(t, { path = "test.html", context, browser, allow, ...settings } = {}) {
  browser ??= await (shared ??= isFirefox ? launchFirefox() : launch());
  const site = await serve(settings);
  const page = await browser.newPage(isFirefox ? {} : { viewport, ...context });
  const problems = [];
  page.on("pageerror", (error) => problems.push(`${error.message}\n${error.stack}`));
  page.on("console", (message) => {
    const isGlError = /INVALID_(ENUM|VALUE|OPERATION|FRAMEBUFFER)/.test(message.text());
    if (message.type() === "error" || isGlError) problems.push(message.text());
  });
  t.after(async () => {
    await page.close();
    site.close();
    const unexpected = problems.filter((problem) => !allow?.test(problem));
    assert.deepEqual(unexpected, [], `the page reported:\n${unexpected.join("\n")}`);
  });
  if (path !== null) await page.goto(site.url + path);
  return { page, site, problems };
}

/** What the page shows, with `width`, `height`, `data` and `at(x, y)`, which gives [r, g, b, a]. */
export async function screenshot(page) {
  const image = PNG.sync.read(Buffer.from(await page.screenshot()));
  image.at = (x, y) => [...image.data.subarray(4 * (y * image.width + x)).subarray(0, 4)];
  return image;
}
