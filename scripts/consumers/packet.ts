import type { Packer } from "@tickpack/bitstream";
import { definePacket } from "@tickpack/packet";

const byte: Packer<number> = {
  pack: (writer, value) => writer.writeBits(value, 8),
  unpack: (reader) => reader.readBits(8),
};
const Score = definePacket({ versions: { 1: byte } });
const value: number | undefined = Score.decode(Score.encode(42));
if (value !== 42) throw new Error(`Decoded ${value}`);
