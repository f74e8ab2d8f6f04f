using System;
using System.Runtime.CompilerServices;

namespace Tickpack
{
    /// <summary>A value and its recent past, from which its next change is predicted.</summary>
    internal class History
    {
        private const long MaxSpan = 1 << 20;
        private const int SamePace = 64;

        public readonly Layout Layout;
        public Track[] Tracks;
        public object[] Parts;

        /// <summary>
        /// By coded field: the History of its option, or a History[] of its items. Any may be missing.
        /// </summary>
        public object?[]? Children;

        /// <summary>The packet that brought the value.</summary>
        public long Seq;

        /// <summary>The packets from the previous codes to the value, or 0 if it is the first.</summary>
        public int Span;

        // Each lane's two codes before the last. Only a row with a mantissa keeps them, to restate that.
        private (long Previous, long Earlier)[]? past;

        /// <summary>A history with no past. Without a packet's number it is fresh: it has long been at rest.</summary>
        public History(Value value, long seq = -4)
        {
            (Layout, Parts, Seq) = (value.Layout, value.Parts, seq);
            Tracks = value.Codes.Length == 0 ? Array.Empty<Track>() : new Track[value.Codes.Length];
            for (var i = 0; i < Tracks.Length; i++) Tracks[i] = new Track(Layout.Lanes[i], value.Codes[i]);
            if (Layout.SegmentEnds.Length > 1) past = new (long, long)[Tracks.Length];
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int PaceAt(long seq) =>
            seq - Seq == Span ? SamePace : (int)Math.Min(SamePace * Math.Min(seq - Seq, MaxSpan) / Span, 2047);

        /// <summary>Takes the next codes. The last ones are known to have held until some packet.</summary>
        public void Follow(ReadOnlySpan<long> codes, long seq, long heldUntil)
        {
            var wasMoving = Seq >= heldUntil && Span != 0;
            if (past != null) RememberCodes(past, wasMoving);
            if (!wasMoving) Halt();
            Span = (int)Math.Min(seq - Math.Max(Seq, heldUntil), MaxSpan);
            Seq = seq;

            var (tracks, lanes) = (Tracks, Layout.Lanes);
            for (var i = 0; i < codes.Length; i++) tracks[i].Follow(lanes[i], codes[i]);
        }

        /// <summary>Goes on from the past of another history of its layout, which is of no more use.</summary>
        public void TakeOver(History other) =>
            (Tracks, past, Seq, Span) = (other.Tracks, other.past, other.Seq, other.Span);

        /// <summary>A mantissa's track, as it would be if its last three codes had had this form.</summary>
        public Track Restated(int mantissa, long form)
        {
            var lane = Layout.Lanes[mantissa];
            var (codes, forms) = (past![mantissa], past[mantissa - 1]);
            var track = new Track(lane, Float64.Restate(codes.Earlier, forms.Earlier, form));
            track.Follow(lane, Float64.Restate(codes.Previous, forms.Previous, form));
            track.Follow(lane, Float64.Restate(Tracks[mantissa].Last, Tracks[mantissa - 1].Last, form));
            return track;
        }

        public void CopyCodesTo(Span<long> codes)
        {
            for (var i = 0; i < Tracks.Length; i++) codes[i] = Tracks[i].Last;
        }

        public History Copy()
        {
            var copy = (History)MemberwiseClone();
            (copy.Tracks, copy.past) = (Tracks.AsSpan().ToArray(), past?.AsSpan().ToArray());
            return copy;
        }

        private void Halt()
        {
            for (var i = 0; i < Tracks.Length; i++) Tracks[i] = new Track(Layout.Lanes[i], Tracks[i].Last);
        }

        private void RememberCodes((long Previous, long Earlier)[] codes, bool wasMoving)
        {
            for (var i = 0; i < codes.Length; i++)
            {
                codes[i] = (Tracks[i].Last, wasMoving ? codes[i].Previous : Tracks[i].Last);
            }
        }
    }
}
