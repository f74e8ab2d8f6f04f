namespace Tickpack
{
    /// <summary>A row of codes, and a part for each coded field. Once it has been read, it never changes.</summary>
    internal sealed class Value
    {
        public readonly Layout Layout;
        public readonly long[] Codes;

        /// <summary>Each is a string, a byte[], the Value of a choice's option, or a Collection.</summary>
        public readonly object[] Parts;

        public readonly long Size;

        /// <summary>Its key, if it is in a map.</summary>
        public readonly Value? Key;

        public Value(Layout layout, long[] codes, object[] parts, Value? key = null)
        {
            (Layout, Codes, Parts, Key) = (layout, codes, parts, key);
            Size = layout.MaxDepth == null ? 0 : 1;
            foreach (var part in parts) Size += SizeOf(part);
        }

        public Value WithKey(Value key) => new(Layout, Codes, Parts, key);

        public bool BreaksMaxSize()
        {
            foreach (var limit in Layout.Limits)
            {
                long size = 0;
                for (var i = limit.Start; i < limit.End; i++)
                {
                    var field = Layout.Fields[i];
                    if (field.Table == null) size += SizeOf(Parts[field.Part]);
                }
                if (size > limit.MaxSize) return true;
            }
            return false;
        }

        private static long SizeOf(object part) => part switch
        {
            string text => text.Length,
            byte[] bytes => bytes.Length,
            Value option => option.Size,
            _ => ((Collection)part).Size,
        };
    }

    /// <summary>The items of a list or a map, or the chunks of a typed array.</summary>
    internal sealed class Collection
    {
        public readonly int Length;
        public readonly Value[] Items;
        public readonly long Size;

        public Collection(int length, Value[] items)
        {
            (Length, Items, Size) = (length, items, length);
            foreach (var item in items) Size += item.Size + (item.Key?.Size ?? 0);
        }
    }
}
