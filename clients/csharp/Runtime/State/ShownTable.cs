using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>An entity as the game sees it.</summary>
    internal sealed class ShownEntity
    {
        public Value Value;

        /// <summary>Tells entities apart that have the same key in turn.</summary>
        public long Life;

        private readonly TypeNode? map;
        private object? presented;

        public ShownEntity(Value value, TypeNode? map) => (Value, this.map) = (value, map);

        /// <summary>An entity of a map is built once, so that states share those that have not changed.</summary>
        public object? Presented => presented ??= Presenter.PresentItem(map!, Value);
    }

    /// <summary>Hears that an entity of a map has come, changed or gone.</summary>
    internal delegate void EntityListener(string path, object key, ShownEntity? before, ShownEntity? after);

    /// <summary>What one table shows. On a lossy link that is ahead of the baseline.</summary>
    internal sealed class ShownTable
    {
        public readonly Dictionary<object, ShownEntity> Entities = new();

        // The keys that may differ from the baseline, each with the last kept packet that changed it.
        private readonly Dictionary<object, long> unsettled = new();
        private readonly EntityListener listener;

        public ShownTable(Table table, EntityListener listener) => (Table, this.listener) = (table, listener);

        public Table Table { get; set; }

        public void Show(object key, Value? value, long? life = null)
        {
            var before = Entities.GetValueOrDefault(key);
            if (life > 0 && before != null && before.Life != life)
            {
                Show(key, null);
                before = null;
            }
            if (before == null && value == null) return;

            // A lossy link repeats a value until it is acknowledged, which is no change.
            if (before != null && !Table.IsBox && SameContent.Instance.Equals(before.Value, value))
            {
                (before.Value, before.Life) = (value!, life ?? before.Life);
                return;
            }

            var after = value == null ? null : new ShownEntity(value, Table.Map) { Life = life ?? before?.Life ?? 0 };
            if (after == null) Entities.Remove(key);
            else Entities[key] = after;
            if (!Table.IsBox) listener(Table.Path, key, before, after);
        }

        public void Apply(Change change, Packet packet)
        {
            Show(change.Key, change.Value, change.Kind == ChangeKind.Spawn ? change.Life : null);
            if (packet.IsKept) unsettled[change.Key] = packet.Seq;
            else unsettled.TryAdd(change.Key, 0);
        }

        public void StartLink(Baseline baseline)
        {
            unsettled.Clear();
            foreach (var key in Entities.Keys) unsettled[key] = 0;
            foreach (var entry in baseline.Tables[Table.Index].Ranked) unsettled[entry.Key] = 0;
        }

        /// <summary>Falls back to the baseline, for the keys that a packet leaves out and speaks for.</summary>
        public void Settle(Packet packet, Baseline baseline)
        {
            foreach (var (key, keptSeq) in unsettled.ToArray())
            {
                var committed = baseline.Find(Table, key);
                var isSettled = keptSeq <= baseline.Seq;
                var isSurplus = committed == null && Entities.Count > Table.MaxLength;
                var fallsBack = packet.IsComplete || isSettled && (packet.Has(PacketFlags.Sweeps) || isSurplus);
                if (fallsBack && !packet.ChangedKeys.Contains((Table, key))) Show(key, committed);
                if (isSettled && Entities.GetValueOrDefault(key)?.Value == committed) unsettled.Remove(key);
            }
        }
    }
}
