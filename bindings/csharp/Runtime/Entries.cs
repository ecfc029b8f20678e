using System;
using System.Collections;
using System.Collections.Generic;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>
    /// Part of an answer, read in place from native memory. Once its owner is reused or disposed, reading
    /// it throws, where a span would read freed memory.
    /// </summary>
    public readonly unsafe struct Entries<T> : IReadOnlyList<T> where T : struct
    {
        readonly Handle owner;
        readonly void* first;
        readonly int version;

        internal Entries(Handle owner, void* first, long count)
        {
            this.owner = owner;
            this.first = first;
            version = owner.Version;
            Count = checked((int)count);
        }

        /// <inheritdoc/>
        public int Count { get; }

        /// <inheritdoc/>
        public T this[int index]
        {
            get
            {
                T value = DangerousGetSpan()[index];
                GC.KeepAlive(owner);
                return value;
            }
        }

        /// <summary>
        /// The memory itself, with no further checks. Keep the owner alive and unchanged while using it.
        /// </summary>
        public ReadOnlySpan<T> DangerousGetSpan()
        {
            if (owner != null && owner.Version != version)
                ThrowStale();
            return new ReadOnlySpan<T>(first, Count);
        }

        /// <summary>Copies to the start of <paramref name="destination"/>.</summary>
        public void CopyTo(Span<T> destination)
        {
            DangerousGetSpan().CopyTo(destination);
            GC.KeepAlive(owner);
        }

        /// <summary>A copy to keep.</summary>
        public T[] ToArray()
        {
            var copy = new T[Count];
            CopyTo(copy);
            return copy;
        }

        /// <summary>Lets foreach run without garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        void ThrowStale()
        {
            owner.ThrowIfDisposed();
            throw new InvalidOperationException("These entries are from an earlier answer. Keep a copy with ToArray.");
        }

        /// <summary>Walks the entries in order.</summary>
        public struct Enumerator : IEnumerator<T>
        {
            readonly Entries<T> entries;
            int position;

            internal Enumerator(Entries<T> entries)
            {
                this.entries = entries;
                position = -1;
            }

            /// <inheritdoc/>
            public T Current => entries[position];

            object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++position < entries.Count;

            /// <inheritdoc/>
            public void Reset() => position = -1;

            /// <inheritdoc/>
            public void Dispose()
            {
            }
        }
    }
}
