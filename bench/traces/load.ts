import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import process from "node:process";
import { gunzipSync } from "node:zlib";
import type { Field, Trace } from "./trace.ts";

/** Just under the longest string that V8 can hold. */
const MAX_BYTES = 500_000_000;

type Rule = readonly [expected: string, test: (value: unknown) => boolean];

const OBJECT: Rule = ["an object", (value) => typeof value === "object" && value !== null && !Array.isArray(value)];
const POSITIVE: Rule = ["a number above 0", (value) => Number.isFinite(value) && value as number > 0];
const VALUES: Record<Field["type"], Rule> = {
  float: ["a number", Number.isFinite],
  int: ["a whole number", Number.isSafeInteger],
  bool: ["true or false", (value) => typeof value === "boolean"],
  string: ["a string", (value) => typeof value === "string"],
  quat: [
    "[x, y, z, w], not all 0",
    (value) => Array.isArray(value) && value.length === 4 && value.every(Number.isFinite) && value.some(Boolean),
  ],
};
const TYPE: Rule = [
  `one of ${Object.keys(VALUES).join(", ")}`,
  (value) => Object.keys(VALUES).includes(value as string),
];

/** Reads a trace from a JSON file, gzipped or not. A relative path starts where the user typed the command. */
export function loadTrace(path: string): Trace {
  try {
    const file = readFileSync(resolve(process.env.INIT_CWD ?? ".", path));
    const bytes = file[0] === 0x1f && file[1] === 0x8b ? gunzipSync(file, { maxOutputLength: MAX_BYTES }) : file;
    const trace = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    checkTrace(trace);
    return { ...trace, name: String(trace.name ?? basename(path)) };
  } catch (cause) {
    const hint = "A trace is UTF-8 JSON, gzipped or not: see bench/README.md.";
    throw new Error(`Cannot read ${path}: ${(cause as Error).message}\n${hint}`, { cause });
  }
}

function expect(path: string, value: unknown, [expected, test]: Rule): void {
  if (test(value)) return;
  const shown = typeof value === "number" ? value : JSON.stringify(value)?.replace(/^(.{60}).+/, "$1...");
  throw new Error(`${path} is ${shown ?? "missing"}, but must be ${expected}`);
}

function checkTrace(trace: Trace): void {
  expect("the content", trace, OBJECT);
  expect("hz", trace.hz, POSITIVE);
  expect("fields", trace.fields, OBJECT);
  const fields = Object.entries(trace.fields);
  for (const [key, field] of fields) {
    expect(`fields.${key}`, field, OBJECT);
    expect(`fields.${key}.type`, field.type, TYPE);
    if (field.type === "float" || field.type === "quat") expect(`fields.${key}.precision`, field.precision, POSITIVE);
  }
  expect("frames", trace.frames, ["a list of at least one frame", (value) => Array.isArray(value) && value.length > 0]);
  trace.frames.forEach((frame, tick) => {
    expect(`frames[${tick}]`, frame, ["a list of entities", Array.isArray]);
    const ids = new Set<unknown>();
    const id: Rule = ["a whole number, unique in its frame", (value) => Number.isSafeInteger(value) && !ids.has(value)];
    frame.forEach((entity, index) => {
      const path = `frames[${tick}][${index}]`;
      expect(path, entity, OBJECT);
      expect(`${path}.id`, entity.id, id);
      ids.add(entity.id);
      for (const [key, { type }] of fields) expect(`${path}.${key}`, entity[key], VALUES[type]);
    });
  });
}
