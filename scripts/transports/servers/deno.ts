import { fromWebSocket } from "@tickpack/socket";
import { serve } from "../game.ts";

Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.log(`ws://127.0.0.1:${port}`) },
  (request) => {
    const { socket, response } = Deno.upgradeWebSocket(request);
    serve(fromWebSocket(socket));
    return response;
  },
);
