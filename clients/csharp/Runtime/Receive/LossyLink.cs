using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>A link that loses and reorders packets. Each is kept until the sender names it in a baseline.</summary>
    internal sealed class LossyLink : Link
    {
        private const int DeltaStart = 3;
        private const int Slots = 24;
        private const int MaxRetired = 2048;
        private const int Ids = 248 * 65536;

        private readonly uint generation;
        private readonly List<(Packet Packet, uint Id)> kept = new();
        private readonly Queue<uint> retired = new();
        private long seq;
        private uint baselineId;
        private uint? lackedId;
        private Ack? complaint;

        public LossyLink(Baseline baseline, uint generation, LossyLink? old) : base(baseline)
        {
            this.generation = baselineId = generation;
            if (old == null) return;
            foreach (var id in old.retired.Concat(old.LiveIds)) Retire(id);
        }

        public Ack Ack => complaint ?? Ack.Received(generation, seq, TakenSlots, NewestId);

        private IEnumerable<uint> LiveIds => kept.Select(it => it.Id).Prepend(baselineId);

        private uint NewestId => kept.Count > 0 ? kept[^1].Id : baselineId;

        private uint TakenSlots => kept.Aggregate(0u, (slots, it) => slots | SlotOf(it.Packet));

        /// <summary>The id of the baseline that a delta builds on.</summary>
        public static uint IdOf(byte[] bytes)
        {
            long masked = (bytes[0] - Envelope.FirstDelta) * 65536 + bytes[2] * 256 + bytes[1];
            return (uint)Integers.Mod(masked - HashOf(bytes), Ids);
        }

        /// <summary>
        /// Refuses a key packet that is not newer than this link. Tells whether it can be part of it.
        /// </summary>
        public bool AdmitKey(uint keyGeneration, long keySeq)
        {
            var lead = (keyGeneration - generation) % 128;
            if (lead == 0 && keySeq == seq) throw new RefusalException(Refusal.Duplicate);
            if (lead > 64 || lead == 0 && keySeq < seq)
            {
                complaint = Ack.Ahead(generation, seq);
                throw new RefusalException(Refusal.Stale);
            }
            return lead == 0 && Baseline.Seq == 0;
        }

        public override Packet ReadDelta(byte[] bytes)
        {
            AdvanceTo(IdOf(bytes));
            var reader = new PacketReader(bytes, DeltaStart, Baseline, isLossy: true);
            if (reader.Packet.Seq == seq) throw new RefusalException(Refusal.Duplicate);
            if (reader.Packet.Seq < seq) throw new RefusalException(Refusal.Stale);
            return Keep(reader.ReadChanges(Transfer), HashOf(bytes));
        }

        public override bool IsDamagedDelta(byte[] bytes) =>
            LiveIds.Select(id => (ushort)id).Contains((ushort)IdOf(bytes));

        public Packet Keep(Packet packet, uint hash)
        {
            (seq, complaint, lackedId) = (packet.Seq, null, null);
            packet.IsKept = !packet.Has(PacketFlags.Unkept) && (TakenSlots & SlotOf(packet)) == 0;
            if (packet.IsKept) kept.Add((packet, Integers.Mix(Integers.Mix(NewestId, hash), 1) % Ids));
            return packet;
        }

        private static uint HashOf(byte[] bytes) => Integers.Crc(bytes.AsSpan(DeltaStart));

        private static uint SlotOf(Packet packet) => 1u << (int)(packet.Seq % Slots);

        /// <summary>Commits kept packets until the baseline has this id.</summary>
        private void AdvanceTo(uint id)
        {
            var count = kept.FindIndex(it => it.Id == id) + 1;
            if (count == 0 && (id != baselineId || Baseline.Seq == 0))
            {
                // Once may be damage. Twice, the sender must start over.
                if (id == lackedId) complaint = Ack.Lacking(id);
                lackedId = id;
                throw new RefusalException(retired.Contains(id) ? Refusal.Stale : Refusal.Baseline);
            }

            for (var i = 0; i < count; i++)
            {
                Baseline.Commit(kept[i].Packet);
                Retire(baselineId);
                baselineId = kept[i].Id;
            }
            kept.RemoveRange(0, count);
        }

        private void Retire(uint id)
        {
            retired.Enqueue(id);
            if (retired.Count > MaxRetired) retired.Dequeue();
        }
    }
}
