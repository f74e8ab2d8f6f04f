namespace Tickpack
{
    internal static class PacketContext
    {
        public const int Flags = 0, Seq = 1, Tick = 2, Table = 3, SpawnsAfter = 4, Fragment = 5;
        public const int Count = 6;
    }

    internal static class TableContext
    {
        public const int Rank = 0, Life = 1, Action = 2, Operation = 6, AllUpdate = 14;
        public const int Count = 15;
    }

    internal static class FieldContext
    {
        public const int Change = 0, New = 1, Length = 2, Offset = 3, Run = 4, Word = 5, Edit = 6;
        public const int Count = 16;
    }

    internal static class ColumnContext
    {
        public const int Moving = 0, Waking = 98, Newborn = 106, New = 108, LikeTemplate = 110;
        public const int FarChange = 112, FarCode = 113, Still = 114;
        public const int Count = 115;
    }
}
