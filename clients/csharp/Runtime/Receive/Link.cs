namespace Tickpack
{
    /// <summary>The packets that follow from one start of the sender.</summary>
    internal abstract class Link
    {
        public readonly Baseline Baseline;
        public readonly Transfer Transfer = new();
        private long spawnSeq;

        protected Link(Baseline baseline) => Baseline = baseline;

        public abstract Packet ReadDelta(byte[] bytes);

        /// <summary>Whether the bytes would be a delta of this link, but for their first.</summary>
        public abstract bool IsDamagedDelta(byte[] bytes);

        /// <summary>Takes in a packet that has been read, before it is shown.</summary>
        public virtual void Accept(Packet packet)
        {
            if (packet.Changes.Exists(IsSpawn))
            {
                // Spawns that must follow those of a lost packet are void.
                if (packet.SpawnsAfter == 0 || packet.SpawnsAfter == spawnSeq) spawnSeq = packet.Seq;
                else packet.Changes.RemoveAll(IsSpawn);
            }
            if (packet.Fragment != null) Transfer.Add(packet.Fragment);
        }

        private static bool IsSpawn(Change change) => change.Kind == ChangeKind.Spawn;
    }
}
