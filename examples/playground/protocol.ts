// What the server and the page agree on.
import * as t from "@tickpack/delta";
import { definePacket } from "@tickpack/packet";
import { Boat, Steer } from "./boat.ts";

/** The position steps that a visitor can choose from, in metres. */
export const STEPS = [1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001];
export const SHOALS = ["teal", "blue", "violet", "coral"] as const;
/** The most steers that may be on their way. The page predicts no further than that. */
export const MAX_STEERS = 40;
/** WebSocket's close code for "try again later". */
export const FULL = 1013;

export function worldType(step: number) {
  const Fish = t.object({
    position: t.vec2({ step }),
    heading: t.angle({ step: 2, turn: 360 }),
    shoal: t.enum(SHOALS),
    fear: t.int({ min: 0, max: 20 }),
  });
  return t.object({ fish: t.map(t.int(), Fish), boats: t.map(t.int(), Boat) });
}
export type World = t.Infer<ReturnType<typeof worldType>>;

/** `welcome` tells a visitor the key of their boat. */
export const messages = { welcome: t.int() };

const Settings = t.object({
  precision: t.int({ min: 0, max: STEPS.length - 1 }),
  budget: t.int({ min: 100, max: 3000 }),
});
export type Settings = t.Infer<typeof Settings>;

const InputType = t.object({
  number: t.int({ min: 0 }),
  settings: Settings,
  ack: t.bytes({ maxLength: 8 }),
  /** One steer for each tick that the server has yet to confirm, and the number of the first. */
  steers: t.array(Steer, { maxLength: MAX_STEERS }),
  firstSteer: t.int({ min: 0, max: 2 ** 31 }),
});
export type Input = t.Infer<typeof InputType>;

/** From the page. Each says everything, so any may be lost. The server answers with bare snapshots. */
export const Input = definePacket({ maxBytes: 256, versions: { 1: InputType } });
