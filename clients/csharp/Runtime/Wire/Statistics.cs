using System;
using System.Runtime.CompilerServices;

namespace Tickpack
{
    /// <summary>A symbol that was read, and its context.</summary>
    internal readonly struct Sample
    {
        private readonly int bits;

        public Sample(int context, int symbol) => bits = context << 5 | symbol;

        public int Context => bits >> 5;

        public int Symbol => bits & 31;
    }

    /// <summary>The distribution of each context, as both ends have learned it.</summary>
    internal sealed class Statistics
    {
        private const int MaxDistributions = 65535;
        private const int MaxReserved = 4096;
        private const int OtherPrior = 10;

        public readonly Distributions Distributions;

        /// <summary>The distribution that each context uses.</summary>
        public readonly ushort[] Indices;

        public long Learned;
        public bool IsLean;

        private readonly int firstColumn;
        private readonly int columns;

        public Statistics(int firstColumn, int columns)
        {
            (this.firstColumn, this.columns, Distributions) = (firstColumn, columns, Distributions.OfPriors());
            Indices = new ushort[firstColumn + ColumnContext.Count * columns];
            Indices.AsSpan(0, firstColumn).Fill(OtherPrior);
            for (var offset = 0; offset < ColumnContext.Count; offset++) Share(offset, PriorAt(offset));
        }

        /// <summary>Makes a copy.</summary>
        public Statistics(Statistics other)
        {
            (firstColumn, columns, Learned, IsLean) = (other.firstColumn, other.columns, other.Learned, other.IsLean);
            (Distributions, Indices) = (other.Distributions.Copy(), (ushort[])other.Indices.Clone());
        }

        public int Contexts => Indices.Length;

        /// <summary>Picks what to learn from. The more has been learned, the fewer symbols are picked.</summary>
        public void Pick(ReadOnlySpan<Sample> log, Buffer<Sample> samples)
        {
            var perStride = IsLean ? 32 * (4 + columns) : 64 * (192 + columns);
            var stride = 1 + (int)Math.Min(Learned / perStride, 14);
            var first = (int)((uint)Learned * 0x9e3779b1 >> 16) % stride;
            samples.Clear();
            for (var i = first; i < log.Length; i += stride) samples.Add() = log[i];
        }

        /// <summary>
        /// New distributions come for as long as a link lasts. With room for them, they do not allocate.
        /// </summary>
        public void Reserve() =>
            Distributions.Reserve(Math.Min(Distributions.Priors + ColumnContext.Count + Contexts, MaxReserved));

        public void Learn(Buffer<Sample> samples)
        {
            foreach (var sample in samples.Span) Learn(sample.Context, sample.Symbol);
            Learned += samples.Count;
        }

        /// <summary>Appends a distribution of zeros, which its owner uses from now on.</summary>
        public int Add(int owner)
        {
            var index = Distributions.Add(owner);
            if (owner < 0) Share(-1 - owner, index);
            else Indices[owner] = (ushort)index;
            return index;
        }

        private static int PriorAt(int offset) => offset switch
        {
            < ColumnContext.Waking => offset / 14,
            < ColumnContext.New => 7,
            < ColumnContext.FarChange => 8,
            < ColumnContext.Still => 9,
            _ => OtherPrior,
        };

        private void Share(int offset, int index)
        {
            for (var context = firstColumn + offset; context < Contexts; context += ColumnContext.Count)
            {
                Indices[context] = (ushort)index;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Learn(int context, int symbol)
        {
            int index = Indices[context];
            if (index < Distributions.Priors)
            {
                var owner = context < firstColumn ? context : -1 - (context - firstColumn) % ColumnContext.Count;
                index = Inherit(index, owner, 6);
                if (index < 0) return;
            }

            Distributions.Pending[index * Distributions.Stride + symbol]++;
            if (--Distributions.Countdowns[index] > 0) return;
            Distributions.Rebuild(index, IsLean);
            var isWellUsed = Distributions.Countdowns[index] >= (IsLean ? 63 : 16);
            if (Distributions.Owners[index] < 0 && isWellUsed) Inherit(index, context, 32);
        }

        /// <summary>Gives the index of the new distribution, or -1 if there are too many.</summary>
        private int Inherit(int parent, int owner, int total)
        {
            if (Distributions.Count == MaxDistributions) return -1;
            var child = Add(owner);
            var starts = Distributions.Starts.AsSpan(parent * Distributions.Stride);
            var counts = Distributions.Counts.AsSpan(child * Distributions.Stride);
            for (var symbol = 0; symbol < Distributions.Symbols; symbol++)
            {
                counts[symbol] = (ushort)(((starts[symbol + 1] - starts[symbol]) * total + 24576) >> 15);
            }
            Distributions.Rebuild(child, IsLean);
            return child;
        }
    }
}
