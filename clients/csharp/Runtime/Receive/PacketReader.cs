using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Tickpack
{
    /// <summary>Reads the body of a key packet or a delta against a baseline, which it leaves as it is.</summary>
    internal sealed class PacketReader
    {
        private enum Action { Update, None, Remove }

        private enum Operation { End, Table, Update, Remove, Spawn, RemoveKey, Transferred, Fragment }

        private readonly Decoder decoder = new();
        private readonly ValueReader values;
        private readonly Growth growth = new();
        private readonly Queue<Packet> spares = new(32);

        // A packet may change a key once. An entry tells that by `reading`, and the keys that have none are here.
        private readonly HashSet<(Table, object)> newKeys = new(KeyComparer.Instance);
        private long reading;

        private Baseline baseline = null!;
        private Table table = null!;
        private int rank;
        private Value? lastSpawn;
        private bool hasTransfer;

        public PacketReader() => values = new ValueReader(decoder);

        /// <summary>The packet that was last read.</summary>
        public Packet Packet { get; private set; } = new();

        private Schema Schema => baseline.Schema;

        private Entries Entries => baseline.Tables[table.Index];

        private Entry? LastEntry => Entries.Ranked.Count > 0 ? Entries.Ranked[^1] : null;

        /// <summary>Takes back a packet that was kept, to read another into it.</summary>
        public void Recycle(Packet packet)
        {
            packet.IsKept = false;
            if (packet != Packet) spares.Enqueue(packet);
        }

        /// <summary>For a key packet, this also gives the new baseline the origin's entities.</summary>
        public Packet ReadHeader(
            ReadOnlySpan<byte> bytes, int start, Baseline baseline, bool isLossy, bool isKey = false)
        {
            if (Packet.IsKept) Packet = (spares.Count > 0 ? spares.Dequeue() : new Packet()).GrownLike(Packet);
            Packet.Clear();
            (this.baseline, Packet.IsKey) = (baseline, isKey);
            decoder.Start(bytes, start, baseline.Statistics);
            ReadNumbers(isLossy);
            if (isKey) ReadKeyHeader();
            return Packet;
        }

        public void ReadChanges(Link link)
        {
            // A key packet that joins a link builds on that link's baseline, and not on its own.
            (baseline, reading, hasTransfer) = (link.Baseline, reading + 1, false);
            newKeys.Clear();
            growth.Start(baseline);
            values.Start(Schema, Packet.Seq);
            if (Packet.IsComplete)
            {
                decoder.LearnInside();
                foreach (var next in Schema.Tables) ReadActions(next);
            }
            if (!Packet.IsComplete || Packet.Has(PacketFlags.Operates)) ReadOperations(link.Transfer);
            decoder.Finish();
            if (growth.BreaksLimit(Schema, Packet.IsComplete)) throw RefusalException.Limit();
            decoder.PickSamples(Packet.Samples);
        }

        private static void Require(bool condition)
        {
            if (!condition) RefusalException.ThrowMalformed();
        }

        private void ReadNumbers(bool isLossy)
        {
            var flags = decoder.Symbol(PacketContext.Flags);
            Packet.Flags = (PacketFlags)flags;
            Require(Packet.IsComplete || !Packet.Has(PacketFlags.Operates));
            Require(isLossy || !Packet.Has(PacketFlags.Unkept));

            var packets = isLossy ? decoder.Count(PacketContext.Seq) + 1 : 1;
            Require(packets <= 1L << 32);
            Packet.Seq = baseline.Seq + packets;
            Packet.Tick = baseline.Tick + packets * baseline.TickPace;
            if (Packet.Has(PacketFlags.OffBeat)) Packet.Tick += decoder.Integer(PacketContext.Tick);
            Require(Packet.Tick >= Math.Max(baseline.Tick, 0) && Packet.Tick <= Integers.Safe);

            var distance = isLossy && !Packet.IsComplete ? decoder.Count(PacketContext.SpawnsAfter) : 0;
            Packet.SpawnsAfter = distance == 0 ? 0 : Packet.Seq - distance;
        }

        private void ReadKeyHeader()
        {
            Packet.IsLean = decoder.Bits(1) == 1;
            foreach (var next in Schema.Tables)
            {
                var startsEmpty = !next.IsBox && baseline.Origin.Tables[next.Index].Length > 0 && decoder.Bits(1) == 1;
                if (!startsEmpty) baseline.Populate(next);
            }
            if (baseline.Origin.Protocol.Kinds.Count > 0) Packet.Session = (int)decoder.Bits(24);
        }

        private void ReadActions(Table next)
        {
            table = next;
            var entries = Entries;
            int? allUpdate = null;
            for (var entry = entries.NextActive(0); entry != null; entry = entries.NextActive(entry.Rank + 1))
            {
                if (baseline.HasExpired(entry))
                {
                    entries.SetActive(entry, false);
                    continue;
                }
                allUpdate ??= decoder.Count(next.Context + TableContext.AllUpdate, 1);
                var context = next.Context + TableContext.Action + (int)(baseline.Seq - entry.Seq);
                var action = allUpdate == 1 ? Action.Update : (Action)decoder.Symbol(context);
                if (action == Action.Update) Update(entry);
                else if (action == Action.Remove) Remove(entry);
                else Require(action == Action.None);
            }
        }

        private void ReadOperations(Transfer transfer)
        {
            Open(0);
            var operation = Operation.End;
            do
            {
                var last = operation;
                operation = (Operation)decoder.Symbol(table.Context + TableContext.Operation + (int)last);
                if (last == Operation.Transferred) ReadTransferred(operation, transfer);
                else Perform(operation, last);
            } while (operation != Operation.End);
        }

        private void Perform(Operation operation, Operation last)
        {
            switch (operation)
            {
                case Operation.End or Operation.Transferred:
                    break;
                case Operation.Table when last != Operation.Table:
                    Open(decoder.Count(PacketContext.Table, Schema.Tables.Count - 1));
                    break;
                case Operation.Update:
                    Update(ReadEntry());
                    break;
                case Operation.Remove:
                    Remove(ReadEntry());
                    break;
                case Operation.Spawn:
                    lastSpawn = Spawn(values, lastSpawn ?? LastEntry?.ToValue());
                    break;
                case Operation.RemoveKey when !table.IsBox:
                    RemoveKey(Keys.Plain(values.Create(table.Key!, lastSpawn?.Key ?? LastEntry?.KeyValue)));
                    break;
                case Operation.Fragment when Packet.Fragment == null:
                    ReadFragment();
                    break;
                default:
                    throw RefusalException.Malformed();
            }
        }

        private void Open(int index) => (table, rank, lastSpawn) = (Schema.Tables[index], -1, null);

        private Entry ReadEntry()
        {
            var entries = Entries.Ranked;
            var skipped = decoder.Count(table.Context + TableContext.Rank, entries.Count - 1);
            rank = (rank + 1 + skipped) % entries.Count;
            return entries[rank];
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Update(Entry entry)
        {
            ref var change = ref Add(ChangeKind.Update, entry);
            if (entry.Layout.IsFlat) values.UpdateFlat(entry, baseline.CompleteSeq, Packet.CodesOf(change));
            else SetParts(ref change, values.Update(entry, baseline.CompleteSeq, Packet.CodesOf(change)));
            Claim(entry);
        }

        private void SetParts(ref Change change, (object[], object?[]?) update)
        {
            var (entry, (parts, children)) = (change.Entry, update);
            (change.Parts, change.Children) = (parts, children);
            if (parts != entry.Parts)
            {
                growth.Resize(table, entry.Layout.SizeOf(parts) - entry.Layout.SizeOf(entry.Parts));
            }
        }

        private void Remove(Entry entry)
        {
            Require(!table.IsBox);
            Claim(entry);
            growth.Replace(table, entry, null);
            Add(ChangeKind.Removal, entry);
        }

        private void RemoveKey(object key)
        {
            growth.Replace(table, Claim(key), null);
            Add(ChangeKind.Removal, new Entry(table, key, Value.Nothing));
        }

        private Value Spawn(ValueReader reader, Value? template)
        {
            Require(!table.IsBox);
            var life = decoder.Count(table.Context + TableContext.Life);
            var keyValue = reader.Create(table.Key!, template?.Key);
            var key = Keys.Plain(keyValue);
            var value = baseline.Origin.Find(table, key) is Value initial
                ? reader.UpdateFresh(initial, keyValue)
                : reader.Create(table.Layout, template, keyValue);

            var entry = new Entry(table, key, value) { Life = life };
            growth.Replace(table, Claim(key), entry);
            ref var change = ref Add(ChangeKind.Spawn, entry);
            value.Codes.CopyTo(Packet.CodesOf(change));
            (change.Parts, Packet.HasSpawns) = (value.Parts, true);
            return value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private ref Change Add(ChangeKind kind, Entry entry)
        {
            ref var change = ref Packet.Changes.Add();
            (change.Kind, change.Entry) = (kind, entry);
            change.Row = kind == ChangeKind.Removal ? 0 : Packet.Codes.Extend(entry.Tracks.Length);
            return ref change;
        }

        /// <summary>Refuses a second change to an entry.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Claim(Entry entry)
        {
            Require(entry.ChangedIn != reading);
            entry.ChangedIn = reading;
        }

        /// <summary>Refuses a second change to a key, and gives its entry if it has one.</summary>
        private Entry? Claim(object key)
        {
            var entry = Entries.Find(key);
            if (entry == null) Require(newKeys.Add((table, key)));
            else Claim(entry);
            return entry;
        }

        private void ReadFragment()
        {
            var fragment = Packet.Fragment = new Fragment
            {
                Id = decoder.Count(PacketContext.Fragment),
                Total = decoder.Count(PacketContext.Fragment),
                Offset = decoder.Count(PacketContext.Fragment),
                Bytes = decoder.Blob(PacketContext.Fragment),
            };
            Require(fragment.Bytes.Length > 0 && fragment.Offset + fragment.Bytes.Length <= fragment.Total);
        }

        private void ReadTransferred(Operation operation, Transfer transfer)
        {
            Require(!hasTransfer && operation is Operation.Spawn or Operation.Update);
            hasTransfer = true;
            var reader = new ValueReader(new Decoder());
            reader.StartAlone(transfer.Assemble(), Schema, Packet.Seq);
            if (operation == Operation.Spawn) Spawn(reader, null);
            else
            {
                ref var change = ref Add(ChangeKind.Update, ReadEntry());
                var (parts, _) = reader.Update(new History(change.Entry.ToValue()), 0, Packet.CodesOf(change));
                SetParts(ref change, (parts, null));
                Claim(change.Entry);
            }
            reader.Finish();
        }
    }
}
