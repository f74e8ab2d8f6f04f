using System;
using System.Linq;

namespace Tickpack
{
    internal enum LaneKind { Discrete, Whole, Angle, Real, Mantissa }

    /// <summary>The place of one integer code in a row.</summary>
    internal readonly struct Lane
    {
        public readonly LaneKind Kind;
        public readonly long Min;
        public readonly long Max;

        /// <summary>The code to show before any packet has brought one.</summary>
        public readonly long Blank;

        public Lane(LaneKind kind, long min, long max, long blank = 0) =>
            (Kind, Min, Max, Blank) = (kind, min, max, Math.Clamp(blank, min, max));

        public long Zero => Math.Clamp(0, Min, Max);
    }

    /// <summary>The lanes of a numeric type, and the way from their codes to its value.</summary>
    internal sealed class Numeric
    {
        private const double FullTurn = 6.283185307179586;

        /// <summary>Forms below this one are short decimals.</summary>
        public const int DecimalForms = 10;

        public static readonly long[] PowersOfTen = Enumerable.Range(0, 16)
            .Select(digits => Enumerable.Repeat(10L, digits).Aggregate(1L, (a, b) => a * b))
            .ToArray();

        public readonly Lane[] Lanes;

        /// <summary>Gives the value whose codes start at an index of a row. A vector is a double[].</summary>
        public readonly Func<long[], int, object?> Decode;

        /// <summary>The turn of an angle.</summary>
        public double Turn { get; private set; }

        /// <summary>The JSON data of the user's quantizer.</summary>
        public object? Quantizer { get; private set; }

        private Numeric(Func<long[], int, object?> decode, params Lane[] lanes) => (Decode, Lanes) = (decode, lanes);

        public static Numeric OneOf(object?[] values) =>
            new((codes, at) => values[codes[at]], new Lane(LaneKind.Discrete, 0, values.Length - 1));

        public static Numeric Int(long min, long max)
        {
            Members.Require(min <= max, "\"min\" is above \"max\"");
            return new((codes, at) => (double)codes[at], new Lane(LaneKind.Whole, min, max));
        }

        public static Numeric OnGrid(Grid grid, int count)
        {
            object Decode(long[] codes, int at)
            {
                if (count == 1) return grid.ValueOf(codes[at]);
                var vector = new double[count];
                for (var i = 0; i < count; i++) vector[i] = grid.ValueOf(codes[at + i]);
                return vector;
            }
            return new(Decode, Enumerable.Repeat(grid.Lane, count).ToArray()) { Quantizer = grid.Quantizer };
        }

        public static Numeric Angle(Members members)
        {
            var turn = members.Has("turn") ? Members.NotDefault("turn", members.Number("turn"), FullTurn) : FullTurn;
            var isSigned = members.Switch("signed");
            var count = members.Has("bits")
                ? 1L << (int)members.Integer("bits", 1, 32)
                : (long)Math.Ceiling(turn / members.Number("step", turn / (1L << 32), turn / 2) - 1e-5);

            object Decode(long[] codes, int at) =>
                (isSigned && 2 * codes[at] >= count ? codes[at] - count : codes[at]) * turn / count;
            var kind = count <= 1 << 30 ? LaneKind.Angle : LaneKind.Real;
            return new(Decode, new Lane(kind, 0, count - 1)) { Turn = turn };
        }

        public static Numeric Quaternion(Members members)
        {
            var unit = members.Has("bits")
                ? Math.Floor(LargestSigned(members.Integer("bits", 5, 32)) * 1.4142135623730951)
                : 1 / members.Number("step", 1e-9, 0.1);
            var limit = (long)Math.Round(unit * 0.7071067811865476 + 0.01);

            object Decode(long[] codes, int at)
            {
                double a = codes[at + 1], b = codes[at + 2], c = codes[at + 3];
                var squares = a * a + b * b + c * c;
                var rest = unit * unit - squares;
                var length = rest < 0 ? Math.Sqrt(squares) : unit;
                var largest = rest < 0 ? 0 : Math.Sqrt(rest) / unit;
                var rotation = new double[4];
                for (int i = 0, next = at + 1; i < 4; i++)
                {
                    rotation[i] = i == codes[at] ? largest : codes[next++] / length;
                }
                return rotation;
            }
            var small = new Lane(LaneKind.Real, -limit, limit);
            return new(Decode, new Lane(LaneKind.Discrete, 0, 3, blank: 3), small, small, small);
        }

        public static Numeric Direction(Members members)
        {
            var radius = members.Has("bits")
                ? LargestSigned(members.Integer("bits", 4, 32))
                : (long)Math.Ceiling(2.2 / members.Number("step", 1e-8, 0.3));

            long Fold(long own, long other) => own < 0 ? Math.Abs(other) - radius : radius - Math.Abs(other);
            object Decode(long[] codes, int at)
            {
                long u = codes[at], v = codes[at + 1];
                double z = radius - Math.Abs(u) - Math.Abs(v);
                double x = z < 0 ? Fold(u, v) : u;
                double y = z < 0 ? Fold(v, u) : v;
                var length = Math.Sqrt(x * x + y * y + z * z);
                return new[] { x / length, y / length, z / length };
            }
            var lane = new Lane(LaneKind.Real, -radius, radius);
            return new(Decode, lane, lane);
        }

        public static Numeric Float32()
        {
            static object Decode(long[] codes, int at) =>
                (double)BitConverter.Int32BitsToSingle((int)(codes[at] < 0 ? codes[at] ^ int.MaxValue : codes[at]));
            return new(Decode, new Lane(LaneKind.Real, int.MinValue, int.MaxValue));
        }

        public static Numeric Float64()
        {
            static object Decode(long[] codes, int at)
            {
                long form = codes[at], mantissa = codes[at + 1];
                if (form < DecimalForms) return (double)mantissa / PowersOfTen[form];
                var top = mantissa < 0 ? -1 - mantissa : mantissa;
                var bits = (top % (1L << 34) << 29) + form - DecimalForms;
                return BitConverter.Int64BitsToDouble(mantissa < 0 ? bits | long.MinValue : bits);
            }
            return new(
                Decode,
                new Lane(LaneKind.Discrete, 0, (1 << 29) + DecimalForms - 1),
                new Lane(LaneKind.Mantissa, -Integers.Safe, Integers.Safe));
        }

        public static Numeric Stepped(Grid grid)
        {
            object Decode(long[] codes, int at) =>
                codes[at] == 0 ? codes[at + 1] : grid.ValueOf(Math.Clamp(codes[at + 1], grid.Lane.Min, grid.Lane.Max));
            return new(Decode, new Lane(LaneKind.Real, 0, 1), new Lane(LaneKind.Real, -Integers.Safe, Integers.Safe));
        }

        private static long LargestSigned(long bits) => (1L << (int)(bits - 1)) - 1;
    }
}
