using System;
using System.Runtime.CompilerServices;

namespace Tickpack
{
    [Flags]
    internal enum PacketFlags { None = 0, Partial = 1, Unkept = 2, Sweeps = 4, OffBeat = 8, Operates = 16 }

    internal enum ChangeKind : byte { Update, Spawn, Removal }

    /// <summary>What a packet says of one entity. An update or a spawn has its whole new value.</summary>
    internal struct Change
    {
        /// <summary>The entry that is updated or removed. A spawn, or a removal by key, has a new one.</summary>
        public Entry Entry;

        /// <summary>An update leaves this null if the layout is flat.</summary>
        public object[]? Parts;

        public object?[]? Children;

        /// <summary>Where its codes start among the packet's.</summary>
        public int Row;

        public ChangeKind Kind;
    }

    /// <summary>A packet that has been read. Once it is committed or dropped, the next is read into it.</summary>
    internal sealed class Packet
    {
        public readonly Buffer<Change> Changes = new();
        public readonly Buffer<long> Codes = new();
        public readonly Buffer<Sample> Samples = new();
        public bool IsKey;
        public bool IsLean;
        public PacketFlags Flags;
        public long Seq;
        public long Tick;
        public long SpawnsAfter;
        public int Session;
        public Fragment? Fragment;
        public bool HasSpawns;

        /// <summary>Whether its spawns are neither shown nor committed.</summary>
        public bool HasVoidSpawns;

        /// <summary>Whether a lossy link holds it until the sender names it in a baseline.</summary>
        public bool IsKept;

        /// <summary>Whether the baseline has it already, as on an ordered link.</summary>
        public bool IsCommitted;

        /// <summary>Whether all that it leaves out is as in its baseline.</summary>
        public bool IsComplete => !Has(PacketFlags.Partial);

        public bool Has(PacketFlags flag) => (Flags & flag) != 0;

        public bool IsVoid(in Change change) => HasVoidSpawns && change.Kind == ChangeKind.Spawn;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Span<long> CodesOf(in Change change) => new(Codes.Items, change.Row, change.Entry.Tracks.Length);

        /// <summary>
        /// Packets that take turns grow together, so that each need not meet the largest body itself.
        /// </summary>
        public Packet GrownLike(Packet other)
        {
            Changes.MatchCapacity(other.Changes);
            Codes.MatchCapacity(other.Codes);
            Samples.MatchCapacity(other.Samples);
            return this;
        }

        public void Clear()
        {
            Changes.Clear();
            Codes.Clear();
            (Session, Fragment) = (0, null);
            IsLean = HasSpawns = HasVoidSpawns = IsKept = IsCommitted = false;
        }
    }
}
