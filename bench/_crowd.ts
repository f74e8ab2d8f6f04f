import * as t from "@tickpack/delta";
import { seededRandom } from "./traces/random.ts";

const Unit = t.object({ position: t.vec3({ step: 0.01 }), rotation: t.quaternion({ step: 0.001 }), health: t.int() });
export const World = t.object({ units: t.map(t.int(), Unit) });
export type Unit = t.Infer<typeof Unit>;
export type World = t.Infer<typeof World>;

/** Units spread over a field. Each `step()` moves a share of them, scattered among the rest, along curved paths. */
export function crowd(count: number, share: number): { state: World; moving: number[]; step(): void } {
  const { between, chance } = seededRandom(1);
  const units = Array.from({ length: count }, () => ({
    position: { x: between(-500, 500), y: between(0, 5), z: between(-500, 500) },
    rotation: { x: 0, y: 0, z: 0, w: 1 },
    health: 100,
  }));
  const moving = [...units.keys()].filter((id) => Math.floor(id * share) !== Math.floor((id - 1) * share));
  const walkers = moving.map((id) => ({
    unit: units[id],
    heading: between(0, 7),
    turn: between(-0.03, 0.03),
    speed: between(0.03, 0.1),
  }));

  function step(): void {
    for (const walker of walkers) {
      const { position, rotation } = walker.unit, heading = walker.heading += walker.turn;
      position.x += Math.sin(heading) * walker.speed;
      position.z += Math.cos(heading) * walker.speed;
      rotation.y = Math.sin(heading / 2);
      rotation.w = Math.cos(heading / 2);
      if (chance(0.01)) walker.turn = between(-0.03, 0.03), walker.unit.health--;
    }
  }
  return { state: { units: new Map(units.entries()) }, moving, step };
}
