// Fails, and says why, unless Firefox gives WebGL 2 on this machine.
import { launchFirefox } from "./launch.js";

const browser = await launchFirefox();
const page = await browser.newPage();
const has = await page.evaluate(() => !!document.createElement("canvas").getContext("webgl2"));
await browser.close();
if (!has) console.error("it has no WebGL 2 here");
process.exitCode = has ? 0 : 1;
