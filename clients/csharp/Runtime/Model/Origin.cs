using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Tickpack
{
    /// <summary>The world that both ends hold before the first packet.</summary>
    internal sealed class Origin
    {
        public readonly Protocol Protocol;

        /// <summary>The entities of each table.</summary>
        public readonly Value[][] Tables;

        private readonly Dictionary<object, Value>[] byKey;

        /// <summary>Takes the codes of an initial world as JSON data, or null for none.</summary>
        public Origin(Protocol protocol, object? codes = null)
        {
            Protocol = protocol;
            var tables = protocol.World.Tables;
            if (codes == null)
            {
                Tables = tables
                    .Select(it => it.IsBox ? new[] { it.Layout.ZeroValue() } : Array.Empty<Value>()).ToArray();
            }
            else Tables = ListOf(codes, tables.Count).Select((data, i) => ReadTable(tables[i], data)).ToArray();
            byKey = Tables.Select(entities => entities.ToDictionary(Table.KeyOf)).ToArray();
        }

        /// <summary>The hash of the initial world, or 0 without one.</summary>
        public uint Hash { get; private set; }

        public Value? Find(Table table, object key) => byKey[table.Index].GetValueOrDefault(key);

        private static FormatException Mismatch() => new("The initial world's codes do not match the type.");

        private static List<object?> ListOf(object? data, int? count)
        {
            var list = Json.As<List<object?>>(data, "A list in the initial world");
            return count == null || list.Count == count ? list : throw Mismatch();
        }

        private static object? Get(object? data, string name) =>
            Json.As<Dictionary<string, object?>>(data, "A value in the initial world").GetValueOrDefault(name);

        // The hash covers the numbers in the order in which they are read here.
        private long Hashed(long number)
        {
            Span<byte> bytes = stackalloc byte[8];
            BinaryPrimitives.WriteInt64LittleEndian(bytes, BitConverter.DoubleToInt64Bits(number));
            Hash = Integers.Crc(bytes, Hash);
            return number;
        }

        private long ReadInteger(object? data, long min, long max) =>
            Hashed(Json.AsInteger(data, "A number in the initial world", min, max));

        private Value[] ReadTable(Table table, object? data)
        {
            var entities = ListOf(data, table.IsBox ? 1 : null);
            Hashed(entities.Count);
            return ReadItems(table.Key, table.Layout, entities);
        }

        private Value[] ReadItems(Layout? key, Layout element, List<object?> list)
        {
            var items = list.Select(item => ReadValue(element, item, key)).ToArray();
            return key == null || Keys.AllDiffer(key, items) ? items : throw Mismatch();
        }

        private Value ReadValue(Layout layout, object? data, Layout? keyLayout = null)
        {
            var key = keyLayout == null ? null : ReadValue(keyLayout, Get(data, "key"));
            var codes = ListOf(Get(data, "codes"), layout.Lanes.Count)
                .Zip(layout.Lanes, (code, lane) => ReadInteger(code, lane.Min, lane.Max)).ToArray();
            var parts = ListOf(Get(data, "parts"), layout.CodedFields.Length)
                .Zip(layout.CodedFields, ReadPart).ToArray();
            return new Value(layout, codes, parts, key);
        }

        private object ReadPart(object? data, Field field)
        {
            if (field.Type.IsChoice)
            {
                var option = ReadInteger(Get(data, "option"), 0, field.Options.Length - 1);
                return ReadValue(field.Options[option], Get(data, "value"));
            }
            if (field.Element != null)
            {
                var length = (int)ReadInteger(Get(data, "length"), field.Type.Length ?? 0, field.Type.MaxLength);
                var items = ListOf(Get(data, "items"), field.ItemCount(length));
                return new Collection(length, ReadItems(field.Key, field.Element, items));
            }

            var text = Json.As<string>(data, "A text in the initial world");
            var isText = field.Type.Kind == Kind.String;
            var units = isText ? text.Select(unit => (int)unit).ToArray() : ParseHex(text);
            Hashed(units.Length);
            foreach (var unit in units) Hashed(unit);
            return isText ? text : units.Select(unit => (byte)unit).ToArray();
        }

        private static int[] ParseHex(string text)
        {
            if (text.Length % 2 != 0) throw Mismatch();
            return Enumerable.Range(0, text.Length / 2)
                .Select(i => text.Substring(2 * i, 2))
                .Select(digits => int.Parse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture))
                .ToArray();
        }
    }
}
