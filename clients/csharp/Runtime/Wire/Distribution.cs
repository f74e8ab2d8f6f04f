using System;
using System.Linq;

namespace Tickpack
{
    /// <summary>How likely each symbol is in some contexts.</summary>
    internal sealed class Distribution
    {
        public const int Symbols = 31;
        public const int MaxTotal = 900;

        public readonly int[] Counts = new int[Symbols];
        public readonly int[] Pending = new int[Symbols];

        /// <summary>Where each symbol's share of 32768 starts.</summary>
        public readonly int[] Starts = new int[Symbols + 1];

        /// <summary>A context, or -1 - offset if all columns share it.</summary>
        public int Owner;

        /// <summary>The samples left until the next rebuild.</summary>
        public int Countdown;

        public static Distribution[] MakePriors() => Enumerable.Range(0, 11).Select(prior =>
        {
            var distribution = new Distribution();
            for (var symbol = 0; symbol < Symbols; symbol++) distribution.Counts[symbol] = PriorCount(prior, symbol);
            distribution.Rebuild(isLean: false);
            return distribution;
        }).ToArray();

        public void Rebuild(bool isLean)
        {
            var total = 0;
            for (var symbol = 0; symbol < Symbols; symbol++) total += Counts[symbol] += Pending[symbol];
            Array.Clear(Pending, 0, Symbols);
            if (total > MaxTotal)
            {
                total = 0;
                for (var symbol = 0; symbol < Symbols; symbol++) total += Counts[symbol] >>= 1;
            }

            var factor = (1 << 30) / (32 * total + 31);
            var above = 0;
            for (var symbol = Symbols - 1; symbol >= 1; symbol--)
            {
                above += 32 * Counts[symbol] + 1;
                Starts[symbol] = 32768 - (above * factor >> 15);
            }
            Starts[Symbols] = 32768;
            Countdown = Math.Min(1 + (isLean ? total : total / 4), 63);
        }

        public Distribution Copy()
        {
            var copy = new Distribution { Owner = Owner, Countdown = Countdown };
            Counts.CopyTo(copy.Counts, 0);
            Pending.CopyTo(copy.Pending, 0);
            Starts.CopyTo(copy.Starts, 0);
            return copy;
        }

        private static int PriorCount(int prior, int symbol)
        {
            switch (prior, symbol)
            {
                case (10, _): return 1 + 120 / (1 + symbol);
                case (9, _): return 1 + 480 / (8 + (symbol - 26) * (symbol - 26));
                case (8, 0): return 80;
                case (8, 28): return 12;
                case (8, 29): return 16;
                case (8, 30): return 40;
            }
            var likely = new[] { 0, 1, 2, 3, 5, 8, 12, 6, 12 }[prior];
            var distance = 2 * (Math.Max(symbol - 2, 0) / 2) - likely;
            return 1 + (symbol == 0 ? 480 : 192) / (4 + distance * distance);
        }
    }
}
