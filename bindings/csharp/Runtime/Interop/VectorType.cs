using System;
using System.Linq;
using System.Reflection;

namespace Closeby.Interop
{
    /// <summary>What a caller's vector type is made of, found once for each type.</summary>
    internal static class VectorType<T> where T : struct
    {
        public static readonly bool IsFloat = IsMadeOf(typeof(T), typeof(float));
        public static readonly bool IsDouble = IsMadeOf(typeof(T), typeof(double));

        static bool IsMadeOf(Type type, Type scalar)
        {
            if (type.IsPrimitive || !type.IsValueType)
                return type == scalar;
            FieldInfo[] fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            return fields.Length > 0 && fields.All(field => IsMadeOf(field.FieldType, scalar));
        }
    }
}
