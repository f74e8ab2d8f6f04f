import * as t from "@tickpack/delta";
import { SnapshotReceiver } from "@tickpack/snapshot";

const Player = t.object({
  name: t.string(),
  position: t.vec3({ step: 0.01 }),
  rotation: t.quaternion({ step: 0.001 }),
  health: t.int({ min: 0, max: 100 }),
  alive: t.bool(),
});

export const receiver = new SnapshotReceiver(t.object({ players: t.map(t.int(), Player) }));
