// What a case tells of the receiver's insides, to help the author of another.
import { Origin } from "../snapshot/_model/origin.ts";
import { protocolOf } from "../snapshot/_model/protocol.ts";
import { Collection, type Part, Value } from "../snapshot/_model/value.ts";
import type { Case, Setup } from "./_case.ts";
import { toHex } from "./_json.ts";
import { typesOf } from "./_probe.ts";

export function hintsOf(setup: Setup): Pick<Case, "origin" | "schema"> {
  const { type, messages, initial } = typesOf(setup), protocol = protocolOf(type, messages);
  const { hash, entities } = new Origin(protocol, initial), { firstColumn, index } = protocol.schema.statistics.priors;
  const { fingerprint } = protocol;
  const schema = { fingerprint, originHash: hash >>> 0, tables: entities.length, firstColumn, contexts: index.length };
  if (initial === undefined) return { schema };
  return { origin: entities.map((table) => [...table.values()].map(codesOf)), schema };
}

function codesOf({ key, codes, parts, layout }: Value): object {
  return {
    ...key && { key: codesOf(key.value) },
    codes,
    parts: layout.codedFields.map(({ index, layouts }) => {
      const part: Part = parts[index];
      if (part instanceof Value) return { option: layouts.indexOf(part.layout), value: codesOf(part) };
      if (part instanceof Collection) return { length: part.length, items: part.items.map(codesOf) };
      return part instanceof Uint8Array ? toHex(part) : part;
    }),
  };
}
