using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>What the game is shown. It outlasts links.</summary>
    internal sealed class ShownWorld
    {
        private readonly EntityListener listener;
        private ShownTable[] tables;
        private Origin origin;
        private Baseline? baseline;
        private object? state;

        public ShownWorld(Origin origin, bool hasInitial, EntityListener listener)
        {
            (this.origin, this.listener) = (origin, listener);
            tables = origin.Protocol.World.Tables.Select(table => new ShownTable(table, listener)).ToArray();
            if (!hasInitial) return;
            foreach (var shown in tables)
            {
                foreach (var entity in origin.Tables[shown.Table.Index]) shown.Show(Table.KeyOf(entity), entity);
            }
        }

        public object? State => state ??= Present(tables[0].Table);

        public void Apply(Packet packet, Baseline next)
        {
            if (next != baseline) StartLink(next);
            foreach (var change in packet.Changes) tables[change.Table.Index].Apply(change, packet);
            foreach (var table in tables) table.Settle(packet, next);
            state = null;
        }

        private void StartLink(Baseline next)
        {
            if (next.Schema != origin.Protocol.World) MoveTo(next.Schema);
            if (next.Origin != origin)
            {
                foreach (var entity in tables.SelectMany(table => table.Entities.Values)) entity.Life = 0;
            }
            (baseline, origin) = (next, next.Origin);
            foreach (var table in tables) table.StartLink(next);
        }

        /// <summary>Lets the tables of another schema go on showing what those with the same path did.</summary>
        private void MoveTo(Schema schema)
        {
            // A box that refers to tables of the old schema cannot be shown in the new one.
            var old = tables.Where(it => !it.Table.RefersToTables)
                .GroupBy(it => (it.Table.Path, it.Table.IsBox))
                .ToDictionary(group => group.Key, group => group.First());
            var moved = schema.Tables.Select(table =>
            {
                if (!old.Remove((table.Path, table.IsBox), out var shown)) return new ShownTable(table, listener);
                shown.Table = table;
                return shown;
            }).ToArray();

            foreach (var dropped in tables.Except(moved))
            {
                foreach (var key in dropped.Entities.Keys.ToArray()) dropped.Show(key, null);
            }
            tables = moved;
        }

        private object? Present(Table table)
        {
            var entities = tables[table.Index].Entities;
            if (table.IsBox)
            {
                var value = entities.GetValueOrDefault(Table.BoxKey)?.Value ?? table.Layout.BlankValue();
                return Presenter.Present(value, Present);
            }
            var map = Presenter.NewMap(table.Map!);
            foreach (var (key, entity) in entities)
            {
                // A key that is left from other types of the sender may be no string, which a record cannot hold.
                if (key is string || table.Map!.Kind != Kind.Record) map[key] = entity.Presented;
            }
            return map;
        }
    }
}
