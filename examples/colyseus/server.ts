import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server, type ServerOptions } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena } from "./room.ts";

export async function startServer(port = 0, options: ServerOptions = {}) {
  const http = createServer();
  const transport = new WebSocketTransport({ server: http });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false, ...options });
  server.define("arena", Arena);
  await server.listen(port, "127.0.0.1");
  return { server, url: `http://127.0.0.1:${(http.address() as AddressInfo).port}` };
}
