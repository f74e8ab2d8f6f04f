export { BitReader, BitWriter } from "@tickpack/bitstream";
