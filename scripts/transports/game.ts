// The game that is played over each transport. Each input moves a world that is too large for one datagram.
import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { type Limits, SocketClient, SocketServer, type Transport } from "@tickpack/socket";

export const INPUTS = 60;
const DOTS = 1000, TICK_MS = 16;

const World = t.object({ inputs: t.int(), dots: t.map(t.int(), t.vec2({ step: 1 })) });

function worldAfter(inputs: number): t.Infer<typeof World> {
  const dotOf = (id: number) => ({ x: (id * 7919 + inputs * 613) ** 2 % 9973, y: id });
  return { inputs, dots: new Map(Array.from({ length: DOTS }, (_, id) => [id, dotOf(id)])) };
}

/** Serves one client, and prints why it closed. An input counts only if it is the next. */
export function serve(transport: Transport, limits?: Limits) {
  const sender = new SnapshotSender(World), server = new SocketServer(sender, limits);
  let inputs = 0;
  const ticking = setInterval(() => {
    sender.capture(worldAfter(inputs));
    server.flush();
  }, TICK_MS);
  const remote = server.accept(transport, {
    onPacket(packet) {
      if (packet[0] !== inputs++) return remote.close();
      remote.send(packet);
    },
    onClose(reason) {
      clearInterval(ticking);
      console.log(`Client gone: ${reason} after ${inputs} inputs`);
    },
  });
  return remote;
}

/** What a client saw by the time that it had the last world. */
export interface Outcome {
  ordered: boolean;
  snapshots: number;
  missedTicks: number;
  largest: number;
  echoes: number;
}

/** Sends the first input at once, when the socket may not be open yet, and another with each snapshot. */
export function play(transport: Transport): Promise<Outcome> {
  const receiver = new SnapshotReceiver(World), last = worldAfter(INPUTS);
  const outcome = { ordered: transport.ordered, snapshots: 0, missedTicks: 0, largest: 0, echoes: 0 };
  let firstTick: number | undefined;
  return new Promise((resolve, reject) => {
    const client = new SocketClient(transport, receiver, {
      onPacket: () => outcome.echoes++,
      onSnapshot({ length }) {
        outcome.missedTicks = receiver.tick - (firstTick ??= receiver.tick) - outcome.snapshots++;
        outcome.largest = Math.max(outcome.largest, length);
        if (outcome.snapshots < INPUTS) return client.sendReliably(Uint8Array.of(outcome.snapshots));
        if (!World.equals(receiver.state, last)) return;
        resolve(outcome);
        client.close();
      },
      onRefusal: (refusal) => reject(new Error(`Refused: ${refusal}`)),
      onClose: () => reject(new Error(`Closed early: ${JSON.stringify(outcome)}`)),
    });
    client.sendReliably(Uint8Array.of(0));
  });
}
