using System;

namespace Tickpack
{
    /// <summary>The type of a world or of a message.</summary>
    public sealed class TypeDescription
    {
        internal TypeDescription(byte[] binary)
        {
            Binary = binary;
            Root = TypeReader.Read(BinaryForm.Read(binary));
        }

        internal byte[] Binary { get; }

        internal TypeNode Root { get; }

        /// <summary>Reads the JSON form of a type description.</summary>
        /// <exception cref="FormatException">The description is invalid.</exception>
        public static TypeDescription Parse(string json) =>
            new(BinaryForm.Write(Json.Parse(json ?? throw new ArgumentNullException(nameof(json)))));
    }
}
