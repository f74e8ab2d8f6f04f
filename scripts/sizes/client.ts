import * as t from "@tickpack/delta";
import { SnapshotReceiver } from "@tickpack/snapshot";
import { Player } from "./_player.ts";

export const receiver = new SnapshotReceiver(t.object({ players: t.map(t.int(), Player) }));
