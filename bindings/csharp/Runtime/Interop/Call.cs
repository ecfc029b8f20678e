using System;

namespace Closeby.Interop
{
    /// <summary>
    /// The arguments of an update or batch. Lambdas take them from here, so none captures or allocates.
    /// </summary>
    internal unsafe struct Call
    {
        public IntPtr Index, Other, Result;
        public NativeQuery* Query;
        public void* Shapes;
        public UIntPtr Count;
        public double Radius;
        public int PerRow;
    }

    internal delegate Status NativeCall(Call call);

    /// <summary>Points, boxes or spheres on their way to C. The default value is none of them.</summary>
    internal readonly unsafe ref struct Shapes
    {
        readonly Shape? shape;
        readonly Points points, max;
        readonly Values radius;

        public Shapes(Shape shape, Points points, Points max = default, Values radius = default)
        {
            this.shape = shape;
            this.points = points;
            this.max = max;
            this.radius = radius;
        }

        public int Count => points.Count;

        /// <summary>Pins the caller's memory for the length of the call.</summary>
        public Status Pass(Call call, NativeCall native)
        {
            fixed (byte* x = points.X, y = points.Y, z = points.Z,
                   ids = points.Ids, layers = points.Layers, meets = points.Meets,
                   maxX = max.X, maxY = max.Y, maxZ = max.Z, radii = radius.Each)
            {
                NativePoints pinned = points.ToNative(x, y, z, ids, layers, meets);
                var boxes = new NativeBoxes { Min = pinned, Max = max.ToNative(maxX, maxY, maxZ) };
                var spheres = new NativeSpheres { Center = pinned, Radius = radius.ToNative(radii) };
                switch (shape)
                {
                    case Shape.Points: call.Shapes = &pinned; break;
                    case Shape.Boxes: call.Shapes = &boxes; break;
                    case Shape.Spheres: call.Shapes = &spheres; break;
                }
                return native(call);
            }
        }
    }
}
