using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>
    /// Native threads for several indexes to share. A caller that finds them busy does the work itself.
    /// </summary>
    public sealed class WorkerPool : IDisposable
    {
        /// <param name="threads">Includes the calling thread.</param>
        /// <param name="allocator">As in <see cref="IndexOptions.Allocator"/>.</param>
        public unsafe WorkerPool(int threads, IntPtr allocator = default)
        {
            IntPtr created;
            ClosebyException.ThrowIfFailed(
                Native.closeby_pool_create(allocator, Require.NotNegative(threads, nameof(threads)), &created));
            Handle = new Handle(nameof(WorkerPool), created, Native.closeby_pool_destroy);
            Executor = Native.closeby_pool_executor(created);
        }

        internal Handle Handle { get; }
        internal IntPtr Executor { get; }

        /// <summary>Ends the threads, as soon as every index that uses them is disposed too.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
