import { createServer } from "node:http";
import { fromSocketIo } from "@tickpack/socket";
import { Server } from "socket.io";
import { serve } from "../game.ts";

const http = createServer();
new Server(http, { cors: { origin: "*" } }).on("connection", (socket) => serve(fromSocketIo(socket)));
http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}`));
