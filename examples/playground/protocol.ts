// What the server and the page agree on.
import * as t from "@tickpack/delta";
import { definePacket } from "@tickpack/packet";

export const TICK_RATE = 20;
/** The size of the pond, in metres. */
export const WIDTH = 120, HEIGHT = 96;
/** The position steps that a visitor can choose from, in metres. */
export const STEPS = [1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001];
export const SHOALS = ["teal", "blue", "violet", "coral"] as const;

export function worldType(step: number) {
  const body = { position: t.vec2({ step }), heading: t.angle({ step: 2, turn: 360 }) };
  return t.object({
    fish: t.map(t.int(), t.object({ ...body, shoal: t.enum(SHOALS), fear: t.int({ min: 0, max: 20 }) })),
    boats: t.map(t.int(), t.object(body)),
  });
}
export type World = t.Infer<ReturnType<typeof worldType>>;

/** A new precision or budget needs a new connection and receiver. The page numbers these streams upward. */
const Stream = t.object({
  id: t.int({ min: 0 }),
  precision: t.int({ min: 0, max: STEPS.length - 1 }),
  budget: t.int({ min: 100, max: 3000 }),
});
export type Stream = t.Infer<typeof Stream>;

/** From the page. Each says everything, so any may be lost. */
export const Input = definePacket({
  maxBytes: 64,
  versions: {
    1: t.object({
      stream: Stream,
      ack: t.bytes({ maxLength: 8 }),
      steer: t.vec2({ min: -1, max: 1, bits: 8, clamp: true }),
    }),
  },
});

/** From the server. `boat` is the visitor's own. */
export const Update = definePacket({
  versions: { 1: t.object({ stream: t.int(), boat: t.int(), snapshot: t.bytes() }) },
});
