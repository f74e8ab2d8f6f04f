// The browser's end of each transport.
/// <reference lib="dom" />
import { fromDataChannel, fromSocketIo, fromWebSocket, fromWebTransport, type SocketIoLike } from "@tickpack/socket";
import { play } from "./game.ts";

/** From socket.io's own bundle. */
declare function io(url: string): SocketIoLike;

async function dataChannel(url: string, label: string, options: RTCDataChannelInit) {
  const peer = new RTCPeerConnection({ iceServers: [] }), channel = peer.createDataChannel(label, options);
  const offer = await peer.createOffer();
  await peer.setLocalDescription(offer);
  const answer = await fetch(url, { method: "POST", body: offer.sdp });
  await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
  return fromDataChannel(channel);
}

const clients = {
  webSocket: (url: string) => fromWebSocket(new WebSocket(url)),
  socketIo: (url: string) => fromSocketIo(io(url)),
  reliableChannel: (url: string) => dataChannel(url, "reliable", {}),
  lossyChannel: (url: string) => dataChannel(url, "lossy", { ordered: false, maxRetransmits: 0 }),
  async webTransport(url: string) {
    const [address, hash] = url.split("#"), value = Uint8Array.from(atob(hash), (char) => char.charCodeAt(0));
    const session = new WebTransport(address, { serverCertificateHashes: [{ algorithm: "sha-256", value }] });
    await session.ready;
    return fromWebTransport(session);
  },
};
export type ClientName = keyof typeof clients;

Object.assign(globalThis, { playOver: async (name: ClientName, url: string) => play(await clients[name](url)) });
