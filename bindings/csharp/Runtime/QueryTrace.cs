using System;
using System.Runtime.InteropServices;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>What queries looked at, added up while this is a <see cref="SpatialIndex.Trace"/>.</summary>
    public sealed unsafe class QueryTrace : IDisposable
    {
        /// <summary>Counts everything, and lists candidates and cells as far as these capacities allow.</summary>
        public QueryTrace(int candidateCapacity = 0, int cellCapacity = 0)
        {
            long candidateBytes =
                (long)Require.NotNegative(candidateCapacity, nameof(candidateCapacity)) * sizeof(uint);
            long cellBytes = (long)Require.NotNegative(cellCapacity, nameof(cellCapacity)) * sizeof(Cell);
            IntPtr block = Marshal.AllocHGlobal((IntPtr)(sizeof(NativeTrace) + cellBytes + candidateBytes));
            Handle = new Handle(nameof(QueryTrace), block, Marshal.FreeHGlobal);

            var cells = (Cell*)(Pointer + 1);
            *Pointer = new NativeTrace
            {
                Cells = cells,
                CellCapacity = (UIntPtr)cellCapacity,
                Candidates = (uint*)(cells + cellCapacity),
                CandidateCapacity = (UIntPtr)candidateCapacity,
            };
        }

        /// <summary>The items that were tested.</summary>
        public long CandidatesTested => Read().CandidatesTested;

        /// <summary>The cells that were visited.</summary>
        public long CellsVisited => Read().CellsVisited;

        /// <summary>The ids of the first items tested.</summary>
        public Entries<uint> Candidates
        {
            get
            {
                NativeTrace trace = Read();
                long count = Math.Min(trace.CandidatesTested, (long)trace.CandidateCapacity);
                return new Entries<uint>(Handle, trace.Candidates, count);
            }
        }

        /// <summary>The first cells visited.</summary>
        public Entries<Cell> Cells
        {
            get
            {
                NativeTrace trace = Read();
                return new Entries<Cell>(Handle, trace.Cells, Math.Min(trace.CellsVisited, (long)trace.CellCapacity));
            }
        }

        internal Handle Handle { get; }
        internal NativeTrace* Pointer => (NativeTrace*)Handle.Pointer;

        /// <summary>Starts again from nothing.</summary>
        public void Clear()
        {
            using (Handle.Write())
                Pointer->CandidatesTested = Pointer->CellsVisited = 0;
        }

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => Handle.Dispose();

        NativeTrace Read()
        {
            using (Handle.Read())
                return *Pointer;
        }
    }
}
