import type { Field } from "../_model/layout.ts";
import type { Feed } from "./feed.ts";
import { FilteredFeed } from "./filtered_feed.ts";
import { ProjectedFeed } from "./projected_feed.ts";
import { type Priorities, Projector } from "./projector.ts";
import { priorityFrom, type Rule } from "./rules.ts";
import type { World } from "./world.ts";
import type { WorldTable } from "./world_table.ts";

/** What one view shows of the world: a feed for each table. The view without rules shows all but the secrets. */
export class ViewFeeds {
  readonly feeds: Feed[];
  /** For each table, the priorities of its visible entities, if a rule gives them. */
  readonly priorities: (Priorities | undefined)[] = [];
  readonly projector: Projector;
  /** False until the first capture after its connection was opened, if its rules hide anything. */
  isDecided: boolean;
  readonly #filtered: FilteredFeed[] = [];
  readonly #projected: ProjectedFeed[] = [];
  /** For each table, the visible entities as the world has them. */
  readonly #visible: (WorldTable | FilteredFeed)[] = [];

  /** Where its rules change nothing, it uses the feeds of the `common` view. */
  constructor(readonly world: World, readonly rules: Map<Field, Rule>, common?: ViewFeeds) {
    const projector = this.projector = new Projector(world.origin.schema, rules, () => ++world.capturer.lastId);
    this.feeds = world.tables.map((table, index) => {
      const { map, layout } = table.layout, rule = map && rules.get(map);
      const filtered = rule?.keys || rule?.visible ? new FilteredFeed(table, rule) : undefined;
      const visible = this.#visible[index] = filtered ?? table;
      if (filtered) this.#filtered.push(filtered);
      else if (common && !projector.ruled.has(layout)) return common.feeds[index];
      if (!projector.projected.has(layout)) return visible;
      const projected = new ProjectedFeed(table, visible, projector);
      this.#projected.push(projected);
      return projected;
    });
    this.isDecided = !this.#filtered.length && !this.#projected.length;
    if (!common) this.decide();
  }

  sees(table: number, key: unknown): boolean {
    return this.#visible[table].has(key);
  }

  /** Asks the rules about the last capture. If one throws, all that they decide is hidden. */
  decide(): void {
    this.isDecided = true;
    if (this.rules.size > 0 || this.#projected.length > 0) this.#askRules();
  }

  #askRules(): void {
    const { state } = this.world, { projector } = this;
    try {
      for (const feed of this.#filtered) feed.decide(state);
      for (const feed of this.#projected) feed.decide(state);
      if (this.rules.size) this.#prioritize();
    } catch (error) {
      projector.isBlind = true;
      for (const feed of this.#filtered) feed.hideAll();
      for (const feed of this.#projected) feed.decide(state);
      projector.isBlind = false;
      throw error;
    }
  }

  #prioritize(): void {
    const { tables, state } = this.world;
    for (let index = 0; index < tables.length; index++) {
      const table = tables[index], { map } = table.layout, rule = map && this.rules.get(map);
      if (!rule?.priority) continue;
      const priorities = this.priorities[index] = new Map();
      for (const entity of this.#visible[index].entities()) {
        priorities.set(entity.key, priorityFrom(rule, table.objectOf(entity), entity.gameKey, state));
      }
    }
  }
}
