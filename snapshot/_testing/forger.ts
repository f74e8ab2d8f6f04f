// Changes packets and gives them a right check again, so that the change reaches the decoder.
import { concat } from "../_wire/bytes.ts";
import * as envelope from "../_wire/envelope.ts";
import { unwrap, wrap } from "../_wire/slice.ts";

type Change = (body: Uint8Array) => Uint8Array;

/** Follows the packets of one link, which has no handovers. */
export class Forger {
  #isLossy = false;
  #chain = 0;

  /** A copy of the link's next packet, with its body changed. A wrapped one has its slice changed too. */
  forge(packet: Uint8Array, change: Change): Uint8Array {
    const [kind] = packet, changedFrom = (at: number) => concat([packet.subarray(0, at), change(packet.subarray(at))]);
    if (isWrapped(packet)) {
      const { offset, bytes, inner } = unwrap(packet), changed = change(bytes);
      return wrap(kind, { offset, bytes: changed, inner: changed.length % 2 ? inner : this.forge(inner, change) });
    }
    if (kind === envelope.KEY) {
      const key = changedFrom(envelope.KEY_BODY);
      envelope.sealKind(key, kind, 0);
      return key;
    }
    const delta = changedFrom(this.#isLossy ? envelope.LOSSY_CHECK : envelope.ORDERED_CHECK);
    if (this.#isLossy) {
      const baselineId = envelope.unsealLossy(packet, envelope.hashOfLossy(packet));
      envelope.sealLossy(delta, envelope.hashOfLossy(delta), baselineId);
    } else {
      envelope.sealOrdered(delta, envelope.chainOf(delta, this.#chain));
    }
    return delta;
  }

  follow(packet: Uint8Array): void {
    if (isWrapped(packet)) return this.follow(unwrap(packet).inner);
    if (packet[0] !== envelope.KEY) this.#chain = envelope.chainOf(packet, this.#chain);
    else {
      this.#chain = envelope.unsealKind(packet, 0)!;
      this.#isLossy = envelope.keyHeaderOf(packet).isLossy;
    }
  }
}

function isWrapped([kind]: Uint8Array): boolean {
  return kind === envelope.MESSAGES || kind === envelope.DESCRIPTION;
}
