using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;

namespace Tickpack
{
    /// <summary>
    /// Parses JSON into null, bool, double, string, lists and dictionaries. .NET Standard has no parser of its own.
    /// </summary>
    internal sealed class Json
    {
        private const int MaxDepth = 1024;
        private static readonly Regex Number = new(@"\G-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?");

        private readonly string text;
        private int at;

        private Json(string text) => this.text = text;

        public static object? Parse(string text)
        {
            var json = new Json(text);
            var value = json.ReadValue(0);
            json.SkipSpace();
            return json.at == text.Length ? value : throw json.Unexpected();
        }

        /// <summary>Casts parsed data, or says what is wrong with it.</summary>
        public static T As<T>(object? value, string what) =>
            value is T typed ? typed : throw new FormatException($"{what} is missing, or of the wrong type.");

        public static long AsInteger(object? value, string what, long min, long max)
        {
            var number = As<double>(value, what);
            if (number == Math.Floor(number) && number >= min && number <= max) return (long)number;
            throw new FormatException($"{what} must be an integer from {min} to {max}.");
        }

        private object? ReadValue(int depth)
        {
            if (depth > MaxDepth) throw new FormatException("The JSON is nested too deeply.");
            if (Accept("null")) return null;
            if (Accept("true")) return true;
            if (Accept("false")) return false;
            if (Accept("\"")) return ReadText();
            if (Accept("[")) return ReadArray(depth);
            if (Accept("{")) return ReadObject(depth);

            var number = Number.Match(text, at);
            if (!number.Success) throw Unexpected();
            at += number.Length;
            return double.Parse(number.Value, CultureInfo.InvariantCulture);
        }

        private List<object?> ReadArray(int depth)
        {
            var elements = new List<object?>();
            while (!Accept("]"))
            {
                if (elements.Count > 0) Expect(",");
                elements.Add(ReadValue(depth + 1));
            }
            return elements;
        }

        private Dictionary<string, object?> ReadObject(int depth)
        {
            var members = new Dictionary<string, object?>();
            while (!Accept("}"))
            {
                if (members.Count > 0) Expect(",");
                Expect("\"");
                var name = ReadText();
                Expect(":");
                members[name] = ReadValue(depth + 1);
            }
            return members;
        }

        private string ReadText()
        {
            var result = new StringBuilder();
            for (var unit = Next(); unit != '"'; unit = Next()) result.Append(unit == '\\' ? ReadEscape() : unit);
            return result.ToString();
        }

        private char ReadEscape()
        {
            var letter = Next();
            if (letter == 'u')
            {
                var digits = new string(new[] { Next(), Next(), Next(), Next() });
                return (char)ushort.Parse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
            }
            var index = "\"\\/bfnrt".IndexOf(letter);
            return index >= 0 ? "\"\\/\b\f\n\r\t"[index] : throw Unexpected();
        }

        private char Next() => at < text.Length ? text[at++] : throw Unexpected();

        private void Expect(string token)
        {
            if (!Accept(token)) throw Unexpected();
        }

        private bool Accept(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        private void SkipSpace()
        {
            while (at < text.Length && text[at] is ' ' or '\t' or '\r' or '\n') at++;
        }

        private FormatException Unexpected() => new($"The JSON is invalid at position {at}.");
    }
}
