import { compareNumbers, compareParts, compareValues } from "../_model/compare.ts";
import type { Field } from "../_model/layout.ts";
import { Collection, type Part, Shell, Value, withParts } from "../_model/value.ts";

/**
 * An equal of `value` that can be written as a change of `base`: it has the base's ids, and shares with it all that is
 * equal. That depends on the contents alone, and not on how the value came to be, which a view may have hidden.
 */
export function rebase(value: Value, base: Value): Value {
  const { layout, codes, size, key } = value, parts = value.parts.slice();
  let isSame = compareNumbers(codes, base.codes) === 0;
  for (const field of layout.codedFields) {
    const { index } = field;
    parts[index] = rebasePart(field, parts[index], base.parts[index]);
    isSame &&= parts[index] === base.parts[index];
  }
  return isSame ? base : new Value(codes, new Shell(layout, parts, size, base.id, key));
}

function rebasePart(field: Field, part: Part, base: Part): Part {
  if (compareParts(field, part, base) === 0) return base;
  if (part instanceof Value) return part.layout === (base as Value).layout ? rebase(part, base as Value) : part;
  if (!(part instanceof Collection)) return part;
  const olds = (base as Collection).items, byName = new Map(olds.map((old, i) => [old.key?.name ?? i, old]));
  const items = part.items.map((item, i) => {
    const old = byName.get(item.key?.name ?? i);
    const isMatch = old && (!item.key || compareValues(item.key.value, old.key!.value) === 0);
    return isMatch ? rebase(item, old) : withParts(item, item.parts, -1);
  });
  return new Collection(items, part.length);
}
