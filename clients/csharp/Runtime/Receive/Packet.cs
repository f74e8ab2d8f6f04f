using System;
using System.Collections.Generic;

namespace Tickpack
{
    [Flags]
    internal enum PacketFlags { None = 0, Partial = 1, Unkept = 2, Sweeps = 4, Lean = 8 }

    internal enum ChangeKind { Update, Spawn, Removal }

    /// <summary>What a packet says of one entity.</summary>
    internal sealed class Change
    {
        public readonly ChangeKind Kind;
        public readonly Table Table;
        public readonly object Key;

        /// <summary>The whole new value, or null for a removal.</summary>
        public readonly Value? Value;

        public object?[]? Children;
        public long Life;

        public Change(ChangeKind kind, Table table, object key, Value? value) =>
            (Kind, Table, Key, Value) = (kind, table, key, value);
    }

    /// <summary>A packet that has been read.</summary>
    internal sealed class Packet
    {
        public readonly List<Change> Changes = new();
        public readonly HashSet<(Table, object)> ChangedKeys = new();
        public bool IsKey;
        public PacketFlags Flags;
        public long Seq;
        public long Tick;
        public long SpawnsAfter;
        public int Session;
        public Fragment? Fragment;
        public List<Sample> Samples = new();

        /// <summary>Whether a lossy link holds it until the sender names it in a baseline.</summary>
        public bool IsKept;

        /// <summary>Whether all that it leaves out is as in its baseline.</summary>
        public bool IsComplete => !Has(PacketFlags.Partial);

        public bool Has(PacketFlags flag) => (Flags & flag) != 0;
    }
}
