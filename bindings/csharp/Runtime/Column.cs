using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>Picks a field of a struct: <c>(ref Enemy enemy) => ref enemy.Position</c>.</summary>
    public delegate ref TField Field<TItem, TField>(ref TItem item);

    /// <summary>Evenly spaced values in the caller's memory. Arrays and spans convert to it.</summary>
    public readonly ref struct Column<T> where T : struct
    {
        internal static readonly int ValueSize =
            RuntimeHelpers.IsReferenceOrContainsReferences<T>()
                ? 0 : MemoryMarshal.AsBytes(new Span<T>(new T[1])).Length;

        internal readonly Strided Raw;

        /// <summary>Values in unmanaged or pinned memory, <paramref name="stride"/> bytes apart.</summary>
        public unsafe Column(void* first, int count, int stride)
        {
            RequirePlainData();
            if (first == null && count != 0)
                throw new ArgumentNullException(nameof(first));
            if (Math.Abs((long)stride) < ValueSize)
                throw new ArgumentOutOfRangeException(nameof(stride), stride, $"A value takes {ValueSize} bytes.");
            Raw = new Strided(
                new ReadOnlySpan<byte>(first, ValueSize), Require.NotNegative(count, nameof(count)), stride, true);
        }

        internal Column(ref T first, int count, int stride, bool writable)
        {
            RequirePlainData();
            Raw = new Strided(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref first, 1)), count, stride, writable);
        }

        /// <summary>The number of values.</summary>
        public int Count => Raw.Count;

        /// <summary>Refers to the array.</summary>
        public static implicit operator Column<T>(T[] values) => new Span<T>(values);

        /// <summary>Refers to the span's memory.</summary>
        public static implicit operator Column<T>(Span<T> values) =>
            new Column<T>(ref MemoryMarshal.GetReference(values), values.Length, ValueSize, true);

        /// <summary>Refers to the span's memory, for reading only.</summary>
        public static implicit operator Column<T>(ReadOnlySpan<T> values) =>
            new Column<T>(ref MemoryMarshal.GetReference(values), values.Length, ValueSize, false);

        static void RequirePlainData()
        {
            if (ValueSize == 0)
                throw new ArgumentException(
                    $"{typeof(T).Name} holds references. Pick one of its fields with Column.Of.");
        }
    }

    /// <summary>Makes columns out of arrays of structs, with no copy.</summary>
    public static class Column
    {
        /// <summary>One field of each item. The items may hold references elsewhere.</summary>
        public static Column<TField> Of<TItem, TField>(TItem[] items, Field<TItem, TField> field)
            where TItem : struct where TField : struct =>
            Of(new Span<TItem>(Require.NotNull(items, nameof(items))), field);

        /// <summary>One field of each item.</summary>
        public static Column<TField> Of<TItem, TField>(Span<TItem> items, Field<TItem, TField> field)
            where TItem : struct where TField : struct => Select(items, field, true);

        /// <summary>One field of each item, for reading only.</summary>
        public static Column<TField> Of<TItem, TField>(ReadOnlySpan<TItem> items, Field<TItem, TField> field)
            where TItem : struct where TField : struct => Select(items, field, false);

        static unsafe Column<TField> Select<TItem, TField>(
            ReadOnlySpan<TItem> items, Field<TItem, TField> field, bool writable)
            where TItem : struct where TField : struct
        {
            Require.NotNull(field, nameof(field));

            // C# has no sizeof for a type parameter, so measure the step between two blank items.
            TItem[] blank = Blank<TItem>.Items;
            var near = new Column<TField>(ref field.Invoke(ref blank[0]), 0, 0, false);
            var far = new Column<TField>(ref field.Invoke(ref blank[1]), 0, 0, false);
            long stride;
            fixed (byte* from = near.Raw, to = far.Raw)
                stride = to - from;
            if (stride <= 0)
                throw new ArgumentException("The field must be part of the item that is passed in.", nameof(field));

            if (items.IsEmpty)
                return new Column<TField>(ref field.Invoke(ref blank[0]), 0, (int)stride, writable);
            return new Column<TField>(
                ref field.Invoke(ref MemoryMarshal.GetReference(items)), items.Length, (int)stride, writable);
        }

        static class Blank<T>
        {
            public static readonly T[] Items = new T[2];
        }
    }
}
