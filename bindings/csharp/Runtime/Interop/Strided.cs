using System;
using System.Runtime.InteropServices;

namespace Closeby.Interop
{
    /// <summary>A column without its type. It refers to the first value, so pinning it pins them all.</summary>
    internal readonly ref struct Strided
    {
        readonly ReadOnlySpan<byte> first;

        public Strided(ReadOnlySpan<byte> first, int count, int stride, bool writable)
        {
            this.first = first;
            Count = count;
            Stride = stride;
            Writable = writable;
        }

        public int Count { get; }
        public int Stride { get; }
        public bool Writable { get; }

        /// <summary>False for the default value, and true for an empty array.</summary>
        public bool IsGiven => Stride != 0;

        public ref byte GetPinnableReference() => ref MemoryMarshal.GetReference(first);

        /// <summary>The column that starts this many bytes into each value.</summary>
        public Strided Skip(int bytes) => Count == 0 ? this : new Strided(first.Slice(bytes), Count, Stride, Writable);
    }
}
