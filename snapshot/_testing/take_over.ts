import type { AnyType } from "@tickpack/delta";
import { type SnapshotReceiver, SnapshotSender } from "../mod.ts";

/** Gives a receiver a new sender. The function that it returns sends a state until the receiver has applied it. */
export function takeOver(receiver: SnapshotReceiver<unknown>, type: AnyType): (state: unknown) => void {
  const sender = new SnapshotSender(type), connection = sender.connect();
  return (state) => {
    sender.capture(state);
    for (let tries = 0; tries < 20; tries++) {
      const isApplied = receiver.receive(connection.encode());
      connection.acknowledge(receiver.ack());
      if (isApplied) return;
    }
    throw new Error(`The packets were refused: ${receiver.refusal}`);
  };
}
