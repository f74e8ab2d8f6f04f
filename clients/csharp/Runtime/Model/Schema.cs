using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Tickpack
{
    /// <summary>What both ends work out from a type: layouts, tables, and a number for each context.</summary>
    internal sealed class Schema
    {
        public const int DefaultMaxSize = 1 << 28;
        private const int MaxCost = 32768;

        public readonly Layout Root;
        public readonly List<Table> Tables = new();

        /// <summary>Each maxSize, with the range of tables that it covers.</summary>
        public readonly List<SizeLimit> Limits = new();

        private readonly Dictionary<Target, Layout> lazies = new();
        private int columns;
        private int cost;

        public Schema(TypeNode type, bool isWorld)
        {
            Root = NewLayout(type, "");
            if (isWorld) NewTable("").Layout = Root;
            AddFields(Root, isOpen: isWorld, isWorld);
            if (isWorld) Tables[0].RefersToTables = Tables.Count > 1;
            if (isWorld && type.MaxSize == TypeNode.NoLimit) Limits.Add(new SizeLimit(1, Tables.Count, DefaultMaxSize));
        }

        /// <summary>The number of contexts outside columns.</summary>
        public int FirstColumn { get; private set; } = PacketContext.Count;

        public Statistics FreshStatistics() => new(FirstColumn, columns);

        private int TakeContexts(int count) => (FirstColumn += count) - count;

        private Table NewTable(string path)
        {
            var table = new Table { Index = Tables.Count, Context = TakeContexts(TableContext.Count), Path = path };
            Tables.Add(table);
            return table;
        }

        private Layout NewLayout(TypeNode type, string path, int repeats = 1)
        {
            var layout = new Layout(type);
            var leaves = Flatten(layout, type, path);
            var laneCount = layout.Lanes.Count;
            cost += Math.Max(1, Math.Max(leaves, laneCount));
            if (cost > MaxCost || !RuntimeHelpers.TryEnsureSufficientExecutionStack())
            {
                throw new FormatException("The type is too large for a snapshot.");
            }

            for (var i = laneCount; i < laneCount * repeats; i++) layout.Lanes.Add(layout.Lanes[i - laneCount]);
            for (var i = 0; i < layout.Lanes.Count; i++) layout.Columns.Add(columns + i % laneCount);
            columns += laneCount;
            layout.Zeros = layout.Lanes.Select(lane => lane.Zero).ToArray();
            return layout;
        }

        /// <summary>Gives the number of leaves.</summary>
        private static int Flatten(Layout layout, TypeNode type, string path)
        {
            var start = layout.Fields.Count;
            var leaves = 1;
            if (type.IsComposite)
            {
                leaves = type.Members.Sum(it => Flatten(layout, it.Type, TypeNode.Join(path, it.Name)));
            }
            else if (type.Numeric != null) layout.Lanes.AddRange(type.Numeric.Lanes);
            else if (type.Kind != Kind.Literal) layout.Fields.Add(new Field(type, path));

            if (type.MaxSize != TypeNode.NoLimit)
            {
                layout.Limits.Add(new SizeLimit(start, layout.Fields.Count, type.MaxSize));
            }
            return leaves;
        }

        /// <summary>Where the layout is open, its maps are tables. Only there does the path matter.</summary>
        private Layout LayoutOf(TypeNode type, bool isOpen = false, string path = "")
        {
            if (type.Target == null) return AddFields(NewLayout(type, path), isOpen);
            if (lazies.TryGetValue(type.Target, out var layout)) return layout;

            layout = lazies[type.Target] = NewLayout(type.Target.Type, "");
            layout.MaxDepth = type.MaxDepth;
            AddFields(layout, isOpen: false);
            lazies.Remove(type.Target);
            return layout;
        }

        private Layout AddFields(Layout layout, bool isOpen, bool isWorld = false)
        {
            // Tables are numbered in order, so those of a range of fields are a range too.
            var firstTables = new List<int> { Tables.Count };
            foreach (var field in layout.Fields)
            {
                if (isOpen && field.Type.IsMap && field.Type.Key!.IsPlainKey)
                {
                    var table = field.Table = NewTable(field.Path);
                    Fill(field, isOpen);
                    (table.Key, table.Layout, table.Map) = (field.Key, field.Element!, field.Type);
                }
                else if (isWorld)
                {
                    field.Table = NewTable(field.Path);
                    field.Table.Layout = LayoutOf(field.Type, isOpen, field.Path);
                    field.Table.RefersToTables = Tables.Count > field.Table.Index + 1;
                }
                else Fill(field, isOpen);
                firstTables.Add(Tables.Count);
            }

            var limits = layout.Limits
                .Select(it => new SizeLimit(firstTables[it.Start], firstTables[it.End], it.MaxSize));
            Limits.AddRange(limits.Where(limit => limit.Start < limit.End));

            layout.CodedFields = layout.Fields.Where(field => field.Table == null).ToArray();
            for (var i = 0; i < layout.CodedFields.Length; i++) layout.CodedFields[i].Part = i;
            var inner = Within(layout.Type).Count(type => type.IsComposite || type.IsVector);
            var constants = Within(layout.Type).Count(type => type.Kind == Kind.Literal);
            layout.Weight = 1 + inner + layout.CodedFields.Length + constants / 4 + layout.Lanes.Count / 16;
            return layout;
        }

        /// <summary>The types that are flattened into this one.</summary>
        private static IEnumerable<TypeNode> Within(TypeNode type) =>
            type.Members.SelectMany(member => Within(member.Type).Prepend(member.Type));

        private void Fill(Field field, bool isOpen)
        {
            var type = field.Type;
            field.Context = TakeContexts(FieldContext.Count);

            var staysOpen = isOpen && type.Kind is Kind.Optional or Kind.Nullable or Kind.Union or Kind.Either;
            var options = type.Kind == Kind.Lazy ? new[] { type } : type.Options;
            field.Options = options.Select(option => LayoutOf(option, staysOpen, field.Path)).ToArray();

            if (type.Key != null) field.Key = LayoutOf(type.Key);
            if (type.Kind == Kind.TypedArray) field.Element = NewLayout(type.Element!, "", Layout.ChunkLength);
            else if (type.Element != null) field.Element = LayoutOf(type.Element);
        }
    }
}
