import { below, type Random } from "../delta/_testing/random.ts";
import { Forger } from "../snapshot/_testing/forger.ts";
import { FIRST_DELTA, KEY } from "../snapshot/_wire/envelope.ts";

/** A copy that is cut, longer, or has a bit flipped. */
export function damage(bytes: Uint8Array, random: Random): Uint8Array {
  const at = below(random, bytes.length), roll = random();
  if (roll < 0.2) return bytes.slice(0, at);
  if (roll < 0.3) return Uint8Array.of(...bytes, below(random, 256));
  return bytes.map((byte, i) => i === at ? byte ^ 1 << below(random, 8) : byte);
}

/**
 * Gives a function that damages the body of each packet of a link and mends its check, so that a receiver has to read
 * it. One that is no plain key packet or delta gets a wrong check.
 */
export function bodyDamager(random: Random): (packet: Uint8Array) => Uint8Array {
  const forger = new Forger();
  return (packet) => {
    const isPlain = packet[0] === KEY || packet[0] >= FIRST_DELTA;
    const damaged = isPlain ? forger.forge(packet, (body) => damage(body, random)) : damage(packet, random);
    forger.follow(packet);
    return damaged;
  };
}
