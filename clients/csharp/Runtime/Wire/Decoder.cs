using System;
using System.Collections.Generic;

namespace Tickpack
{
    /// <summary>Reads a body: range-coded symbols from its front, and raw bits from its back.</summary>
    internal sealed class Decoder
    {
        private const int BatchLength = 256;
        private const int YoungSamples = 4096;

        private readonly byte[] bytes;
        private readonly Statistics given;
        private readonly List<Sample> log = new();
        private Statistics statistics;
        private bool learnsInside;
        private long low;
        private long range = uint.MaxValue;
        private long at;
        private long rawBits;
        private long weight;
        private int batchStart;

        public Decoder(byte[] bytes, int start, Statistics statistics)
        {
            this.bytes = bytes;
            this.statistics = given = statistics;
            for (at = start; at < start + 4; at++) low = low << 8 | ByteAt(at);
        }

        /// <summary>Makes it learn as it reads, on a copy, if its statistics are young.</summary>
        public Decoder LearnInside()
        {
            learnsInside = given.Learned < YoungSamples;
            return this;
        }

        public List<Sample> Samples() => given.Pick(log, 0);

        public int Symbol(int context)
        {
            var starts = statistics.StartsOf(context);
            var unit = range >> 15;
            if (low >= unit << 15) throw RefusalException.Malformed();
            var symbol = 0;
            while (low >= unit * starts[symbol + 1]) symbol++;

            low -= unit * starts[symbol];
            range = unit * (starts[symbol + 1] - starts[symbol]);
            for (; range < 1 << 24; range <<= 8) low = low << 8 | ByteAt(at++);
            log.Add(new Sample(context, symbol));
            return symbol;
        }

        public long Bits(int count)
        {
            long result = 0;
            for (var done = 0; done < count;)
            {
                var offset = (int)(rawBits & 7);
                var taken = Math.Min(8 - offset, count - done);
                result |= (ByteAt(bytes.Length - 1 - rawBits / 8) >> offset & (1L << taken) - 1) << done;
                done += taken;
                rawBits += taken;
            }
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
            var length = Count(context);
            if (length > bytes.Length - rawBits / 8) throw RefusalException.Malformed();
            var blob = new byte[length];
            for (var i = 0; i < blob.Length; i++) blob[i] = (byte)Bits(8);
            return blob;
        }

        /// <summary>Bounds what a small packet can make the receiver allocate.</summary>
        public void Weigh(int amount)
        {
            weight += amount;
            if (weight > 8L * bytes.Length) throw RefusalException.Malformed();
        }

        public void Checkpoint()
        {
            if (log.Count < batchStart + BatchLength) return;
            if (at - 4 + rawBits / 8 > bytes.Length) throw RefusalException.Malformed();
            if (learnsInside)
            {
                if (statistics == given) statistics = given.Copy();
                statistics.Learn(statistics.Pick(log, batchStart));
            }
            batchStart = log.Count;
        }

        /// <summary>Refuses a body that is longer or shorter than what has been read.</summary>
        public void Finish()
        {
            var used = 8 * (at - 4) + 32 - Integers.Width(range) + rawBits;
            var padded = (weight + 7) / 8;
            var fits = bytes.Length >= Math.Max((used + 8) / 8, padded)
                && bytes.Length <= Math.Max((used + 9) / 8, padded);
            if (!fits) throw RefusalException.Malformed();
        }

        private long ByteAt(long index) => index >= 0 && index < bytes.Length ? bytes[index] : 0;
    }
}
