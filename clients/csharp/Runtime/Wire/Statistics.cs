using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>A symbol that was read, and its context.</summary>
    internal readonly struct Sample
    {
        public readonly int Context;
        public readonly int Symbol;

        public Sample(int context, int symbol) => (Context, Symbol) = (context, symbol);
    }

    /// <summary>The distribution of each context, as both ends have learned it.</summary>
    internal sealed class Statistics
    {
        private const int MaxDistributions = 65535;
        private const int OtherPrior = 10;
        private static readonly Distribution[] Priors = Distribution.MakePriors();
        private static readonly ushort[] ColumnPriors =
            Enumerable.Range(0, ColumnContext.Count).Select(PriorAt).ToArray();

        public long Learned;
        public bool IsLean;

        private readonly int firstColumn;
        private readonly int columns;
        private List<Distribution> distributions = new(Priors);

        // Indices of distributions: by offset in a column, and by context. The second is large, so it is made late.
        private ushort[] shared = (ushort[])ColumnPriors.Clone();
        private ushort[]? owned;

        public Statistics(int firstColumn, int columns) => (this.firstColumn, this.columns) = (firstColumn, columns);

        public int Contexts => firstColumn + ColumnContext.Count * columns;

        public int[] StartsOf(int context) => distributions[IndexOf(context)].Starts;

        /// <summary>Picks what to learn from. The more has been learned, the fewer symbols are picked.</summary>
        public List<Sample> Pick(List<Sample> log, int from)
        {
            var stride = 1 + (int)Math.Min(Learned / ((4 + columns) * (IsLean ? 32 : 3072)), IsLean ? 14 : 6);
            var first = from + (int)((uint)Learned * 0x9e3779b1 >> 16) % stride;
            var samples = new List<Sample>();
            for (var i = first; i < log.Count; i += stride) samples.Add(log[i]);
            return samples;
        }

        public void Learn(List<Sample> samples)
        {
            foreach (var sample in samples)
            {
                var context = sample.Context;
                var index = IndexOf(context);
                var distribution = distributions[index];
                if (index < Priors.Length)
                {
                    distribution = Inherit(distribution, context < firstColumn ? context : -1 - OffsetOf(context), 6);
                    if (distribution == null) continue;
                }

                distribution.Pending[sample.Symbol]++;
                if (--distribution.Countdown > 0) continue;
                distribution.Rebuild(IsLean);
                var isWellUsed = distribution.Countdown >= (IsLean ? 63 : 16);
                if (distribution.Owner < 0 && isWellUsed) Inherit(distribution, context, 32);
            }
            Learned += samples.Count;
        }

        public Distribution Add(int owner)
        {
            var index = (ushort)distributions.Count;
            if (owner < 0) shared[-1 - owner] = index;
            else (owned ??= new ushort[Contexts])[owner] = index;
            distributions.Add(new Distribution { Owner = owner });
            return distributions[index];
        }

        public Statistics Copy()
        {
            var copy = (Statistics)MemberwiseClone();
            copy.distributions = Priors.Concat(distributions.Skip(Priors.Length).Select(it => it.Copy())).ToList();
            copy.shared = (ushort[])shared.Clone();
            copy.owned = (ushort[]?)owned?.Clone();
            return copy;
        }

        private static ushort PriorAt(int offset) => offset switch
        {
            < ColumnContext.Waking => (ushort)(offset / 42),
            < ColumnContext.New => 7,
            < ColumnContext.FarChange => 8,
            < ColumnContext.Still => 9,
            _ => OtherPrior,
        };

        private int OffsetOf(int context) => (context - firstColumn) % ColumnContext.Count;

        // Of a context's own distribution and the shared one, the one that was added last counts.
        private int IndexOf(int context) =>
            Math.Max(owned?[context] ?? 0, context < firstColumn ? OtherPrior : (int)shared[OffsetOf(context)]);

        private Distribution? Inherit(Distribution parent, int owner, int total)
        {
            if (distributions.Count == MaxDistributions) return null;
            var child = Add(owner);
            for (var symbol = 0; symbol < Distribution.Symbols; symbol++)
            {
                child.Counts[symbol] = ((parent.Starts[symbol + 1] - parent.Starts[symbol]) * total + 24576) >> 15;
            }
            child.Rebuild(IsLean);
            return child;
        }
    }
}
