using System;

namespace Tickpack
{
    /// <summary>The arithmetic of the specification's notation.</summary>
    internal static class Integers
    {
        /// <summary>The largest integer that JavaScript holds exactly.</summary>
        public const long Safe = (1L << 53) - 1;

        private static readonly uint[] CrcTable = MakeCrcTable();

        /// <summary>The number of bits in the magnitude.</summary>
        public static int Width(long x)
        {
            var width = 0;
            for (x = Math.Abs(x); x != 0; x >>= 1) width++;
            return width;
        }

        public static long Mod(long x, long divisor) => (x % divisor + divisor) % divisor;

        /// <summary>Divides, and rounds toward minus infinity.</summary>
        public static long Divide(long x, long divisor) => (x - Mod(x, divisor)) / divisor;

        public static uint Mix(uint hash, uint x)
        {
            var product = (hash ^ x) * 0x9e3779b1;
            return product ^ (product >> 15);
        }

        /// <summary>The CRC-32 of zlib, going on from an earlier one.</summary>
        public static uint Crc(ReadOnlySpan<byte> bytes, uint before = 0)
        {
            var crc = ~before;
            foreach (var next in bytes) crc = CrcTable[(byte)(crc ^ next)] ^ (crc >> 8);
            return ~crc;
        }

        private static uint[] MakeCrcTable()
        {
            var table = new uint[256];
            for (uint i = 0; i < table.Length; i++)
            {
                var crc = i;
                for (var bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
                table[i] = crc;
            }
            return table;
        }
    }
}
