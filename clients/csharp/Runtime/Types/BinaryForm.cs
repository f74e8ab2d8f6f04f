using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Tickpack
{
    /// <summary>The binary form of a type description, which holds the same data as its JSON.</summary>
    internal static class BinaryForm
    {
        private const int MaxValues = 32768;
        private const int MaxDepth = 192;
        private const int MaxUnits = 524288;

        private enum Tag { Constant, Integer, Double, NewText, KnownText, Array, Object }

        public static byte[] Write(object? data)
        {
            var writer = new Writer();
            writer.Write(data);
            return writer.Bytes.ToArray();
        }

        /// <summary>Throws a <see cref="FormatException"/> for bytes that are invalid or past the limits.</summary>
        public static object? Read(byte[] bytes)
        {
            var reader = new Reader(bytes);
            var data = reader.Read(0);
            return reader.IsAtEnd ? data : throw Invalid();
        }

        private static FormatException Invalid() => new("The type description is damaged, or too large.");

        private sealed class Writer
        {
            public readonly List<byte> Bytes = new();
            private readonly Dictionary<string, int> texts = new();

            public void Write(object? data)
            {
                switch (data)
                {
                    case null:
                        Head(Tag.Constant, 0);
                        break;
                    case bool flag:
                        Head(Tag.Constant, flag ? 2 : 1);
                        break;
                    case double number when number >= 0 && number < 1 << 28 && number == Math.Floor(number):
                        Head(Tag.Integer, (int)number);
                        break;
                    case double number:
                        Head(Tag.Double, 0);
                        var bits = BitConverter.DoubleToInt64Bits(number);
                        for (var shift = 0; shift < 64; shift += 8) Bytes.Add((byte)(bits >> shift));
                        break;
                    case string text when texts.TryGetValue(text, out var index):
                        Head(Tag.KnownText, index);
                        break;
                    case string text:
                        texts.Add(text, texts.Count);
                        Head(Tag.NewText, text.Length);
                        foreach (var unit in text) Varint.Write(Bytes, unit);
                        break;
                    case List<object?> elements:
                        Head(Tag.Array, elements.Count);
                        elements.ForEach(Write);
                        break;
                    case Dictionary<string, object?> members:
                        Head(Tag.Object, members.Count);
                        foreach (var name in members.Keys.OrderBy(name => name, StringComparer.Ordinal))
                        {
                            Write(name);
                            Write(members[name]);
                        }
                        break;
                }
            }

            private void Head(Tag tag, long count) => Varint.Write(Bytes, count * 8 + (int)tag);
        }

        private sealed class Reader
        {
            private readonly byte[] bytes;
            private readonly List<string> texts = new();
            private int at;
            private int values;
            private int units;

            public Reader(byte[] bytes) => this.bytes = bytes;

            public bool IsAtEnd => at == bytes.Length;

            public object? Read(int depth)
            {
                if (++values > MaxValues || depth > MaxDepth) throw Invalid();
                var (tag, count) = ReadHead();
                switch (tag)
                {
                    case Tag.Constant when count <= 2:
                        return count == 0 ? null : (object)(count == 2);
                    case Tag.Integer:
                        return (double)count;
                    case Tag.Double when count == 0 && at + 8 <= bytes.Length:
                        at += 8;
                        var bits = BinaryPrimitives.ReadInt64LittleEndian(bytes.AsSpan(at - 8));
                        var number = BitConverter.Int64BitsToDouble(bits);
                        return double.IsFinite(number) ? number : throw Invalid();
                    case Tag.Array:
                        var elements = new List<object?>();
                        while (elements.Count < count) elements.Add(Read(depth + 1));
                        return elements;
                    case Tag.Object:
                        return ReadObject(count, depth);
                    default:
                        return ReadText((tag, count));
                }
            }

            private Dictionary<string, object?> ReadObject(int count, int depth)
            {
                var members = new Dictionary<string, object?>();
                var before = "";
                while (members.Count < count)
                {
                    var name = ReadText(ReadHead());
                    if (string.CompareOrdinal(name, before) <= 0) throw Invalid();
                    members.Add(name, Read(depth + 1));
                    before = name;
                }
                return members;
            }

            private string ReadText((Tag Tag, int Count) head)
            {
                var (tag, index) = head;
                if (tag == Tag.NewText)
                {
                    var text = new StringBuilder();
                    while (text.Length < head.Count) text.Append((char)ReadVarint(char.MaxValue));
                    index = texts.Count;
                    texts.Add(text.ToString());
                }
                else if (tag != Tag.KnownText || index >= texts.Count) throw Invalid();

                units += texts[index].Length;
                return units <= MaxUnits ? texts[index] : throw Invalid();
            }

            private (Tag, int) ReadHead()
            {
                var head = ReadVarint(uint.MaxValue);
                return ((Tag)(head & 7), (int)(head >> 3));
            }

            private long ReadVarint(long max)
            {
                var start = at;
                var value = Varint.Read(bytes, ref at);
                if (value < 0 || value > max) throw Invalid();
                var isPadded = at - start > 1 && bytes[at - 1] == 0;
                return isPadded ? throw Invalid() : value;
            }
        }
    }
}
