using System;
using System.Collections.Generic;

namespace Tickpack
{
    /// <summary>Reads the values of one body: new ones, and updates of old ones.</summary>
    internal sealed partial class ValueReader
    {
        private const int Same = 0, Edited = 1, New = 2, Word = 3;

        // A stack overflow cannot be caught, so nesting has a limit whatever depth the type allows.
        private const int MaxLevels = 1024;

        private readonly Decoder decoder;
        private readonly RowReader rows;
        private readonly long seq;
        private readonly List<string> words = new();
        private int depth;
        private int levels;

        public ValueReader(Decoder decoder, Schema schema, long seq) =>
            (this.decoder, rows, this.seq) = (decoder, new RowReader(decoder, schema.FirstColumn), seq);

        public Value Create(Layout layout, Value? template, Value? key = null)
        {
            decoder.Weigh(layout.Weight);
            var codes = template == null
                ? rows.Read(layout, layout.Zeros, ColumnContext.New)
                : rows.Read(layout, template.Codes, ColumnContext.LikeTemplate);

            Enter(layout);
            var parts = layout.CodedFields.Length == 0 ? Array.Empty<object>() : new object[layout.CodedFields.Length];
            foreach (var field in layout.CodedFields)
            {
                var coding = decoder.Count(field.Context + FieldContext.New);
                parts[field.Part] = NewPart(field, coding, template?.Parts[field.Part]);
            }
            return Leave(new Value(layout, codes, parts, key));
        }

        public (Value Value, object?[]? Children) Update(History history, long heldUntil)
        {
            var old = history.Value;
            var layout = old.Layout;
            var codes = UpdateRow(history, heldUntil);
            Enter(layout);
            if (old.Parts.Length == 0) return (Leave(new Value(layout, codes, old.Parts, old.Key)), null);

            var parts = (object[])old.Parts.Clone();
            var children = (object?[]?)history.Children?.Clone() ?? new object?[parts.Length];
            foreach (var field in layout.CodedFields)
            {
                var i = field.Part;
                var coding = decoder.Count(field.Context + FieldContext.Change);
                if (coding == Same) continue;
                (parts[i], children[i]) = coding == Edited
                    ? Edit(field, parts[i], children[i], Math.Max(heldUntil, history.Seq))
                    : (NewPart(field, coding, null), null);
            }
            return (Leave(new Value(layout, codes, parts, old.Key)), children);
        }

        private long[] UpdateRow(History history, long heldUntil)
        {
            var (layout, last) = (history.Value.Layout, history.Value.Codes);
            var rest = heldUntil - history.Seq;
            if (rest > 0) return rows.Read(layout, last, ColumnContext.Waking + 6 * ((int)Math.Min(rest, 4) - 1));
            if (history.Span == 0) return rows.Read(layout, last, ColumnContext.Newborn);
            return rows.Read(layout, last, ColumnContext.Moving, history, seq);
        }

        private void Enter(Layout layout)
        {
            levels += layout.Levels;
            if (layout.MaxDepth != null) depth++;
            if (depth > layout.MaxDepth || levels > MaxLevels) throw RefusalException.Limit();
        }

        private Value Leave(Value value)
        {
            levels -= value.Layout.Levels;
            if (value.Layout.MaxDepth != null) depth--;
            decoder.Checkpoint();
            return value.BreaksMaxSize() ? throw RefusalException.Limit() : value;
        }

        private object NewPart(Field field, long coding, object? template)
        {
            if (field.Type.Kind == Kind.String) return NewText(field, coding, (string?)template);
            if (field.Type.IsChoice) return NewOption(field, coding - New, (Value?)template);
            if (coding != New) throw RefusalException.Malformed();
            if (field.Element != null)
            {
                return NewCollection(field, ((Collection?)template)?.Items ?? Array.Empty<Value>());
            }

            var bytes = decoder.Blob(field.Context + FieldContext.Length);
            CheckLength(field, bytes.Length);
            return bytes;
        }

        private string NewText(Field field, long coding, string? template)
        {
            var text = coding switch
            {
                Same when template != null => template,
                New => Utf8.Decode(decoder.Blob(field.Context + FieldContext.Length)),
                Word => words[decoder.Count(field.Context + FieldContext.Word, words.Count - 1)],
                _ => throw RefusalException.Malformed(),
            };
            if (coding == New && text.Length > 0) words.Add(text);
            decoder.Weigh(text.Length / 256);
            CheckLength(field, text.Length);
            return text;
        }

        private Value NewOption(Field field, long option, Value? template)
        {
            if (option < 0 || option >= field.Options.Length) throw RefusalException.Malformed();
            var layout = field.Options[option];
            return Create(layout, template?.Layout == layout ? template : null);
        }

        private Collection NewCollection(Field field, Value[] templates)
        {
            var length = CheckLength(field, decoder.Count(field.Context + FieldContext.Length));
            var count = field.ItemCount(length);

            // The list grows as items are read, since the count is only a claim.
            var items = new List<Value>();
            while (items.Count < count)
            {
                var template = templates.Length == count ? templates[items.Count] : NearestItem(items, templates);
                items.Add(NewItem(field, template));
            }
            return Collect(field, length, items);
        }

        private static Value? NearestItem(List<Value> items, Value[] others) =>
            items.Count > 0 ? items[^1] : others.Length > 0 ? others[0] : null;

        private Value NewItem(Field field, Value? template)
        {
            var key = field.Key == null ? null : Create(field.Key, template?.Key);
            return Create(field.Element!, template, key);
        }

        private static Collection Collect(Field field, long length, List<Value> items)
        {
            if (length < (field.Type.Length ?? 0)) throw RefusalException.Malformed();
            var collection = new Collection(CheckLength(field, length), items.ToArray());
            var isValid = field.Key == null
                ? items.Count == field.ItemCount(collection.Length)
                : Keys.AllDiffer(field.Key, collection.Items);
            return isValid ? collection : throw RefusalException.Malformed();
        }

        private static int CheckLength(Field field, long length) =>
            length <= field.Type.MaxLength ? (int)length : throw RefusalException.Limit();
    }
}
