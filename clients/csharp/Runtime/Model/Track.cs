using System.Runtime.CompilerServices;

namespace Tickpack
{
    /// <summary>
    /// A lane's last code, and all that its last three tell of the next. That is worked out once as each code comes,
    /// and not at all while the lane rests.
    /// </summary>
    internal struct Track
    {
        public long Last;

        /// <summary>The last change. For an angle it is the shortest way round.</summary>
        public int Change;

        /// <summary>That change if it is predicted to happen again, or else 0.</summary>
        public int Step;

        /// <summary>The context of its next symbol, as an offset in its column.</summary>
        public int Context;

        /// <summary>Whether its last two codes differ, which the 32 bits of the change may not show.</summary>
        public bool HasChanged;

        /// <summary>Whether its last two changes were none.</summary>
        public bool IsResting;

        /// <summary>Whether it is skipped in a run of such lanes.</summary>
        public bool IsStill;

        /// <summary>A lane that has long had this code, in a row that is read in some block of contexts.</summary>
        public Track(in Lane lane, long code, int block = ColumnContext.Moving)
        {
            (Last, Change, Step, HasChanged, IsResting) = (code, 0, 0, false, true);
            Context = block + ((int)code == 0 ? 0 : Motion.OfNone);
            IsStill = block == ColumnContext.Moving && (code == 0 || !lane.IsReal);
        }

        /// <summary>The change that is predicted, at a pace in 64ths.</summary>
        public readonly int Predict(int pace) => (Step * pace + 32) >> 6;

        /// <summary>Takes the next code.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Follow(in Lane lane, long code)
        {
            var changes = code != Last;
            if (!(changes | HasChanged))
            {
                if (!IsResting) this = new Track(lane, code);
                return;
            }

            var change = (int)(code - Last);
            if (lane.Kind == LaneKind.Angle) change = Shortest((int)lane.Max + 1, change);
            Context = ((int)code | change | Change) == 0 ? 0 : Motion.Of(change, change - Step);
            Last = code;
            Change = change;
            Step = lane.Kind == LaneKind.Discrete ? 0 : change;
            HasChanged = changes;
            IsResting = IsStill = false;
        }

        private static int Shortest(int turn, int change) =>
            change > turn / 2 ? change - turn : change < -(turn / 2) ? change + turn : change;
    }
}
