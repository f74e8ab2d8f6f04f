/** A recording of moving things: one list of entities a tick. Entities come and go, and ids may be reused. */
export interface Trace {
  readonly name: string;
  readonly credit?: string;
  /** Ticks a second. */
  readonly hz: number;
  readonly fields: Readonly<Record<string, Field>>;
  readonly frames: readonly (readonly Entity[])[];
}

/** A "quat" is `[x, y, z, w]`. `precision` is the step that a game would quantize to. */
export type Field =
  | { readonly type: "float" | "quat"; readonly precision: number }
  | { readonly type: "int" | "bool" | "string"; readonly precision?: undefined };

export type Value = number | boolean | string | number[];

export interface Entity {
  readonly id: number;
  readonly [field: string]: Value;
}

/** One line about a trace, with its credit. */
export function describe({ name, credit, hz, fields, frames }: Trace): string {
  const entities = frames.reduce((sum, frame) => sum + frame.length, 0) / frames.length;
  const size = `${entities.toFixed(1)} entities of ${Object.keys(fields).length} fields`;
  // A file's text must not steer the terminal.
  return `${name}: ${size}, ${frames.length} ticks at ${hz} Hz${credit ? ` (${credit})` : ""}`.replace(/\p{Cc}/gu, " ");
}
