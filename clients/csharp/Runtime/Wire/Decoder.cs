using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tickpack
{
    /// <summary>Reads one body after another: range-coded symbols from its front, and raw bits from its back.</summary>
    internal sealed class Decoder
    {
        private const int BatchLength = 256;
        private const int YoungSamples = 4096;

        private readonly Buffer<Sample> batch = new();
        private Sample[] log = new Sample[BatchLength];
        private int logged;
        private byte[] bytes = Array.Empty<byte>();
        private int length;

        // The statistics that it was given, and those that it reads with, which may be a copy that has learned more.
        private Statistics given = null!;
        private Statistics statistics = null!;
        private ushort[] indices = null!;
        private ushort[] starts = null!;
        private bool learnsInside;
        private int batchStart;

        private uint low;
        private uint range;
        private int at;
        private long weight;

        // Raw bits that are fetched but not yet read, and the number of bytes that have been fetched.
        private long fetched;
        private int fetchedCount;
        private int rawBytes;

        private long RawBits => 8L * rawBytes - fetchedCount;

        public void Start(ReadOnlySpan<byte> packet, int start, Statistics statistics)
        {
            if (bytes.Length < packet.Length) bytes = new byte[packet.Length + packet.Length / 2 + 64];
            packet.CopyTo(bytes);
            length = packet.Length;
            Use(given = statistics);
            (learnsInside, logged, batchStart, weight) = (false, 0, 0, 0);
            (fetched, fetchedCount, rawBytes) = (0, 0, 0);
            range = uint.MaxValue;
            for (at = start; at < start + 4; at++) low = low << 8 | ByteAt(at);
        }

        /// <summary>Makes it learn as it reads, on a copy, if its statistics are young.</summary>
        public void LearnInside() => learnsInside = given.Learned < YoungSamples;

        public void PickSamples(Buffer<Sample> samples) => given.Pick(log.AsSpan(0, logged), samples);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Symbol(int context)
        {
            // Symbol 0 is by far the likeliest, and takes the least work: it leaves `low` as it is.
            var first = indices[context] * Distributions.Stride;
            var width = (range >> 15) * starts[first + 1];
            if (low >= width) return Search(first, context);
            range = width;
            Took(context, 0);
            return 0;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public long Bits(int count)
        {
            if (fetchedCount < count) Fetch();
            var result = fetched & (1L << count) - 1;
            fetched >>= count;
            fetchedCount -= count;
            return result;
        }

        public long Count(int context)
        {
            var symbol = Symbol(context);
            if (symbol < 16) return symbol;
            var width = symbol == 30 ? (int)Bits(6) : symbol - 11;
            if (width is < 1 or > 53) throw RefusalException.Malformed();
            return (1L << (width - 1)) + Bits(width - 1);
        }

        /// <summary>Reads a count, and refuses one that is above a bound.</summary>
        public int Count(int context, int max)
        {
            var count = Count(context);
            return count <= max ? (int)count : throw RefusalException.Malformed();
        }

        public long Integer(int context)
        {
            var magnitude = Count(context);
            return magnitude != 0 && Bits(1) == 1 ? -magnitude : magnitude;
        }

        public byte[] Blob(int context)
        {
            var count = Count(context);
            if (count > length - RawBits / 8) throw RefusalException.Malformed();
            var blob = new byte[count];
            for (var i = 0; i < blob.Length; i++) blob[i] = (byte)Bits(8);
            return blob;
        }

        /// <summary>Bounds what a small packet can make the receiver allocate.</summary>
        public void Weigh(int amount)
        {
            weight += amount;
            if (weight > 8L * length) throw RefusalException.Malformed();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Checkpoint()
        {
            if (logged >= batchStart + BatchLength) EndBatch();
        }

        /// <summary>Refuses a body that is longer or shorter than what has been read.</summary>
        public void Finish()
        {
            var (least, padded) = (at - 4 + (RawBits + 7) / 8, (weight + 7) / 8);
            var fits = length >= Math.Max(least, padded) && length <= Math.Max(least + 1, padded);
            if (!fits) throw RefusalException.Malformed();
        }

        private void EndBatch()
        {
            if (at - 4 + RawBits / 8 > length) throw RefusalException.Malformed();
            if (learnsInside)
            {
                var learner = statistics == given ? new Statistics(given) : statistics;
                learner.Pick(log.AsSpan(batchStart, logged - batchStart), batch);
                learner.Learn(batch);
                Use(learner);
            }
            batchStart = logged;
        }

        private void Use(Statistics next) =>
            (statistics, indices, starts) = (next, next.Indices, next.Distributions.Starts);

        /// <summary>Finds the symbol in the distribution whose starts are at this index.</summary>
        private int Search(int first, int context)
        {
            const ulong Ones = 0x0001_0001_0001_0001;
            var own = new ReadOnlySpan<ushort>(starts, first, Distributions.Stride);
            var words = MemoryMarshal.Cast<ushort, ulong>(own);
            var unit = range >> 15;
            var point = low / unit;
            if (point >= 32768) RefusalException.ThrowMalformed();

            // It counts the starts up to the point, eight at a time, since a branch for each would be mispredicted.
            // In each 16 bits of a difference, the top one is left if that start is not above the point.
            var points = (point + 32768) * Ones;
            var symbol = -1;
            for (var i = 0; symbol == 4 * i - 1; i += 2)
            {
                var passed = (points - words[i] >> 15 & Ones) + (points - words[i + 1] >> 15 & Ones);
                symbol += (int)(passed * Ones >> 48);
            }

            var start = unit * own[symbol];
            low -= start;
            range = unit * own[symbol + 1] - start;
            Took(context, symbol);
            return symbol;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Took(int context, int symbol)
        {
            var (samples, index) = (log, logged);
            samples[index] = new Sample(context, symbol);
            logged = index + 1;
            if (range < 1 << 24 || index + 1 == samples.Length) Refill();
        }

        /// <summary>Makes ready for the next symbol.</summary>
        private void Refill()
        {
            for (; range < 1 << 24; range <<= 8) low = low << 8 | ByteAt(at++);
            if (logged == log.Length) Array.Resize(ref log, 2 * logged);
        }

        private void Fetch()
        {
            for (; fetchedCount < 56; fetchedCount += 8) fetched |= (long)ByteAt(length - ++rawBytes) << fetchedCount;
        }

        private byte ByteAt(int index) => (uint)index < (uint)length ? bytes[index] : (byte)0;
    }
}
