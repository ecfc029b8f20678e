using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>
    /// Reusable memory for the answer to a batch: rows of ids, or pairs. A failed query leaves it empty.
    /// Threads may read it together, but not while it is filled or disposed.
    /// </summary>
    public sealed unsafe class Result : IDisposable
    {
        const string FloatDistances = "float distances", DoubleDistances = "double distances";

        NativeView view;
        bool isDouble;

        /// <param name="allocator">As in <see cref="IndexOptions.Allocator"/>.</param>
        public Result(IntPtr allocator = default)
        {
            IntPtr created;
            ClosebyException.ThrowIfFailed(Native.closeby_result_create(allocator, &created));
            Handle = new Handle(nameof(Result), created, Native.closeby_result_destroy);
        }

        /// <summary>The ids in all rows, or the number of pairs.</summary>
        public long Total => Live().view.Total;

        /// <summary>The first row that was asked for.</summary>
        public int FirstRow => Live().view.FirstRow;

        /// <summary>The rows that were asked for; 0 for pairs.</summary>
        public int RowCount => Live().view.RowCount;

        /// <summary>The stored pairs.</summary>
        public Entries<Pair> Pairs => Stored<Pair>(view.Ids, 0, PairCount(), "pairs");

        /// <summary>The distance of each pair, from a float index. Needs <see cref="Query.Distances"/>.</summary>
        public Entries<float> PairDistances => Stored<float>(view.Distances, 0, PairCount(), FloatDistances);

        /// <summary>The distance of each pair, from a double index. Needs <see cref="Query.Distances"/>.</summary>
        public Entries<double> PairDistances64 => Stored<double>(view.Distances64, 0, PairCount(), DoubleDistances);

        internal Handle Handle { get; }

        /// <summary>
        /// The ids for the item or query at this position of the input. A row not asked for is empty.
        /// </summary>
        public Entries<uint> this[int row] => Row<uint>(view.Ids, row, "ids");

        /// <summary>The length of a row, also after <see cref="Query.CountOnly"/>.</summary>
        public int CountOf(int row) => Locate(row, out uint _);

        /// <summary>The distances of a row, from a float index. Needs <see cref="Query.Distances"/>.</summary>
        public Entries<float> Distances(int row) => Row<float>(view.Distances, row, FloatDistances);

        /// <summary>The distances of a row, from a double index. Needs <see cref="Query.Distances"/>.</summary>
        public Entries<double> Distances64(int row) => Row<double>(view.Distances64, row, DoubleDistances);

        /// <summary>
        /// Copies the rows out, one after another. <paramref name="offsets"/> gets one position more than there
        /// are rows. Any buffer may be left out.
        /// </summary>
        public void CopyRows(
            Span<long> offsets, Span<uint> ids, Span<float> distances = default, Span<double> distances64 = default) =>
            Copy(0, offsets, ids, distances, distances64);

        /// <summary>Copies the rows out, each cut or padded to a width with uint.MaxValue and infinity.</summary>
        public void CopyRows(
            int width, Span<uint> ids, Span<float> distances = default, Span<double> distances64 = default)
        {
            if (width <= 0)
                throw new ArgumentOutOfRangeException(nameof(width), width, "The width must be at least 1.");
            Copy(width, default, ids, distances, distances64);
        }

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>Takes note of a query's outcome, so that reading a row needs no native call.</summary>
        internal void Finish(Status status, Precision precision)
        {
            NativeView fresh = default;
            Native.closeby_result_view(Handle.Pointer, &fresh);
            view = fresh;
            isDouble = precision == Precision.Double;
            ClosebyException.ThrowIfFailed(status, Native.closeby_result_message(Handle.Pointer));
        }

        Result Live()
        {
            Handle.ThrowIfDisposed();
            return this;
        }

        int Locate(int row, out uint start)
        {
            RequireRows();
            uint at = (uint)(Require.NotNegative(row, nameof(row)) - view.FirstRow);
            start = 0;
            if (at >= (uint)view.RowCount)
                return 0;
            start = view.Spans[2 * at];
            uint count = view.Spans[2 * at + 1];
            GC.KeepAlive(Handle);
            return (int)count;
        }

        Entries<T> Row<T>(void* column, int row, string what) where T : struct
        {
            int count = Locate(row, out uint start);
            return Stored<T>(column, start, count, what);
        }

        Entries<T> Stored<T>(void* column, uint start, long count, string what) where T : struct
        {
            if (count > 0 && column == null)
                throw NotStored(what);
            return new Entries<T>(Handle, (byte*)column + (long)start * Column<T>.ValueSize, count);
        }

        void RequireRows()
        {
            Handle.ThrowIfDisposed();
            if (view.RowCount == 0 && view.Total > 0)
                throw new InvalidOperationException("The result holds pairs, not rows.");
        }

        long PairCount()
        {
            Handle.ThrowIfDisposed();
            if (view.RowCount > 0)
                throw new InvalidOperationException("The result holds rows, not pairs.");
            return view.Total;
        }

        void Copy(int width, Span<long> offsets, Span<uint> ids, Span<float> distances, Span<double> distances64)
        {
            using (Handle.Read())
            {
                RequireRows();
                if (!distances.IsEmpty && isDouble)
                    throw NotStored(FloatDistances);
                if (!distances64.IsEmpty && !isDouble)
                    throw NotStored(DoubleDistances);

                long needed = width > 0 ? (long)width * view.RowCount : view.Total;
                Require.RoomOrNone(offsets.Length, view.RowCount + 1, nameof(offsets));
                Require.RoomOrNone(ids.Length, needed, nameof(ids));
                Require.RoomOrNone(distances.Length, needed, nameof(distances));
                Require.RoomOrNone(distances64.Length, needed, nameof(distances64));
                fixed (long* firstOffset = offsets)
                fixed (uint* firstId = ids)
                fixed (float* floats = distances)
                fixed (double* doubles = distances64)
                    ClosebyException.ThrowIfFailed(Native.closeby_result_copy(
                        Handle.Pointer, width, firstOffset, firstId, isDouble ? (void*)doubles : floats));
            }
        }

        static InvalidOperationException NotStored(string what) => new InvalidOperationException(
            $"The query stored no {what}. See Query.Distances, Query.CountOnly and the index's precision.");
    }
}
