import { fixed } from "@tickpack/quantize";

const value: number = fixed({ step: 0.1 }).snap(0.1 + 0.2);
if (value !== 0.3) throw new Error(`Snapped to ${value}`);
