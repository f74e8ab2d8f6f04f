// A VR client takes poses and blendshapes from new senders, old senders and strangers.
import { allowlist } from "@tickpack/packet";
import { Avatar, BLENDSHAPES, BONES, OldAvatar } from "./protocol.ts";

// The receiver. Others may move a face, but not hide a body.
const Incoming = Avatar.guard({
  face: allowlist(["blink", "smile", "jawOpen"].map((name) => BLENDSHAPES.indexOf(name))),
  pose: { bones: (bones) => bones.length === BONES },
});
const rigs = new Map([1, 2].map((id) => [id, { root: { x: 0, y: 0, z: 0 }, bones: [{}], weights: [0, 0, 0, 0] }]));

function receive(from: string, bytes: Uint8Array): void {
  console.log(`${from}, ${bytes.length} bytes`);
  const applied = Incoming.apply(bytes, ({ id }) => rigs.get(id), (rig, { pose, face }) => {
    Object.assign(rig, pose);
    for (const [index, weight] of face) rig.weights[index] = weight;
    const weights = BLENDSHAPES.map((name, index) => `${name} ${rig.weights[index].toFixed(2)}`);
    console.log(`  ${rig.bones.length} bones at height ${rig.root.y.toFixed(2)}, ${weights.join(", ")}`);
  });
  if (!applied) console.log(`  skipped: ${Incoming.counters.lastRefusal?.reason}`);
}

// The senders. Each packet stands alone, so any may be lost.
const pose = {
  root: { x: 3.2, y: 0.95, z: -7.5 },
  bones: Array.from({ length: BONES }, (_, i) => ({ x: Math.sin(i / 40), y: 0, z: 0, w: Math.cos(i / 40) })),
};
const face = new Map([[0, 1], [1, 0.6]]);
const packet = Avatar.encode({ id: 1, pose, face });

receive("A new sender", packet);
receive("An old sender", OldAvatar.encode({ id: 2, pose }));
receive("A sender who tries hideBody", Avatar.encode({ id: 1, pose, face: new Map([[2, 0.4], [3, 1]]) }));
receive("A sender with too few bones", Avatar.encode({ id: 1, pose: { ...pose, bones: [] }, face }));
receive("A sender who has left", Avatar.encode({ id: 9, pose, face }));
receive("A sender from the future", packet.with(0, 3));
receive("Half a packet", packet.subarray(0, packet.length / 2));
