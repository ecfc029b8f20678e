using System;
using System.Runtime.CompilerServices;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>
    /// The single queries of a <see cref="SpatialIndex"/>, as a blittable struct for jobs. It uses no managed
    /// object, lock or callback, and returns a status, since Burst code cannot catch. After the index is
    /// disposed, that status is <see cref="Status.Disposed"/>. While a query runs, nothing may update or
    /// dispose the index, and something must refer to it.
    /// </summary>
    public readonly unsafe struct IndexView
    {
        // Addresses are kept as numbers, since Unity refuses to schedule a job that has pointer fields.
        readonly ulong index, trace;
        readonly LifeToken life;

        internal IndexView(IntPtr index, LifeToken life, NativeTrace* trace)
        {
            this.index = (ulong)(void*)index;
            this.trace = (ulong)trace;
            this.life = life;
        }

        enum Kind { Within, InBox, InPlanes, InCone, Nearest, Cast }

        /// <summary>False once the index is disposed, and for the default value.</summary>
        public bool IsValid => life.IsAlive;

        /// <inheritdoc cref="SpatialIndex.Within(Vec, double, Span{uint}, Span{double}, Query)"/>
        public Status Within(
            Vec center, double radius, out int count, Span<uint> ids, Span<double> distances = default,
            Query query = default) =>
            Ask(Kind.Within, &center, &radius, out count, ids, distances, ref query);

        /// <inheritdoc cref="SpatialIndex.InBox(Vec, Vec, Span{uint}, Query)"/>
        public Status InBox(Vec min, Vec max, out int count, Span<uint> ids, Query query = default) =>
            Ask(Kind.InBox, &min, &max, out count, ids, default, ref query);

        /// <inheritdoc cref="SpatialIndex.InPlanes(ReadOnlySpan{HalfSpace}, Span{uint}, Query)"/>
        public Status InPlanes(ReadOnlySpan<HalfSpace> planes, out int count, Span<uint> ids, Query query = default)
        {
            int planeCount = planes.Length;
            fixed (HalfSpace* first = planes)
                return Ask(Kind.InPlanes, first, &planeCount, out count, ids, default, ref query);
        }

        /// <inheritdoc cref="SpatialIndex.InCone(Cone, Span{uint}, Span{double}, Query)"/>
        public Status InCone(
            Cone cone, out int count, Span<uint> ids, Span<double> distances = default, Query query = default) =>
            Ask(Kind.InCone, &cone, null, out count, ids, distances, ref query);

        /// <inheritdoc cref="SpatialIndex.Nearest(Vec, Span{uint}, Span{double}, Query)"/>
        public Status Nearest(
            Vec center, out int count, Span<uint> ids, Span<double> distances, Query query = default) =>
            Ask(Kind.Nearest, &center, null, out count, ids, distances, ref query);

        /// <inheritdoc cref="SpatialIndex.Cast(Beam, Span{uint}, Span{double}, Query)"/>
        public Status Cast(Beam beam, out int count, Span<uint> ids, Span<double> distances, Query query = default) =>
            Ask(Kind.Cast, &beam, null, out count, ids, distances, ref query);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        Status Ask(
            Kind kind, void* shape, void* size, out int count, Span<uint> ids, Span<double> distances, ref Query query)
        {
            count = 0;
            if (!life.IsAlive)
                return Status.Disposed;
            if (distances.Length < ids.Length && (distances.Length > 0 || kind == Kind.Nearest || kind == Kind.Cast))
                return Status.ShortBuffer;

            fixed (uint* firstId = ids)
            fixed (double* firstDistance = distances)
            {
                NativeQuery options = default;
                query.WriteTo(&options, (NativeTrace*)trace, null);
                NativeHits hits = default;
                hits.Ids = firstId;
                hits.Distances = firstDistance;
                hits.Capacity = ids.Length;
                var status = (Status)Call(kind, (IntPtr)(void*)index, shape, size, &options, &hits);
                count = hits.Count;
                return status;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static int Call(Kind kind, IntPtr index, void* shape, void* size, NativeQuery* query, NativeHits* hits)
        {
            switch (kind)
            {
                case Kind.Within: return Native.closeby_within(index, shape, *(double*)size, query, hits);
                case Kind.InBox: return Native.closeby_in_box(index, shape, size, query, hits);
                case Kind.InPlanes: return Native.closeby_in_planes(index, shape, *(int*)size, query, hits);
                case Kind.InCone: return Native.closeby_in_cone(index, shape, query, hits);
                case Kind.Nearest: return Native.closeby_nearest(index, shape, query, hits);
                default: return Native.closeby_cast(index, shape, query, hits);
            }
        }
    }
}
