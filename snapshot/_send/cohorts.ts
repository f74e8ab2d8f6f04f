import type { Cohort, Member } from "./cohort.ts";

/** The cohorts of one room that other links may join. */
export class Cohorts {
  /** Oldest first. */
  list: Cohort[] = [];
  #births = 0;

  nextBirth(): number {
    return ++this.#births;
  }

  add(cohort: Cohort): void {
    this.list.push(cohort);
    this.list.sort((a, b) => a.birth - b.birth);
  }

  delete(cohort: Cohort): void {
    this.list = this.list.filter((other) => other !== cohort);
  }

  close(cohort: Cohort): void {
    cohort.close();
    this.delete(cohort);
  }

  /**
   * Commits a cohort's last packet. Members who have not taken it are split off first. If that is all of them, the
   * cohort is closed, and this returns false.
   */
  commit(cohort: Cohort): boolean {
    if (cohort.isPending && cohort.takers < cohort.members.size) {
      const { seq } = cohort.stream;
      this.#splitOff(cohort, [...cohort.members].filter((member) => member.seq !== seq));
      if (!cohort.members.size) {
        this.close(cohort);
        return false;
      }
    }
    cohort.commit();
    return true;
  }

  /** The smaller group counts as the younger, and so is the one that pays to merge again. */
  #splitOff(cohort: Cohort, laggards: Member[]): void {
    const split = cohort.split(laggards, this.nextBirth());
    if (laggards.length > cohort.members.size) [split.birth, cohort.birth] = [cohort.birth, split.birth];
    this.add(split);
  }
}
