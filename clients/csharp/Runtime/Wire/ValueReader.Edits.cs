using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Tickpack
{
    // The parts that are sent as edits of the old part.
    internal sealed partial class ValueReader
    {
        private enum ItemEdit { End, Update, Keep, Insert, Jump, KeepRest }

        private (object Part, object? Child) Edit(Field field, object old, object? child, long heldUntil)
        {
            switch (old)
            {
                case Value option:
                    var history = UpdateChild((History?)child ?? new History(option), heldUntil);
                    return (history.Value, history);
                case string oldText:
                    var text = Utf8.Decode(Splice(field, Encoding.UTF8.GetBytes(oldText)));
                    CheckLength(field, text.Length);
                    return (text, null);
                case byte[] oldBytes:
                    var bytes = Splice(field, oldBytes);
                    CheckLength(field, bytes.Length);
                    return (bytes, null);
                default:
                    return EditCollection(field, (Collection)old, (History?[]?)child, heldUntil);
            }
        }

        private History UpdateChild(History history, long heldUntil)
        {
            var (value, children) = Update(history, heldUntil);
            return new History(history, value, children, seq, heldUntil);
        }

        private byte[] Splice(Field field, byte[] old)
        {
            using var result = new MemoryStream();
            var cursor = 0;
            for (var left = decoder.Count(field.Context + FieldContext.Edit); left > 0; left--)
            {
                var kept = decoder.Count(field.Context + FieldContext.Offset, old.Length - cursor);
                var removed = decoder.Count(field.Context + FieldContext.Run, old.Length - cursor - kept);
                var inserted = decoder.Blob(field.Context + FieldContext.Length);
                if (removed == 0 && inserted.Length == 0) throw RefusalException.Malformed();
                result.Write(old, cursor, kept);
                result.Write(inserted);
                cursor += kept + removed;
            }
            result.Write(old, cursor, old.Length - cursor);
            return result.ToArray();
        }

        private (Collection, History?[]) EditCollection(Field field, Collection old, History?[]? past, long heldUntil)
        {
            var isTyped = field.Type.Kind == Kind.TypedArray;
            var growth = isTyped ? decoder.Integer(field.Context + FieldContext.Word) : 0;
            var count = old.Items.Length;
            var isTaken = new bool[count];
            var items = new List<Value>();
            var histories = new List<History?>();
            long cursor = 0;

            long Take()
            {
                if (cursor >= count || isTaken[cursor]) throw RefusalException.Malformed();
                isTaken[cursor] = true;
                return cursor++;
            }
            void Add(Value item, History? history)
            {
                items.Add(item);
                histories.Add(history);
            }
            void Keep(long run)
            {
                for (; run > 0; run--)
                {
                    var index = Take();
                    Add(old.Items[index], past?[index]);
                }
            }

            var edit = ItemEdit.End;
            do
            {
                var lastEdit = edit;
                var offset = 2 * (int)lastEdit + (cursor == count ? 1 : 0);
                edit = (ItemEdit)decoder.Symbol(field.Context + FieldContext.Edit + offset);
                switch (edit)
                {
                    case ItemEdit.End:
                        break;
                    case ItemEdit.Update:
                        var index = Take();
                        var history = UpdateChild(past?[index] ?? new History(old.Items[index]), heldUntil);
                        Add(history.Value, history);
                        break;
                    case ItemEdit.Keep:
                        Keep(decoder.Count(field.Context + FieldContext.Run) + 1);
                        break;
                    case ItemEdit.Insert:
                        Add(NewItem(field, NearestItem(items, old.Items)), null);
                        break;
                    case ItemEdit.Jump when lastEdit != ItemEdit.Jump:
                        cursor += decoder.Integer(field.Context + FieldContext.Offset);
                        if (cursor < 0 || cursor >= count) throw RefusalException.Malformed();
                        decoder.Checkpoint();
                        break;
                    case ItemEdit.KeepRest:
                        Keep(count - cursor);
                        break;
                    default:
                        throw RefusalException.Malformed();
                }
            } while (edit is not (ItemEdit.End or ItemEdit.KeepRest));

            return (Collect(field, isTyped ? old.Length + growth : items.Count, items), histories.ToArray());
        }
    }
}
