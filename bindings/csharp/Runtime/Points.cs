using System;
using Closeby.Interop;

namespace Closeby
{
    /// <summary>Positions in the caller's memory, used in place, and optionally their ids and layers.</summary>
    public unsafe ref struct Points
    {
        internal Strided X, Y, Z, Ids, Layers, Meets;
        bool isDouble;
        int tagStride;
        uint firstId;

        /// <summary>The number of positions.</summary>
        public int Count => X.Count;

        internal bool IsTagged => tagStride != 0 || firstId != 0;

        /// <summary>
        /// Refers to vectors of any type that is all floats or all doubles: Vector3, float3, double2.
        /// </summary>
        public static Points From<T>(Column<T> vectors, Axes axes) where T : struct
        {
            bool isDouble = VectorType<T>.IsDouble;
            if (!isDouble && !VectorType<T>.IsFloat)
                throw new ArgumentException(
                    $"{typeof(T).Name} is not all floats or all doubles. Pick its position with Column.Of.",
                    nameof(vectors));
            if (axes < Axes.XY || axes > Axes.XYZ)
                throw new ArgumentOutOfRangeException(nameof(axes));
            int size = isDouble ? sizeof(double) : sizeof(float);
            if (Column<T>.ValueSize < (axes == Axes.XY ? 2 : 3) * size)
                throw new ArgumentException($"{typeof(T).Name} has too few components for {axes}.", nameof(axes));

            var points = new Points { isDouble = isDouble, X = vectors.Raw };
            points.Y = vectors.Raw.Skip(axes == Axes.XZ ? 2 * size : size);
            if (axes == Axes.XYZ)
                points.Z = vectors.Raw.Skip(2 * size);
            return points;
        }

        /// <inheritdoc cref="From{T}(Column{T}, Axes)"/>
        public static Points From<T>(T[] vectors, Axes axes) where T : struct =>
            From((Column<T>)Require.NotNull(vectors, nameof(vectors)), axes);

        /// <inheritdoc cref="From{T}(Column{T}, Axes)"/>
        public static Points From<T>(Span<T> vectors, Axes axes) where T : struct => From((Column<T>)vectors, axes);

        /// <inheritdoc cref="From{T}(Column{T}, Axes)"/>
        public static Points From<T>(ReadOnlySpan<T> vectors, Axes axes) where T : struct =>
            From((Column<T>)vectors, axes);

        /// <summary>Refers to a column for each axis. All have the same length and stride.</summary>
        public static Points FromColumns(Column<float> x, Column<float> y, Column<float> z = default) =>
            FromColumns(x.Raw, y.Raw, z.Raw, false);

        /// <summary>Refers to a column for each axis. All have the same length and stride.</summary>
        public static Points FromColumns(Column<double> x, Column<double> y, Column<double> z = default) =>
            FromColumns(x.Raw, y.Raw, z.Raw, true);

        /// <summary>Gives the items distinct ids. By default, an item's id is its position in the input.</summary>
        public Points WithIds(Column<uint> ids)
        {
            Points points = TaggedLike(ids.Raw, nameof(ids));
            points.Ids = ids.Raw;
            return points;
        }

        /// <summary>Numbers the items from <paramref name="id"/> up.</summary>
        public Points WithFirstId(uint id)
        {
            Points points = this;
            points.firstId = id;
            return points;
        }

        /// <summary>Puts each item on the layers of a bit mask. An item with none is absent, and is not read.</summary>
        public Points WithLayers(Column<uint> layers)
        {
            Points points = TaggedLike(layers.Raw, nameof(layers));
            points.Layers = layers.Raw;
            return points;
        }

        /// <summary>Gives each item the layers that it meets. A pair needs each to meet a layer of the other.</summary>
        public Points WithMeets(Column<uint> meets)
        {
            Points points = TaggedLike(meets.Raw, nameof(meets));
            points.Meets = meets.Raw;
            return points;
        }

        internal NativePoints ToNative(
            void* x, void* y, void* z, void* ids = null, void* layers = null, void* meets = null)
        {
            var points = isDouble
                ? new NativePoints { X64 = x, Y64 = y, Z64 = z }
                : new NativePoints { X = x, Y = y, Z = z };
            points.Stride = (IntPtr)X.Stride;
            points.Count = (UIntPtr)Count;
            points.Ids = ids;
            points.Layers = layers;
            points.Meets = meets;
            points.TagStride = (IntPtr)tagStride;
            points.FirstId = firstId;
            return points;
        }

        internal NativeVectors ToOutput(void* x, void* y, void* z, string name)
        {
            if (isDouble)
                throw new ArgumentException($"{name} must be floats.", name);
            if (X.IsGiven && !(X.Writable && Y.Writable && (Z.Writable || !Z.IsGiven)))
                throw new ArgumentException($"{name} is written to, so it cannot be a ReadOnlySpan.", name);
            return new NativeVectors { X = x, Y = y, Z = z, Stride = (IntPtr)X.Stride };
        }

        static Points FromColumns(Strided x, Strided y, Strided z, bool isDouble)
        {
            Require.Length(y.Count, x.Count, nameof(y));
            if (z.IsGiven)
                Require.Length(z.Count, x.Count, nameof(z));
            if (y.Stride != x.Stride || (z.IsGiven && z.Stride != x.Stride))
                throw new ArgumentException("The columns of all axes must have the same stride.");
            return new Points { X = x, Y = y, Z = z, isDouble = isDouble };
        }

        Points TaggedLike(Strided tags, string name)
        {
            Require.Length(tags.Count, Count, name);
            if (tagStride != 0 && tagStride != tags.Stride)
                throw new ArgumentException(
                    "Ids, layers and meets must have the same stride: all arrays, or all fields of one struct.", name);
            Points points = this;
            points.tagStride = tags.Stride;
            return points;
        }
    }
}
