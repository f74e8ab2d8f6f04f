// The visitor's own boat, which answers to a steer at once.
import { Boat, sail, Steer, TICK_RATE, type Vector } from "../boat.ts";
import { MAX_STEERS } from "../protocol.ts";

export class Prediction {
  /** Undefined until the server has told of it. */
  boat: Boat | undefined;
  /** The steers that the server has yet to confirm, and the number of the first. */
  steers: Vector[] = [];
  firstSteer = 1;
  /** Where the boat was before the last steer, and when that was. */
  #from: Vector | undefined;
  #steeredAt = 0;

  steer(wish: Vector, now: number): void {
    this.#from = this.boat?.position;
    this.#steeredAt = now;
    if (!this.boat || this.steers.length === MAX_STEERS) return;
    const steer = Steer.snap(wish);
    this.steers.push(steer);
    this.boat = sail(this.boat, steer);
  }

  /** Starts again from the server's boat, and replays the steers that it has not taken. */
  correct(confirmed: Boat): void {
    this.firstSteer += this.steers.splice(0, confirmed.lastSteer + 1 - this.firstSteer).length;
    this.boat = this.steers.reduce(sail, Boat.snap(confirmed));
  }

  /** The steers' numbers go on rising, as old ones may still reach the next boat. */
  forget(): void {
    this.firstSteer += this.steers.splice(0).length;
    this.boat = this.#from = undefined;
  }

  /** The boat on its way through the last steer, since frames come more often than steers. */
  boatAt(now: number): Boat | undefined {
    const { boat } = this, from = this.#from;
    if (!boat || !from) return boat;
    const fraction = Math.max(0, Math.min((now - this.#steeredAt) * TICK_RATE / 1000, 1)), to = boat.position;
    return { ...boat, position: { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction } };
  }
}
