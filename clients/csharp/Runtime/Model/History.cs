using System;

namespace Tickpack
{
    /// <summary>A value and its recent past, from which its next change is predicted. It never changes.</summary>
    internal sealed class History
    {
        private const long MaxSpan = 1 << 20;

        public readonly Value Value;

        /// <summary>The packet that brought the value.</summary>
        public readonly long Seq;

        /// <summary>
        /// By coded field: the History of its option, or a History[] of its items. Any may be missing.
        /// </summary>
        public readonly object?[]? Children;

        public readonly long[] Previous;
        public readonly long[] Earlier;

        /// <summary>The packets from the previous codes to the value, or 0 if it is the first.</summary>
        public readonly long Span;

        /// <summary>The ratio of that span to the one before, in 64ths.</summary>
        public readonly int Pace;

        /// <summary>A history with no past. Without a packet's number it is fresh: it has long been at rest.</summary>
        public History(Value value, long seq = -4)
        {
            (Value, Seq) = (value, seq);
            Previous = Earlier = value.Codes;
        }

        /// <summary>The history that follows one whose value is known to have held until some packet.</summary>
        public History(History before, Value value, object?[]? children, long seq, long heldUntil)
        {
            (Value, Children, Seq) = (value, children, seq);
            var wasMoving = before.Seq >= heldUntil && before.Span != 0;
            Pace = wasMoving ? before.PaceAt(seq) : 0;
            Earlier = wasMoving ? before.Previous : before.Value.Codes;
            Previous = before.Value.Codes;
            Span = Math.Min(seq - Math.Max(before.Seq, heldUntil), MaxSpan);
        }

        public int PaceAt(long seq) => (int)Math.Min(64 * Math.Min(seq - Seq, MaxSpan) / Span, 2047);
    }
}
