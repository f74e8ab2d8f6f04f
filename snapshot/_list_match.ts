import type { Entity } from "./_entity.ts";

/** How many elements may leave a list at one place without the rest being sent again. */
const LOOKAHEAD = 64;

/** Whether the list from `index` on looks like the old elements from `member` on. */
export function continues(members: Entity[], member: number, list: unknown[], index: number): boolean {
  if (typeof list[index] === "object" && list[index]) return members[member].source === list[index];
  // Equal primitives may be chance, so it takes a run of them. With branches they may be secret, and must not count.
  if (members[member].layout.branches.length) return false;
  const length = Math.min(members.length - member, list.length - index);
  let run = 0;
  while (run < length && run < LOOKAHEAD && members[member + run].source === list[index + run]) run++;
  return run === LOOKAHEAD || run === length && (run > 2 || members.length !== list.length);
}

/** How many members from `next` on have left, judging by the element at `index`. */
export function countLeft(members: Entity[], next: number, list: unknown[], index: number): number {
  const last = Math.min(members.length - 1, next + LOOKAHEAD);
  for (let member = next + 1; member <= last; member++) {
    if (continues(members, member, list, index)) return member - next;
  }
  return 0;
}
