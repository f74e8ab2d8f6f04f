// Writes a type's description as the TypeScript that declares it. Every name and value in it is quoted as JSON.
import type { Description } from "@tickpack/delta";

/** A list that is longer is broken into lines. This leaves room for its indent and its name. */
const LIST_WIDTH = 70;

/** The lines that declare a constant with this type, given `import * as t` of the types. `name` is an identifier. */
export function declarationOf(name: string, { definitions = [], ...description }: Description): string[] {
  const sourceOf = (type: Description) => new SourceWriter(name).type(type);
  return [
    ...definitions.map((type, i) => `const ${name}Part${i}: t.Type<unknown> = ${sourceOf(type)};`),
    `const ${name} = ${sourceOf(description)};`,
  ].flatMap((statement) => statement.split("\n"));
}

class SourceWriter {
  constructor(readonly name: string) {}

  type({ maxSize, ...description }: Description): string {
    const source = this.#call(description);
    return maxSize === undefined ? source : `t.withMaxSize(${source}, ${maxSize})`;
  }

  #call(type: Description): string {
    const call = (name: string, ...args: string[]) => `t.${name}(${args.filter(Boolean).join(", ")})`;
    const named = (members: { name: string; type: Description }[]) =>
      objectOf(members.map(({ name, type }) => [name, this.type(type)]));
    const listed = (types: Description[]) => listOf("[", types.map((type) => this.type(type)), "]");
    // Only the game has the code of a custom type or a quantizer.
    if ("custom" in type || "quantizer" in type || type.kind === "builtin") return call("fromDescription", quote(type));
    switch (type.kind) {
      case "object":
        return call(type.strict ? "strictObject" : "object", named(type.fields), optionsOf(type, "fields", "strict"));
      case "union":
        return call("union", quote(type.tag), named(type.variants));
      case "tuple":
        return call("tuple", listed(type.elements));
      case "either":
        return call("either", listed(type.options));
      case "optional":
      case "nullable":
      case "secret":
        return call(type.kind, this.type(type.type));
      case "array":
      case "record":
      case "set":
        return call(type.kind, this.type(type.element), optionsOf(type, "element"));
      case "map":
        return call("map", this.type(type.key), this.type(type.element), optionsOf(type, "key", "element"));
      case "entities":
        return call(
          "entities",
          this.type(type.element),
          optionsOf({ ...type, key: type.keyField }, "element", "keyField"),
        );
      case "typedArray":
        return call(
          "typedArray",
          type.class,
          objectOf([["element", this.type(type.element)], ...entriesOf(type, ["class", "element"])]),
        );
      case "lazy":
        return call("lazy", `() => ${this.name}Part${type.definition}`, optionsOf(type, "definition"));
      case "enum":
        return call("enum", listOf("[", type.values.map(quote), "]"));
      case "literal":
        return call("literal", quote(type.value));
      default:
        return "sortable" in type ? call("numberKey") : call(type.kind, optionsOf(type));
    }
  }
}

function quote(value: unknown): string {
  return Object.is(value, -0) ? "-0" : JSON.stringify(value);
}

/** A description's members are its function's options, but for its kind and those that are passed in another way. */
function entriesOf(type: object, others: string[]): string[][] {
  return Object.entries(type).flatMap(([key, value]) =>
    key === "kind" || others.includes(key) ? [] : [[key, quote(value)]]
  );
}

function optionsOf(type: object, ...others: string[]): string {
  const entries = entriesOf(type, others);
  return entries.length ? objectOf(entries) : "";
}

function objectOf(entries: string[][]): string {
  return entries.length ? listOf("{ ", entries.map(([key, value]) => `${keyOf(key)}: ${value}`), " }") : "{}";
}

/** In a literal, `__proto__` sets the prototype unless it is in brackets. */
function keyOf(key: string): string {
  if (key === "__proto__") return `[${quote(key)}]`;
  return /^[a-z_$][\w$]*$/i.test(key) ? key : quote(key);
}

/** On one line if that is short. Otherwise each item has its own, but plain values fill theirs. */
function listOf(open: string, items: string[], close: string): string {
  const line = open + items.join(", ") + close;
  if (line.length <= LIST_WIDTH && !line.includes("\n")) return line;
  const lines: string[] = [];
  for (const item of items) {
    const joins = lines.length && !item.includes("(") && lines.at(-1)!.length + item.length < LIST_WIDTH;
    lines.push(joins ? `${lines.pop()} ${item},` : `${item},`);
  }
  return `${open.trim()}\n${lines.map((line) => "  " + line.replaceAll("\n", "\n  ")).join("\n")}\n${close.trim()}`;
}
