import { RowPool, withRoom } from "./_arrays.ts";
import type { Entity } from "./_entity.ts";
import type { Layout } from "./_layout.ts";

/** The resting entities of one layout: their codes, and then the raw numbers that gave those. */
export class Store {
  declare readonly layout: Layout;
  values: Float64Array = new Float64Array(0);
  declare readonly pool: RowPool;

  constructor(layout: Layout) {
    this.layout = layout;
    this.pool = new RowPool(layout.width + layout.numbers.length);
  }

  /** Whether the numbers just gathered are those of the entity in `row`. */
  matches(row: number): boolean {
    const { values, layout: { width, numbers, codes: { hasSignedZero } } } = this;
    for (let i = 0, from = row + width | 0; i < numbers.length; i++) {
      const number = numbers[i], stored = values[from + i | 0];
      if (number !== stored || hasSignedZero === true && number === 0 && 1 / number !== 1 / stored) return false;
    }
    return true;
  }

  /** Keeps the numbers just gathered, with their codes at `at`. */
  keep(entity: Entity, codes: Float64Array, at: number): void {
    const { width, numbers } = this.layout;
    if (entity.row < 0) {
      entity.row = this.pool.take();
      this.values = withRoom(this.values, this.pool.end);
    }
    if (!entity.isCached) copy(codes, at, this.values, entity.row, width);
    copy(numbers, 0, this.values, entity.row + width, numbers.length);
    entity.isCached = true;
  }

  copyCodes(row: number, codes: Float64Array, at: number): void {
    copy(this.values, row, codes, at, this.layout.width);
  }
}

function copy(from: Float64Array, start: number, to: Float64Array, at: number, count: number): void {
  for (let i = 0; i < count; i++) to[at + i] = from[start + i];
}
