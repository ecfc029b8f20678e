using System;
using Closeby.Interop;

namespace Closeby
{
    public sealed unsafe partial class SpatialIndex
    {
        /// <summary>Gives each item a row: the other items within a radius.</summary>
        public void AllWithin(double radius, Result result, Query query = default) =>
            Batch(new Call { Radius = radius }, result, query,
                call => Native.closeby_all_within(call.Index, call.Radius, call.Query, call.Result));

        /// <summary>Gives each item a row: the <paramref name="k"/> nearest other items.</summary>
        public void AllNearest(int k, Result result, Query query = default) =>
            Batch(new Call { PerRow = Require.NotNegative(k, nameof(k)) }, result, query,
                call => Native.closeby_all_nearest(call.Index, call.PerRow, call.Query, call.Result));

        /// <summary>
        /// Finds each pair within a radius once. Radius 0 gives the items that overlap. A hybrid gives
        /// moving-moving and moving-still pairs.
        /// </summary>
        public void Pairs(double radius, Result result, Query query = default) =>
            Batch(new Call { Radius = radius }, result, query,
                call => Native.closeby_pairs(call.Index, call.Radius, call.Query, call.Result));

        /// <summary>Finds each pair of an item here, which comes first, and an item of another index.</summary>
        public void PairsWith(SpatialIndex other, double radius, Result result, Query query = default)
        {
            using (Require.NotNull(other, nameof(other)).handle.Read())
                Batch(new Call { Other = other.pointer, Radius = radius }, result, query,
                    call => Native.closeby_pairs_between(call.Index, call.Other, call.Radius, call.Query, call.Result));
        }

        /// <summary>Gives each sphere a row, as its single query would. Each may have an id to skip.</summary>
        public void Within(
            Spheres spheres, Result result, Query query = default, ReadOnlySpan<uint> skipIds = default) =>
            Batch(new Call { Count = (UIntPtr)spheres.Shapes.Count }, result, query,
                call => Native.closeby_batch_within(call.Index, call.Shapes, call.Query, call.Result),
                skipIds, spheres.Shapes);

        /// <summary>Gives each box a row, as its single query would. Each may have an id to skip.</summary>
        public void InBox(Boxes boxes, Result result, Query query = default, ReadOnlySpan<uint> skipIds = default) =>
            Batch(new Call { Count = (UIntPtr)boxes.Shapes.Count }, result, query,
                call => Native.closeby_batch_in_box(call.Index, call.Shapes, call.Query, call.Result),
                skipIds, boxes.Shapes);

        /// <summary>Gives each centre a row of its <paramref name="k"/> nearest. Each may have an id to skip.</summary>
        public void Nearest(
            Points centers, int k, Result result, Query query = default, ReadOnlySpan<uint> skipIds = default) =>
            Batch(new Call { Count = (UIntPtr)centers.Count, PerRow = Require.NotNegative(k, nameof(k)) },
                result, query,
                call => Native.closeby_batch_nearest(call.Index, call.Shapes, call.PerRow, call.Query, call.Result),
                skipIds, new Shapes(Shape.Points, centers));

        /// <summary>
        /// Gives a row to each region of <paramref name="planesEach"/> planes. Each may have an id to skip.
        /// </summary>
        public void InPlanes(
            ReadOnlySpan<HalfSpace> planes, int planesEach, Result result, Query query = default,
            ReadOnlySpan<uint> skipIds = default)
        {
            if (planesEach <= 0 || planes.Length % planesEach != 0)
                throw new ArgumentException(
                    $"{planes.Length} planes do not make regions of {planesEach}.", nameof(planesEach));
            var count = (UIntPtr)(planes.Length / planesEach);
            fixed (HalfSpace* first = planes)
                Batch(new Call { Shapes = first, Count = count, PerRow = planesEach }, result, query,
                    call => Native.closeby_batch_in_planes(
                        call.Index, call.Shapes, call.PerRow, call.Count, call.Query, call.Result),
                    skipIds);
        }

        /// <summary>Gives each cone a row, as its single query would. Each may have an id to skip.</summary>
        public void InCone(
            ReadOnlySpan<Cone> cones, Result result, Query query = default, ReadOnlySpan<uint> skipIds = default)
        {
            fixed (Cone* first = cones)
                Batch(new Call { Shapes = first, Count = (UIntPtr)cones.Length }, result, query,
                    call => Native.closeby_batch_in_cone(call.Index, call.Shapes, call.Count, call.Query, call.Result),
                    skipIds);
        }

        /// <summary>
        /// Gives each beam a row of hits in order. <paramref name="maxHits"/> is 1 for the closest, and 0 for all.
        /// Each may have an id to skip.
        /// </summary>
        public void Cast(
            ReadOnlySpan<Beam> beams, int maxHits, Result result, Query query = default,
            ReadOnlySpan<uint> skipIds = default)
        {
            Require.NotNegative(maxHits, nameof(maxHits));
            fixed (Beam* first = beams)
                Batch(new Call { Shapes = first, Count = (UIntPtr)beams.Length, PerRow = maxHits }, result, query,
                    call => Native.closeby_batch_cast(
                        call.Index, call.Shapes, call.Count, call.PerRow, call.Query, call.Result),
                    skipIds);
        }

        void Batch(
            Call call, Result result, Query query, NativeCall native, ReadOnlySpan<uint> skipIds = default,
            Shapes shapes = default)
        {
            Require.NotNull(result, nameof(result));
            Require.NotNegative(query.FirstRow, nameof(query.FirstRow));
            Require.NotNegative(query.RowCount, nameof(query.RowCount));
            Require.LengthOrNone(skipIds.Length, (long)call.Count, nameof(skipIds));

            using (var reading = new Reading(this))
            using (result.Handle.Write())
            {
                fixed (uint* firstSkipId = skipIds)
                {
                    NativeQuery options = default;
                    query.WriteTo(&options, reading.Trace, firstSkipId);
                    call.Index = pointer;
                    call.Query = &options;
                    call.Result = result.Handle.Pointer;
                    result.Finish(shapes.Pass(call, native), Precision);
                }
            }
        }
    }
}
