using System;
using System.Collections.Generic;

namespace Tickpack
{
    /// <summary>Reads rows of codes. Each code is sent as how far it misses a prediction.</summary>
    internal sealed class RowReader
    {
        private const int Unchanged = 1, Zero = 28, FarChange = 29;
        private const int LongestRun = 30;
        private static readonly int[] Speeds = { 0, 1, 2, 3, 3, 4, 4, 5 };

        private readonly Decoder decoder;
        private readonly int firstColumn;
        private readonly List<(int Lane, int Symbol)> far = new();

        public RowReader(Decoder decoder, int firstColumn) => (this.decoder, this.firstColumn) = (decoder, firstColumn);

        /// <summary>
        /// Reads the row that follows the last one. Only a row that is moving comes with its history.
        /// </summary>
        public long[] Read(Layout layout, long[] last, int block, History? moving = null, long seq = 0)
        {
            var codes = (long[])last.Clone();
            var previous = moving?.Previous ?? last;
            var earlier = moving?.Earlier ?? last;
            var pace = moving?.PaceAt(seq) ?? 0;
            var lastPace = moving?.Pace ?? 0;
            int neighbour = 0, runEnd = 0, changing = -1;

            for (var i = 0; i < codes.Length; i++)
            {
                var lane = layout.Lanes[i];
                long old = last[i], before = previous[i], longBefore = earlier[i];
                if (lane.Kind == LaneKind.Mantissa)
                {
                    // A new segment starts, since a mantissa is predicted in the form that has just been read.
                    ReadFar(layout, codes);
                    (neighbour, runEnd, changing) = (0, 0, -1);
                    codes[i] = old = Restate(last, i, codes[i - 1]);
                    before = Restate(previous, i, codes[i - 1]);
                    longBefore = Restate(earlier, i, codes[i - 1]);
                }

                var change = (int)(old - before);
                var lastChange = (int)(before - longBefore);
                var context = ColumnOf(layout, i) + neighbour;
                var isReal = lane.Kind is LaneKind.Real or LaneKind.Mantissa;
                if (moving != null && change == 0 && lastChange == 0 && (!isReal || (int)old == 0))
                {
                    // Lanes that are still are skipped in runs.
                    if (i >= runEnd)
                    {
                        var distance = decoder.Symbol(context + ColumnContext.Still);
                        runEnd = i + (distance == 0 ? LongestRun : distance);
                        changing = i + distance - 1;
                    }
                    neighbour = 0;
                    if (i != changing) continue;
                }

                if (lane.Kind == LaneKind.Angle)
                {
                    (change, lastChange) = (Shortest(lane, change), Shortest(lane, lastChange));
                }
                var lastMiss = change - Predict(lane, lastChange, lastPace);
                var symbol = decoder.Symbol(context + block + Motion((int)old, change, lastMiss));
                neighbour = symbol == 0 ? 0 : symbol < 8 ? 1 : 2;

                if (symbol >= FarChange) far.Add((i, symbol));
                else if (symbol == Zero) codes[i] = Checked(lane, 0);
                else if (symbol != Unchanged)
                {
                    var miss = change < 0 ? -ReadMiss(symbol) : ReadMiss(symbol);
                    codes[i] = Checked(lane, Wrap(lane, old + Predict(lane, change, pace) + miss));
                }
            }
            ReadFar(layout, codes);
            return codes;
        }

        private int ColumnOf(Layout layout, int lane) => firstColumn + ColumnContext.Count * layout.Columns[lane];

        private long ReadMiss(int symbol)
        {
            var bits = symbol / 2 - 2;
            var miss = symbol < 6 ? symbol / 2 : (1L << bits) + 1 + decoder.Bits(bits);
            return symbol % 2 == 1 ? -miss : miss;
        }

        private void ReadFar(Layout layout, long[] codes)
        {
            foreach (var (lane, symbol) in far)
            {
                var column = ColumnOf(layout, lane);
                var code = symbol == FarChange
                    ? codes[lane] + decoder.Integer(column + ColumnContext.FarChange)
                    : decoder.Integer(column + ColumnContext.FarCode);
                codes[lane] = Checked(layout.Lanes[lane], code);
            }
            far.Clear();
        }

        private static long Checked(Lane lane, long code) =>
            code >= lane.Min && code <= lane.Max ? code : throw RefusalException.Malformed();

        private static int Predict(Lane lane, int change, int pace) =>
            lane.Kind == LaneKind.Discrete || change < -(1 << 19) || change >= 1 << 19 ? 0 : (change * pace + 32) >> 6;

        private static int Shortest(Lane angle, int change)
        {
            var turn = (int)angle.Max + 1;
            return change > turn / 2 ? change - turn : change < -(turn / 2) ? change + turn : change;
        }

        private static long Wrap(Lane lane, long code)
        {
            if (lane.Kind != LaneKind.Angle) return code;
            var turn = lane.Max + 1;
            return code < 0 ? code + turn : code >= turn ? code - turn : code;
        }

        /// <summary>Picks a context by how a lane has been moving.</summary>
        private static int Motion(int code, int change, int miss)
        {
            if ((code | change | miss) == 0) return 0;
            var slowed = (change < 0 ? -miss : miss) < 0 ? 1 : 0;
            var speed = Speeds[Math.Min(Integers.Width(change), Speeds.Length - 1)];
            return 42 * Math.Min(Integers.Width(miss), 6) + 21 * slowed + 3 + 3 * speed;
        }

        /// <summary>A row's mantissa, as it would be with another number of decimal digits.</summary>
        private static long Restate(long[] row, int lane, long form)
        {
            long from = row[lane - 1], mantissa = row[lane];
            if (from >= Numeric.DecimalForms || form >= Numeric.DecimalForms) return mantissa;
            var factor = Numeric.PowersOfTen[Math.Abs(form - from)];
            if (form < from) return mantissa / factor;
            return Math.Abs(mantissa) <= Integers.Safe / factor ? mantissa * factor : mantissa;
        }
    }
}
