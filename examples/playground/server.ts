// Serves the page, and keeps bad clients away from the game.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { type AddressInfo, isIP } from "node:net";
import { WebSocketServer } from "ws";
import { TICK_RATE } from "./boat.ts";
import { Game } from "./game.ts";
import { FULL } from "./protocol.ts";
import { HEADERS, loadSite } from "./site.ts";

export const MAX_VISITORS = 32;
const MAX_MESSAGE_BYTES = 1024, MAX_MESSAGES_A_SECOND = 500, MAX_BUFFERED_BYTES = 65_536;

export async function startPlayground({ host = "127.0.0.1", port = 0 } = {}) {
  const site = await loadSite(), game = new Game();
  const server = createServer((request, response) => {
    const file = site.get(request.url!.split("?")[0]);
    response.writeHead(file ? 200 : 404, { ...HEADERS, "content-type": file?.type ?? "text/plain" });
    response.end(file?.body ?? "Not found");
  });
  await once(server.listen(port, host), "listening");

  const sockets = new WebSocketServer({
    server,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }: { req: IncomingMessage }): boolean => isOwnPage(req, host),
  });
  sockets.on("connection", (socket) => {
    socket.on("error", () => socket.terminate());
    // A page cannot see why a handshake was refused, but it can read a close code.
    if (game.visitorCount >= MAX_VISITORS) return socket.close(FULL);
    // To a client that does not read, snapshots are simply lost.
    const visitor = game.join((bytes) => socket.bufferedAmount < MAX_BUFFERED_BYTES && socket.send(bytes));
    let messages = 0;
    const forgiving = setInterval(() => messages = 0, 1000);
    for (const event of ["message", "ping", "pong"]) {
      socket.on(event, () => ++messages > MAX_MESSAGES_A_SECOND && socket.terminate());
    }
    socket.on("message", visitor.receive);
    socket.on("close", () => {
      clearInterval(forgiving);
      visitor.leave();
    });
  });
  const ticking = setInterval(() => game.tick(), 1000 / TICK_RATE);

  return {
    url: `http://${isIP(host) === 6 ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      clearInterval(ticking);
      for (const socket of sockets.clients) socket.terminate();
      await new Promise((resolve) => sockets.close(resolve));
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

/** Any site can open a socket to this machine, and can even point a name of its own at it. */
function isOwnPage({ headers }: IncomingMessage, host: string): boolean {
  const name = headers.host?.replace(/:\d+$|[[\]]/g, "") ?? "";
  return headers.origin === `http://${headers.host}` && (name === host || name === "localhost" || isIP(name) > 0);
}
