using Closeby.Interop;

namespace Closeby
{
    /// <summary>The filter and options of a query. The default finds everything. It is blittable.</summary>
    public struct Query
    {
        NativeFlags flags;
        uint skipId;
        double maxDistance;

        /// <summary>Find only items on one of these layers. In a pair, both must be. 0 means all.</summary>
        public uint Layers { get; set; }

        /// <summary>Once set, the item with this id is left out.</summary>
        public uint SkipId
        {
            get => skipId;
            set
            {
                skipId = value;
                Set(NativeFlags.SkipId, true);
            }
        }

        /// <summary>Nearest: find nothing farther. The default is infinity.</summary>
        public double MaxDistance
        {
            get => Has(NativeFlags.MaxDistance) ? maxDistance : double.PositiveInfinity;
            set
            {
                bool limited = value != double.PositiveInfinity;
                maxDistance = limited ? value : 0;
                Set(NativeFlags.MaxDistance, limited);
            }
        }

        /// <summary>Beams: stop at one hit, which need not be the closest.</summary>
        public bool AnyHit { get => Has(NativeFlags.AnyHit); set => Set(NativeFlags.AnyHit, value); }

        /// <summary>Batches: store distances too.</summary>
        public bool Distances { get => Has(NativeFlags.Distances); set => Set(NativeFlags.Distances, value); }

        /// <summary>Batches: store counts alone. No limit applies.</summary>
        public bool CountOnly { get => Has(NativeFlags.CountOnly); set => Set(NativeFlags.CountOnly, value); }

        /// <summary>Batches: the most entries to store. 0 means <see cref="Library.DefaultMaxEntries"/>.</summary>
        public uint MaxEntries { get; set; }

        /// <summary>Batches: the first row to answer, so that a huge answer can be streamed.</summary>
        public int FirstRow { get; set; }

        /// <summary>Batches: the number of rows to answer. 0 means the rest.</summary>
        public int RowCount { get; set; }

        /// <summary>Fills a zeroed query in place: a copy would cost a good part of a single query's time.</summary>
        internal unsafe void WriteTo(NativeQuery* native, NativeTrace* trace, uint* skipIds)
        {
            native->Layers = Layers;
            native->Flags = flags;
            native->SkipId = skipId;
            native->MaxEntries = MaxEntries;
            native->MaxDistance = maxDistance;
            native->SkipIds = skipIds;
            native->FirstRow = FirstRow;
            native->RowCount = RowCount;
            native->Trace = trace;
        }

        bool Has(NativeFlags flag) => (flags & flag) != 0;

        void Set(NativeFlags flag, bool on) => flags = on ? flags | flag : flags & ~flag;
    }
}
