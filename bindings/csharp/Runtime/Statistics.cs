using System;
using Closeby.Interop;

#pragma warning disable CS0169, CS0649 // The library writes the private fields.

namespace Closeby
{
    /// <summary>A cell of a grid or tree, for debug drawing.</summary>
    public readonly struct Cell
    {
        /// <summary>The lower corner.</summary>
        public Vec Min { get; }

        /// <summary>The upper corner.</summary>
        public Vec Max { get; }

        /// <summary>The root has depth 0.</summary>
        public int Depth { get; }

        /// <summary>The items in this cell and the cells below it.</summary>
        public int Count { get; }

        /// <summary>Whether it is not split.</summary>
        public bool IsLeaf => leaf != 0;

        readonly uint leaf, reserved;
    }

    /// <summary>The state of an index. Of a hybrid, all but <see cref="Bytes"/> describes the moving part.</summary>
    public unsafe struct Statistics
    {
        /// <summary>The structure in use: grid, tree or scan.</summary>
        public Structure Structure { get; }

        /// <summary>The instruction set in use.</summary>
        public Simd Simd { get; }

        /// <summary>The shape of the items.</summary>
        public Shape Shape { get; }

        /// <summary>The number of items.</summary>
        public int Items { get; }

        /// <summary>All cells that <see cref="SpatialIndex.GetCells()"/> lists.</summary>
        public long Nodes { get; }

        /// <summary>The cells that are not split, empty ones too.</summary>
        public long Leaves { get; }

        /// <summary>The leaves that hold an item.</summary>
        public long OccupiedCells { get; }

        /// <summary>The mean number of items in an occupied leaf.</summary>
        public double MeanCell { get; }

        /// <summary>The most items in one leaf.</summary>
        public int LargestCell { get; }

        /// <summary>The depth of the deepest cell.</summary>
        public int Depth { get; }

        /// <summary>The cells split by updates since the latest Set.</summary>
        public long Splits { get; }

        /// <summary>The cells merged by updates since the latest Set.</summary>
        public long Merges { get; }

        /// <summary>All native memory held, scratch included.</summary>
        public long Bytes { get; }

        /// <summary>The side of a grid's cell.</summary>
        public double CellSize { get; }

        /// <summary>The most items that a tree's cell holds before it splits.</summary>
        public int Capacity { get; }

        /// <summary>The workers for builds and batches.</summary>
        public int Threads { get; }

        /// <summary>A sentence: why this structure.</summary>
        public string Reason => Native.Text(reason);

        readonly IntPtr reason;
        fixed ulong reserved[4];
    }
}
