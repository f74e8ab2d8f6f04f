import type { Value } from "../_model/value.ts";
import type { Display } from "../_receive/display.ts";
import { type Inbox, inboxOf } from "../_receive/inbox.ts";
import { Node } from "../_receive/node.ts";
import { hasCreate } from "../_receive/painter.ts";
import { SOURCE, type Source } from "../_receive/source.ts";
import type { SnapshotReceiver } from "../receiver.ts";
import { Recording } from "./_recording.ts";
import { BlendRules } from "./_rules.ts";
import { Stage } from "./_stage.ts";
import type { BlendOptions } from "./options.ts";

/** Options of {@link Interpolator}. */
export type InterpolatorOptions<T> = BlendOptions<T>;

/** Shows a receiver's world as it was between its packets. */
export class Interpolator<T> {
  readonly #inbox: Inbox;
  readonly #stage: Stage;

  /** Remembers the receiver's packets from now on. */
  constructor(receiver: SnapshotReceiver<T>, options: InterpolatorOptions<NoInfer<T>> = {}) {
    const inbox = this.#inbox = inboxOf(receiver), { schema, display, outbox } = inbox;
    const rules = new BlendRules(schema, options as BlendOptions<unknown>, "new Interpolator");
    const recording = new Recording(rules.history, entitiesOf(display), inbox.tick);
    const stage = this.#stage = new Stage(display.schema, recording, rules, outbox);
    display.observers.push({
      entity: ({ index }, key, value) => stage.recording.note(index, key, value),
      applied: (tick, isComplete) => stage.recording.finish(tick, isComplete),
    });
    const source: Source = { schema, claimDisplay: () => this.#claimDisplay() };
    Object.defineProperty(this, SOURCE, { value: source });
  }

  /**
   * The world at a fractional tick, or at the nearest one that is remembered. Its objects are not the receiver's, and
   * each call updates them in place.
   */
  sample(tick: number): T {
    const stage = this.#stage, { recording, display } = stage, drawnAt = stage.clamp(tick);
    stage.draw(recording.lively, drawnAt);
    for (const timeline of recording.lively) recording.settle(timeline);
    // A picture that extrapolates does not wait, so it has nothing to catch up on.
    if (!stage.rules.extrapolate) recording.drawnAt = drawnAt;
    display.notify();
    return display.state as T;
  }

  /**
   * The game will take the drawn entities for its own, so only those are made by `create` from now on. Those that the
   * receiver has made already move over, and it gets plain objects in their place.
   */
  #claimDisplay(): Display {
    const { display: received } = this.#inbox, { display: drawn } = this.#stage;
    received.painter.usesCreate = false;
    for (const members of received.tables) {
      const heirs = drawn.tables[members.table!.index];
      if (!members.field || members.sink || !hasCreate(members.table!.layout)) continue;
      for (const [key, node] of members.byKey) {
        if (!node.value || heirs.byKey.has(key)) continue;
        heirs.byKey.set(key, Object.assign(new Node(heirs, key), { object: node.object }));
        node.object = {};
        received.painter.fill(node, node.value);
        members.put(node, undefined);
      }
    }
    if (drawn.state === undefined) this.sample(-Infinity);
    return drawn;
  }
}

function entitiesOf({ tables }: Display): [unknown, Value | undefined][][] {
  return tables.map(({ byKey }) => Array.from(byKey, ([key, { value }]) => [key, value]));
}
