// A trace as the peers carry it: flat rows of quantized values, with four for a quaternion.
import type { Entity, Field, Trace } from "../traces/trace.ts";

export type Cell = number | boolean | string;

export interface Column {
  /** The position of its field among the trace's fields. */
  readonly field: number;
  readonly type: Field["type"];
  /** The narrowest type that holds every value in the trace. */
  readonly storage: "int8" | "int16" | "int32" | "float64" | "boolean" | "string";
  /** JavaScript for its value in `entity`. Peers compile this, to run as fast as code written for one game. */
  readonly source: string;
  read(entity: Entity): Cell;
}

export function columnsOf({ fields, frames }: Trace): Column[] {
  const entities = frames.flat();
  return Object.entries(fields).flatMap(([key, { type, precision }], field) =>
    (type === "quat" ? ["[0]", "[1]", "[2]", "[3]"] : [""]).map((part) => {
      const raw = `entity[${JSON.stringify(key)}]${part}`;
      const source = type === "float" || type === "quat" ? `Math.round(${raw} * ${1 / precision})` : raw;
      const read = new Function("entity", `return ${source}`) as Column["read"];
      const storage = type === "bool" ? "boolean" : type === "string" ? type : narrowest(entities.map(read));
      // `| 0` spares the peers -0 and boxed numbers.
      return { field, type, storage, read, source: storage.startsWith("int") ? `${source} | 0` : source };
    })
  );
}

function narrowest(values: Cell[]): Column["storage"] {
  const largest = values.reduce<number>((max, value) => Math.max(max, Math.abs(+value)), 0);
  return largest < 2 ** 7 ? "int8" : largest < 2 ** 15 ? "int16" : largest < 2 ** 31 ? "int32" : "float64";
}

/** Throws unless `received` gives each cell of each entity in `frame`. */
export function auditCells(
  columns: readonly Column[],
  frame: readonly Entity[],
  received: (id: number, column: number) => Cell | undefined,
): void {
  for (const entity of frame) {
    columns.forEach(({ read, type }, column) => {
      const cell = received(entity.id, column);
      if (type === "string" ? (cell ?? "") === read(entity) : Number(cell ?? 0) === Number(read(entity))) return;
      throw new Error(`Column ${column} of entity ${entity.id} arrived as ${cell}, not ${read(entity)}`);
    });
  }
}
