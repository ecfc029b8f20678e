using System;

namespace Closeby
{
    public sealed partial class SpatialIndex
    {
        /// <summary>
        /// Finds the items within a radius, boundary included, in no stated order. The count is the full number,
        /// which may be more than <paramref name="ids"/> has room for.
        /// </summary>
        public int Within(
            Vec center, double radius, Span<uint> ids, Span<double> distances = default, Query query = default)
        {
            using (var reading = new Reading(this))
                return Counted(reading.View.Within(center, radius, out int count, ids, distances, query), count);
        }

        /// <summary>Finds the items that touch a box. The count is the full number.</summary>
        public int InBox(Vec min, Vec max, Span<uint> ids, Query query = default)
        {
            using (var reading = new Reading(this))
                return Counted(reading.View.InBox(min, max, out int count, ids, query), count);
        }

        /// <summary>Finds the items that have some part inside each plane. The count is the full number.</summary>
        public int InPlanes(ReadOnlySpan<HalfSpace> planes, Span<uint> ids, Query query = default)
        {
            using (var reading = new Reading(this))
                return Counted(reading.View.InPlanes(planes, out int count, ids, query), count);
        }

        /// <summary>
        /// Finds the items that have some part within the range, and some part within the angle. The count is the
        /// full number.
        /// </summary>
        public int InCone(Cone cone, Span<uint> ids, Span<double> distances = default, Query query = default)
        {
            using (var reading = new Reading(this))
                return Counted(reading.View.InCone(cone, out int count, ids, distances, query), count);
        }

        /// <summary>
        /// Fills <paramref name="ids"/> with the nearest items, by distance and then id. The count is the number
        /// stored.
        /// </summary>
        public int Nearest(Vec center, Span<uint> ids, Span<double> distances, Query query = default)
        {
            using (var reading = new Reading(this))
                return Counted(reading.View.Nearest(center, out int count, ids, distances, query), count);
        }

        /// <summary>
        /// Fills <paramref name="ids"/> with the first items that a beam touches, and <paramref name="distances"/>
        /// with their t. Room for one gives the closest hit. The count is the number stored.
        /// </summary>
        public int Cast(Beam beam, Span<uint> ids, Span<double> distances, Query query = default)
        {
            using (var reading = new Reading(this))
                return Counted(reading.View.Cast(beam, out int count, ids, distances, query), count);
        }

        static int Counted(Status status, int count)
        {
            if (status == Status.ShortBuffer)
                throw new ArgumentException("There must be as much room for distances as for ids.");
            ClosebyException.ThrowIfFailed(status);
            return count;
        }
    }
}
