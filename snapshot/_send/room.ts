import { Cohort, type Member } from "./cohort.ts";
import { Cohorts } from "./cohorts.ts";
import { Merger } from "./merger.ts";
import type { PacketWriter } from "./packet_writer.ts";
import { Stream } from "./stream.ts";
import type { ViewFeeds } from "./view_feeds.ts";

/** The ordered links with one view. It keeps them in as few cohorts as they can afford. */
export class Room {
  readonly merger: Merger;
  readonly #cohorts = new Cohorts();

  constructor(readonly view: ViewFeeds, readonly writer: PacketWriter) {
    this.merger = new Merger(this.#cohorts, view.world, writer);
  }

  /** Links that start on the same capture share from their first packet on. */
  join(member: Member, isAlone: boolean): void {
    const { generation } = member, cohorts = this.#cohorts, capture = this.view.world.captures;
    let cohort = isAlone ? undefined : cohorts.list.findLast((cohort) => cohort.isStarting(capture, generation));
    if (!cohort) {
      cohort = new Cohort(new Stream(this.view, this.writer, false, member.session), cohorts.nextBirth(), generation);
      if (!isAlone) cohorts.add(cohort);
    }
    cohort.members.add(member);
    member.seq = 0;
    member.cohort = cohort;
  }

  leave(member: Member): void {
    const { cohort } = member;
    if (!cohort) return;
    member.cohort = undefined;
    cohort.members.delete(member);
    if (member.seq === cohort.stream.seq) cohort.takers--;
    if (!cohort.members.size) this.#cohorts.close(cohort);
  }

  /** Commits the last packet that a member took, and returns its cohort. One that must be alone gets its own. */
  commitFor(member: Member, isAlone: boolean): Cohort {
    this.#cohorts.commit(member.cohort!);
    const cohort = member.cohort!;
    if (!isAlone) return cohort;
    if (cohort.members.size > 1) return cohort.split([member], this.#cohorts.nextBirth());
    if (cohort.bytes) this.#cohorts.delete(cohort);
    return cohort;
  }
}
