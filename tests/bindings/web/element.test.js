// Clicks, types and taps through <flipbook-player>, under the strictest content security policy.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, screenshot } from "./support/browser.js";
import { makeProject, pack, png, wav } from "./support/project.js";

const hostile = (word) => `<img src=x onerror="window.hacked=1">${word}`;
const [red, green, blue, yellow] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
const plain = (color, width = 160, height = 90) => png(width, height, () => [...color, 255]);

function makePack() {
  const project = makeProject({
    "flipbook.json": {
      ...{ width: 160, height: 90, language: "en" },
      cast: { bob: { name: hostile("Bob"), color: "#203080" } },
    },
    "strings/de.json": { hello: "Guten Tag" },
    "strings/he.json": { hello: "שלום" },
    "images/dot.png": plain(yellow, 20, 20),
    "audio/tone.wav": wav(1, (time) => 0.2 * Math.sin(2 * Math.PI * 440 * time)),
    "clips/colors/0.png": plain(red),
    "clips/colors/1.png": plain(green),
    "clips/colors/2.png": plain(blue),
    "clips/colors/clip.json": {
      frames: [0, 1, 2].map((index) => ({ sprite: `${index}.png`, ms: 10000 })),
      captions: { en: [{ in: 0, out: 20000, text: hostile("Caption") }] },
    },
    "scenes/long.json": {
      duration: 30000,
      markers: { middle: 15000, last: 24000 }, // the format refuses markup in these
      onEnd: ["DONE"],
      tracks: [
        { id: "film", clip: "colors" },
        { kind: "text", captions: "film", style: { size: 8 } },
        { kind: "audio", src: "audio/tone.wav", loop: true },
        { kind: "cue", cues: [{ t: 0, token: "FIRST" }] },
      ],
    },
    "scenes/short.json": { duration: 200, bg: "#00000000", tracks: [{ image: "images/dot.png" }] },
    "scenes/chain.json": { duration: 100, onEnd: ["PLAYSCENE:short"] },
    "scenes/held.json": { duration: 100, endMode: "hold" },
    "scenes/title.json": { duration: 400, loopFrom: 100, loopTo: 300 },
    "scenes/tall.json": { duration: 1000, width: 90, height: 120 },
    "cutscenes/chat.json": {
      steps: [
        { type: "say", text: "Hi" },
        { type: "choice", speaker: "bob", options: [{ text: "Ask", once: true }, { text: "Go" }] },
      ],
    },
    "cutscenes/talk.json": {
      stepTypes: ["juggle"],
      steps: [
        { type: "juggle", duration: 20 },
        { type: "if", flag: "met", goto: "ask" },
        { type: "say", speaker: "Ann", lid: "hello", text: "Good day", portrait: "images/dot.png" },
        { type: "say", speaker: hostile("Speaker"), text: hostile("Line") },
        { type: "label", name: "ask" },
        { type: "token", token: "SETFLAG:met" },
        {
          type: "choice",
          text: "Well?",
          skipBranch: 1,
          options: [
            { text: "Leave", goto: "done" },
            { text: hostile("Option") },
            { text: "Third" },
            { text: "Fourth" },
          ],
        },
        { type: "dialog", id: "shop" },
        { type: "waitForInput" },
        { type: "label", name: "done" },
      ],
    },
  });
  return pack(project);
}

const game = makePack();
const policy =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; require-trusted-types-for 'script'";
const heard = ["duck", "unduck", "start", "token", "end", "lock", "chosen", "error", "ended"];
const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** The page has the element as `element`, and lists its events in `log`. */
async function show(t, attributes, { context, ...settings } = {}) {
  const files = {
    "game.fbpack": game,
    "page.css": "body { margin: 0; background: #f0f }",
    "page.js": `import "./flipbook.js";
      window.log = [];
      for (const type of ${JSON.stringify(heard)}) {
        element.addEventListener(type, ({ detail }) => {
          log.push([type, detail?.token ?? detail?.reason ?? detail?.option].join(" ").trim());
        });
      }`,
    "page.html": `<!doctype html><meta charset="utf-8">
      <meta name="viewport" content="width=device-width"><link rel="stylesheet" href="page.css">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <flipbook-player id="element" ${attributes}></flipbook-player><div id="other"></div>
      <script type="module" src="page.js"></script>`,
  };
  context = { viewport: { width: 640, height: 400 }, ...context };
  const { page, site } = await open(t, { path: "page.html", files, context, ...settings });
  const run = (code) => page.evaluate(code);
  return {
    page,
    site,
    run,
    // Playwright's own waiting needs `eval`, which the policy forbids.
    async until(code) {
      for (let tries = 0; !(await (code.call ? code() : run(code))); ++tries) {
        assert.ok(tries < 1200, `never true: ${code}`);
        await page.waitForTimeout(25);
      }
    },
    async sees(color, x = 20, y = 60) {
      let seen;
      for (let tries = 0; tries < 40 && String(seen) !== String(color); ++tries) {
        seen = (await screenshot(page)).at(x, y).slice(0, 3);
      }
      assert.deepEqual(seen, color);
    },
    button: (name) => page.getByRole("button", { name, exact: true }),
    part: (name) => page.locator(`[part~=${name}]`),
    said: (text) => page.getByRole("log").filter({ hasText: text }).waitFor({ state: "attached" }),
    async isClean() {
      assert.equal(await page.locator("img").count(), 0);
      assert.equal(await run("window.hacked"), undefined);
    },
  };
}

const near = (actual, expected, margin) =>
  assert.ok(Math.abs(actual - expected) <= margin, `${actual} is not near ${expected}`);

test("the mouse scrubs before the first play and after the end, firing nothing", async (t) => {
  const { page, run, until, sees, button, part, isClean } = await show(
    t,
    'pack="game.fbpack" scene="long" controls',
  );
  await until("element.duration === 30");
  await sees(green); // the poster is the middle
  assert.deepEqual(await run("[element.paused, element.currentTime]"), [true, 0]);
  assert.equal(await part("marker").count(), 2);

  const { x, y, width, height } = await page.getByRole("slider", { name: "Seek" }).boundingBox();
  const moveTo = (share) => page.mouse.move(x + 10 + share * (width - 20), y + height / 2);
  await moveTo(0.502);
  await page.getByText("0:15 middle").waitFor();
  await page.mouse.down();
  assert.equal(await run("element.currentTime"), 15);
  await moveTo(0.9);
  await page.mouse.up();
  await sees(blue);
  near(await run("element.currentTime"), 27, 0.1);
  assert.deepEqual(await run("log"), []);

  await run("element.currentTime = 29.9");
  await button("Play").click();
  await button("Replay").waitFor();
  const whole = ["duck", "start", "token DONE", "end finished", "unduck", "ended"];
  assert.deepEqual(await run("log.splice(0)"), whole);

  await moveTo(0.1);
  await page.mouse.down();
  await page.mouse.up();
  await sees(red);
  assert.deepEqual(await run("[element.paused, element.ended, log]"), [true, false, []]);
  await isClean();
});

test("a poster plays from the start, and the bar's settings reach the player", async (t) => {
  const { page, run, until, sees, button, part, said, isClean } = await show(
    t,
    'pack="game.fbpack" scene="long" poster="last" controls',
  );
  await sees(blue);
  await part("start").click();
  await until("log.includes('token FIRST')");
  await said(hostile("Caption"));
  await button("Pause").click();
  await sees(red);
  assert.equal(await part("caption").innerText(), hostile("Caption"));
  await button("Captions").click();
  assert.equal(await button("Captions").getAttribute("aria-pressed"), "false");
  assert.equal(await part("caption").isVisible(), false);
  assert.equal(await run("element.player.captions"), false);

  await button("Mute").click();
  assert.deepEqual(await run("[element.muted, element.player.muted]"), [true, true]);
  await page.getByRole("slider", { name: "Volume" }).fill("0.25");
  assert.deepEqual(await run("[element.player.volume, element.player.muted]"), [0.25, false]);

  const menu = page.getByRole("combobox", { name: "Language" });
  assert.deepEqual(await menu.locator("option").allTextContents(), ["English", "Deutsch", "עברית"]);
  await menu.selectOption({ label: "Deutsch" });
  assert.equal(await run("element.player.language"), "de");

  await button("Full screen").click();
  await until("document.fullscreenElement === element");
  await button("Exit full screen").click();
  await until("!document.fullscreenElement");

  for (const reducedMotion of ["reduce", "no-preference"]) {
    await page.emulateMedia({ reducedMotion });
    await until(`element.player.reducedFlashing === ${reducedMotion === "reduce"}`);
  }
  await isClean();
});

test("the keyboard reaches every control of a scene", async (t) => {
  const { page, run, until } = await show(t, 'pack="game.fbpack" scene="long" controls');
  await until("element.duration === 30");
  const order = [];
  for (let stop = 0; stop < 8; ++stop) {
    await page.keyboard.press("Tab");
    order.push(await run("element.shadowRoot.activeElement.ariaLabel"));
  }
  const bar = ["Seek", "Play", "Mute", "Volume", "Captions", "Language", "Full screen"];
  assert.deepEqual(order, ["Scene player", ...bar]);

  await run("element.shadowRoot.querySelector('input').focus()");
  const times = { ArrowRight: 1, PageUp: 15, ArrowLeft: 14, End: 30, PageDown: 24, Home: 0 };
  for (const [key, time] of Object.entries(times)) {
    await page.keyboard.press(key);
    assert.equal(await run("element.currentTime"), time, key);
  }
  await page.keyboard.press(".");
  assert.equal(await run("element.currentTime"), 1 / 30);
  const changes = { " ": "!paused", k: "paused", m: "muted", c: "!captions" };
  for (const [key, change] of Object.entries(changes)) {
    await page.keyboard.press(key);
    assert.equal(await run(change.replace(/\w+/, "element.$&")), true, key);
  }
});

test("a cutscene is played by keys, and a replay starts with the first one's flags", async (t) => {
  const { page, run, until, button, part, said, isClean } = await show(
    t,
    'pack="game.fbpack" scene="talk" controls',
  );
  const finishLine = async (text) => {
    await said(text);
    await until("element.player.stage.awaitsAdvance");
    await page.keyboard.press("Enter");
  };
  await until("element.duration === Infinity");
  assert.deepEqual(await run("log"), []);
  assert.equal(await page.getByRole("slider", { name: "Seek" }).count(), 0);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await finishLine("Ann: Good day");
  await finishLine(`${hostile("Speaker")}: ${hostile("Line")}`);
  await said(`Well? 1. Leave 2. ${hostile("Option")} 3. Third 4. Fourth`);
  await button("Leave").waitFor();
  await isClean();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await finishLine("shop: The game's own dialogue runs here.");
  await finishLine("Continue");
  await until("element.ended");
  assert.ok((await run("log.splice(0)")).includes("chosen 2"));

  await run("element.lang = 'he'");
  await button("Replay").click();
  await said("Ann: שלום");
  assert.equal(await part("dialogue").getAttribute("dir"), "rtl");
  await run(`element.setAttribute("flags", '{"met": true}');
    element.addEventListener("end", () => element.play(), { once: true })`);
  await button("Skip").click();
  await button("Third").waitFor();
  assert.ok((await run("log")).includes("end skipped"));
  await page.keyboard.press("3");
  await until("log.includes('chosen 3')");
});

test("lines advance by themselves, a name has its colour, a replay starts afresh", async (t) => {
  const { run, until, button, part, said } = await show(
    t,
    'pack="game.fbpack" scene="chat" controls autoplay auto-advance="0.05"',
  );
  await said(`${hostile("Bob")}: 1. Ask 2. Go`);
  assert.equal(await part("speaker").textContent(), hostile("Bob"));
  const colors = await part("speaker").evaluate((name) => {
    const { backgroundColor, color } = getComputedStyle(name);
    return [backgroundColor, color];
  });
  assert.deepEqual(colors, ["rgb(32, 48, 128)", "rgb(255, 255, 255)"]);
  await button("Ask").click();
  await until("element.ended");
  await button("Replay").click();
  await button("Ask").waitFor();
  const delays = await run(`["", "250ms", "off"].map((value) => {
    element.setAttribute("auto-advance", value);
    return element.player.autoAdvance ?? null;
  })`);
  assert.deepEqual(delays, [1, 0.25, null]);
});

test("at 360 pixels, a finger can hit everything, and read every line", async (t) => {
  const { page, run, until, sees, button, part, said } = await show(
    t,
    'pack="game.fbpack" scene="talk" controls autoplay muted',
    { context: phone },
  );
  const checkTargets = async (count) => {
    const targets = await page.locator("button:visible, select:visible, input:visible").all();
    assert.equal(targets.length, count);
    for (const target of targets) {
      const { x, width, height } = await target.boundingBox();
      assert.ok(x >= 0 && x + width <= 360 && width >= 44 && height >= 44, `${width} x ${height}`);
    }
    assert.equal(await run("document.documentElement.scrollWidth"), 360);
  };
  for (const text of ["Good day", "Line"]) {
    await said(text);
    await until("element.player.stage.awaitsAdvance");
    const size = await part("line").evaluate((line) => getComputedStyle(line).fontSize);
    assert.equal(size, "16px");
    if (text === "Good day") await sees(yellow, 40, 240); // the portrait
    await part("line").tap();
  }
  await button("Fourth").waitFor();
  await checkTargets(4 + 5);
  await run("element.style.height = '203px'"); // now the choice must scroll
  const box = await part("dialogue").boundingBox();
  near(box.y + box.height, 203, 1);
  await button("Leave").tap();
  await run("element.style.height = ''");
  await until("element.ended");

  await run("element.scene = 'long'");
  await page.locator(".resting").waitFor();
  const { x, y } = await button("Pause").boundingBox();
  await page.touchscreen.tap(x + 22, y + 22); // brings the bar back, and no more
  assert.equal(await run("element.paused"), false);
  await until(async () => {
    await page.touchscreen.tap(x + 22, y + 22);
    return run("element.paused");
  });
  await checkTargets(6);
  await page.getByRole("slider", { name: "Seek" }).tap();
  await sees(green);
});

test("it takes the stage's shape, shows the page through, chains, holds and loops", async (t) => {
  const { run, until, sees, button } = await show(t, 'pack="game.fbpack" scene="short"');
  await sees(yellow, 320, 180);
  await sees([255, 0, 255]);
  assert.equal(await run("element.offsetHeight"), 360);
  await run("element.scene = 'tall'");
  await until("element.offsetHeight === 853");

  await run("element.scene = 'chain'; element.play()");
  await until("element.ended");
  assert.equal(await run("log.filter((entry) => entry === 'end finished').length"), 2);
  await run("element.currentTime = 0.15");
  await until("element.player.state.time === 0.15 && element.player.state.id === 'short'");

  await run("element.rewind()");
  await until("log.includes('end rewound') && element.ended && element.currentTime === 0");

  await run("element.controls = true; element.scene = 'held'; element.play()");
  await until("element.player.state.phase === 'holding'");
  await button("Skip").click();
  await until("element.ended");

  await run("log.length = 0; element.loop = true; element.scene = 'short'; element.play()");
  await until("log.filter((entry) => entry === 'start').length > 2");
  assert.equal(await run("log.includes('ended')"), false);
});

test("a scene's loop is left by a click, Enter or the bar's button", async (t) => {
  const { page, run, until, button } = await show(t, 'pack="game.fbpack" scene="title"');
  const ways = [
    () => page.mouse.click(320, 100),
    () => page.keyboard.press("Enter"),
    () => run("element.controls = true").then(() => button("Continue").click()),
  ];
  for (const leave of ways) {
    await run("log.length = 0; element.play()");
    await until("element.player.state.looping");
    await page.waitForTimeout(450);
    assert.equal(await run("element.currentTime >= 0.1 && element.currentTime < 0.3"), true);
    await leave();
    await until("element.ended && log.includes('end finished')");
  }
});

test("it copes with changes while it loads, a move, and its removal", async (t) => {
  const { page, run, until, sees } = await show(t, 'pack="slow.fbpack" scene="x" controls', {
    intercept: ({ name }) => (name === "slow.fbpack" ? new Promise(() => {}) : undefined),
  });
  await page.getByRole("progressbar").waitFor();
  await run("element.pack = 'game.fbpack'; element.scene = 'tall'; element.scene = 'long'");
  await run("element.currentTime = 25; element.play()");
  await sees(blue);

  await run("window.first = element.player; other.append(element)");
  assert.deepEqual(await run("[element.player === first, element.paused]"), [true, false]);
  await run("window.kept = element; element.remove()");
  await until("first.destroyed && !kept.player");
  assert.deepEqual(await run("log"), ["duck", "start", "end stopped", "unduck"]);
  await run("other.append(kept)");
  await sees(green);
});

test("it follows what the page does through its player, and turns a rewind round", async (t) => {
  const { run, until, button } = await show(t, 'pack="game.fbpack" scene="long" controls');
  await until("element.duration === 30");
  await run("element.rewind(0.1)");
  assert.equal(await run("element.player.state.rewinding"), true);
  await run("element.currentTime = 12; element.play()");
  assert.equal(await run("!element.player.state.rewinding && element.currentTime >= 12"), true);
  await run("element.player.paused = true");
  await button("Play").waitFor();
  await run("element.player.stop(); void element.player.play('held')");
  await until("element.duration === 0.1");
  await run("element.player.destroy()");
  await run("element.play()");
  assert.equal(await run("element.duration"), 30);
});

test("it fills the window where there is no full screen, and moves to an iframe", async (t) => {
  const { page, run, until, button } = await show(t, 'pack="game.fbpack" scene="long" controls');
  await page.addInitScript(() => delete Element.prototype.requestFullscreen);
  await page.reload();
  await until("element.duration === 30");
  await button("Full screen").click();
  await until("element.shadowRoot.querySelector('canvas').offsetHeight === 400");
  await button("Exit full screen").click();
  await until("element.shadowRoot.querySelector('canvas').offsetHeight === 360");
  await run(`window.kept = element;
    const { body } = other.appendChild(document.createElement("iframe")).contentDocument;
    body.style.margin = 0;
    body.append(kept)`);
  await until("kept.offsetWidth === 300 && kept.offsetHeight === 169");
});

test("errors are shown as text, and a retry recovers", async (t) => {
  const { page, site, run, until, sees, button, part, isClean } = await show(t, "controls", {
    allow: /404/,
  });
  const tells = (text) => page.getByRole("alert").filter({ hasText: text }).waitFor();
  await tells('the "pack" attribute is missing');
  await run("element.pack = 'late.fbpack'");
  await tells(/late\.fbpack.*404/);
  assert.equal(await run("element.play().catch((error) => error.code)"), "not-found");
  site.files["late.fbpack"] = game;
  await button("Try again").click();
  await tells(
    '"scene" attribute is missing; this pack has chain, held, long, short, tall, title, chat, talk',
  );

  await run(`log.length = 0; element.scene = ${JSON.stringify(hostile("Scene"))}`);
  await tells(hostile("Scene"));
  assert.deepEqual(await run("log"), ["error"]);
  await isClean();
  await run("element.scene = 'long'");
  await sees(green);
  await run("element.language = 'fr'; element.scene = 'talk'; element.play()");
  await until("log.includes('lock')");
  assert.match(await part("notice").innerText(), /fr/);
});

test("sound that waits for a gesture says so, and the gesture does not pause", async (t) => {
  // Playwright's own calls count as gestures, so none is made until the cue has been seen.
  const { page, run, until, part } = await show(
    t,
    'pack="game.fbpack" scene="long" controls autoplay',
  );
  const session = await page.context().newCDPSession(page);
  const expression = `new Promise(function check(resolve) {
    const cue = element.shadowRoot.querySelector("[part=sound-cue]");
    cue.hidden ? setTimeout(check, 25, resolve) : resolve(cue.textContent);
  })`;
  const { result } = await session.send("Runtime.evaluate", { expression, awaitPromise: true });
  assert.equal(result.value, "Turn on sound");
  await page.mouse.click(320, 100);
  await until("!element.player.soundBlocked");
  await part("sound-cue").waitFor({ state: "hidden" });
  assert.deepEqual(await run("[element.paused, element.muted]"), [false, false]);
});

test("the demo page plays what it offers", async (t) => {
  const { page } = await open(t, { path: "index.html", context: phone });
  await page.getByRole("button", { name: "Keeper" }).tap();
  await page.getByRole("log").getByText("Keeper: Forty years").waitFor({ state: "attached" });
  await page.getByRole("button", { name: "Rewind" }).tap();
  await page.waitForFunction(() => document.querySelector("#main").player.state.rewinding);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});
