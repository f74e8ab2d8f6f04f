import { fromWebSocket } from "@tickpack/socket";
import { WebSocketServer } from "ws";
import { serve } from "../game.ts";

const sockets = new WebSocketServer({ host: "127.0.0.1", port: 0 });
sockets.on("listening", () => console.log(`ws://127.0.0.1:${sockets.address().port}`));
sockets.on("connection", (socket) => serve(fromWebSocket(socket)));
