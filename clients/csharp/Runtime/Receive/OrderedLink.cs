using System;
using System.Collections.Generic;

namespace Tickpack
{
    /// <summary>A link on which every packet arrives, in order. Each is committed at once.</summary>
    internal sealed class OrderedLink : Link
    {
        private const int DeltaStart = 2;
        private const int HandoverStart = 12;
        private const int MaxFailures = 32;

        private readonly HashSet<uint> failures = new();
        private uint chainBefore;

        public OrderedLink(Baseline baseline, uint hash) : base(baseline) => Chain = hash;

        /// <summary>A hash of all packets so far.</summary>
        public uint Chain { get; private set; }

        public override Packet ReadDelta(byte[] bytes)
        {
            if (bytes.Length <= DeltaStart) throw RefusalException.Malformed();
            var hash = HashOf(bytes, Chain);
            var check = bytes[0] << 8 | bytes[1];
            if (check != CheckOf(hash) || failures.Count == MaxFailures)
            {
                var isDuplicate = check == CheckOf(Chain) && HashOf(bytes, chainBefore) == Chain;
                throw new RefusalException(isDuplicate ? Refusal.Duplicate : Fail(bytes));
            }

            var packet = new PacketReader(bytes, DeltaStart, Baseline, isLossy: false).ReadChanges(Transfer);
            (chainBefore, Chain) = (Chain, hash);
            failures.Clear();
            return packet;
        }

        /// <summary>Moves to a stream that other clients share, with its statistics, chain and next delta.</summary>
        public Packet ReadHandover(byte[] bytes)
        {
            if (!Envelope.IsSealed(bytes, Chain))
            {
                throw new RefusalException(Envelope.IsSealed(bytes, chainBefore) ? Refusal.Duplicate : Fail(bytes));
            }
            var end = bytes.Length < HandoverStart ? 0 : (int)Math.Max(bytes.Length - Envelope.Word(bytes, 8), 0);
            if (end <= HandoverStart) throw RefusalException.Malformed();

            var (oldStatistics, oldChain) = (Baseline.Statistics, Chain);
            Baseline.Statistics = HandoverStatistics.Read(
                bytes.AsSpan(0, end).ToArray(), HandoverStart, Baseline.Schema);
            Chain = Envelope.Word(bytes, 4);
            try
            {
                var packet = ReadDelta(bytes.AsSpan(end).ToArray());
                chainBefore = oldChain;
                return packet;
            }
            catch (RefusalException)
            {
                (Baseline.Statistics, Chain) = (oldStatistics, oldChain);
                throw;
            }
        }

        public override bool IsDamagedDelta(byte[] bytes) => bytes[1] == (byte)HashOf(bytes, Chain);

        public override void Accept(Packet packet)
        {
            base.Accept(packet);
            Baseline.Commit(packet);
        }

        private static uint HashOf(byte[] bytes, uint chain) => Integers.Crc(bytes.AsSpan(DeltaStart), chain);

        /// <summary>A delta's first two bytes, with the first as the high one.</summary>
        private static uint CheckOf(uint hash) => Envelope.FirstDelta * 256 + hash % 63488;

        // Counting failures keeps a short check from passing by chance, long after a gap.
        private Refusal Fail(byte[] bytes)
        {
            if (Envelope.HasDamagedKind(bytes)) return Refusal.Malformed;
            var right = CheckOf(HashOf(bytes, Chain));
            if (bytes[0] != right >> 8 && bytes[1] != (byte)right && failures.Count < MaxFailures) failures.Add(right);
            return Refusal.Gap;
        }
    }
}
