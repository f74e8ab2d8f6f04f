import { readBytes } from "./files.ts";

/** All states are in memory at once, where they take several times the size of their text. */
const MAX_MEGABYTES = 128;

/** The states in a file of JSON: one on each line, or one array of them, which may be an object's member `key`. */
export function readStates(path: string, key: string | undefined): unknown[] {
  const bytes = readBytes(path, MAX_MEGABYTES);
  try {
    const states = statesIn(valuesIn(textOf(bytes)), key);
    if (!states.length) throw new Error("it holds no states");
    return states;
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not text in UTF-8. Save it with that encoding");
  }
}

/** If the first line is a whole value, so must every line be. Otherwise all the text is one value. */
function valuesIn(text: string): unknown[] {
  const values = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    try {
      values.push(JSON.parse(line));
    } catch (error) {
      if (!values.length) return [wholeValueOf(text)];
      throw new Error(`line ${index + 1} is not JSON: ${(error as Error).message}`);
    }
  }
  return values;
}

function wholeValueOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is neither one JSON value on each line, nor one array: ${(error as Error).message}`);
  }
}

function statesIn(values: unknown[], key: string | undefined): unknown[] {
  if (values.length !== 1) {
    if (key !== undefined) throw new Error(`--key needs one object, and it holds ${values.length} values`);
    return values;
  }
  const [value] = values;
  if (key === undefined && Array.isArray(value)) return value;
  const members = typeof value === "object" && !Array.isArray(value) ? Object.entries(value ?? {}) : [];
  const arrays = new Map(members.filter(([, member]) => Array.isArray(member)));
  if (key !== undefined && arrays.has(key)) return arrays.get(key);
  const names = [...arrays.keys()].slice(0, 8).map((name) => JSON.stringify(name)).join(", ");
  const problem = key === undefined ? "it holds one value, and no array of states" : `it has no array "${key}"`;
  throw new Error(names ? `${problem}. If one of these has the states, name it with --key: ${names}` : problem);
}
