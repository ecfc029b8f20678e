using System;

namespace Closeby.Interop
{
    /// <summary>The checks that C cannot make, since it sees neither lengths nor signs.</summary>
    internal static class Require
    {
        public static T NotNull<T>(T value, string name) where T : class
        {
            if (value == null)
                throw new ArgumentNullException(name);
            return value;
        }

        public static int NotNegative(int value, string name)
        {
            if (value < 0)
                throw new ArgumentOutOfRangeException(name, value, "The value cannot be negative.");
            return value;
        }

        public static void Length(int length, long needed, string name)
        {
            if (length != needed)
                throw new ArgumentException($"{name} has {length} values, but needs {needed}.", name);
        }

        /// <summary>For input that may be left out.</summary>
        public static void LengthOrNone(int length, long needed, string name)
        {
            if (length != 0)
                Length(length, needed, name);
        }

        public static void Room(int length, long needed, string name)
        {
            if (length < needed)
                throw new ArgumentException($"{name} has room for {length} values, but needs {needed}.", name);
        }

        /// <summary>For output that may be left out.</summary>
        public static void RoomOrNone(int length, long needed, string name)
        {
            if (length != 0)
                Room(length, needed, name);
        }
    }
}
