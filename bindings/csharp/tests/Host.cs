using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Closeby.Tests
{
    /// <summary>
    /// A native allocator and executor that count their use, and let a test act in the middle of a call.
    /// </summary>
    sealed class Host : IDisposable
    {
        readonly Delegate[] callbacks;
        long bytes;

        public Host()
        {
            callbacks =
                new Delegate[] { new AllocateCallback(Allocate), new ReleaseCallback(Release), new RunCallback(Run) };
            Allocator = Table(callbacks[0], callbacks[1]);
            Executor = Table(callbacks[2]);
        }

        delegate IntPtr AllocateCallback(IntPtr context, IntPtr size);

        delegate void ReleaseCallback(IntPtr context, IntPtr block, IntPtr size);

        delegate void RunCallback(IntPtr context, IntPtr task, IntPtr job, int count);

        delegate void TaskCallback(IntPtr job, int worker);

        public IntPtr Allocator { get; }
        public IntPtr Executor { get; }
        public long Bytes => Interlocked.Read(ref bytes);
        public int Allocations { get; private set; }
        public int Tasks { get; private set; }
        public bool IsExhausted { get; set; }
        public Action OnNextAllocation { get; set; }

        public void Dispose()
        {
            Marshal.FreeHGlobal(Allocator);
            Marshal.FreeHGlobal(Executor);
        }

        /// <summary>Function pointers, then a null context.</summary>
        static IntPtr Table(params Delegate[] functions)
        {
            IntPtr table = Marshal.AllocHGlobal((functions.Length + 1) * IntPtr.Size);
            for (int i = 0; i < functions.Length; i++)
                Marshal.WriteIntPtr(table, i * IntPtr.Size, Marshal.GetFunctionPointerForDelegate(functions[i]));
            Marshal.WriteIntPtr(table, functions.Length * IntPtr.Size, IntPtr.Zero);
            return table;
        }

        IntPtr Allocate(IntPtr context, IntPtr size)
        {
            Action action = OnNextAllocation;
            OnNextAllocation = null;
            action?.Invoke();
            if (IsExhausted)
                return IntPtr.Zero;
            Allocations++;
            Interlocked.Add(ref bytes, (long)size);
            return Marshal.AllocHGlobal(size);
        }

        void Release(IntPtr context, IntPtr block, IntPtr size)
        {
            Interlocked.Add(ref bytes, -(long)size);
            Marshal.FreeHGlobal(block);
        }

        void Run(IntPtr context, IntPtr task, IntPtr job, int count)
        {
            TaskCallback run = Marshal.GetDelegateForFunctionPointer<TaskCallback>(task);
            for (int worker = 0; worker < count; worker++, Tasks++)
                run(job, worker);
        }
    }
}
