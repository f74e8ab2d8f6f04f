import { HANDOVER, KIND_BITS, rotate, seal, SEAL_LENGTH } from "./_envelope.ts";
import { codeLearning, INNER_LENGTH, learningOf, teach } from "./_handover.ts";
import { Mirror } from "./_mirror.ts";
import { Stream, type Terms } from "./_stream.ts";
import { Changes, Track } from "./_track.ts";

/** A party waits this many packets before it joins another, and each time a member falls out of step it waits longer. */
const FIRST_PATIENCE = 8, PATIENCE_GROWTH = 16;

/** Two parties are in step if this many of their last packets were for the same captures. */
const IN_STEP = 6;

/** Ordered connections whose receivers hold the same mirror, so that one packet serves them all. */
class Party {
  readonly members = new Set<OrderedSender>();
  /** The last packet. It is committed only before the next, so that members who missed it can be split off. */
  packet: Uint8Array | undefined;
  readonly changes = new Changes();
  takers = 0;
  /** The captures of the last packets, newest first. */
  captures: number[] = [];
  patience = FIRST_PATIENCE;
  handover: Uint8Array | undefined;

  constructor(readonly stream: Stream, public linkByte: number) {}

  get isCurrent(): boolean {
    return !!this.packet && this.captures[0] === this.stream.terms.source.captures;
  }
}

/** The parties of connections with the same terms, oldest first. */
export class Room {
  readonly parties: Party[] = [];

  constructor(readonly terms: Terms) {}
}

/** The sending end of a link that delivers every packet in order. */
export class OrderedSender {
  #party: Party | undefined;
  /** The number in its party's stream of the last packet that it took. */
  #taken = 0;
  /** Counts this connection's packets, across resyncs and parties, so that the receiver notices any gap. */
  #linkByte: number | undefined;

  constructor(readonly room: Room) {}

  encode(): Uint8Array {
    let party = this.#party ?? this.#start();
    if (this.#taken < party.stream.seq && !party.isCurrent) this.#splitLaggards(party), party = this.#party!;
    if (this.#taken < party.stream.seq) return this.#take(party, party.packet!);
    const host = this.room.parties.length > 1 && !party.isCurrent && this.#hostFor(party);
    if (!host) return this.#take(party, this.#advance(party));
    if (!host.isCurrent) this.#advance(host);
    this.#move(host);
    return this.#take(host, host.handover ??= handoverTo(host));
  }

  restart(): void {
    this.#move(undefined);
  }

  close(): void {
    this.#move(undefined);
  }

  #start(): Party {
    const { parties, terms } = this.room, { captures, origin } = terms.source;
    let party = parties.at(-1);
    if (!party?.isCurrent || party.stream.mirror.commits) {
      // Connections that take every capture thus agree on the link byte, and can be handed the very same packet.
      parties.push(party = new Party(new Stream(terms), captures + origin.schema.type.fingerprint));
    }
    this.#move(party);
    this.#taken = 0;
    return party;
  }

  #take(party: Party, packet: Uint8Array): Uint8Array {
    party.takers++;
    this.#taken = party.stream.seq;
    this.#linkByte = this.#linkByte === undefined ? packet[1] : this.#linkByte + 1 & 255;
    if (this.#linkByte === packet[1]) return packet;
    const own = packet.slice();
    own[1] = this.#linkByte;
    return own;
  }

  #advance(party: Party): Uint8Array {
    const { stream, changes, captures } = party;
    if (party.packet) {
      this.#splitLaggards(party);
      stream.mirror.commit(changes);
      changes.frame.users--;
      party.packet = party.handover = undefined;
    }
    const packet = party.packet = stream.next(changes);
    changes.frame.users++;
    if (!stream.mirror.commits) seal(packet);
    else rotate(packet, stream.mirror.commits);
    packet[1] = ++party.linkByte;
    party.takers = 0;
    for (let i = IN_STEP; i--;) captures[i] = i ? captures[i - 1] ?? 0 : stream.terms.source.captures;
    return packet;
  }

  /** Gives the members that missed the last packet a copy of the mirror from before it. */
  #splitLaggards(party: Party): void {
    if (party.takers >= party.members.size) return;
    const laggards = new Party(new Stream(this.room.terms, copyOf(party.stream.mirror)), party.linkByte - 1);
    laggards.patience = party.patience * PATIENCE_GROWTH;
    this.room.parties.push(laggards);
    for (const member of [...party.members]) {
      if (member.#taken === party.stream.seq) continue;
      member.#move(laggards);
      member.#taken = 0;
    }
  }

  /** The largest party that has been in step with this one, if that is larger, or as large and older. */
  #hostFor(party: Party): Party | undefined {
    if (party.stream.seq < party.patience) return;
    const now = this.room.terms.source.captures, { captures } = party;
    if (now - captures[0] !== captures[0] - captures[1]) return;
    let host = party, isOlder = true;
    for (const other of this.room.parties) {
      if (other === party) isOlder = false;
      const lead = other.members.size - host.members.size, shift = +other.isCurrent;
      if (lead < 0 || !lead && !(isOlder && host === party) || !other.packet || !other.stream.mirror.commits) continue;
      if (other.captures.every((capture, i) => i < shift || capture === captures[i - shift])) host = other;
    }
    return host === party ? undefined : host;
  }

  #move(to: Party | undefined): void {
    const from = this.#party;
    this.#party = to;
    to?.members.add(this);
    if (!from) return;
    from.members.delete(this);
    if (from.packet && this.#taken === from.stream.seq) from.takers--;
    if (from.members.size) return;
    this.room.parties.splice(this.room.parties.indexOf(from), 1);
    if (from.packet) from.changes.frame.users--;
  }
}

/** The host's last packet, after all that its mirror had learned before it. */
function handoverTo({ stream: { mirror, terms: { source } }, packet }: Party): Uint8Array {
  const { coder } = source.body;
  coder.start(true, 2 ** 30);
  coder.bits(KIND_BITS, HANDOVER);
  codeLearning(coder, learningOf(mirror));
  coder.blob(INNER_LENGTH, packet);
  const handover = source.packet(coder.flush() + SEAL_LENGTH);
  seal(handover);
  handover[1] = packet![1];
  return handover;
}

function copyOf(mirror: Mirror): Mirror {
  const copy = new Mirror(mirror.schema), changes = new Changes(), { frame } = changes;
  (function add({ layout, row, blobs, groups }: Track, twin: Track): void {
    for (const group of groups) {
      for (const child of group?.known ?? []) {
        add(child, new Track(child.key, child.layout, twin.groupOf(group!.branch)));
      }
    }
    const at = frame.addRow(layout);
    frame.codes.set(mirror.predictorOf(layout).values.subarray(row, row + layout.width), at);
    frame.setBlobs(layout, at, blobs);
    changes.addAlone(twin, at);
  })(mirror.root, copy.root);
  changes.tick = mirror.tick;
  copy.commit(changes);
  teach(copy, learningOf(mirror));
  return copy;
}
