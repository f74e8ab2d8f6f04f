import type { Layout } from "./_layout.ts";

/** Stands in for a map whose entities have no objects. Their value is their key. To a type it is an empty map. */
export class RowSource extends Map {
  constructor(
    readonly ids: () => ArrayLike<number>,
    readonly gatherer: (layout: Layout) => Layout["row"]["gather"],
    /** Throws the error that explains why the rows were refused. */
    readonly explain: () => void,
  ) {
    super();
  }
}
