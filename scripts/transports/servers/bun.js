import { fromWebSocket } from "@tickpack/socket";
import { serve } from "../game.ts";

const { port } = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request, server) => void server.upgrade(request, { data: {} }),
  websocket: {
    open: (socket) => socket.data.remote = serve(fromWebSocket(socket)),
    message: (socket, data) => socket.data.remote.receive(data),
    close: (socket) => socket.data.remote.close(),
  },
});
console.log(`ws://127.0.0.1:${port}`);
