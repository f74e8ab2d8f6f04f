import type { Entity } from "./_entity.ts";
import { isSecret, type Layout } from "./_layout.ts";

/** How many elements may come or go at one place, beyond the change in length, without the rest being sent again. */
const LOOKAHEAD = 64;

/** Whether the list from `index` on looks like the old elements from `member` on. */
function continues(members: Entity[], member: number, list: unknown[], index: number): boolean {
  if (typeof list[index] === "object" && list[index]) {
    return members[member].source === list[index] && !mayBeSecret(members[member].layout);
  }
  // Equal primitives may be chance, so it takes a run of them. With branches they may be secret, and must not count.
  if (members[member].layout.branches.length) return false;
  const length = Math.min(members.length - member, list.length - index);
  let run = 0;
  while (run < length && run < LOOKAHEAD && members[member + run].source === list[index + run]) run++;
  return run === LOOKAHEAD || run === length && (run > 2 || members.length !== list.length);
}

/** How many elements have joined at the front. Others may have left at the back, as in a trail. */
export function countJoined(members: Entity[], list: unknown[]): number {
  if (!members.length) return 0;
  const growth = Math.max(0, list.length - members.length);
  if (growth && continues(members, 0, list, growth)) return growth;
  if (members[0].source === list[0]) return 0;
  // Most of the members must stay, or the first has merely moved.
  const last = growth + Math.min(LOOKAHEAD, list.length - growth - 1 >> 1);
  for (let index = 1; index <= last; index++) {
    if (continues(members, 0, list, index) && members[1]?.source === list[index + 1]) return index;
  }
  return 0;
}

/** How many members from `next` on have left, judging by the element at `index`. */
export function countLeft(members: Entity[], next: number, list: unknown[], index: number): number {
  const shrinkage = Math.max(0, members.length - next - (list.length - index));
  const last = Math.min(members.length - 1, next + shrinkage + LOOKAHEAD);
  for (let member = next + 1; member <= last; member++) {
    if (continues(members, member, list, index)) return member - next;
  }
  return 0;
}

/** Whether an element as a whole may be hidden. To follow it by identity would tell how a hidden deck was shuffled. */
function mayBeSecret({ id, branches: [branch] }: Layout): boolean {
  if (!branch || branch.path.length || branch.kind !== "choice" && branch.kind !== "box") return false;
  // A layout that is not a later one is a recursion.
  return isSecret(branch) || branch.layouts.some((layout) => layout.id > id && mayBeSecret(layout));
}
