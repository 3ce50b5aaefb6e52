// The class Flipbook with cutscenes: the world, answers, a game's steps, triggers and snapshots.
// Also in Firefox.
/* global canvas, player, events, kinds, create, until, refusal */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openGame, stepped } from "./support/game.js";

const { deepEqual, equal, match } = assert;

test("a cutscene moves the game's actors, and takes its answers", async (t) => {
  const { page } = await openGame(t, { ...stepped, language: "de" });
  const seen = await page.evaluate(async () => {
    player.setActor("hero", { x: 10, y: 20, z: 4, transparency: 0.25 });
    player.setMark("gate", { x: 110, y: 20, z: 4 });
    player.setCamera({ x: 7, y: 8, zoom: 2 });
    const played = player.play("gate");
    player.update(0);
    player.update(0.5);
    const { actors, camera } = player.stage;
    player.update(0.5 + 4.5 / 45);
    const line = player.stage.dialogue;
    for (const action of ["advance", "advance", "advance", "down"]) player.input(action);
    const { options, selected } = player.stage.dialogue;
    player.choose(1);
    const { reason } = await played;
    const all = Object.fromEntries(events.map((event) => [event.kind, event]));
    const { flags } = player;
    const choice = [options, selected];
    return { actors, camera, line, choice, reason, all, flags, order: kinds() };
  });
  deepEqual(seen.actors.hero, {
    ...{ x: 60, y: 20, z: 4, facing: "right", animation: "walk", animationTime: 0.5 },
    ...{ transparency: 0.25, hidden: false, emote: "", emoteTime: 0, prefab: "" },
  });
  deepEqual(seen.camera, { x: 7, y: 8, z: 0, zoom: 2 });
  deepEqual(seen.line, {
    ...{ speaker: "Guard", text: "Grüße 👋", revealed: "Grüß" },
    ...{ portrait: "portraits/guard.png", options: [], selected: 0 },
    ...{ cast: "", mood: "", color: "" },
  });
  deepEqual(seen.choice, [["Stay", "Go"], 2]);
  equal(seen.order, "lock start spawn say choice chosen token despawn end unlock");
  const { spawn, chosen, unlock } = seen.all;
  deepEqual([spawn.actor, spawn.prefab], ["guard", "soldier"]);
  deepEqual([chosen.option, chosen.text], [1, "Stay"]);
  deepEqual([unlock.stage.actors.hero.x, unlock.stage.ended], [110, true]);
  deepEqual([seen.reason, seen.flags], ["finished", { stayed: true }]);
});

test("the cast, auto-advance and the backlog", async (t) => {
  const { page } = await openGame(t, stepped);
  const seen = await page.evaluate(async () => {
    const voice = "audio/hum.wav";
    const steps = [
      { type: "say", speaker: "ann", mood: "glad", lid: "hello", text: "Hi", voice },
      { type: "choice", options: [{ text: "Stay" }] },
    ];
    player.autoAdvance = 0.5;
    player.playJson("cutscene:chat", { steps });
    player.update(0);
    player.update(2);
    player.choose(1);
    player.language = "de";
    const lines = await player.backlog();
    player.clearBacklog();
    const [say, choice] = ["say", "choice"].map((it) => events.find(({ kind }) => kind === it));
    const wrong = await refusal(() => (player.autoAdvance = -1));
    return { say, closed: choice.time, lines, after: await player.backlog(), wrong };
  });
  const ann = { speaker: "Ann", cast: "ann", mood: "glad", color: "#0080ff" };
  const said = { ...ann, portrait: "portraits/guard.png", voice: "audio/hum.wav" };
  deepEqual(seen.say, { ...seen.say, ...said, text: "Hi" });
  equal(seen.closed, 1.5);
  deepEqual(seen.lines[0], { ...said, cutscene: "chat", text: "Grüße 👋", chosen: "" });
  deepEqual([seen.lines.length, seen.lines[1].chosen, seen.after], [2, "Stay", []]);
  match(seen.wrong, /^usage: .*delay/);
});

test("set, a fault in an expression, and the game's own expressions", async (t) => {
  const { page } = await openGame(t, stepped);
  const seen = await page.evaluate(async () => {
    const steps = [
      { type: "set", flag: "gold", to: "gold - 9.5" },
      { type: "end", when: "gold / 0" },
    ];
    player.setFlag("gold", 12);
    const played = player.playJson("cutscene:pay", { steps });
    player.update(0);
    const [token, fault] = ["token", "error"].map((it) => events.find(({ kind }) => kind === it));
    const values = ["gold * 2", "played('pay') == 1", "'é'"].map((it) => player.evaluate(it));
    const wrong = await refusal(() => player.evaluate("gold +"));
    return { args: token.args, fault: fault.message, values, wrong, ...(await played) };
  });
  deepEqual([seen.args, seen.values, seen.reason], [["gold", "2.5"], [5, true, "é"], "finished"]);
  match(seen.fault, /steps\[1\]\.when.*column 6/);
  match(seen.wrong, /^invalid: column/);
});

test("the language changes under a paused line, and a replay goes back", async (t) => {
  const { page } = await openGame(t, {});
  const seen = await page.evaluate(async () => {
    player.setMark("gate", { x: 100, y: 0 });
    player.play("gate");
    await until(() => player.stage?.dialogue);
    player.paused = true;
    const before = player.stage.dialogue.text;
    for (const language of "de en de en de en de".split(" ")) {
      player.language = language;
      await new Promise((resolve) => player.once("reloaded", resolve));
    }
    const after = player.stage.dialogue.text;
    player.replay(0.25);
    return [before, after, player.stage.actors.hero.x];
  });
  deepEqual(seen, ["Hi", "Grüße 👋", 25]);
});

test("optionAt takes CSS pixels, wherever the viewport is", async (t) => {
  const { page } = await openGame(t, null);
  const found = await page.evaluate(async () => {
    Object.assign(canvas, { width: 640, height: 360 }); // four for each CSS pixel
    const player = await create({ gl: canvas.getContext("webgl2"), offline: true });
    const options = [{ text: "One" }, { text: "Two" }];
    player.playJson("cutscene:ask", { steps: [{ type: "choice", options }] });
    player.update(0);
    // On this stage, the options lie at 26 and 40 pixels from the top.
    player.draw();
    const whole = [10, 26, 40].map((y) => player.optionAt(80, y));
    player.draw({ x: 320, y: 0, width: 320, height: 180 });
    const corner = [[120, 58], [120, 65], [40, 65]].map((at) => player.optionAt(...at));
    player.cutsceneStyle = { hideDialogue: true };
    player.draw();
    return [whole, corner, player.optionAt(80, 26)];
  });
  deepEqual(found, [[0, 1, 2], [1, 2, 0], 0]);
});

test("a dialog step waits for the game's own dialogue", async (t) => {
  const { page } = await openGame(t, {});
  const seen = await page.evaluate(async () => {
    const steps = [
      { type: "dialog", id: "shop" },
      { type: "token", token: "SETFLAG:passed_over" },
      { type: "label", name: "bought" },
      { type: "dialog", id: "bye", skipBranch: 3 },
    ];
    const open = [];
    player.on("dialog", ({ id }) => {
      open.push(player.stage.dialog);
      if (id === "shop") player.finishDialog("bought");
      else player.input("skip");
    });
    const { reason } = await player.playJson("cutscene:shop", { steps });
    const { id, option } = events.find(({ kind }) => kind === "closeDialog");
    return [reason, open, id, option, player.flags];
  });
  deepEqual(seen, ["skipped", ["shop", "bye"], "bye", 3, {}]);
});

test("a game's step runs, is saved, and keeps every bit of its id", async (t) => {
  const { page } = await openGame(t, stepped);
  const [log, ids] = await page.evaluate(async () => {
    const log = [];
    const ids = [];
    const door = {
      start: ({ fields, id }) => void (log.push(["start", fields.to]), ids.push(id)),
      update: ({ elapsed, duration }) => void (elapsed > 0 && log.push([elapsed, duration])),
      save: () => "ajar ✓",
      restore: ({ id }, saved) => void (log.push(saved), ids.push(id)),
      finish: ({ stopped, skipping }) => log.push(["finish", stopped, skipping]),
    };
    player.registerStep("door", door);
    const step = { type: "door", to: { room: [1, "b"] }, duration: 1000 };
    player.playJson("cutscene:door", { steps: [step, step] });
    player.update(0);
    player.update(0.25);
    const snapshot = player.save().replace(/("running":.*?"lastId":)1/, "$19007199254740992");
    player.stop();
    const other = await create({ manual: true, offline: true });
    other.registerStep("door", door);
    await other.restore(snapshot);
    other.update(0);
    other.input("skip");
    return [log.filter((entry, i) => `${entry}` !== `${log[i - 1]}`), ids];
  });
  const start = ["start", { room: [1, "b"] }];
  deepEqual(log.slice(0, 4), [start, [0.25, 1], ["finish", true, false], "ajar ✓"]);
  deepEqual(log.slice(-2), [start, ["finish", false, true]]);
  deepEqual(ids, ["1", "1", "9007199254740993"]);
});

test("a step may be async, throw, call the player or destroy it", async (t) => {
  const { page, problems } = await openGame(t, {}, { allow: /clumsy|may only read/ });
  const seen = await page.evaluate(async () => {
    const log = [];
    const clumsy = () => {
      throw new Error("clumsy");
    };
    const types = {
      slow: {
        async start() {
          await new Promise((resolve) => setTimeout(resolve, 100));
          log.push("resolved");
        },
      },
      throws: { start: clumsy, finish: clumsy },
      rejects: { start: async () => clumsy() },
      calls: {
        start() {
          log.push(player.state.locked);
          player.setFlag("inside", 1);
          player.fire("LATER");
          player.stop();
        },
      },
      pause: { update: ({ elapsed }) => elapsed > 0 },
      destroys: { update: () => player.destroy(), finish: ({ stopped }) => log.push(stopped) },
    };
    for (const type of Object.entries(types)) player.registerStep(...type);
    player.on("token", ({ token }) => log.push(token, player.getFlag("inside")));
    const steps = Object.keys(types).map((type) => ({ type }));
    const { reason } = await player.playJson("cutscene:odd", { steps });
    return [reason, log, kinds()];
  });
  deepEqual(seen, ["stopped", ["resolved", true, "LATER", 1, true], "lock start token end unlock"]);
  equal(problems.length, 4);
});

test("an async function directs a cutscene, and loses no time between steps", async (t) => {
  const { page } = await openGame(t, {});
  const seen = await page.evaluate(async () => {
    player.setActor("hero", { x: 0, y: 0 });
    player.on("choice", () => player.choose(2));
    const log = [];
    async function script(run) {
      await run({ type: "move", actor: "hero", to: "well", duration: 105 });
      log.push(await refusal(() => run({ type: "mvoe" })));
      await Promise.all([run({ type: "wait", duration: 20 }), run({ type: "token", token: "A" })]);
      log.push(await run({ type: "choice", options: [{ text: "a" }, { text: "b" }] }));
      await run({ type: "say", text: "Hi", portrait: "portraits/guard.png", duration: 20 });
    }
    const { reason } = await player.direct("walk", script, { marks: { well: [3, 4] } });
    const { time } = events.find(({ kind }) => kind === "token");
    return [reason, time, player.stage.actors.hero.y, player.state.locked, ...log];
  });
  match(seen.splice(4, 1)[0], /^invalid: .*mvoe/);
  deepEqual(seen, ["finished", 0.125, 4, false, 2]);
});

test("a directed cutscene gives control back when it is skipped, stopped or throws", async (t) => {
  const { page } = await openGame(t, {});
  const seen = await page.evaluate(async () => {
    const wait = { type: "wait", duration: 60000 };
    async function interrupted(act) {
      const log = [];
      player.once("ready", () => setTimeout(act));
      const { reason } = await player.direct("long", async (run) => {
        try {
          await run(wait);
          await run(wait);
          log.push("went on");
        } finally {
          log.push("left");
        }
      });
      await until(() => log.includes("left"));
      return [reason, ...log];
    }
    const skipped = await interrupted(() => player.input("skip"));
    const stopped = await interrupted(() => player.stop());
    kinds();
    const thrown = await refusal(() => player.direct("bad", () => Promise.reject(new Error("no"))));
    return [skipped, stopped, thrown, kinds()];
  });
  deepEqual(seen[0], ["skipped", "went on", "left"]);
  deepEqual(seen.slice(1), [["stopped", "left"], "Error: no", "lock start ready end unlock"]);
});

test("triggers start a cutscene once, until the journal forgets it", async (t) => {
  const { page } = await openGame(t, {});
  const times = await page.evaluate(async () => {
    const times = [];
    async function start(act) {
      act();
      await new Promise((resolve) => player.once("start", resolve));
      player.stop();
      times.push(player.timesPlayed("gate"));
    }
    await player.loadTriggers();
    player.reportRoom("yard");
    await start(() => player.reportPosition({ x: 120, y: 120 }));
    player.reportRoom("hall");
    player.forgetPlayed("gate");
    times.push(player.timesPlayed("gate"));
    await start(() => player.reportEvent("knock"));
    return times;
  });
  deepEqual(times, [1, 0, 1]);
});
