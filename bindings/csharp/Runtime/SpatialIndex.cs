using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>
    /// Points, boxes or spheres, arranged to answer "what is near this?". Any number of threads may query it
    /// while none updates it; a call that breaks this rule throws <see cref="InvalidOperationException"/>.
    /// </summary>
    public sealed unsafe partial class SpatialIndex : IDisposable
    {
        // A hybrid's still part has a pointer of its own, and shares the rest with its owner.
        readonly IntPtr pointer;
        readonly Handle handle;
        readonly LifeToken life;
        readonly SpatialIndex still;

        /// <summary>Makes an empty index: 2D and float by default.</summary>
        public SpatialIndex(IndexOptions options = default)
        {
            NativeOptions native = options.ToNative();
            Handle.Lease pool = options.Pool != null ? options.Pool.Handle.Read() : default;
            IntPtr created;
            Status status = Native.closeby_index_create(&native, &created);
            if (status != Status.Ok)
                pool.Dispose();
            ClosebyException.ThrowIfFailed(status);

            pointer = created;
            Precision = options.Precision;
            life = LifeToken.Begin();
            handle = Own(pointer, life, pool);
            if (options.Structure == Structure.Hybrid)
                still = new SpatialIndex(this);
        }

        SpatialIndex(SpatialIndex hybrid)
        {
            pointer = Native.closeby_still(hybrid.pointer);
            handle = hybrid.handle;
            life = hybrid.life;
            Precision = hybrid.Precision;
        }

        /// <summary>The arithmetic that the index was made with.</summary>
        public Precision Precision { get; }

        /// <summary>
        /// The still part of a <see cref="Structure.Hybrid"/> index, which owns it. Updates to the hybrid go to its
        /// moving items, and its queries find both kinds. No id may be in both parts.
        /// </summary>
        public SpatialIndex Still
        {
            get
            {
                handle.ThrowIfDisposed();
                if (still == null)
                    throw new InvalidOperationException("Only an index made with Structure.Hybrid has a still part.");
                return still;
            }
        }

        /// <summary>The number of items.</summary>
        public int Count
        {
            get
            {
                using (handle.Read())
                    return Native.closeby_item_count(pointer);
            }
        }

        /// <summary>The number of rows, which includes those of absent and removed items.</summary>
        public int RowCount
        {
            get
            {
                using (handle.Read())
                    return Native.closeby_row_count(pointer);
            }
        }

        /// <summary>While this is set, queries add what they look at to it, and run on one thread at a time.</summary>
        public QueryTrace Trace { get; set; }

        /// <summary>A view for jobs. It stays valid across updates, until the index is disposed.</summary>
        public IndexView AsView()
        {
            handle.ThrowIfDisposed();
            return new IndexView(pointer, life, null);
        }

        /// <summary>Finds the row of the item with this id.</summary>
        public bool TryGetRow(uint id, out int row)
        {
            int found = 0;
            Status status;
            using (handle.Read())
                status = Native.closeby_find(pointer, id, &found);
            if (status != Status.UnknownId)
                ClosebyException.ThrowIfFailed(status);
            row = found;
            return status == Status.Ok;
        }

        /// <summary>
        /// Lists the items in spatial order. Frames are fastest when the caller's arrays are nearly in it. Each
        /// buffer has room for <see cref="Count"/> values, or is left out.
        /// </summary>
        public void GetOrder(Span<int> rows, Span<uint> ids = default)
        {
            using (handle.Read())
            {
                int count = Native.closeby_item_count(pointer);
                Require.RoomOrNone(rows.Length, count, nameof(rows));
                Require.RoomOrNone(ids.Length, count, nameof(ids));
                fixed (int* firstRow = rows)
                fixed (uint* firstId = ids)
                    ClosebyException.ThrowIfFailed(Native.closeby_order(pointer, firstRow, firstId));
            }
        }

        /// <summary>
        /// Lists a grid's occupied cells, all of a tree's cells (parents first), or a scan's one cell.
        /// </summary>
        /// <returns>The full number, which may be more than was stored.</returns>
        public long GetCells(Span<Cell> cells)
        {
            UIntPtr count;
            using (handle.Read())
            {
                fixed (Cell* first = cells)
                    ClosebyException.ThrowIfFailed(Native.closeby_cells(pointer, first, (UIntPtr)cells.Length, &count));
            }
            return (long)count;
        }

        /// <summary>All cells, in a new array.</summary>
        public Cell[] GetCells()
        {
            using (handle.Read())
            {
                var cells = new Cell[GetCells(default)];
                GetCells(cells);
                return cells;
            }
        }

        /// <summary>Takes time in proportion to the items.</summary>
        public Statistics GetStatistics()
        {
            Statistics statistics = default;
            using (handle.Read())
                ClosebyException.ThrowIfFailed(Native.closeby_index_stats(pointer, &statistics));
            return statistics;
        }

        /// <summary>
        /// Frees the native memory, after any call on another thread. On a still part it does nothing.
        /// </summary>
        public void Dispose()
        {
            if (pointer == handle.Pointer)
                handle.Dispose();
        }

        static Handle Own(IntPtr pointer, LifeToken life, Handle.Lease pool) =>
            new Handle(nameof(SpatialIndex), pointer, index =>
            {
                life.End();
                Native.closeby_index_destroy(index);
                pool.Dispose();
            });

        /// <summary>Holds the index, and its trace if it has one, for the length of a query.</summary>
        readonly struct Reading : IDisposable
        {
            readonly Handle.Lease index, trace;

            public Reading(SpatialIndex owner)
            {
                QueryTrace traced = owner.Trace;
                NativeTrace* native = traced != null ? traced.Pointer : null;
                Trace = native;
                View = new IndexView(owner.pointer, owner.life, native);
                index = owner.handle.Read();
                try
                {
                    trace = traced != null ? traced.Handle.Write() : default;
                }
                catch
                {
                    index.Dispose();
                    throw;
                }
            }

            public NativeTrace* Trace { get; }
            public IndexView View { get; }

            public void Dispose()
            {
                trace.Dispose();
                index.Dispose();
            }
        }
    }
}
