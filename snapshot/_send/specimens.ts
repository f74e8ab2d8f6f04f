import { Encoder } from "../_entropy/encoder.ts";
import { Packet } from "../_model/packet.ts";
import { TableReader } from "./table_reader.ts";

/**
 * One unused object of each class that hot loops read and that has many fields. Once all objects of such a class had
 * been collected, as when a server's last room has ended, V8 was seen to read the fields of later ones by slow lookups.
 * The next room then ran 1.6 times slower.
 */
export const SPECIMENS: readonly unknown[] = [
  new Encoder(),
  new Packet(),
  new TableReader({} as never, undefined as never, new Map()),
];
