import { type Client, Room } from "@colyseus/core";
import { SnapshotSender } from "@tickpack/snapshot";
import { fromColyseusSession, type RemoteClient, SocketServer } from "@tickpack/socket";
import { TICKPACK, Walk, World } from "./protocol.ts";

const TICK_MS = 50, STRIDE = 0.5, RECONNECTION_SECONDS = 10;

type Point = { x: number; y: number };

/** A room with no `state`. Its world is plain objects, and travels as byte messages. */
export class Arena extends Room {
  override maxClients = 2;
  readonly #players = new Map<string, { position: Point; goal: Point; remote: RemoteClient }>();
  readonly #sender = new SnapshotSender(World);
  readonly #server = new SocketServer(this.#sender);

  override onCreate(): void {
    this.onMessageBytes(TICKPACK, ({ sessionId }, bytes) => this.#players.get(sessionId)?.remote.receive(bytes));
    this.setTimestep(() => this.#tick(), TICK_MS);
  }

  override onJoin({ sessionId }: Client): void {
    const goal = { x: 0, y: 0 };
    const remote = this.#server.accept(fromColyseusSession(this, sessionId, TICKPACK), {
      onPacket: (packet) => Object.assign(goal, Walk.decode(packet)),
      onClose: () => this.#players.delete(sessionId),
    });
    this.#players.set(sessionId, { position: { x: 0, y: 0 }, goal, remote });
  }

  override onDrop(client: Client): void {
    // It rejects if the client stays away or never finished joining. Colyseus then calls onLeave.
    this.allowReconnection(client, RECONNECTION_SECONDS).catch(() => {});
  }

  override onLeave({ sessionId }: Client): void {
    this.#players.get(sessionId)?.remote.close();
  }

  #tick(): void {
    for (const { position, goal } of this.#players.values()) {
      const dx = goal.x - position.x, dy = goal.y - position.y, share = Math.min(1, STRIDE / Math.hypot(dx, dy));
      position.x += dx * share;
      position.y += dy * share;
    }
    this.#sender.capture({ players: this.#players });
    this.#server.flush();
  }
}
