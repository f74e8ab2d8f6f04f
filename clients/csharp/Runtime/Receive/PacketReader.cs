using System;
using System.Linq;

namespace Tickpack
{
    /// <summary>Reads the body of a key packet or a delta against a baseline, which it leaves as it is.</summary>
    internal sealed class PacketReader
    {
        private enum Action { None, Update, Remove }

        private enum Operation { End, Table, Update, Remove, Spawn, RemoveKey, Transferred, Fragment }

        private readonly Decoder decoder;
        private readonly ValueReader values;
        private readonly Baseline baseline;
        private readonly Schema schema;
        private Table table;
        private int rank;
        private Value? template;
        private bool hasTransfer;

        /// <summary>Reads the header. For a key packet, it also gives the new baseline the origin's entities.</summary>
        public PacketReader(byte[] bytes, int start, Baseline baseline, bool isLossy, bool isKey = false)
        {
            this.baseline = baseline;
            schema = baseline.Schema;
            table = schema.Tables[0];
            decoder = new Decoder(bytes, start, baseline.Statistics);
            Packet = new Packet { IsKey = isKey };
            ReadHeader(isLossy);
            if (isKey) ReadKeyHeader();
            if (Packet.IsComplete) decoder.LearnInside();
            values = new ValueReader(decoder, schema, Packet.Seq);
        }

        public Packet Packet { get; }

        private Entries Entries => baseline.Tables[table.Index];

        public Packet ReadChanges(Transfer transfer)
        {
            if (Packet.IsComplete) ReadActions();
            ReadOperations(transfer);
            decoder.Finish();
            CheckLimits();
            Packet.Samples = decoder.Samples();
            return Packet;
        }

        private static void Require(bool condition)
        {
            if (!condition) throw RefusalException.Malformed();
        }

        private void ReadHeader(bool isLossy)
        {
            var flags = decoder.Symbol(PacketContext.Flags);
            Packet.Flags = (PacketFlags)flags;
            Require(flags < 16);
            Require(Packet.IsKey || !Packet.Has(PacketFlags.Lean));
            Require(isLossy || !Packet.Has(PacketFlags.Unkept));

            var packets = isLossy ? decoder.Count(PacketContext.Seq) + 1 : 1;
            Require(packets <= 1L << 32);
            Packet.Seq = baseline.Seq + packets;
            Packet.Tick = baseline.Tick + packets * baseline.TickPace + decoder.Integer(PacketContext.Tick);
            Require(Packet.Tick >= Math.Max(baseline.Tick, 0) && Packet.Tick <= Integers.Safe);

            var distance = isLossy && !Packet.IsComplete ? decoder.Count(PacketContext.SpawnsAfter) : 0;
            Packet.SpawnsAfter = distance == 0 ? 0 : Packet.Seq - distance;
        }

        private void ReadKeyHeader()
        {
            foreach (var next in schema.Tables)
            {
                var startsEmpty = !next.IsBox && baseline.Origin.Tables[next.Index].Length > 0 && decoder.Bits(1) == 1;
                if (!startsEmpty) baseline.Populate(next);
            }
            if (baseline.Origin.Protocol.Kinds.Count > 0) Packet.Session = (int)decoder.Bits(24);
        }

        private void ReadActions()
        {
            foreach (var next in schema.Tables)
            {
                table = next;
                foreach (var entry in Entries.Ranked)
                {
                    if (!entry.IsActive) continue;
                    var age = (int)(baseline.Seq - entry.History.Seq);
                    var action = (Action)decoder.Symbol(table.Context + TableContext.Action + age);
                    if (action == Action.Update) Update(entry);
                    else if (action == Action.Remove) Remove(entry.Key);
                    else Require(action == Action.None);
                }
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
                    Open(decoder.Count(PacketContext.Table, schema.Tables.Count - 1));
                    break;
                case Operation.Update:
                    Update(ReadEntry());
                    break;
                case Operation.Remove:
                    Remove(ReadEntry().Key);
                    break;
                case Operation.Spawn:
                    template = Spawn(values, template);
                    break;
                case Operation.RemoveKey when !table.IsBox:
                    Remove(Keys.Plain(values.Create(table.Key!, template?.Key)));
                    break;
                case Operation.Fragment when Packet.Fragment == null:
                    ReadFragment();
                    break;
                default:
                    throw RefusalException.Malformed();
            }
        }

        private void Open(int index)
        {
            table = schema.Tables[index];
            rank = -1;
            template = Entries.Ranked.LastOrDefault()?.History.Value;
        }

        private Entry ReadEntry()
        {
            var entries = Entries.Ranked;
            var skipped = decoder.Count(table.Context + TableContext.Rank, entries.Count - 1);
            rank = (rank + 1 + skipped) % entries.Count;
            return entries[rank];
        }

        private void Update(Entry entry)
        {
            var (value, children) = values.Update(entry.History, baseline.CompleteSeq);
            Add(new Change(ChangeKind.Update, table, entry.Key, value) { Children = children });
        }

        private void Remove(object key)
        {
            Require(!table.IsBox);
            Add(new Change(ChangeKind.Removal, table, key, null));
        }

        private Value Spawn(ValueReader reader, Value? like)
        {
            Require(!table.IsBox);
            var life = decoder.Count(table.Context + TableContext.Life);
            var keyValue = reader.Create(table.Key!, like?.Key);
            var key = Keys.Plain(keyValue);
            var value = baseline.Origin.Find(table, key) is Value initial
                ? reader.Update(new History(initial), 0).Value.WithKey(keyValue)
                : reader.Create(table.Layout, like, keyValue);
            Add(new Change(ChangeKind.Spawn, table, key, value) { Life = life });
            return value;
        }

        private void Add(Change change)
        {
            Require(Packet.ChangedKeys.Add((table, change.Key)));
            Packet.Changes.Add(change);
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
            var body = new Decoder(transfer.Assemble(), 0, schema.FreshStatistics()).LearnInside();
            var reader = new ValueReader(body, schema, Packet.Seq);
            if (operation == Operation.Spawn) Spawn(reader, null);
            else
            {
                var entry = ReadEntry();
                var (value, _) = reader.Update(new History(entry.History.Value), 0);
                Add(new Change(ChangeKind.Update, table, entry.Key, value));
            }
            body.Finish();
        }

        private void CheckLimits()
        {
            var lengths = Array.ConvertAll(baseline.Tables, entries => entries.Ranked.Count);
            var sizes = Array.ConvertAll(baseline.Tables, entries => entries.Size);
            var changesLength = false;
            foreach (var change in Packet.Changes)
            {
                var old = baseline.Find(change.Table, change.Key);
                lengths[change.Table.Index] += (change.Value == null ? 0 : 1) - (old == null ? 0 : 1);
                sizes[change.Table.Index] += Table.SizeOf(change.Value) - Table.SizeOf(old);
                changesLength |= change.Kind != ChangeKind.Update;
            }

            if (changesLength && schema.Tables.Any(it => lengths[it.Index] > it.MaxLength))
            {
                throw RefusalException.Limit();
            }
            var slack = Packet.IsComplete ? 1 : 2;
            foreach (var limit in schema.Limits)
            {
                if (sizes.Take(limit.End).Skip(limit.Start).Sum() > limit.MaxSize * slack)
                {
                    throw RefusalException.Limit();
                }
            }
        }
    }
}
