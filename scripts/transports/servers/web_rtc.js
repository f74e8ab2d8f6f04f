// Answers an offer that is posted to it. There is no STUN or TURN server, and its only address is loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fromDataChannel } from "@tickpack/socket";
import { RTCPeerConnection } from "node-datachannel/polyfill";
import { serve } from "../game.ts";

const http = createServer(async (request, response) => {
  const peer = new RTCPeerConnection({ iceServers: [], bindAddress: "127.0.0.1" });
  peer.addEventListener("datachannel", ({ channel }) => {
    // node-datachannel cannot tell how the peer set a channel up.
    serve(fromDataChannel(channel, { ordered: channel.label === "reliable" }));
  });
  await peer.setRemoteDescription({ type: "offer", sdp: await text(request) });
  await peer.setLocalDescription(await peer.createAnswer());
  while (peer.iceGatheringState !== "complete") await once(peer, "icegatheringstatechange");
  response.writeHead(200, { "access-control-allow-origin": "*" }).end(peer.localDescription.sdp);
});
http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}`));
