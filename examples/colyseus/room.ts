import { type Client, Room } from "@colyseus/core";
import { type Connection, SnapshotSender } from "@tickpack/snapshot";
import { RESYNC, SNAPSHOT, WALK, Walk, World } from "./protocol.ts";

const TICK_MS = 50, STRIDE = 0.5, RECONNECTION_SECONDS = 10;

type Point = { x: number; y: number };

/** A room with no `state`. Its world is plain objects, and travels as byte messages. */
export class Arena extends Room {
  override maxMessagesPerSecond = 100;
  readonly #players = new Map<string, { position: Point; goal: Point; connection: Connection }>();
  readonly #sender = new SnapshotSender(World);

  override onCreate(): void {
    this.onMessageBytes(WALK, ({ sessionId }, bytes) => {
      const player = this.#players.get(sessionId), goal = Walk.decode(bytes);
      if (player && goal) player.goal = goal;
    });
    this.onMessage(RESYNC, ({ sessionId }) => this.#players.get(sessionId)?.connection.resync());
    this.setTimestep(() => this.#tick(), TICK_MS);
  }

  override onJoin({ sessionId }: Client): void {
    const connection = this.#sender.connect({ ordered: true });
    this.#players.set(sessionId, { position: { x: 0, y: 0 }, goal: { x: 0, y: 0 }, connection });
  }

  override onDrop(client: Client): void {
    this.allowReconnection(client, RECONNECTION_SECONDS);
  }

  override onLeave({ sessionId }: Client): void {
    this.#players.get(sessionId)?.connection.close();
    this.#players.delete(sessionId);
  }

  #tick(): void {
    for (const { position, goal } of this.#players.values()) {
      const dx = goal.x - position.x, dy = goal.y - position.y, share = Math.min(1, STRIDE / Math.hypot(dx, dy));
      position.x += dx * share;
      position.y += dy * share;
    }
    this.#sender.capture({ players: this.#players });
    for (const [sessionId, { connection }] of this.#players) {
      this.clients.get(sessionId)?.sendBytes(SNAPSHOT, connection.encode());
    }
  }
}
