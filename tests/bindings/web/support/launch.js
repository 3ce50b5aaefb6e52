// Starts the system's browsers.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const viewport = { width: 400, height: 300 };

const chromiumFlags = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
];

const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** Playwright drives only its own build of Firefox, so those pages are Puppeteer's. */
export const isFirefox = process.env.FLIPBOOK_BROWSER === "firefox";

/** A Chromium of its own, for a test that needs other flags. The caller closes it. */
export function launch(...flags) {
  return chromium.launch({ executablePath: which("chromium"), args: [...chromiumFlags, ...flags] });
}

/** It has WebGL 2 only with a display, even when it is headless. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: which("firefox-esr"),
    defaultViewport: viewport,
    extraPrefsFirefox: { "network.dns.disabled": true },
    timeout: 120_000,
  });
}
