import * as t from "@tickpack/delta";
import { definePacket } from "@tickpack/packet";

export const BONES = 52;
export const BLENDSHAPES = ["blink", "smile", "jawOpen", "hideBody"];

const Id = t.int({ min: 0, max: 65_535 });
const Pose = t.object({
  root: t.vec3({ min: -100, max: 100, bits: 16 }),
  bones: t.array(t.quaternion({ bits: 10 }), { maxLength: BONES }),
});
/** Weights by the index of their blendshape. */
const Face = t.map(t.int({ min: 0, max: 255 }), t.float({ min: 0, max: 1, bits: 8 }), { maxLength: 256 });

/** The first release had no face. Its layout stays for as long as anyone runs it. */
const First = t.object({ id: Id, pose: Pose });

/** The packet as the first release defined it. */
export const OldAvatar = definePacket({ versions: { 1: First } });

export const Avatar = definePacket({
  maxBytes: 1100,
  versions: { 1: First, 2: t.object({ id: Id, pose: Pose, face: Face }) },
  upgrades: { 1: (old) => ({ ...old, face: new Map() }) },
});
