import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { below, type Random, type RandomType, randomType, seeded } from "../delta/_testing/random.ts";
import { randomWeather } from "../snapshot/_testing/network.ts";
import type { Case } from "./_case.ts";
import { bodyDamager, damage } from "./_damage.ts";
import type { Value } from "./_json.ts";
import { Session } from "./_session.ts";

const TICKS = 60, KEYS = 6;

/** A random world over a random link. The seed decides all of it. */
export function randomCase(seed: number): Case {
  const random = seeded(seed), sometimes = (chance: number) => random() < chance;
  const entity = randomType(random), other = randomType(random), note = randomType(random, 2);
  const fields = { entities: t.map(t.int(), t.object({ field: entity.type })), other: other.type };
  const type = t.object(fields), messages = sometimes(0.3) ? { note: note.type } : undefined;
  let state: Value = { entities: new Map([[0, { field: entity.value(random) }]]), other: other.value(random) };

  const initial = sometimes(0.3) ? state : undefined, ordered = sometimes(0.4), hidden = new Set<number>();
  const view = sometimes(0.25) ? { entities: { visible: (_: unknown, key: number) => !hidden.has(key) } } : undefined;
  const maxBytes = sometimes(0.3) ? 48 + below(random, 100) : undefined;
  const receiver = sometimes(0.15)
    ? { type: t.object({ entities: fields.entities, added: t.optional(t.int()) }), messages }
    : { type, messages, initial: initial && asDescribed(type, initial) };
  const session = new Session(`seed ${seed}`, { type, messages, initial }, {
    connect: { ordered, maxBytes, view },
    receiver,
    weather: ordered ? {} : { ...randomWeather(random), delay: below(random, 5) },
    seed,
  });

  const damageBody = bodyDamager(random), harm = sometimes(0.5) ? 0.1 : 0;
  function mangle(packet: Uint8Array): Uint8Array[] {
    const forged = damageBody(packet);
    if (!sometimes(harm * 2)) return [packet];
    return [[damage(packet, random), packet], [forged, packet], [forged, packet], [packet, packet], []][
      below(random, 5)
    ];
  }

  for (let i = 0, tick = 0; i < TICKS; i++, tick += sometimes(0.1) ? 1 + below(random, 40) : 1) {
    const entities = edited(state.entities, entity, random), key = below(random, KEYS);
    state = { entities, other: sometimes(0.5) ? state.other : other.edit(state.other, random) };
    if (sometimes(0.2) && !hidden.delete(key)) hidden.add(key);
    if (messages && sometimes(0.2)) session.sender.broadcast("note", note.value(random));
    if (sometimes(0.02)) session.connection.resync();
    session.play(state, tick, mangle);
  }

  // A forged packet can hold bytes that are no bigint. What a receiver shows from then on is its own affair.
  const whole = session.finish(), end = whole.steps.findIndex(({ errors }) => errors);
  return end < 0 ? whole : { ...whole, steps: whole.steps.slice(0, end) };
}

function edited(olds: Map<number, Value>, entity: RandomType, random: Random): Map<number, Value> {
  const entities = new Map(olds);
  for (let edits = below(random, 5); edits--;) {
    const key = below(random, KEYS), old = entities.get(key);
    if (old && random() < 0.15) entities.delete(key);
    else entities.set(key, { field: old ? entity.edit(old.field, random) : entity.value(random) });
  }
  return entities;
}

/** The state as a receiver with only the description shows it, which is with custom values as bytes. */
function asDescribed(type: t.AnyType, state: Value): Value {
  const sender = new SnapshotSender(type), receiver = new SnapshotReceiver(t.fromDescription(t.describe(type)));
  sender.capture(state);
  receiver.receive(sender.connect().encode());
  return receiver.state;
}
