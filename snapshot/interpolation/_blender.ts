import { compareParts } from "../_model/compare.ts";
import { CHUNK, type Field } from "../_model/layout.ts";
import { type Codes, Collection, type Part, rowValue, Shell, Value } from "../_model/value.ts";
import { Painter } from "../_receive/painter.ts";
import type { Spares } from "./_hand_over.ts";
import type { BlendRules, LayoutRules } from "./_rules.ts";

/** A value whose numbers lie some of the way to those of another. All else in it is as in the first. */
class Blend extends Value {
  constructor(from: Value, parts: Part[], readonly target: Codes, readonly fraction: number) {
    super(from.codes, parts === from.parts ? from.shell : new Shell(from.layout, parts, from.size, from.id, from.key));
  }
}

/** A painter that also works out and shows what lies between two values. */
export class Blender extends Painter {
  /** New entities take these objects before `create` makes more. */
  readonly spares: Spares = new Map();

  constructor(readonly rules: BlendRules) {
    super();
  }

  /** What an entity shows this fraction of the way through a move of so many ticks, or undefined if it steps. */
  between(from: Value, to: Value, fraction: number, ticks: number): Value | undefined {
    if (from === to) return from;
    return this.#steps(from, to, ticks) ? undefined : this.#blend(from, to, fraction, ticks);
  }

  protected override dequantize(value: Value, parts: unknown[], into: unknown): unknown {
    const { layout, codes } = value;
    into ??= this.spares.get(layout)?.pop();
    if (!(value instanceof Blend)) return super.dequantize(value, parts, into);
    return layout.row.row.scatter(this.#numbersOf(value, codes, value.target), parts, into);
  }

  protected override dequantizeChunks(field: Field, chunks: Collection, into: unknown, old?: Collection): unknown {
    const array = super.dequantizeChunks(field, chunks, into, old) as number[], width = field.layouts[0].width / CHUNK;
    const from: Codes = [], to: Codes = [];
    chunks.items.forEach((chunk, index) => {
      if (!(chunk instanceof Blend)) return;
      for (let i = 0, at = index * CHUNK; i < CHUNK && at < array.length; i++, at++) {
        for (let lane = 0; lane < width; lane++) {
          from[lane] = chunk.codes[i * width + lane];
          to[lane] = chunk.target[i * width + lane];
        }
        array[at] = this.#numbersOf(chunk, from, to)[0];
      }
    });
    return array;
  }

  #numbersOf({ layout, fraction }: Blend, codes: Codes, target: Codes): Float64Array {
    const { motions, from, to } = this.rules.of(layout);
    layout.row.toNumbers(codes, from);
    layout.row.toNumbers(target, to);
    for (let i = 0; i < motions.length; i++) motions[i].blend(from, to, fraction);
    return from;
  }

  /** An entity's options are part of it. The members of its collections are entities of their own. */
  #steps(from: Value, to: Value, ticks: number): boolean {
    const rules = this.rules.of(from.layout);
    for (const lane of rules.stepLanes) if (from.codes[lane] !== to.codes[lane]) return true;
    if (rules.limited.length && isTooFast(rules, from, to, ticks)) return true;
    if (from.parts === to.parts) return false;
    if (rules.stepFields.some((field) => compareParts(field, from.parts[field.index], to.parts[field.index]))) {
      return true;
    }
    return from.parts.some((part, i) => {
      const next = to.parts[i] as Value;
      if (part === next || !(part instanceof Value)) return false;
      return part.layout === next.layout ? this.#steps(part, next, ticks) : rules.stepOptions.includes(i);
    });
  }

  #blend(from: Value, to: Value, fraction: number, ticks: number): Value {
    const parts = from.parts === to.parts ? from.parts : from.layout.fields.map((field, i) => {
      const part = from.parts[i], next = to.parts[i];
      if (part === next) return part;
      if (part instanceof Collection) return this.#blendItems(field, part, next as Collection, fraction, ticks);
      const isSameOption = part instanceof Value && part.layout === (next as Value).layout;
      return isSameOption ? this.#blend(part, next as Value, fraction, ticks) : part;
    });
    return new Blend(from, parts, to.codes, fraction);
  }

  #blendItems({ kind, layouts: [layout] }: Field, from: Collection, to: Collection, fraction: number, ticks: number) {
    if (kind === "typedArray") {
      if (from.length !== to.length) return from;
      return new Collection(
        from.items.map((chunk, i) => this.#blendChunk(chunk, to.items[i], fraction, ticks)),
        from.length,
      );
    }
    // A list of bare numbers that grows or shrinks may have shifted, so nothing tells which became which.
    if (kind === "list" && from.length !== to.length && layout.width === 1 && !layout.row.row.slots[0].path.length) {
      return from;
    }
    const nameOf = (item: Value) => item.key ? item.key.name : item.id;
    const targets = new Map(to.items.map((item) => [nameOf(item), item]));
    return new Collection(
      from.items.map((item) => this.between(item, targets.get(nameOf(item)) ?? item, fraction, ticks) ?? item),
    );
  }

  /** A chunk steps if any of its elements does. */
  #blendChunk(from: Value, to: Value, fraction: number, ticks: number): Value {
    const { layout } = from, width = layout.width / CHUNK, { motions, limited } = this.rules.of(layout);
    if (from === to || !motions.length) return from;
    const elementOf = ({ codes }: Value, i: number) => rowValue(layout, codes.slice(i * width, (i + 1) * width));
    for (let i = 0; limited.length && i < CHUNK; i++) {
      if (this.#steps(elementOf(from, i), elementOf(to, i), ticks)) return from;
    }
    return new Blend(from, from.parts, to.codes, fraction);
  }
}

function isTooFast({ limited, from, to }: LayoutRules, before: Value, after: Value, ticks: number): boolean {
  before.layout.row.toNumbers(before.codes, from);
  after.layout.row.toNumbers(after.codes, to);
  for (const motion of limited) if (motion.distance(from, to) > motion.maxSpeed * ticks) return true;
  return false;
}
