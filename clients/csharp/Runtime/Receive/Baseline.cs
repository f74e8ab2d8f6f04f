using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>One entity of a baseline.</summary>
    internal sealed class Entry
    {
        public readonly object Key;
        public History History;

        /// <summary>Whether it has changed of late, so that each complete packet has an action for it.</summary>
        public bool IsActive;

        public bool IsRemoved;

        public Entry(object key, History history) => (Key, History) = (key, history);
    }

    /// <summary>The entries of one table, by rank and by key.</summary>
    internal sealed class Entries
    {
        public readonly List<Entry> Ranked = new();
        private readonly Dictionary<object, Entry> byKey = new();

        public long Size { get; private set; }

        public Entry? Find(object key) => byKey.GetValueOrDefault(key);

        public void Append(Entry entry)
        {
            Ranked.Add(entry);
            byKey.Add(entry.Key, entry);
            Size += Table.SizeOf(entry.History.Value);
        }

        /// <summary>The entry keeps its rank until <see cref="CloseGaps"/>.</summary>
        public Entry? Remove(object key)
        {
            if (!byKey.Remove(key, out var entry)) return null;
            entry.IsRemoved = true;
            Size -= Table.SizeOf(entry.History.Value);
            return entry;
        }

        public void CloseGaps()
        {
            if (Ranked.Count > byKey.Count) Ranked.RemoveAll(entry => entry.IsRemoved);
        }

        public void Update(Entry entry, History history)
        {
            Size += history.Value.Size - entry.History.Value.Size;
            entry.History = history;
        }
    }

    /// <summary>What both ends hold, and packets build on.</summary>
    internal sealed class Baseline
    {
        private const int ActivePackets = 4;
        private const int MaxTickPace = 65536;

        public readonly Origin Origin;
        public readonly Entries[] Tables;
        public Statistics Statistics;

        public Baseline(Origin origin)
        {
            Origin = origin;
            Statistics = Schema.FreshStatistics();
            Tables = Schema.Tables.Select(_ => new Entries()).ToArray();
        }

        public Schema Schema => Origin.Protocol.World;

        public long Seq { get; private set; }

        public long CompleteSeq { get; private set; }

        public long Tick { get; private set; } = -1;

        public long TickPace { get; private set; } = 1;

        /// <summary>Starts a table with the origin's entities.</summary>
        public void Populate(Table table)
        {
            foreach (var entity in Origin.Tables[table.Index])
            {
                Tables[table.Index].Append(new Entry(Table.KeyOf(entity), new History(entity)));
            }
        }

        public Value? Find(Table table, object key) => Tables[table.Index].Find(key)?.History.Value;

        public void Commit(Packet packet)
        {
            foreach (var change in packet.Changes) Commit(change, packet);
            foreach (var entries in Tables)
            {
                entries.CloseGaps();
                foreach (var entry in entries.Ranked) entry.IsActive &= packet.Seq - entry.History.Seq < ActivePackets;
            }

            Statistics.IsLean |= packet.Has(PacketFlags.Lean);
            Statistics.Learn(packet.Samples);
            if (!packet.IsKey) TickPace = Math.Min(Integers.Divide(packet.Tick - Tick, packet.Seq - Seq), MaxTickPace);
            if (packet.IsComplete) CompleteSeq = packet.Seq;
            (Tick, Seq) = (packet.Tick, packet.Seq);
        }

        private void Commit(Change change, Packet packet)
        {
            var entries = Tables[change.Table.Index];
            var old = change.Kind == ChangeKind.Update ? entries.Find(change.Key) : entries.Remove(change.Key);
            if (change.Value == null) return;

            var activates = packet.IsComplete && !packet.IsKey;
            var history = old == null
                ? new History(change.Value, packet.Seq)
                : new History(old.History, change.Value, change.Children, packet.Seq, CompleteSeq);
            if (change.Kind == ChangeKind.Spawn)
            {
                entries.Append(new Entry(change.Key, history) { IsActive = activates });
            }
            else if (old != null)
            {
                entries.Update(old, history);
                old.IsActive |= activates;
            }
        }
    }
}
