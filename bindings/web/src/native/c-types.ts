// C's types on wasm32, each with the JavaScript value that stands for it. header.ts describes
// flipbook.h in these terms.
import { FlipbookError } from "../error.js";
import type { Heap } from "./heap.js";

export interface CType<T> {
  size: number;
  align: number;
  /** These two let a test hold it to the header. A machine type, or the name of a struct. */
  spelling: string;
  members?: { name: string; offset: number; type: CType<unknown> }[];
  /** `earlier` has the members before this one in its struct. */
  load(heap: Heap, address: number, earlier?: Record<string, unknown>): T;
  store(heap: Heap, address: number, value: T): void;
}

type Raw = number | bigint;

/** One that can also be an argument or a result. */
export interface Scalar<T> extends CType<T> {
  decode(raw: Raw, heap: Heap): T;
  encode(value: T, heap: Heap): Raw;
}

export type ValueOf<Type> = Type extends CType<infer T> ? T : never;
/** Members that are left out are zero, which is always the default. */
export type Given<T> = { [Name in keyof T]?: T[Name] | undefined };

/** Throws, for an argument that is not what its type says. */
export function refuse(value: unknown, wanted: string): never {
  const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value);
  throw new FlipbookError("usage", `${shown} is not ${wanted}`);
}

type Machine = "Uint8" | "Int32" | "Uint32" | "BigInt64" | "BigUint64" | "Float32" | "Float64";

function scalar<T>(
  machine: Machine,
  decode: Scalar<T>["decode"],
  encode: Scalar<T>["encode"],
): Scalar<T> {
  const size = Number(/\d+/.exec(machine)) / 8;
  const [get, set] = [`get${machine}`, `set${machine}`] as const;
  return {
    size,
    align: size,
    spelling: machine,
    decode,
    encode,
    load: (heap, address) => decode(heap.view[get](address, true), heap),
    store(heap, address, value) {
      const raw = encode(value, heap); // first, since it may make the memory grow
      heap.view[set](address, raw as never, true);
    },
  };
}

export const finite = (value: number): number =>
  Number.isFinite(value) ? value : refuse(value, "a number");
const whole = (value: number): number =>
  value === (value | 0) ? value : refuse(value, "a whole number");

export function oneOf<Name extends string>(names: readonly Name[], name: Name): Name {
  return names.includes(name) ? name : refuse(name, `one of ${names.join(", ")}`);
}

const FLICKS = 705_600_000;
const LONGEST = 1e9; // seconds: past any limit of the engine's, and within 64 bits

export const bool = scalar<boolean>("Uint8", Boolean, (value) => (value ? 1 : 0));
export const int32 = scalar("Int32", Number, whole);
/** Also a size_t, and a pointer that is only passed on. */
export const uint32 = scalar<number>("Uint32", (raw) => Number(raw) >>> 0, Number);
export const float = scalar("Float32", Number, finite);
export const double = scalar("Float64", Number, finite);
/** For bytes, and for playbacks, which the engine numbers from 1 even across snapshots. */
export const count64 = scalar("BigUint64", Number, (value: number) =>
  value >= 0 ? BigInt(Math.ceil(Math.min(value, 2 ** 53))) : refuse(value, "a size"),
);
/** A number could not hold all of its bits. */
export const id64 = scalar<string>("BigUint64", String, BigInt);
export const seconds = scalar<number>(
  "BigInt64",
  (raw) => Number(raw) / FLICKS,
  (value) => {
    if (typeof value !== "number" || Number.isNaN(value)) refuse(value, "a number of seconds");
    return BigInt(Math.round(Math.max(-LONGEST, Math.min(value, LONGEST)) * FLICKS));
  },
);

export const text = scalar<string>(
  "Uint32",
  (raw, heap) => heap.text(Number(raw) >>> 0),
  (value, heap) => {
    if (typeof value !== "string") refuse(value, "text");
    return value.includes("\0") ? refuse(value, "free of NUL") : heap.borrowText(value);
  },
);

/** NULL is undefined. */
export function optional<T>(type: Scalar<T>): Scalar<T | undefined> {
  return scalar<T | undefined>(
    "Uint32",
    (raw, heap) => (raw === 0 ? undefined : type.decode(raw, heap)),
    (value, heap) => (value === undefined ? 0 : type.encode(value, heap)),
  );
}

const hexOf = (raw: Raw): string =>
  raw ? `#${(Number(raw) >>> 0).toString(16).padStart(8, "0").replace(/ff$/, "")}` : "";

/** 0 reads as empty. */
export const color = scalar<string>("Uint32", hexOf, (value) => {
  const [, digits] = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(value) ?? [];
  if (digits === undefined) refuse(value, 'a colour such as "#ffb040"');
  const pairs = digits.length < 6 ? digits.replace(/./g, "$&$&") : digits;
  return parseInt(pairs.padEnd(8, "f"), 16) || 0x100; // 0 would mean the default, not clear
});

/** `names` are those of the constants after `prefix`, and count up from `first`. */
export function enumeration<const Name extends string>(
  prefix: string,
  first: number,
  names: Name[],
): Scalar<Name> & { prefix: string; first: number; names: Name[] } {
  const type = scalar(
    "Int32",
    (raw) => names[Number(raw) - first] as Name,
    (name: Name) => first + names.indexOf(oneOf(names, name)),
  );
  return { ...type, prefix, first, names };
}

/** A `size` member fills itself in. */
export function struct<Members extends Record<string, CType<unknown>>>(
  name: string,
  types: Members,
): CType<{ [Name in Exclude<keyof Members, "size">]: ValueOf<Members[Name]> }> {
  const roundUp = (offset: number, align: number): number => Math.ceil(offset / align) * align;
  let end = 0;
  const members = Object.entries(types).map(([name, type]) => {
    const offset = roundUp(end, type.align);
    end = offset + type.size;
    return { name, offset, type };
  });
  const align = Math.max(...members.map(({ type }) => type.align));
  const size = roundUp(end, align);
  return {
    size,
    align,
    spelling: name,
    members,
    load(heap, address) {
      const value: Record<string, unknown> = {};
      for (const { name, offset, type } of members) {
        if (name !== "size") value[name] = type.load(heap, address + offset, value);
      }
      return value as never;
    },
    store(heap, address, value: Record<string, unknown>) {
      for (const { name, offset, type } of members) {
        const member = name === "size" ? size : value[name];
        if (member !== undefined) type.store(heap, address + offset, member);
      }
    },
  };
}

/** To read. */
export const pointer = <T>(type: CType<T>): Scalar<T> =>
  scalar<T>("Uint32", (raw, heap) => type.load(heap, Number(raw) >>> 0), Number);

/** To give. wasm32 passes a struct by value in this way too. */
export function given<T>(type: CType<T>): Scalar<Given<T>> {
  const decode = (raw: Raw, heap: Heap): T => pointer(type).decode(raw, heap);
  return scalar<Given<T>>("Uint32", decode, (value, heap) => {
    if (Object(value) !== value) refuse(value, "an object");
    const address = heap.borrow(type.size);
    type.store(heap, address, value as T);
    return address;
  });
}

export function loadAll<T>(type: CType<T>, heap: Heap, address: number, length: number): T[] {
  return Array.from({ length }, (_, i) => type.load(heap, address + i * type.size));
}

/** A member such as `float color[4]`, to read. */
export function array<T>(type: CType<T>, length: number): CType<T[]> {
  return {
    size: type.size * length,
    align: type.align,
    spelling: `${type.spelling}[${length}]`,
    load: (heap, address) => loadAll(type, heap, address, length),
    store: () => undefined,
  };
}

/** A pointer to as many as the earlier member `count` says, to read. */
export function list<T>(type: CType<T>, count: string): CType<T[]> {
  return {
    ...array(type, 0),
    ...{ size: uint32.size, align: uint32.align, spelling: uint32.spelling },
    load: (heap, address, earlier) =>
      loadAll(type, heap, uint32.load(heap, address), Number(earlier?.[count])),
  };
}
