using System;
using System.Linq;

namespace Tickpack
{
    /// <summary>The real numbers that the codes of one lane stand for.</summary>
    internal sealed class Grid
    {
        public readonly Lane Lane;
        public readonly Func<long, double> ValueOf;
        public readonly object? Quantizer;

        private Grid(Lane lane, Func<long, double> valueOf, object? quantizer = null) =>
            (Lane, ValueOf, Quantizer) = (lane, valueOf, quantizer);

        public static Grid Read(Members members)
        {
            if (members.Has("quantizer")) return OfQuantizer(members.Get("quantizer"));
            if (members.Has("min")) return OfRange(members);
            if (!members.Has("scale")) return OfStep(members.Number("step"));

            var scale = members.Number("scale");
            var (denominator, numerator) = Fraction(scale);
            return Unbounded(numerator, denominator);
        }

        public static Grid OfStep(double step)
        {
            var (numerator, denominator) = Fraction(step);
            return Unbounded(numerator, denominator);
        }

        private static Grid Unbounded(double numerator, double denominator)
        {
            var maxCode = (1L << (numerator == 1 || denominator == 1 ? 51 : 50)) - 1;
            return new(new Lane(LaneKind.Real, -maxCode, maxCode), code => code * numerator / denominator);
        }

        private static Grid OfQuantizer(object? data)
        {
            var members = new Members(data);
            var min = members.Integer("minCode", -Integers.Safe, Integers.Safe);
            var max = members.Integer("maxCode", min, Integers.Safe);
            var signature = members.List("signature");
            Members.Require(
                signature.Count == 3 && signature.All(part => part is null or double), "a signature is wrong");
            members.RefuseUnread();
            return new(new Lane(LaneKind.Real, min, max), code => code, data);
        }

        private static Grid OfRange(Members members)
        {
            var min = members.Number("min", -1e30);
            var max = members.Number("max", -1e30);
            Members.Require(min < max, "\"min\" must be below \"max\"");
            members.Switch("clamp");

            var spare = min < 0 && max > 0 ? 1 : 0;
            var origin = min > 0 || max < 0 ? min : 0;
            var (originNumerator, originDenominator) = Fraction(origin);
            var (numerator, denominator) = members.Has("bits")
                ? (max - min, (1L << (int)members.Integer("bits", 1 + spare, 32)) - 1 - spare)
                : Fraction(members.Number("step"));
            var offset = originNumerator * denominator;
            var stride = numerator * originDenominator;
            var divisor = denominator * originDenominator;

            double Locate(double x) => (x * divisor - offset) / stride;
            var noise = Math.Max(-min, max) * divisor / stride * 1e-15;
            Members.Require(noise < 0.1, "the step is too fine for the range");
            var first = min < origin ? (long)Math.Min(Math.Floor(Locate(min) + noise), -1) : 0;
            var last = max > origin ? (long)Math.Max(Math.Ceiling(Locate(max) - noise), 1) : 0;
            var maxCode = last - first;

            return new(
                new Lane(LaneKind.Real, 0, maxCode, blank: max < 0 ? maxCode : -first),
                code => code == 0 ? min : code == maxCode ? max : (offset + (code + first) * stride) / divisor);
        }

        /// <summary>Dividing whole numbers makes 3 steps of 0.1 come to 0.3.</summary>
        private static (double Numerator, double Denominator) Fraction(double x)
        {
            var inverse = HalfUp(1 / x);
            if (x > 0 && 1 / inverse == x) return (1, inverse);
            foreach (var denominator in Numeric.PowersOfTen)
            {
                var numerator = HalfUp(x * denominator);
                if (Math.Abs(numerator) < 1e12 && numerator / denominator == x) return (numerator, denominator);
            }
            return (x, 1);
        }

        private static double HalfUp(double x) => x - Math.Floor(x) >= 0.5 ? Math.Ceiling(x) : Math.Floor(x);
    }
}
