import { getKey } from "@tickpack/delta/shape";
import { Outbox } from "../_receive/outbox.ts";
import { checkHints, type Hints, WORLD, type World } from "../_send/world.ts";
import type { CollectionPathOf, MemberAt } from "../paths.ts";
import type { SnapshotSender } from "../sender.ts";
import { Recording } from "./_recording.ts";
import { BlendRules } from "./_rules.ts";
import { Stage } from "./_stage.ts";
import type { Timeline } from "./_timeline.ts";
import type { BlendOptions } from "./options.ts";

/** Gives a server its world as a client drew it a moment ago, to test a shot against what the player saw. */
export class Rewind<T> {
  readonly #stage: Stage;
  #drawn = new Set<Timeline>();

  /** Remembers the sender's captures from now on. Give it the options of the clients' interpolators. */
  constructor(sender: SnapshotSender<T>, options: BlendOptions<NoInfer<T>> = {}) {
    const world = (sender as { [WORLD]?: World } | undefined)?.[WORLD];
    if (!world) throw new TypeError("Expected a SnapshotSender");
    const { tables, origin: { schema } } = world;
    const rules = new BlendRules(schema, options as BlendOptions<unknown>, "new Rewind");
    const recording = new Recording(rules.history, tables.map(({ byKey }) => byKey.values()), world.tick);
    this.#stage = new Stage(schema, recording, rules, new Outbox());
    world.recorders.push(() => {
      tables.forEach(({ removed, changed }, index) => {
        for (const { key, value } of [...removed, ...changed]) recording.note(index, key, value);
      });
      recording.finish(world.tick, true);
    });
  }

  /**
   * The world at a fractional tick, or at the nearest one that is remembered. `only` gives, by the path of an outermost
   * map, the keys of the entities wanted. The maps then hold no others, and the time taken follows their number. Each
   * call updates the same objects.
   */
  sample(tick: number, only?: { [Path in CollectionPathOf<T>]?: Iterable<MemberAt<T, Path, 0>> }): T {
    const stage = this.#stage, drawnAt = stage.clamp(tick), wanted = this.#timelinesOf(only as Hints | undefined);
    for (const timeline of this.#drawn) if (!wanted.has(timeline)) stage.show(timeline, undefined);
    this.#drawn = wanted;
    stage.step(wanted, drawnAt);
    stage.blend(wanted, drawnAt);
    stage.display.notify();
    return stage.display.state as T;
  }

  #timelinesOf(only: Hints | undefined): Set<Timeline> {
    const { recording, display: { schema } } = this.#stage, wanted = new Set<Timeline>();
    if (only !== undefined) checkHints(schema, only);
    for (const { index, map, path } of schema.tables) {
      const timelines = recording.tables[index];
      const keys = only && map ? getKey(only, path) as Hints[string] ?? [] : timelines.keys();
      for (const key of keys) if (timelines.has(key)) wanted.add(timelines.get(key)!);
    }
    return wanted;
  }
}
