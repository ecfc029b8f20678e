using System;

namespace Closeby
{
    /// <summary>The ids of two items.</summary>
    public readonly struct Pair : IEquatable<Pair>
    {
        /// <summary>Keeps the order given.</summary>
        public Pair(uint a, uint b)
        {
            A = a;
            B = b;
        }

        /// <summary>The smaller id or, between two indexes, the id in the first.</summary>
        public uint A { get; }

        /// <summary>The other id.</summary>
        public uint B { get; }

        /// <summary>Order matters.</summary>
        public static bool operator ==(Pair left, Pair right) => left.Equals(right);

        /// <summary>Order matters.</summary>
        public static bool operator !=(Pair left, Pair right) => !left.Equals(right);

        /// <summary>Allows <c>foreach (var (a, b) in result.Pairs)</c>.</summary>
        public void Deconstruct(out uint a, out uint b)
        {
            a = A;
            b = B;
        }

        /// <inheritdoc/>
        public bool Equals(Pair other) => A == other.A && B == other.B;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Pair other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(A, B);

        /// <inheritdoc/>
        public override string ToString() => $"({A}, {B})";
    }
}
