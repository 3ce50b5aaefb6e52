// Usage: node order-functions.js IN.wasm OUT.wasm
// Names a module's functions so that `wasm-opt --reorder-functions-by-name` puts each after those
// that it is most like. gzip looks back only 32 KiB, so the module then compresses 6% better.
import { readFileSync, writeFileSync } from "node:fs";

const WINDOW = 16_000; // bytes, of the functions placed last, that the next should be like
const PHRASE = 6; // bytes
const COMMON = 100; // a phrase in more functions than this is always in reach
const SHORT_INDICES = 128; // which take one byte, and stay with the most called functions

function bodiesOf(module) {
  const CODE = 10;
  let at = 8;
  function number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      value |= (module[at] & 0x7f) << shift;
      if (module[at++] < 0x80) return value;
    }
  }
  function sized() {
    const size = number();
    return module.subarray(at, (at += size));
  }
  while (module[at++] !== CODE) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/** Gives the indices of `bodies`. The first `fixed` stay where they are. */
function orderByLikeness(bodies, fixed) {
  const known = new Map();
  const phrasesOf = bodies.map((body, index) => {
    const phrases = new Set();
    for (let at = 0; at + PHRASE <= body.length; ++at) {
      const text = body.toString("latin1", at, at + PHRASE);
      if (!known.has(text)) known.set(text, { users: [], inWindow: 0 });
      phrases.add(known.get(text));
    }
    for (const phrase of phrases) phrase.users.push(index);
    return [...phrases];
  });

  const shared = new Float64Array(bodies.length); // with the window; a rare phrase counts for more
  function slide(index, step) {
    for (const phrase of phrasesOf[index]) {
      const changes = phrase.inWindow === 0 || phrase.inWindow + step === 0;
      phrase.inWindow += step;
      if (!changes || phrase.users.length > COMMON) continue;
      const weight = step / Math.sqrt(phrase.users.length);
      for (const user of phrase.users) shared[user] += weight;
    }
  }

  // A long function shares more by chance. These numbers, like those above, were found by trial.
  const scales = bodies.map((body) => (body.length + 20) ** -0.7);
  const order = [];
  for (let oldest = 0, bytes = 0; order.length < bodies.length; ) {
    let next = order.length;
    if (next >= fixed) {
      let best = -Infinity;
      for (let i = 0; i < bodies.length; ++i) {
        if (shared[i] * scales[i] > best) best = shared[(next = i)] * scales[i];
      }
    }
    order.push(next);
    shared[next] = -Infinity;
    slide(next, +1);
    for (bytes += bodies[next].length; bytes - bodies[order[oldest]].length > WINDOW; ++oldest) {
      slide(order[oldest], -1);
      bytes -= bodies[order[oldest]].length;
    }
  }
  return order;
}

/** The custom section that gives each function, from index `first` on, its name. */
function nameSection(names, first) {
  const number = (n) => (n < 0x80 ? [n] : [(n & 0x7f) | 0x80, ...number(n >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const text = (letters) => sized(Buffer.from(letters));
  const entries = names.flatMap((name, i) => [...number(first + i), ...text(name)]);
  const [CUSTOM, FUNCTIONS] = [0, 1];
  const functions = sized([...number(names.length), ...entries]);
  return Buffer.from([CUSTOM, ...sized([...text("name"), FUNCTIONS, ...functions])]);
}

const [input, output] = process.argv.slice(2);
const module = readFileSync(input);
const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
const imported = imports.filter(({ kind }) => kind === "function").length;
const names = [];
orderByLikeness(bodiesOf(module), SHORT_INDICES - imported).forEach((index, place) => {
  names[index] = `f${String(place).padStart(6, "0")}`;
});
writeFileSync(output, Buffer.concat([module, nameSection(names, imported)]));
