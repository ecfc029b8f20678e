using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>How a call ended.</summary>
    public enum Status
    {
        /// <summary>From an <see cref="IndexView"/> only: there is less room for distances than for ids.</summary>
        ShortBuffer = -2,
        /// <summary>From an <see cref="IndexView"/> only: its index is gone.</summary>
        Disposed = -1,
        /// <summary>Success.</summary>
        Ok,
        /// <summary>Missing input, or an unknown option.</summary>
        Argument,
        /// <summary>Native memory ran out.</summary>
        Memory,
        /// <summary>NaN or infinity.</summary>
        NotFinite,
        /// <summary>Past <see cref="Library.MaxCoordinate"/>.</summary>
        Range,
        /// <summary>A negative radius, length, speed or time.</summary>
        Negative,
        /// <summary>A box whose min is above its max.</summary>
        InvertedBox,
        /// <summary>No item has the id.</summary>
        UnknownId,
        /// <summary>An item has the id already.</summary>
        DuplicateId,
        /// <summary>Past the limit on items, planes or threads.</summary>
        TooMany,
        /// <summary>The answer has more than <see cref="Query.MaxEntries"/> entries.</summary>
        TooLarge,
        /// <summary>The shape, dimension or precision is not that of the index.</summary>
        Mismatch,
        /// <summary>A thread could not start.</summary>
        Thread,
        /// <summary>A cone's direction is 0, or its cosine is not from -1 to 1.</summary>
        Cone,
    }

    /// <summary>The library refused a call, and left the index as it was.</summary>
    public sealed class ClosebyException : Exception
    {
        ClosebyException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of fault. The message names the row, if there is one.</summary>
        public Status Status { get; }

        internal static void ThrowIfFailed(Status status, IntPtr message = default)
        {
            if (status == Status.Ok)
                return;
            string text = Native.Text(message);
            throw new ClosebyException(
                status, string.IsNullOrEmpty(text) ? Native.Text(Native.closeby_status_text(status)) : text);
        }
    }
}
