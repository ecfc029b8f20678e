using System;
using System.Threading;

namespace Closeby.Interop
{
    /// <summary>
    /// Guards the life of a native object. Every call holds a lease, so a clash between threads is an
    /// exception, and the object outlives a Dispose until the last lease ends. SafeHandle would give
    /// the second of these alone.
    /// </summary>
    internal sealed class Handle : IDisposable
    {
        // The bits below Writing count the readers.
        const int Reading = 1, Writing = 1 << 29, Disposed = 1 << 30;

        readonly string owner;
        readonly Action<IntPtr> destroy;
        int state;

        public Handle(string owner, IntPtr pointer, Action<IntPtr> destroy)
        {
            this.owner = owner;
            this.destroy = destroy;
            Pointer = pointer;
        }

        ~Handle() => Close();

        public IntPtr Pointer { get; }

        /// <summary>Changes whenever memory that the object lent out may have gone.</summary>
        public int Version { get; private set; }

        public Lease Read() => Enter(Reading, Writing);

        public Lease Write()
        {
            Lease lease = Enter(Writing, ~0);
            Version++;
            return lease;
        }

        public void ThrowIfDisposed()
        {
            if ((state & Disposed) != 0)
                throw new ObjectDisposedException(owner);
        }

        public void Dispose()
        {
            Close();
            GC.SuppressFinalize(this);
        }

        Lease Enter(int share, int clashes)
        {
            while (true)
            {
                int seen = Volatile.Read(ref state);
                if ((seen & (Disposed | clashes)) != 0)
                {
                    ThrowIfDisposed();
                    throw new InvalidOperationException(
                        $"Another thread is using this {owner}, and it can be shared only while nothing changes it.");
                }
                if (Interlocked.CompareExchange(ref state, seen + share, seen) == seen)
                    return new Lease(this, share);
            }
        }

        void Close()
        {
            int seen;
            do
            {
                seen = Volatile.Read(ref state);
            } while (Interlocked.CompareExchange(ref state, seen | Disposed, seen) != seen);

            Version++;
            if (seen == 0)
                destroy(Pointer);
        }

        /// <summary>The right to use the object. The default value holds nothing.</summary>
        public readonly struct Lease : IDisposable
        {
            readonly Handle handle;
            readonly int share;

            public Lease(Handle handle, int share)
            {
                this.handle = handle;
                this.share = share;
            }

            public void Dispose()
            {
                if (handle != null && Interlocked.Add(ref handle.state, -share) == Disposed)
                    handle.destroy(handle.Pointer);
            }
        }
    }
}
