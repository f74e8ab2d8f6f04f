import { BitReader, BitWriter } from "@tickpack/bitstream";

const writer = new BitWriter();
writer.writeBits(1234, 11);
const value: number = new BitReader(writer.finish()).readBits(11);
if (value !== 1234) throw new Error(`Read ${value}`);
