// States in the language-neutral JSON form that README.md gives.

// deno-lint-ignore no-explicit-any
export type Value = any;

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function fromHex(hex: string): Uint8Array {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

export function toJson(value: Value): Value {
  if (value === undefined) return { $undefined: true };
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: "-0" };
  if (typeof value === "number" && !Number.isFinite(value)) return { $number: String(value) };
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(toJson);
  if (value instanceof Map) return { $map: toJson([...value]) };
  if (value instanceof Set) return { $set: toJson([...value]) };
  if (value instanceof Date) return { $date: toJson(value.getTime()) };
  if (value instanceof Uint8Array) return { $bytes: toHex(value) };
  if (ArrayBuffer.isView(value)) return { [`$${value.constructor.name}`]: toJson([...value as Int8Array]) };
  const escaped = (name: string) => name.startsWith("$") ? `$${name}` : name;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [escaped(name), toJson(member)]));
}

export function fromJson(json: Value): Value {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map(fromJson);
  const members = Object.entries(json), tag = members[0]?.[0].match(/^\$(\w+)$/)?.[1];
  if (tag) return fromTagged(tag, fromJson(members[0][1]));
  return Object.fromEntries(members.map(([name, member]) => [name.replace(/^\$/, ""), fromJson(member)]));
}

function fromTagged(tag: string, content: Value): Value {
  switch (tag) {
    case "undefined":
      return undefined;
    case "bigint":
      return BigInt(content);
    case "number":
      return Number(content);
    case "map":
      return new Map(content);
    case "set":
      return new Set(content);
    case "date":
      return new Date(content);
    case "bytes":
      return fromHex(content);
    default:
      return (globalThis as Value)[tag].from(content);
  }
}
