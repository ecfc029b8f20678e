using System;

namespace Closeby
{
    /// <summary>A position or direction on the index's own axes. On an XZ index, Y is the world's z.</summary>
    public readonly struct Vec : IEquatable<Vec>
    {
        /// <summary>A 2D index ignores <paramref name="z"/>.</summary>
        public Vec(double x, double y, double z = 0)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>The first axis.</summary>
        public double X { get; }

        /// <summary>The second axis.</summary>
        public double Y { get; }

        /// <summary>The third axis.</summary>
        public double Z { get; }

        /// <summary>Compares exactly.</summary>
        public static bool operator ==(Vec left, Vec right) => left.Equals(right);

        /// <summary>Compares exactly.</summary>
        public static bool operator !=(Vec left, Vec right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Vec other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Vec other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>The side of a plane where dot(normal, p) + offset is 0 or more.</summary>
    public readonly struct HalfSpace
    {
        /// <summary>The normal need not have length 1.</summary>
        public HalfSpace(Vec normal, double offset)
        {
            Normal = normal;
            Offset = offset;
        }

        /// <summary>Points inward.</summary>
        public Vec Normal { get; }

        /// <summary>The value of the expression at the origin.</summary>
        public double Offset { get; }
    }

    /// <summary>A field of view.</summary>
    public readonly struct Cone
    {
        /// <summary>The direction may have any length but 0.</summary>
        public Cone(Vec position, Vec direction, double cosine, double range)
        {
            Position = position;
            Direction = direction;
            Cosine = cosine;
            Range = range;
        }

        /// <summary>The apex.</summary>
        public Vec Position { get; }

        /// <summary>The axis.</summary>
        public Vec Direction { get; }

        /// <summary>Of half the opening angle, from -1 (all round) to 1.</summary>
        public double Cosine { get; }

        /// <summary>The farthest distance from the apex.</summary>
        public double Range { get; }
    }

    /// <summary>A ray or segment: the points origin + t * direction, for t from 0 to the length.</summary>
    public readonly struct Beam
    {
        /// <summary>With a direction of length 1, t is a distance.</summary>
        public Beam(Vec origin, Vec direction, double length = double.PositiveInfinity, double thickness = 0)
        {
            Origin = origin;
            Direction = direction;
            Length = length;
            Thickness = thickness;
        }

        /// <summary>Where t is 0.</summary>
        public Vec Origin { get; }

        /// <summary>The step from one whole t to the next.</summary>
        public Vec Direction { get; }

        /// <summary>The largest t.</summary>
        public double Length { get; }

        /// <summary>The radius of a ball that is swept along the beam.</summary>
        public double Thickness { get; }

        /// <summary>The segment on which t runs from 0 to 1.</summary>
        public static Beam Between(Vec start, Vec end, double thickness = 0) =>
            new Beam(start, new Vec(end.X - start.X, end.Y - start.Y, end.Z - start.Z), 1, thickness);
    }
}
