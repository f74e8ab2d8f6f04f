// Links that joined at different times have learned different statistics, and so cannot share packets. A handover gives
// a cohort's members the statistics of another, which they then join. There are two ways to afford one:
// - To merge: learned statistics take kilobytes, so a cohort waits until all its members have saved up for them.
// - To regroup: fresh statistics take nothing. So from time to time all young cohorts drop the little that they have
//   learned, and go on as one. A lone one does so too, or another client's resync could be what makes it pay.
import { writeHandover } from "../_wire/handover.ts";
import { type Cohort, type Handover, MERGE_PACKETS } from "./cohort.ts";
import type { Cohorts } from "./cohorts.ts";
import { MAX_BYTES, type PacketWriter } from "./packet_writer.ts";
import type { World } from "./world.ts";

/** About the bytes that a handover takes for each distribution, until one has been written. */
const BYTES_PER_DISTRIBUTION = 7;

/** Young cohorts regroup once in this many captures. */
const REGROUP_CAPTURES = 256;

/** Plans the handovers of one room. */
export class Merger {
  #bytesPerDistribution = BYTES_PER_DISTRIBUTION;

  constructor(readonly cohorts: Cohorts, readonly world: World, readonly writer: PacketWriter) {}

  /** Gives a cohort a handover for the last capture, if one is due. The member who asks has this much space for it. */
  plan(cohort: Cohort, space: number): void {
    if (cohort === this.cohorts.list[0] || cohort.stream.seq < MERGE_PACKETS) return;
    const { captures } = this.world, roundStart = captures - captures % REGROUP_CAPTURES;
    if (this.#isYoung(cohort) && cohort.capture < roundStart) this.#regroup(cohort, space);
    else if (cohort.stream.seq % MERGE_PACKETS === 0) this.#merge(cohort);
  }

  #isYoung(cohort: Cohort): boolean {
    return !cohort.regroupedAt && cohort.stream.seq < 2 * REGROUP_CAPTURES && cohort !== this.cohorts.list[0];
  }

  /** The first cohort to regroup on a capture makes the new one, and those that are in step with it follow. */
  #regroup(cohort: Cohort, space: number): void {
    const isFresh = (other: Cohort) => other.regroupedAt === this.world.captures && other.isPending && other.bytes;
    const made = this.cohorts.list.find((other) => isFresh(other) && cohort.isInStepWith(other));
    const target = made ?? this.#freshCopyOf(cohort), handover = this.#handover(cohort, target);
    if (handover.bytes.length <= space) cohort.handover = handover;
    else if (!target.members.size) this.cohorts.close(target);
  }

  /** A copy of a cohort with fresh statistics, no members, and its packet for the last capture. */
  #freshCopyOf(cohort: Cohort): Cohort {
    const fresh = cohort.split([], this.cohorts.nextBirth());
    fresh.regroupedAt = this.world.captures;
    fresh.stream.baseline.statistics = this.writer.origin.schema.statistics.clone();
    fresh.write(MAX_BYTES, true);
    this.cohorts.add(fresh);
    return fresh;
  }

  /** The target is the oldest cohort that is in step, and whose statistics all members can afford. */
  #merge(cohort: Cohort): void {
    const { cohorts } = this;
    if (!cohorts.list.includes(cohort)) cohorts.add(cohort);
    let credit = Infinity;
    for (const member of cohort.members) credit = Math.min(credit, member.credit);
    for (const target of cohorts.list.slice(0, cohorts.list.indexOf(cohort))) {
      const { owners, priors } = target.stream.baseline.statistics,
        distributions = owners.length - priors.counts.length;
      // What a young cohort has learned is about to be dropped.
      if (this.#isYoung(target) || distributions * this.#bytesPerDistribution > credit) continue;
      if (!this.#prepare(target, cohort)) continue;
      const handover = this.#handover(cohort, target), cost = handover.bytes.length - target.bytes!.length;
      this.#bytesPerDistribution = cost / Math.max(distributions, 1);
      if (cost <= credit) cohort.handover = handover;
      return;
    }
  }

  /** Has a target write its packet for the last capture, if it is in step. Returns whether that packet can be shared. */
  #prepare(target: Cohort, cohort: Cohort): boolean {
    const capture = this.world.captures;
    if (target.handover?.capture === capture) return false;
    const isReady = target.capture === cohort.capture ? this.cohorts.commit(target) : target.capture === capture;
    if (!isReady || !cohort.isInStepWith(target)) return false;
    if (target.capture !== capture) target.write(MAX_BYTES, true);
    return target.isPending && target.bytes !== undefined;
  }

  #handover({ chain }: Cohort, target: Cohort): Handover {
    const { baseline: { statistics }, seq } = target.stream;
    const bytes = writeHandover(this.writer.encoder, statistics, chain, target.chain, target.bytes!);
    return { capture: this.world.captures, bytes, target, seq };
  }
}
