export function defineWorld(t) {
  const Player = t.object({
    name: t.string(),
    position: t.vec3({ step: 0.01 }),
    rotation: t.quaternion({ step: 0.001 }),
    health: t.int({ min: 0, max: 100 }),
    items: t.array(t.enum(["key", "rope"])),
    target: t.optional(t.int()),
  });
  return t.object({ round: t.int(), players: t.map(t.int(), Player) });
}
