using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>How to make a <see cref="SpatialIndex"/>. Zero means the default everywhere.</summary>
    public struct IndexOptions
    {
        /// <summary>2, the default, or 3.</summary>
        public int Dimensions { get; set; }

        /// <summary>Changes the speed and the order of answers, never the sets found.</summary>
        public Structure Structure { get; set; }

        /// <summary>The usual search distance: a hint, never a limit.</summary>
        public double Radius { get; set; }

        /// <summary>Float by default.</summary>
        public Precision Precision { get; set; }

        /// <summary>
        /// Workers for builds and batches. Above 1 with no pool or executor, the index starts its own.
        /// </summary>
        public int Threads { get; set; }

        /// <summary>Threads to share with other indexes.</summary>
        public WorkerPool Pool { get; set; }

        /// <summary>Grid: the default is the radius, or else follows the items' spacing.</summary>
        public double CellSize { get; set; }

        /// <summary>Tree: a cell that holds more splits.</summary>
        public int Capacity { get; set; }

        /// <summary>Tree: the root has depth 0. By default, cells split until positions are the same.</summary>
        public int MaxDepth { get; set; }

        /// <summary>Tree: no cell gets smaller.</summary>
        public double MinCellSize { get; set; }

        /// <summary>Tree: the lower corner of the root cell, which grows to hold any item.</summary>
        public Vec BoundsMin { get; set; }

        /// <summary>Tree: the upper corner of the root cell.</summary>
        public Vec BoundsMax { get; set; }

        /// <summary>Tree: where sized items are kept.</summary>
        public Straddle Straddle { get; set; }

        /// <summary>Use no instruction set that is later in the list.</summary>
        public Simd Simd { get; set; }

        /// <summary>The address of a <c>closeby_allocator</c>, for a host with its own native memory.</summary>
        public IntPtr Allocator { get; set; }

        /// <summary>The address of a <c>closeby_executor</c>, for a host with its own native job system.</summary>
        public IntPtr Executor { get; set; }

        internal NativeOptions ToNative()
        {
            if (Pool != null && Executor != IntPtr.Zero)
                throw new ArgumentException("An index takes a pool or an executor, not both.");
            return new NativeOptions
            {
                Dims = Dimensions,
                Structure = Structure,
                Radius = Radius,
                Precision = Precision,
                Threads = Require.NotNegative(Threads, nameof(Threads)),
                CellSize = CellSize,
                Capacity = Require.NotNegative(Capacity, nameof(Capacity)),
                MaxDepth = Require.NotNegative(MaxDepth, nameof(MaxDepth)),
                MinCellSize = MinCellSize,
                BoundsMin = BoundsMin,
                BoundsMax = BoundsMax,
                Straddle = Straddle,
                Simd = Simd,
                Allocator = Allocator,
                Executor = Pool != null ? Pool.Executor : Executor,
            };
        }
    }
}
