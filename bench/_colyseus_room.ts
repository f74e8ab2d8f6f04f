// A crowd on Colyseus Schema, driven as its server does: the game assigns what moved, and tells each view what changed.
import { Encoder, schema, StateView, t } from "@colyseus/schema";
import type { Unit } from "./_crowd.ts";
import { BUFFER_BYTES } from "./compare/peers.ts";
import type { Room, Scene } from "./_scene.ts";

const Row = schema({
  x: t.int32(),
  y: t.int32(),
  z: t.int32(),
  qx: t.int16(),
  qy: t.int16(),
  qz: t.int16(),
  qw: t.int16(),
  health: t.int16(),
}, "Row");

/** At the precision of the crowd's own type. */
function assign(row: InstanceType<typeof Row>, { position, rotation, health }: Unit): void {
  row.x = Math.round(position.x * 100) | 0;
  row.y = Math.round(position.y * 100) | 0;
  row.z = Math.round(position.z * 100) | 0;
  row.qx = Math.round(rotation.x * 1000) | 0;
  row.qy = Math.round(rotation.y * 1000) | 0;
  row.qz = Math.round(rotation.z * 1000) | 0;
  row.qw = Math.round(rotation.w * 1000) | 0;
  row.health = health;
}

export function colyseusRoom({ state: { units }, moving, sights }: Scene): Room {
  Encoder.BUFFER_SIZE = BUFFER_BYTES;
  const State = schema({ units: sights.length ? t.map(Row).view() : t.map(Row) }, "State");
  const state = new State(), encoder = new Encoder(state);
  const rows = Array.from(units, ([id, unit]) => {
    const row = new Row();
    assign(row, unit);
    state.units.set(String(id), row);
    return row;
  });
  const views = sights.map(({ keys }) => {
    const view = new StateView();
    for (const id of keys) view.add(rows[id]);
    return view;
  });
  const movers = moving.map((id) => ({ row: rows[id], unit: units.get(id)! }));

  return () => {
    for (const { row, unit } of movers) assign(row, unit);
    sights.forEach(({ entered, left }, client) => {
      if (entered !== undefined) views[client].remove(rows[left!]).add(rows[entered]);
    });
    const cursor = { offset: 0 }, shared = encoder.encode(cursor), { offset } = cursor;
    const packets = views.length ? views.map((view) => encoder.encodeView(view, offset, { offset })) : [shared.slice()];
    encoder.discardChanges();
    return packets;
  };
}
