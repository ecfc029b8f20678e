using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>Remembers a frame's pairs, to tell which began and which ended in the next.</summary>
    public sealed unsafe class PairChanges : IDisposable
    {
        readonly Handle handle;

        /// <param name="allocator">As in <see cref="IndexOptions.Allocator"/>.</param>
        public PairChanges(IntPtr allocator = default)
        {
            IntPtr created;
            ClosebyException.ThrowIfFailed(Native.closeby_changes_create(allocator, &created));
            handle = new Handle(nameof(PairChanges), created, Native.closeby_changes_destroy);
        }

        /// <summary>The pairs that are new in the latest update, sorted.</summary>
        public Entries<Pair> Began => Read(began: true);

        /// <summary>The pairs that are gone in the latest update, sorted.</summary>
        public Entries<Pair> Ended => Read(began: false);

        /// <summary>Compares stored pairs with those of the previous update. Any other result is refused.</summary>
        public void Update(Result pairs)
        {
            using (Require.NotNull(pairs, nameof(pairs)).Handle.Read())
            using (handle.Write())
                ClosebyException.ThrowIfFailed(Native.closeby_changes_update(handle.Pointer, pairs.Handle.Pointer));
        }

        /// <summary>Frees the native memory.</summary>
        public void Dispose() => handle.Dispose();

        Entries<Pair> Read(bool began)
        {
            using (handle.Read())
            {
                UIntPtr count;
                Pair* pairs = began
                    ? Native.closeby_changes_began(handle.Pointer, &count)
                    : Native.closeby_changes_ended(handle.Pointer, &count);
                return new Entries<Pair>(handle, pairs, (long)count);
            }
        }
    }
}
