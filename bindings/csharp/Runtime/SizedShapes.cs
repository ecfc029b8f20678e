using Closeby.Interop;

namespace Closeby
{
    /// <summary>Boxes in the caller's memory.</summary>
    public readonly ref struct Boxes
    {
        /// <summary>The ids, layers and meets are those of <paramref name="min"/>.</summary>
        public Boxes(Points min, Points max)
        {
            Require.Length(max.Count, min.Count, nameof(max));
            Shapes = new Shapes(Shape.Boxes, min, max);
        }

        internal Shapes Shapes { get; }
    }

    /// <summary>Spheres, or circles in 2D, in the caller's memory.</summary>
    public readonly ref struct Spheres
    {
        /// <summary>The ids, layers and meets are those of <paramref name="centers"/>.</summary>
        public Spheres(Points centers, Values radius)
        {
            radius.RequireRows(centers.Count, nameof(radius));
            Shapes = new Shapes(Shape.Spheres, centers, radius: radius);
        }

        internal Shapes Shapes { get; }
    }
}
