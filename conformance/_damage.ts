import { below, type Random } from "../delta/_testing/random.ts";
import * as envelope from "../snapshot/_wire/envelope.ts";

/** A copy that is cut, longer, or has a bit flipped. The first `spared` bytes stay. */
export function damage(packet: Uint8Array, random: Random, spared = 0): Uint8Array {
  const at = spared + below(random, packet.length - spared), roll = random();
  if (roll < 0.2) return packet.slice(0, at);
  if (roll < 0.3) return Uint8Array.of(...packet, below(random, 256));
  return packet.map((byte, i) => i === at ? byte ^ 1 << below(random, 8) : byte);
}

/** Damages the bodies of a link's packets and mends their checks, so that a receiver has to read them. */
export class Forger {
  #chain = 0;

  constructor(readonly isOrdered: boolean, readonly random: Random) {}

  /** It must see each packet of the link. One that is no plain key packet or delta gets a wrong check. */
  forge(packet: Uint8Array): Uint8Array {
    const { random } = this, chain = this.#chain;
    if (packet[0] === envelope.KEY) {
      const forged = damage(packet, random, envelope.KEY_BODY);
      this.#chain = envelope.unsealKind(packet, 0)!;
      envelope.sealKind(forged, envelope.KEY, 0);
      return forged;
    }
    if (packet[0] < envelope.FIRST_DELTA) return damage(packet, random);
    if (this.isOrdered) {
      const forged = damage(packet, random, envelope.ORDERED_CHECK);
      envelope.sealOrdered(forged, envelope.chainOf(forged, chain));
      this.#chain = envelope.chainOf(packet, chain);
      return forged;
    }
    const forged = damage(packet, random, envelope.LOSSY_CHECK);
    const baselineId = envelope.unsealLossy(packet, envelope.hashOfLossy(packet));
    envelope.sealLossy(forged, envelope.hashOfLossy(forged), baselineId);
    return forged;
  }
}
