import * as t from "@tickpack/delta";
import { SnapshotReceiver, SnapshotSender } from "@tickpack/snapshot";
import { type RemoteClient, SocketClient, SocketServer } from "@tickpack/socket";

const Score = t.int();
const sender = new SnapshotSender(Score), receiver = new SnapshotReceiver(Score);
const server = new SocketServer(sender);
const remote: RemoteClient = server.accept({ ordered: true, send: (bytes) => client.receive(bytes) });
const client = new SocketClient({ ordered: true, send: (bytes) => remote.receive(bytes) }, receiver);
sender.capture(7);
server.flush();
if (receiver.state !== 7) throw new Error(`Received ${receiver.state}`);
client.close();
