using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>One number for all rows, or one for each. Numbers, arrays, spans and columns convert to it.</summary>
    public readonly unsafe ref struct Values
    {
        internal readonly Strided Each;
        readonly double all;
        readonly bool isDouble;

        Values(double all, Strided each, bool isDouble)
        {
            this.all = all;
            this.isDouble = isDouble;
            Each = each;
        }

        /// <summary>The same for all rows.</summary>
        public static implicit operator Values(double all) => new Values(all, default, false);

        /// <summary>One for each row.</summary>
        public static implicit operator Values(Column<float> each) => new Values(0, each.Raw, false);

        /// <summary>One for each row.</summary>
        public static implicit operator Values(float[] each) => (Column<float>)each;

        /// <summary>One for each row.</summary>
        public static implicit operator Values(Span<float> each) => (Column<float>)each;

        /// <summary>One for each row.</summary>
        public static implicit operator Values(ReadOnlySpan<float> each) => (Column<float>)each;

        /// <summary>One for each row.</summary>
        public static implicit operator Values(Column<double> each) => new Values(0, each.Raw, true);

        /// <summary>One for each row.</summary>
        public static implicit operator Values(double[] each) => (Column<double>)each;

        /// <summary>One for each row.</summary>
        public static implicit operator Values(Span<double> each) => (Column<double>)each;

        /// <summary>One for each row.</summary>
        public static implicit operator Values(ReadOnlySpan<double> each) => (Column<double>)each;

        internal void RequireRows(int rows, string name)
        {
            if (Each.IsGiven)
                Require.Length(Each.Count, rows, name);
        }

        internal NativeValues ToNative(void* each) => new NativeValues
        {
            All = all,
            Each = isDouble ? null : each,
            Each64 = isDouble ? each : null,
            Stride = (IntPtr)Each.Stride,
        };
    }
}
