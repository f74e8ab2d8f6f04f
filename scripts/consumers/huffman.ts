import { BitReader, BitWriter } from "@tickpack/bitstream";
import { readPackedInt, writePackedInt } from "@tickpack/huffman";

const writer = new BitWriter();
writePackedInt(writer, -1234);
const value: number = readPackedInt(new BitReader(writer.finish()));
if (value !== -1234) throw new Error(`Read ${value}`);
