export function checkCallback(callback: unknown, name: string): void {
  if (typeof callback !== "function") throw new TypeError(`Expected ${name} to be a function, got ${typeof callback}`);
}
