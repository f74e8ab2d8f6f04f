using System;

namespace Tickpack.Tests
{
    internal static class Assert
    {
        public static void That(bool condition, string claim)
        {
            if (!condition) throw new InvalidOperationException($"It is not true that {claim}.");
        }

        public static void Throws<T>(Action action, string what) where T : Exception
        {
            try
            {
                action();
            }
            catch (T)
            {
                return;
            }
            That(false, $"{what} is refused");
        }
    }
}
