using System;
using System.Collections.Generic;

namespace Tickpack
{
    /// <summary>A piece of a value that is too large for a packet.</summary>
    internal sealed class Fragment
    {
        public long Id;
        public long Total;
        public long Offset;
        public byte[] Bytes = Array.Empty<byte>();
    }

    /// <summary>The fragments of one value.</summary>
    internal sealed class Transfer
    {
        private readonly List<Fragment> fragments = new();
        private long length;

        public void Add(Fragment fragment)
        {
            var isSame = fragments.Count > 0 && fragments[0].Id == fragment.Id && fragments[0].Total == fragment.Total;
            if (!isSame || length + fragment.Bytes.Length > fragment.Total)
            {
                fragments.Clear();
                length = 0;
            }
            fragments.Add(fragment);
            length += fragment.Bytes.Length;
        }

        public byte[] Assemble()
        {
            if (fragments.Count == 0 || length != fragments[0].Total) throw RefusalException.Malformed();
            var bytes = new byte[length];
            foreach (var fragment in fragments) fragment.Bytes.CopyTo(bytes, fragment.Offset);
            return bytes;
        }
    }
}
