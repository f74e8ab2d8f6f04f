/** Thrown when what a sender's type holds cannot be shown as the receiver's type. */
export class SchemaMismatch extends Error {
  /** Always "SchemaMismatch". */
  override name = "SchemaMismatch";
  /** Where the types differ. It is dotted, and leaves out the keys of maps and lists. The world itself is "". */
  declare readonly path: string;
  /** How they differ, without the path. */
  declare readonly problem: string;

  /** Makes an error whose message names the path. */
  constructor(path: string, problem: string) {
    super(`Cannot receive ${path || "the world"}: ${problem}`);
    this.path = path;
    this.problem = problem;
  }
}
