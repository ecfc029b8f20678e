// The structs of closeby.h that callers never see. A test holds each to the header, by name.
using System;

#pragma warning disable CS0649 // The library writes some of these fields, and reserved ones stay zero.

namespace Closeby.Interop
{
    internal unsafe struct NativeOptions
    {
        public int Dims;
        public Structure Structure;
        public double Radius;
        public Precision Precision;
        public int Threads;
        public double CellSize;
        public int Capacity, MaxDepth;
        public double MinCellSize;
        public Vec BoundsMin, BoundsMax;
        public Straddle Straddle;
        public Simd Simd;
        public IntPtr Allocator, Executor;
        public fixed ulong Reserved[4];
    }

    internal unsafe struct NativePoints
    {
        public void* X, Y, Z;
        public IntPtr Stride;
        public UIntPtr Count;
        public void* X64, Y64, Z64;
        public void* Ids, Layers, Meets;
        public IntPtr TagStride;
        public uint FirstId;
        public fixed uint Reserved[3];
    }

    internal unsafe struct NativeValues
    {
        public double All;
        public void* Each, Each64;
        public IntPtr Stride;
    }

    internal struct NativeBoxes
    {
        public NativePoints Min, Max;
    }

    internal struct NativeSpheres
    {
        public NativePoints Center;
        public NativeValues Radius;
    }

    internal unsafe struct NativeTrace
    {
        public long CandidatesTested, CellsVisited;
        public uint* Candidates;
        public UIntPtr CandidateCapacity;
        public Cell* Cells;
        public UIntPtr CellCapacity;
    }

    [Flags]
    internal enum NativeFlags
    {
        SkipId = 1,
        MaxDistance = 2,
        AnyHit = 4,
        Distances = 8,
        CountOnly = 16,
    }

    internal unsafe struct NativeQuery
    {
        public uint Layers;
        public NativeFlags Flags;
        public uint SkipId, MaxEntries;
        public double MaxDistance;
        public uint* SkipIds;
        public int FirstRow, RowCount;
        public NativeTrace* Trace;
        public fixed ulong Reserved[2];
    }

    internal unsafe struct NativeHits
    {
        public uint* Ids;
        public double* Distances;
        public int Capacity, Count;
    }

    internal unsafe struct NativeView
    {
        public uint* Spans, Ids;
        public float* Distances;
        public double* Distances64;
        public long Total, Extent;
        public int FirstRow, RowCount;
    }

    internal unsafe struct NativeVectors
    {
        public void* X, Y, Z;
        public IntPtr Stride;
    }

    internal unsafe struct NativeCrowd
    {
        public NativeVectors Positions, Velocities;
        public UIntPtr Count;
        public NativeValues Radius, Speed;
        public Vec Target;
        public NativePoints Goals;
        public bool* Fixed;
        public uint* Layers;
        public IntPtr Obstacles;
        public uint ObstacleLayers;
        public Seek Seek;
        public uint NoSeparation, FirstId;
        public fixed ulong Reserved[4];
    }
}
