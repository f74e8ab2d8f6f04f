using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>A type, flattened into a row of lanes and a list of fields.</summary>
    internal sealed class Layout
    {
        public const int ChunkLength = 16;

        public readonly TypeNode Type;
        public readonly List<Lane> Lanes = new();

        /// <summary>The column of each lane.</summary>
        public readonly List<int> Columns = new();

        /// <summary>All leaves that are neither numeric nor constant.</summary>
        public readonly List<Field> Fields = new();

        /// <summary>Each maxSize, with the range of fields that it covers.</summary>
        public readonly List<SizeLimit> Limits = new();

        /// <summary>The fields that have a part in a value.</summary>
        public Field[] CodedFields = Array.Empty<Field>();

        public long[] Zeros = Array.Empty<long>();
        public int? MaxDepth;
        public int Weight = 1;

        /// <summary>How deeply the objects and tuples of its type nest, and at least 1.</summary>
        public readonly int Levels;

        public Layout(TypeNode type) => (Type, Levels) = (type, Math.Max(LevelsOf(type), 1));

        /// <summary>The value of an origin without an initial world.</summary>
        public Value ZeroValue() => Fill(lane => lane.Zero);

        /// <summary>The value that is shown before any packet.</summary>
        public Value BlankValue() => Fill(lane => lane.Blank);

        private static int LevelsOf(TypeNode type) =>
            type.Members.Length == 0 ? 0 : 1 + type.Members.Max(member => LevelsOf(member.Type));

        private Value Fill(Func<Lane, long> codeOf)
        {
            object PartOf(Field field)
            {
                if (field.Type.IsChoice) return field.Options[0].Fill(codeOf);
                if (field.Type.Kind == Kind.String) return "";
                if (field.Element == null) return Array.Empty<byte>();
                if (field.Type.Length is not int length) return new Collection(0, Array.Empty<Value>());
                var chunks = Enumerable.Repeat(field.Element.Fill(codeOf), field.ItemCount(length));
                return new Collection(length, chunks.ToArray());
            }
            return new Value(this, Lanes.Select(codeOf).ToArray(), CodedFields.Select(PartOf).ToArray());
        }
    }

    /// <summary>A string, bytes, a choice or a collection within a layout.</summary>
    internal sealed class Field
    {
        public readonly TypeNode Type;
        public readonly string Path;
        public int Context;
        public Layout[] Options = Array.Empty<Layout>();
        public Layout? Key;
        public Layout? Element;

        /// <summary>Where its contents are, if it is no coded field.</summary>
        public Table? Table;

        /// <summary>The index of its part, if it is a coded field.</summary>
        public int Part;

        public Field(TypeNode type, string path) => (Type, Path) = (type, path);

        public int ItemCount(int length) =>
            Type.Kind == Kind.TypedArray ? (length + Layout.ChunkLength - 1) / Layout.ChunkLength : length;
    }

    /// <summary>The most that the sizes of a range of fields or tables may sum to.</summary>
    internal readonly struct SizeLimit
    {
        public readonly int Start;
        public readonly int End;
        public readonly long MaxSize;

        public SizeLimit(int start, int end, long maxSize) => (Start, End, MaxSize) = (start, end, maxSize);
    }

    /// <summary>Entities by key, or a box: one entity with no key.</summary>
    internal sealed class Table
    {
        /// <summary>What stands for the key of a box's entity.</summary>
        public static readonly object BoxKey = new();

        public int Index;
        public int Context;
        public string Path = "";
        public Layout Layout = null!;
        public Layout? Key;

        /// <summary>The type of the map, unless this is a box.</summary>
        public TypeNode? Map;

        /// <summary>Whether some of a box's contents are in other tables.</summary>
        public bool RefersToTables;

        public int MaxLength => Map?.MaxLength ?? 1;

        public bool IsBox => Key == null;

        public static object KeyOf(Value entity) => entity.Key == null ? BoxKey : Keys.Plain(entity.Key);

        public static long SizeOf(Value? entity)
        {
            if (entity?.Key == null) return entity?.Size ?? 0;
            return entity.Size + 1 + (entity.Key.Layout.Type.Kind == Kind.String ? entity.Key.Size : 0);
        }
    }
}
