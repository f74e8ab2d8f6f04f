using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>What a receiver needs besides the world's type.</summary>
    public sealed class ReceiverOptions
    {
        /// <summary>The type of each kind of message, by name.</summary>
        public Dictionary<string, TypeDescription> Messages { get; } = new();

        /// <summary>What to show for fields of the world that the sender lacks, by dotted path.</summary>
        public Dictionary<string, object?> Defaults { get; } = new();

        /// <summary>The initial world that both ends hold, as the JSON of its codes.</summary>
        public string? InitialCodes { get; set; }

        internal Dictionary<TypeNode, object?> DefaultsByType(TypeNode world)
        {
            var byType = new Dictionary<TypeNode, object?>();
            var unused = new HashSet<string>(Defaults.Keys);
            var visited = new HashSet<TypeNode>();

            void Visit(TypeNode type, string path)
            {
                if (!visited.Add(type)) return;
                foreach (var member in type.Members)
                {
                    var memberPath = TypeNode.Join(path, member.Name);
                    if (Defaults.TryGetValue(memberPath, out var value)) byType[member.Type] = value;
                    unused.Remove(memberPath);
                    Visit(member.Type, memberPath);
                }
                foreach (var option in type.Options) Visit(option, path);
                if (type.Target != null) Visit(type.Target.Type, path);
                if (type.Element != null) Visit(type.Element, type.ElementPath(path));
            }

            Visit(world, "");
            if (unused.Count == 0) return byType;
            throw new ArgumentException(
                $"There is a default for \"{unused.First()}\", but the world has no such field.");
        }
    }
}
