using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Numerics;

namespace Tickpack
{
    /// <summary>Turns a value into plain .NET data, by walking its type in step with its lanes and fields.</summary>
    internal sealed class Presenter
    {
        private static readonly string[] Axes = { "x", "y", "z", "w" };

        private readonly Value value;
        private readonly Func<Table, object?>? presentTable;
        private int nextLane;
        private int nextField;

        private Presenter(Value value, Func<Table, object?>? presentTable) =>
            (this.value, this.presentTable) = (value, presentTable);

        public static object? Present(Value value, Func<Table, object?>? presentTable = null) =>
            new Presenter(value, presentTable).Walk(value.Layout.Type);

        /// <summary>Presents the element of a map. An element of entities gets its key field back.</summary>
        public static object? PresentItem(TypeNode map, Value item)
        {
            var element = Present(item);
            if (map.Kind != Kind.Entities || element is not Dictionary<string, object?> fields) return element;
            fields[map.Name!] = Keys.Plain(item.Key!);
            return fields;
        }

        /// <summary>An empty dictionary for a map with plain keys.</summary>
        public static IDictionary NewMap(TypeNode map) => map.Kind switch
        {
            Kind.Record => new Dictionary<string, object?>(),
            Kind.Entities => new EntityMap(),
            _ => new Dictionary<object, object?>(),
        };

        private object? Walk(TypeNode type)
        {
            if (type.Kind == Kind.Literal) return type.Values[0];
            if (type.Numeric != null) return PresentNumeric(type);
            if (type.IsComposite) return PresentMembers(type);

            var field = value.Layout.Fields[nextField++];
            if (field.Table != null) return presentTable!(field.Table);
            return value.Parts[field.Part] switch
            {
                Value option when type.Kind == Kind.Builtin => PresentBuiltin(type.Name!, Present(option)!),
                Value option => Present(option, presentTable),
                Collection collection => PresentCollection(type, collection),
                byte[] bytes when type.Kind == Kind.Bigint => Keys.Bigint(bytes),
                byte[] bytes => bytes.Clone(),
                var text => text,
            };
        }

        private object? PresentNumeric(TypeNode type)
        {
            var decoded = type.Numeric!.Decode(value.Codes, nextLane);
            nextLane += type.Numeric.Lanes.Length;
            if (decoded is not double[] vector) return decoded;

            var components = Array.ConvertAll(vector, component => (object?)component);
            if (type.IsVectorArray) return components;
            var fields = new Dictionary<string, object?>(components.Length);
            for (var i = 0; i < components.Length; i++) fields[Axes[i]] = components[i];
            return fields;
        }

        private object PresentMembers(TypeNode type)
        {
            var fields = type.Defaults == null ? new Dictionary<string, object?>() : new(type.Defaults);
            foreach (var member in type.Members)
            {
                var shown = Walk(member.Type);
                if (!member.IsHidden) fields[member.Name] = shown;
            }
            if (type.Kind == Kind.Object) return fields;
            return Enumerable.Range(0, fields.Count)
                .Select(i => fields[i.ToString(CultureInfo.InvariantCulture)]).ToArray();
        }

        private static object PresentBuiltin(string name, object travelled)
        {
            if (name == "Date") return new Timestamp((double)travelled);
            var words = ((object?[])travelled).Select(integer => (ulong)((BigInteger)integer! & ulong.MaxValue));
            return name == "BigUint64Array" ? words.ToArray() : (object)words.Select(word => (long)word).ToArray();
        }

        private static object PresentCollection(TypeNode type, Collection collection)
        {
            var items = collection.Items;
            if (type.Kind == Kind.Array) return Array.ConvertAll(items, item => Present(item));
            if (type.Kind == Kind.Set) return new HashSet<object?>(items.Select(item => Present(item.Key!)));
            if (type.Kind == Kind.TypedArray)
            {
                return TypedArrays.Of(type.Name!, NumbersOf(type.Element!.Numeric!, collection));
            }
            if (!type.Key!.IsPlainKey)
            {
                return Array.ConvertAll(
                    items, item => new KeyValuePair<object?, object?>(Present(item.Key!), Present(item)));
            }

            var map = NewMap(type);
            foreach (var item in items) map[Keys.Plain(item.Key!)] = PresentItem(type, item);
            return map;
        }

        private static IEnumerable<double> NumbersOf(Numeric element, Collection chunks) =>
            Enumerable.Range(0, chunks.Length).Select(i =>
            {
                var chunk = chunks.Items[i / Layout.ChunkLength];
                return (double)element.Decode(chunk.Codes, i % Layout.ChunkLength * element.Lanes.Length)!;
            });
    }
}
