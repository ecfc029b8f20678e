using Closeby.Interop;

namespace Closeby
{
    /// <summary>The native library's version and limits.</summary>
    public static class Library
    {
        /// <summary>The largest coordinate, and the largest radius of a sphere.</summary>
        public const double MaxCoordinate = 1e18;

        /// <summary>The most items in an index, the most queries in a batch, and the largest k.</summary>
        public const int MaxItems = 1 << 28;

        /// <summary>The ids or pairs that a result stores, unless the query allows more.</summary>
        public const uint DefaultMaxEntries = 1u << 28;

        /// <summary>The most that <see cref="Query.MaxEntries"/> can allow.</summary>
        public const uint MaxEntries = 1u << 31;

        /// <summary>The most planes in a region.</summary>
        public const int MaxPlanes = 32;

        /// <summary>The most threads in a pool.</summary>
        public const int MaxThreads = 64;

        /// <summary>The version of the native library that was loaded.</summary>
        public static string Version => Native.Text(Native.closeby_version());

        /// <summary>The cores that this process may use, up to <see cref="MaxThreads"/>.</summary>
        public static int CoreCount => Native.closeby_core_count();
    }
}
