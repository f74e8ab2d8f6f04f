// How things move. The server and the page both run this, so that the page can predict its own boat.
import * as t from "@tickpack/delta";

export const TICK_RATE = 20;
/** The size of the pond, in metres. */
export const WIDTH = 120, HEIGHT = 96;
const BOAT_SPEED = 28, BOAT_AGILITY = 0.35;

export type Vector = { x: number; y: number };
export type Body = { position: Vector; velocity: Vector; heading: number };

export const Steer = t.vec2({ min: -1, max: 1, step: 0.02 });

/** All that `sail` reads, finely enough to go on from, and the number of the last steer that it took. */
export const Boat = t.object({
  position: t.vec2({ step: 0.001 }),
  velocity: t.vec2({ step: 0.001 }),
  heading: t.angle({ step: 2, turn: 360 }),
  lastSteer: t.int(),
});
export type Boat = t.Infer<typeof Boat>;

/** A boat one tick later. It is snapped, so both sides go on from the same numbers. */
export function sail(before: Boat, steer: Vector): Boat {
  const boat = Boat.snap(before), { position } = boat;
  move(boat, { x: steer.x * BOAT_SPEED, y: steer.y * BOAT_SPEED }, BOAT_SPEED, BOAT_AGILITY);
  position.x = Math.max(0, Math.min(WIDTH, position.x));
  position.y = Math.max(0, Math.min(HEIGHT, position.y));
  return Boat.snap(boat);
}

/** Eases a body toward a velocity for one tick. */
export function move(body: Body, { x, y }: Vector, maxSpeed: number, agility: number): void {
  const { position, velocity } = body, limit = Math.min(1, maxSpeed / Math.sqrt(x * x + y * y));
  velocity.x += (x * limit - velocity.x) * agility;
  velocity.y += (y * limit - velocity.y) * agility;
  position.x += velocity.x / TICK_RATE;
  position.y += velocity.y / TICK_RATE;
  if (x || y) body.heading = Math.atan2(velocity.y, velocity.x) * 180 / Math.PI;
}
