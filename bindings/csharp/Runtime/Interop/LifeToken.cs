using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Closeby.Interop
{
    /// <summary>
    /// Tells unmanaged code whether an index still exists. It reads a native counter that goes up
    /// when the index ends. Counters are reused but never freed, so a stale token is safe to ask.
    /// </summary>
    internal readonly unsafe struct LifeToken
    {
        readonly ulong address;
        readonly long generation;

        LifeToken(long* counter)
        {
            address = (ulong)counter;
            generation = *counter;
        }

        public bool IsAlive => address != 0 && *(long*)address == generation;

        public static LifeToken Begin()
        {
            if (!Spare.Counters.TryDequeue(out IntPtr counter))
            {
                counter = Marshal.AllocHGlobal(sizeof(long));
                *(long*)counter = 0;
            }
            return new LifeToken((long*)counter);
        }

        public void End()
        {
            *(long*)address = generation + 1;
            Spare.Counters.Enqueue((IntPtr)(long*)address);
        }

        // In a class of its own, since Burst must evaluate the static fields of the types that it compiles.
        static class Spare
        {
            public static readonly ConcurrentQueue<IntPtr> Counters = new ConcurrentQueue<IntPtr>();
        }
    }
}
