import type { Value } from "../_model/value.ts";
import type { Display } from "../_receive/display.ts";
import { type Inbox, inboxOf } from "../_receive/inbox.ts";
import { Node } from "../_receive/node.ts";
import type { Message } from "../_receive/observer.ts";
import { hasCreate, isOutdated } from "../_receive/painter.ts";
import { SOURCE, type Source } from "../_receive/source.ts";
import type { Messages } from "../options.ts";
import type { SnapshotReceiver } from "../receiver.ts";
import type { Replay } from "../replay/replay.ts";
import { Recording } from "./_recording.ts";
import { BlendRules } from "./_rules.ts";
import { Stage } from "./_stage.ts";
import type { BlendOptions } from "./options.ts";

/** Options of {@link Interpolator}. */
export type InterpolatorOptions<T> = BlendOptions<T>;

/** Shows a receiver's world as it was between its packets. */
export class Interpolator<T, M extends Messages = Messages> {
  readonly #inbox: Inbox;
  readonly #stage: Stage;
  /** The messages whose ticks have yet to be drawn. */
  #messages: Message[] = [];

  /** Remembers the receiver's packets from now on. */
  constructor(receiver: SnapshotReceiver<T, M> | Replay<T, M>, options: InterpolatorOptions<NoInfer<T>> = {}) {
    const inbox = this.#inbox = inboxOf(receiver), { protocol, display, outbox } = inbox;
    const rules = new BlendRules(protocol.schema, options as BlendOptions<unknown>, "new Interpolator");
    const recording = new Recording(rules.history, entitiesOf(display), inbox.tick);
    const stage = this.#stage = new Stage(display.schema, recording, rules, outbox);
    display.observers.push({
      entity: ({ index }, key, value) => stage.recording.note(index, key, value),
      message: (message) => stage.display.observers.length && this.#messages.push(message),
      adopted() {
        stage.display.adopt(display.schema);
        stage.recording = new Recording(rules.history, display.tables.map(() => []), -1);
      },
      applied: (tick, isComplete) => stage.recording.finish(tick, isComplete),
      notify: () => this.#releaseOverdue(),
    });
    const source: Source = { protocol, claimDisplay: () => this.#claimDisplay() };
    Object.defineProperty(this, SOURCE, { value: source });
  }

  /**
   * The world at a fractional tick, or at the nearest one that is remembered. Its objects are not the receiver's, and
   * each call updates them in place.
   */
  sample(tick: number): T {
    const stage = this.#stage, { recording, display } = stage, drawnAt = stage.clamp(tick);
    this.#release(({ tick }) => tick <= drawnAt);
    stage.draw(recording.lively, drawnAt);
    for (const timeline of recording.lively) recording.settle(timeline);
    // A picture that extrapolates does not wait, so it has nothing to catch up on.
    if (!stage.rules.extrapolate) recording.drawnAt = drawnAt;
    display.notify();
    return display.state as T;
  }

  /** Hands the leading messages that are due to the drawn world's observers. Returns whether there were any. */
  #release(isDue: (message: Message) => boolean): boolean {
    const messages = this.#messages, waiting = messages.findIndex((message) => !isDue(message));
    const due = messages.splice(0, waiting < 0 ? messages.length : waiting);
    for (const message of due) for (const observer of this.#stage.display.observers) observer.message?.(message);
    return due.length > 0;
  }

  /** A message that no sample can reach any more, as in a hidden tab or after a restart, waits for none. */
  #releaseOverdue(): void {
    const { recording: { ticks, length }, display } = this.#stage, newest = ticks[ticks.length - 1];
    const isOverdue = ({ tick }: Message) => tick > newest || tick < ticks[0] && ticks.length === length;
    if (!this.#messages.length || !this.#release(isOverdue)) return;
    for (const observer of display.observers) observer.applied?.(ticks[0], true);
    display.notify();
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
        if (!node.value || isOutdated(node.value) || heirs.byKey.has(key)) continue;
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
  return tables.map(({ byKey }) =>
    Array.from(byKey, ([key, { value }]) => [key, value && !isOutdated(value) ? value : undefined])
  );
}
