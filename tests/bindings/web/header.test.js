// src/native/header.ts says how flipbook.h lies in memory. The compiler says whether that is so.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { compiler, repository } from "./support/paths.js";

const include = path.join(repository, "player/include");
const entryPoints = [path.join(repository, "bindings/web/src/native/header.ts")];
const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
const header = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const declared = readFileSync(path.join(include, "flipbook/flipbook.h"), "utf8");

const snake = (name) => name.replace(/[A-Z]/g, "_$&").replace("-", "_").toLowerCase();

// Machine<T> is T as JavaScript must read it, and Passed<T> as it must pass it.
const prelude = `#include <flipbook/flipbook.h>
#include <type_traits>
using Uint8 = bool; using Int32 = int32_t; using Uint32 = uint32_t; using BigInt64 = int64_t;
using BigUint64 = uint64_t; using Float32 = float; using Float64 = double;
template <class T> using Machine =
    std::conditional_t<std::is_pointer_v<T> || std::is_same_v<T, size_t>, uint32_t, T>;
template <class T> using Passed = std::conditional_t<std::is_class_v<T>, uint32_t, Machine<T>>;
template <class R, class... A> auto shape(R (*)(A...)) -> Machine<R> (*)(Passed<A>...);
static_assert(sizeof(size_t) == 4 && sizeof(void*) == 4);
`;

function* claimsOf({ commands, queries, ...types }) {
  const same = (a, b) => `std::is_same_v<${a}, ${b}>`;
  for (const { spelling, size, members = [], prefix, first, names = [] } of Object.values(types)) {
    if (members.length > 0) yield `sizeof(${spelling}) == ${size}`;
    for (const { name, offset, type } of members) {
      yield `offsetof(${spelling}, ${snake(name)}) == ${offset}`;
      yield same(`Machine<decltype(${spelling}::${snake(name)})>`, type.spelling);
    }
    yield* names.map((name, i) => `${prefix}${snake(name).toUpperCase()} == ${first + i}`);
  }
  const withStatus = Object.entries(commands).map(([name, all]) => [name, [types.status, ...all]]);
  for (const [name, signature] of [...withStatus, ...Object.entries(queries)]) {
    const [result, ...parameters] = signature.map(({ spelling }) => spelling);
    const expected = `${result} (*)(${["Uint32", ...parameters]})`;
    yield same(`decltype(shape(flipbook_${snake(name)}))`, expected);
  }
}

function complaints(description) {
  const input = prelude + [...claimsOf(description)].map((c) => `static_assert(${c});`).join("\n");
  const flags = ["-std=c++20", "-fsyntax-only", `-I${include}`];
  const run = spawnSync(compiler, [...flags, "-x", "c++", "-"], { input, encoding: "utf8" });
  assert.ifError(run.error);
  return run.status === 0 ? "" : run.stderr;
}

test("every struct, constant and function is described as the compiler sees it", () => {
  assert.equal(complaints(header), "");
  const wrong = { ...header, commands: { seek: header.commands.stepFrames } };
  assert.match(complaints(wrong), /flipbook_seek/);
});

test("no function or kind of event is left out", () => {
  const functions = [...declared.matchAll(/^FLIPBOOK_API [^(]*\bflipbook_(\w+)\(/gm)];
  const described = Object.keys({ ...header.commands, ...header.queries }).map(snake);
  assert.deepEqual(
    functions.map(([, name]) => name).filter((name) => !described.includes(name)),
    [
      "version", // these two take no player
      "status_text",
      "create",
      "destroy", // the whole instance goes
      "update", // update_unscaled does it all
      "reload", // a pack that is open never changes
      ...["renderer_create", "renderer_destroy", "renderer_abandon", "draw"], // src/gl/
    ],
  );
  assert.equal(header.eventKind.names.length, declared.match(/FLIPBOOK_EVENT_\w+ =/g).length);
});
