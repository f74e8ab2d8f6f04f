using System;

namespace Tickpack
{
    /// <summary>
    /// Tells packets apart, and reads each on the right link. It throws a RefusalException for a bad one.
    /// </summary>
    internal sealed class Connection
    {
        private const int KeyStart = 13;

        private readonly Origins origins;
        private readonly MessageStream messages;
        private Link? link;
        private uint unknownId = uint.MaxValue;

        // Why the last key packet was of no use, which explains the deltas after it.
        private Refusal obstacle;

        public Connection(Origins origins, MessageStream messages) =>
            (this.origins, this.messages) = (origins, messages);

        public bool NeedsResync { get; private set; }

        public Ack Ack => origins.Request ?? (link as LossyLink)?.Ack ?? Ack.Lacking(unknownId);

        /// <summary>Takes in a packet, and gives it with the baseline to show it against.</summary>
        public (Packet, Baseline) Receive(byte[] bytes)
        {
            var kind = bytes.Length > 0 ? bytes[0] : 0;
            var (place, slice, inner) = IsSlice(bytes) ? OpenSlice(bytes) : (0, null, bytes);
            if (kind == Envelope.Description) origins.AddDescription(place, slice!);

            var packet = Read(inner);
            link!.Accept(packet);
            if (kind == Envelope.Messages) messages.Add(place, slice!, link.Baseline.Origin.Protocol);
            (NeedsResync, obstacle) = (false, Refusal.None);
            origins.StopWaiting();
            return (packet, link.Baseline);
        }

        /// <summary>Notes a refusal, and gives the one that explains it best.</summary>
        public Refusal Refuse(Refusal refusal)
        {
            if (origins.CountRefusal()) obstacle = Refusal.InitialWorld;
            if (refusal == Refusal.Limit) obstacle = refusal;
            var canResyncHelp = obstacle is Refusal.None or Refusal.Limit || origins.AwaitsDescription;
            if (refusal == Refusal.Gap && canResyncHelp) NeedsResync = true;
            return refusal is Refusal.Gap or Refusal.Baseline && obstacle != Refusal.None ? obstacle : refusal;
        }

        private static bool IsSlice(byte[] bytes) =>
            bytes.Length > 0 && bytes[0] is Envelope.Messages or Envelope.Description;

        private static (long Place, byte[]? Slice, byte[] Inner) OpenSlice(byte[] bytes)
        {
            if (!Envelope.IsSealed(bytes, bytes[0])) throw RefusalException.Malformed();
            var at = Envelope.SealLength;
            var place = Varint.Read(bytes, ref at);
            var slice = Varint.ReadRun(bytes, ref at);
            var inner = bytes.AsSpan(at).ToArray();
            return place < 0 || IsSlice(inner) ? throw RefusalException.Malformed() : (place, slice, inner);
        }

        private Packet Read(byte[] bytes)
        {
            if (bytes.Length <= 2) throw RefusalException.Malformed();
            var kind = bytes[0];
            if (kind >= Envelope.FirstDelta && link != null) return link.ReadDelta(bytes);
            if (kind == Envelope.Key) return ReadKey(bytes);
            if (kind == Envelope.Handover && link is OrderedLink ordered) return ordered.ReadHandover(bytes);

            // One damaged byte must not look like another version.
            if (Envelope.HasDamagedKind(bytes) || link?.IsDamagedDelta(bytes) == true)
            {
                throw RefusalException.Malformed();
            }
            if (kind >= Envelope.FirstDelta) unknownId = LossyLink.IdOf(bytes);
            var needsLink = kind is Envelope.Handover or >= Envelope.FirstDelta;
            throw new RefusalException(needsLink ? Refusal.Gap : Refusal.Version);
        }

        private Packet ReadKey(byte[] bytes)
        {
            if (bytes.Length <= KeyStart || !Envelope.IsSealed(bytes, 0)) throw RefusalException.Malformed();
            var hash = Envelope.Hash(bytes, 0);
            var isOrdered = bytes[12] >= 128;
            var generation = bytes[12] % 128u;
            var baseline = new Baseline(FindOrigin(bytes, isOrdered));
            var reader = new PacketReader(bytes, KeyStart, baseline, isLossy: !isOrdered, isKey: true);
            var packet = reader.Packet;
            var old = link?.Baseline.Origin == baseline.Origin ? link : null;

            if (isOrdered)
            {
                if ((old as OrderedLink)?.Chain == hash && !NeedsResync) throw new RefusalException(Refusal.Duplicate);
                StartOver(reader, new OrderedLink(baseline, hash), isNewConnection: generation == 0);
                return packet;
            }

            var lossy = old as LossyLink;
            if (lossy?.AdmitKey(generation, packet.Seq) == true && packet.Session == messages.Session)
            {
                reader.ReadChanges(lossy.Transfer);
            }
            else
            {
                lossy = new LossyLink(baseline, generation, lossy);
                StartOver(reader, lossy, isNewConnection: false);
            }
            return lossy.Keep(packet, hash);
        }

        private Origin FindOrigin(byte[] bytes, bool isOrdered)
        {
            try
            {
                return origins.Find(fingerprint: Envelope.Word(bytes, 4), hash: Envelope.Word(bytes, 8));
            }
            catch (RefusalException error)
            {
                NeedsResync = isOrdered && origins.AwaitsDescription;
                obstacle = error.Refusal;
                throw;
            }
        }

        private void StartOver(PacketReader reader, Link next, bool isNewConnection)
        {
            link = null;
            messages.Restart(reader.Packet.Session, isNewConnection);
            reader.ReadChanges(next.Transfer);
            link = next;
        }
    }
}
