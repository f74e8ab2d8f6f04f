import * as t from "@tickpack/delta";

const Player = t.object({ position: t.vec3({ step: 0.01 }) });
const moved: t.Infer<typeof Player> = { position: { x: 1.234, y: 0, z: 0 } };
const { position } = t.decodeDelta(Player, Player.initial(), t.encodeDelta(Player, Player.initial(), moved));
if (position.x !== 1.23) throw new Error(`Decoded ${position.x}`);

// @ts-expect-error: inference must survive the build, and not decay to `any`.
position.w;
