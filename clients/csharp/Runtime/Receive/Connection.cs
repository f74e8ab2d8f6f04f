using System;

namespace Tickpack
{
    /// <summary>Tells packets apart, and reads each on the right link.</summary>
    internal sealed class Connection
    {
        private const int KeyStart = 13;

        private readonly Origins origins;
        private readonly MessageStream messages;
        private readonly PacketReader reader = new();
        private Link? link;
        private uint unknownId = uint.MaxValue;

        // Why the last key packet was of no use, which explains the deltas after it.
        private Refusal obstacle;

        public Connection(Origins origins, MessageStream messages) =>
            (this.origins, this.messages) = (origins, messages);

        public bool NeedsResync { get; private set; }

        public Ack Ack => origins.Request ?? (link as LossyLink)?.Ack ?? Ack.Lacking(unknownId);

        /// <summary>The packet that was just received.</summary>
        public Packet Packet => reader.Packet;

        /// <summary>The baseline to show that packet against.</summary>
        public Baseline Baseline => link!.Baseline;

        public Refusal Receive(ReadOnlySpan<byte> bytes)
        {
            // The refusals that are usual on a network are returned, which is fast. Faults deep in a body are thrown.
            try
            {
                var refusal = IsSlice(bytes) ? TakeSlice(bytes) : Take(bytes);
                return refusal == Refusal.None ? refusal : Refuse(refusal);
            }
            catch (RefusalException error)
            {
                return Refuse(error.Refusal);
            }
        }

        /// <summary>Notes a refusal, and gives the one that explains it best.</summary>
        private Refusal Refuse(Refusal refusal)
        {
            if (origins.CountRefusal()) obstacle = Refusal.InitialWorld;
            if (refusal == Refusal.Limit) obstacle = refusal;
            var canResyncHelp = obstacle is Refusal.None or Refusal.Limit || origins.AwaitsDescription;
            if (refusal == Refusal.Gap && canResyncHelp) NeedsResync = true;
            return refusal is Refusal.Gap or Refusal.Baseline && obstacle != Refusal.None ? obstacle : refusal;
        }

        private static bool IsSlice(ReadOnlySpan<byte> bytes) =>
            bytes.Length > 0 && bytes[0] is Envelope.Messages or Envelope.Description;

        private Refusal TakeSlice(ReadOnlySpan<byte> bytes)
        {
            var kind = bytes[0];
            if (!Envelope.IsSealed(bytes, kind)) return Refusal.Malformed;
            var at = Envelope.SealLength;
            var place = Varint.Read(bytes, ref at);
            var slice = Varint.ReadRun(bytes, ref at);
            if (place < 0 || IsSlice(bytes[at..])) return Refusal.Malformed;

            if (kind == Envelope.Description) origins.AddDescription(place, slice);
            var refusal = Take(bytes[at..], kind == Envelope.Messages ? Integers.Crc(slice) : null);
            if (kind == Envelope.Messages && refusal == Refusal.None)
            {
                messages.Add(place, slice, Baseline.Origin.Protocol);
            }
            return refusal;
        }

        private Refusal Take(ReadOnlySpan<byte> bytes, uint? messagesHash = null)
        {
            var refusal = Read(bytes, messagesHash);
            if (refusal != Refusal.None) return refusal;
            link!.Accept(Packet);
            (NeedsResync, obstacle) = (false, Refusal.None);
            origins.StopWaiting();
            return Refusal.None;
        }

        private Refusal Read(ReadOnlySpan<byte> bytes, uint? messagesHash)
        {
            if (bytes.Length <= 2) return Refusal.Malformed;
            var kind = bytes[0];
            if (kind >= Envelope.FirstDelta && link != null) return link.ReadDelta(bytes);
            if (kind == Envelope.Key) return ReadKey(bytes, messagesHash);
            if (kind == Envelope.Handover && link is OrderedLink ordered) return ordered.ReadHandover(bytes);

            // One damaged byte must not look like another version.
            if (Envelope.HasDamagedKind(bytes) || link?.IsDamagedDelta(bytes) == true) return Refusal.Malformed;
            if (kind >= Envelope.FirstDelta) unknownId = LossyLink.IdOf(bytes);
            return kind is Envelope.Handover or >= Envelope.FirstDelta ? Refusal.Gap : Refusal.Version;
        }

        private Refusal ReadKey(ReadOnlySpan<byte> bytes, uint? messagesHash)
        {
            if (bytes.Length <= KeyStart || !Envelope.IsSealed(bytes, 0)) return Refusal.Malformed;
            var hash = Envelope.Hash(bytes, 0);
            var isOrdered = bytes[12] >= 128;
            var generation = bytes[12] % 128u;
            var baseline = new Baseline(FindOrigin(bytes, isOrdered));
            var packet = reader.ReadHeader(bytes, KeyStart, baseline, isLossy: !isOrdered, isKey: true);
            var old = link?.Baseline.Origin == baseline.Origin ? link : null;

            if (isOrdered)
            {
                var isRepeat = old is OrderedLink last && last.Chain == hash && last.MessagesHash == messagesHash;
                if (isRepeat && !NeedsResync) return Refusal.Duplicate;

                // A resync never goes back in time. A connection's first packet may, as the server may have restarted.
                var isStray = old is OrderedLink && generation != 0 && packet.Tick < old.Baseline.Tick;
                if (isStray && !NeedsResync) return Refusal.Stale;
                StartOver(new OrderedLink(baseline, reader, hash, messagesHash), isNewConnection: generation == 0);
                return Refusal.None;
            }

            var lossy = old as LossyLink;
            var refusal = lossy?.CheckKey(generation, packet.Seq) ?? Refusal.None;
            if (refusal != Refusal.None) return refusal;
            if (lossy?.CanTakeKey(generation) == true && packet.Session == messages.Session) reader.ReadChanges(lossy);
            else
            {
                lossy = new LossyLink(baseline, reader, generation, lossy);
                StartOver(lossy, isNewConnection: false);
            }
            lossy.Keep(packet, hash);
            return Refusal.None;
        }

        private Origin FindOrigin(ReadOnlySpan<byte> bytes, bool isOrdered)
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

        private void StartOver(Link next, bool isNewConnection)
        {
            link = null;
            messages.Restart(reader.Packet.Session, isNewConnection);
            reader.ReadChanges(next);
            link = next;
        }
    }
}
