using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickpack
{
    /// <summary>The members of one JSON object. It notes which are read, so that the rest can be refused.</summary>
    internal sealed class Members
    {
        private const int MaxLimit = 1 << 28;

        private readonly Dictionary<string, object?> members;
        private readonly HashSet<string> read = new();

        public Members(object? data) => members = Json.As<Dictionary<string, object?>>(data, "An object");

        public static void Require(bool condition, string rule)
        {
            if (!condition) throw new FormatException($"The type description is invalid: {rule}.");
        }

        public bool Has(string name) => members.ContainsKey(name);

        public object? Get(string name)
        {
            Require(Has(name), $"\"{name}\" is missing");
            read.Add(name);
            return members[name];
        }

        public string Text(string name) => Json.As<string>(Get(name), name);

        public List<object?> List(string name) => Json.As<List<object?>>(Get(name), name);

        public double Number(string name, double min = 1e-30, double max = 1e30)
        {
            var number = Json.As<double>(Get(name), name);
            Require(number >= min && number <= max, $"\"{name}\" is out of range");
            return number;
        }

        public long Integer(string name, long min, long max) => Json.AsInteger(Get(name), name, min, max);

        public long Integer(string name, long min, long max, long byDefault) =>
            Has(name) ? NotDefault(name, Integer(name, min, max), byDefault) : byDefault;

        public int Limit(string name, int byDefault = TypeNode.NoLimit) => (int)Integer(name, 0, MaxLimit, byDefault);

        public bool Switch(string name) => Has(name) && NotDefault(name, Json.As<bool>(Get(name), name), false);

        public static T NotDefault<T>(string name, T value, T byDefault) where T : IEquatable<T>
        {
            Require(!value.Equals(byDefault), $"\"{name}\" must be left out when it has its default");
            return value;
        }

        public void RefuseUnread()
        {
            var unknown = members.Keys.FirstOrDefault(name => !read.Contains(name));
            Require(unknown == null, $"\"{unknown}\" is unknown here");
        }
    }
}
