// Runs in workerd, which forbids eval.
import { fromWebSocket } from "@tickpack/socket";
import { serve } from "../game.ts";

export default {
  fetch() {
    const [client, socket] = Object.values(new WebSocketPair());
    socket.accept();
    serve(fromWebSocket(socket));
    return new Response(null, { status: 101, webSocket: client });
  },
};
