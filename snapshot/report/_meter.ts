import { Decoder } from "../_entropy/decoder.ts";
import type { Statistics } from "../_entropy/statistics.ts";
import { COLUMN, FIELD, PACKET, TABLE } from "../_model/contexts.ts";
import type { Layout } from "../_model/layout.ts";
import { joinPath, type Schema } from "../_model/schema.ts";

export const HEADERS = "(headers)";

/** A decoder that notes what each symbol takes, together with the raw bits that follow it. */
export class Meter extends Decoder {
  #contexts: number[] = [];
  /** How many bits had been read before each of those symbols. */
  #positions: number[] = [];
  #accounts: { schema: Schema; names: (string | undefined)[] } | undefined;

  clear(): void {
    this.#contexts = [];
    this.#positions = [];
  }

  /** What comes before the last start, such as a handover, counts among the headers. */
  override start(statistics: Statistics, packet: Uint8Array, at: number): void {
    this.clear();
    super.start(statistics, packet, at);
  }

  override reservedSymbol(context: number): number {
    this.#contexts.push(context);
    this.#positions.push(this.#position());
    return super.reservedSymbol(context);
  }

  /** The bits of the last packet, by the row of the report that they count in. */
  costs(schema: Schema): Map<string, number> {
    if (this.#accounts?.schema !== schema) this.#accounts = { schema, names: accountsOf(schema) };
    const costs = new Map<string, number>(), positions = [...this.#positions, this.#position()];
    const { firstColumn } = schema.statistics.priors, byColumn = new Map<number, string>();
    let account = HEADERS;
    this.#contexts.forEach((context, i) => {
      const column = Math.floor((context - firstColumn) / COLUMN.SIZE);
      account = this.#accounts!.names[context] ?? (column < 0 ? account : byColumn.get(column)!);
      byColumn.set(column, account);
      costs.set(account, (costs.get(account) ?? 0) + positions[i + 1] - positions[i]);
    });
    return costs;
  }

  #position(): number {
    return this.at * 8 - Math.log2(this.range >>> 0) + this.rawBits;
  }
}

/** The row of each context. One without a row, such as a length, counts with the symbol before it, or before it in its column. */
function accountsOf(schema: Schema): (string | undefined)[] {
  const names = new Array<string | undefined>(schema.statistics.index.length).fill(undefined);
  const name = (path: string, note?: string) => note ? `${path} (${note})`.trimStart() : path || "(world)";
  const keyLayouts = new Set(schema.fields.map(({ keyLayout }) => keyLayout));
  const whenNew = (layout: Layout) => name(layout.path, keyLayouts.has(layout) ? "bookkeeping" : "spawns");

  names.fill(HEADERS, 0, PACKET.SIZE);
  names[PACKET.FRAGMENT] = "(transfers)";
  names[PACKET.TABLE] = "(bookkeeping)";
  for (const { context, path } of schema.tables) names.fill(name(path, "bookkeeping"), context, context + TABLE.SIZE);
  for (const layout of schema.layouts) {
    const paths = layout.row.row.slots.flatMap(({ type: { shape }, path }) =>
      shape.kind === "numeric" ? [layout.isNamed ? joinPath(layout.path, path) : layout.path] : []
    );
    layout.row.numerics.forEach(({ shape, lane }, i) => {
      for (const column of shape.lanes.map((_, i) => layout.columnOf(lane + i))) {
        names.fill(name(paths[i]), column, column + COLUMN.NEW);
        names.fill(whenNew(layout), column + COLUMN.NEW, column + COLUMN.FAR_CHANGE);
      }
    });
    for (const { context, path, kind, isNamed } of layout.codedFields) {
      names[context + FIELD.CHANGE] = name(path);
      names[context + FIELD.NEW] = whenNew(layout);
      names.fill(
        name(path, kind === "map" && isNamed ? "bookkeeping" : undefined),
        context + FIELD.EDIT,
        context + FIELD.SIZE,
      );
    }
  }
  return names;
}
