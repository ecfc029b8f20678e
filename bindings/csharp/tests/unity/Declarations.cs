// The signatures, from Unity's scripting reference, of what the horde sample uses. They let a compiler check
// the sample's use of closeby where there is no editor. Nothing here runs.
using System;

#pragma warning disable CS0626, CS0824 // Extern members with no library behind them.

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public static extern Vector2 operator *(Vector2 a, float d);
    }

    public struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 operator *(Vector3 a, float d);
    }

    public struct Quaternion { public static extern Quaternion identity { get; } }
    public struct Matrix4x4 { public static extern Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s); }
    public struct Bounds { public Vector3 min, max; }
    public struct RenderParams { public extern RenderParams(Material mat); }
    public struct Mathf { public static extern float Sqrt(float f); }

    public class Mesh { }
    public class Material { }
    public class Renderer { public extern Bounds bounds { get; } }
    public class Transform { public extern Vector3 position { get; } }
    public class MonoBehaviour { public extern Transform transform { get; } }
    public class Time { public static extern float deltaTime { get; } }
    public static class Random { public static extern Vector2 insideUnitCircle { get; } }
    public class TooltipAttribute : Attribute { public extern TooltipAttribute(string tooltip); }
    public class MinAttribute : Attribute { public extern MinAttribute(float min); }

    public class Graphics
    {
        public static extern void RenderMeshInstanced<T>(
            RenderParams rparams, Mesh mesh, int submeshIndex, Unity.Collections.NativeArray<T> instanceData,
            int instanceCount = -1, int startInstance = 0) where T : struct;
    }
}

namespace Unity.Collections
{
    public enum Allocator { Persistent }
    public class ReadOnlyAttribute : Attribute { }
    public class WriteOnlyAttribute : Attribute { }

    public struct NativeArray<T> where T : struct
    {
        public extern NativeArray(int length, Allocator allocator);
        public extern int Length { get; }
        public extern T this[int index] { get; set; }
        public extern Span<T> AsSpan();
        public extern void Dispose();
    }
}

namespace Unity.Jobs
{
    public interface IJobParallelFor { void Execute(int index); }
    public struct JobHandle { public extern void Complete(); }

    public static class IJobParallelForExtensions
    {
        public static extern JobHandle Schedule<T>(this T jobData, int arrayLength, int innerloopBatchCount)
            where T : struct, IJobParallelFor;
    }
}
