/** An engine stores a plain `[]` in another way after its first push, and throws away the code that it had optimized. */
export function emptyList<T>(): T[] {
  return [null].slice(1) as T[];
}

/** Filters a list in place. */
export function keepWhere<T>(items: T[], isKept: (item: T) => boolean): void {
  let count = 0;
  for (let i = 0; i < items.length; i++) {
    const item = items[i];
    if (isKept(item) && count++ < i) items[count - 1] = item;
  }
  truncate(items, count);
}

/** Setting an array's length takes as long as popping dozens of items, but only that lets go of their room. */
export function truncate(items: unknown[], length: number): void {
  if (items.length - length > 32) items.length = length;
  else while (items.length > length) items.pop();
}
