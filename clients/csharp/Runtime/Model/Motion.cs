using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Tickpack
{
    /// <summary>Picks a lane's context by its last change, and by how far that differs from the one before.</summary>
    internal static class Motion
    {
        /// <summary>The context of a lane that is not 0, and has neither changed nor missed.</summary>
        public const int OfNone = 1;

        // The tables go from -Reach to Reach. A larger change or miss has the context of their end.
        private const int Reach = 256;

        private static readonly int[] Speeds = { 0, 1, 2, 3, 3, 4, 4, 5, 5, 6 };
        private static readonly byte[] ByChange = TableOf(change => Speeds[Integers.Width(change)]);
        private static readonly byte[] ByMiss =
            TableOf(miss => miss == 0 ? OfNone : 14 * Math.Min(Integers.Width(miss), 6) + (miss < 0 ? 7 : 0));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static int Of(int change, int miss) => At(ByChange, change) + At(ByMiss, Along(change, miss));

        /// <summary>
        /// The number, negated if the direction is below 0. No processor can foresee a branch on that.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static long Along(int direction, long number) => (number ^ direction >> 31) - (direction >> 31);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static int At(byte[] table, long number)
        {
            var index = number + Reach;
            return (ulong)index < (ulong)table.Length ? table[index] : table[2 * Reach & ~number >> 63];
        }

        private static byte[] TableOf(Func<int, int> offsetOf) =>
            Enumerable.Range(-Reach, 2 * Reach + 1).Select(number => (byte)offsetOf(number)).ToArray();
    }
}
