import type { Connection, ConnectOptions, Messages, SnapshotSender } from "@tickpack/snapshot";
import { checkHandlers } from "./_checks.ts";
import { Session } from "./_server/session.ts";
import { type Limits, withDefaults } from "./limits.ts";
import type { ClientHandlers, RemoteClient } from "./remote_client.ts";
import { checkTransport, type Transport } from "./transport.ts";

/** How one client is served. The transport decides `ordered`, and `maxBytes` is only needed as a budget. */
export interface AcceptOptions<T> extends ClientHandlers, Omit<ConnectOptions<T>, "ordered"> {}

const OPTIONS = ["view", "maxBytes", "onOversized", "onPacket", "onClose"];

/** Sends a sender's world to any number of sockets, of any kinds. */
export class SocketServer<T, M extends Messages = Messages> {
  readonly #sender: SnapshotSender<T, M>;
  readonly #limits: Required<Limits>;
  readonly #sessions = new Set<Session>();

  /** The limits hold for each client. */
  constructor(sender: SnapshotSender<T, M>, limits: Limits = {}) {
    if (typeof sender?.connect !== "function") {
      throw new TypeError("Cannot call new SocketServer: expected a SnapshotSender");
    }
    this.#sender = sender;
    this.#limits = withDefaults(limits);
  }

  /** The clients that have not closed. */
  get clients(): ReadonlySet<RemoteClient<M>> {
    return this.#sessions as ReadonlySet<RemoteClient> as ReadonlySet<RemoteClient<M>>;
  }

  /** Opens a connection for a socket, and frees it when the socket closes. */
  accept(transport: Transport, options: AcceptOptions<T> = {}): RemoteClient<M> {
    const { ordered } = checkTransport(transport, "accept");
    const { onPacket, onClose, ...connectOptions } = checkHandlers(options, OPTIONS, "accept");
    const connection = this.#sender.connect({ ...connectOptions, ordered }) as Connection;
    const session = new Session(transport, connection, this.#limits, {
      onPacket,
      onClose: (reason, error) => {
        this.#sessions.delete(session);
        if (onClose) onClose(reason, error);
        else if (reason === "error") console.error(error);
      },
    });
    this.#sessions.add(session);
    transport.listen?.((data) => session.receive(data), () => session.close());
    return session as RemoteClient as RemoteClient<M>;
  }

  /** Sends the last capture to each client that keeps up. An error of the game's is thrown once all have had theirs. */
  flush(): void {
    const now = performance.now();
    this.#forEach((session) => session.flush(now));
  }

  /** Closes every client. */
  close(): void {
    this.#forEach((session) => session.close());
  }

  #forEach(action: (session: Session) => void): void {
    const errors: unknown[] = [];
    for (const session of this.#sessions) {
      try {
        action(session);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length) throw errors[0];
  }
}
