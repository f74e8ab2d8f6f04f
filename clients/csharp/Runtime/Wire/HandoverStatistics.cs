using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>Reads the whole statistics that a handover carries.</summary>
    internal static class HandoverStatistics
    {
        private const int Totals = 0, Owner = 1, Used = 2, Counts = 3, Pending = 14, Contexts = 25;
        private const int MaxWidth = 10;
        private const int MaxDistributions = 65524;

        public static Statistics Read(byte[] bytes, int start, Schema schema)
        {
            var decoder = new Decoder(bytes, start, new Statistics(Contexts, 0)).LearnInside();
            var result = schema.FreshStatistics();
            result.Learned = decoder.Count(Totals);

            var owners = new HashSet<long>();
            var count = decoder.Count(Totals, Math.Min(result.Contexts + ColumnContext.Count, MaxDistributions));
            for (var i = 0; i < count; i++)
            {
                var owner = decoder.Integer(Owner);
                var isValid = owner < 0 ? owner >= -ColumnContext.Count && owners.Add(owner) : owner < result.Contexts;
                if (!isValid) throw RefusalException.Malformed();
                ReadDistribution(decoder, result.Add((int)owner));
                decoder.Checkpoint();
            }
            decoder.Finish();
            return result;
        }

        private static void ReadDistribution(Decoder decoder, Distribution distribution)
        {
            var counts = distribution.Counts;
            var pending = new int[Distribution.Symbols];
            var used = decoder.Count(Used, Distribution.Symbols);
            for (var symbol = 0; symbol < used; symbol++)
            {
                var width = symbol < 2 ? MaxWidth : Integers.Width(counts[symbol - 2]);
                counts[symbol] = decoder.Count(Counts + width, Distribution.MaxTotal);
                pending[symbol] = decoder.Count(Pending + Integers.Width(counts[symbol]), Distribution.MaxTotal);
            }
            if (counts.Sum() > Distribution.MaxTotal) throw RefusalException.Malformed();

            distribution.Rebuild(isLean: false);
            pending.CopyTo(distribution.Pending, 0);
            distribution.Countdown -= pending.Sum();
            if (distribution.Countdown <= 0) throw RefusalException.Malformed();
        }
    }
}
