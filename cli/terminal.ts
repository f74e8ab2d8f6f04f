export interface Streams {
  stdout: { write(text: string): unknown };
  stderr: { write(text: string): unknown; isTTY?: boolean };
}

/** Progress shows once a run has taken this long, and is drawn anew as often. */
const PROGRESS_MILLISECONDS = 200;
const CLEAR_LINE = "\r\x1b[K";

/** All output goes through here, line by line, so that no text from a file can steer the terminal. */
export class Terminal {
  readonly #streams: Streams;
  readonly #now: () => number;
  #drawnAt: number;
  #showsProgress = false;

  constructor(streams: Streams, now: () => number = Date.now) {
    this.#streams = streams;
    this.#now = now;
    this.#drawnAt = now();
  }

  print(...lines: string[]): void {
    this.printAll(lines);
  }

  printAll(lines: string[]): void {
    this.#write(this.#streams.stdout, lines);
  }

  warn(line: string): void {
    this.#write(this.#streams.stderr, [line]);
  }

  /** The first column is aligned to the left, and the others to the right. */
  table(rows: string[][]): void {
    const cells = rows.map((row) => row.map(escape));
    const widths = cells[0].map((_, i) => cells.reduce((width, row) => Math.max(width, row[i].length), 0));
    const pad = (cell: string, i: number) => i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
    this.printAll(cells.map((row) => row.map(pad).join("  ").trimEnd()));
  }

  /** Shows how far a task is, from 0 to 1, until the next output. It shows nothing in a pipe or a file. */
  progress(task: string, share: number): void {
    const { stderr } = this.#streams;
    if (!stderr.isTTY || this.#now() - this.#drawnAt < PROGRESS_MILLISECONDS) return;
    this.#drawnAt = this.#now();
    this.#showsProgress = true;
    stderr.write(`${CLEAR_LINE}${task} ${Math.floor(share * 100)}%`);
  }

  #write(stream: Streams["stdout"], lines: string[]): void {
    if (this.#showsProgress) this.#streams.stderr.write(CLEAR_LINE);
    this.#showsProgress = false;
    stream.write(lines.map((line) => escape(line) + "\n").join(""));
  }
}

/** Within a quoted string of JavaScript, the result means what the text did. */
function escape(text: string): string {
  const controls = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
  return text.replace(controls, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
