using Unity.Collections;
using Unity.Jobs;
using UnityEngine;

namespace Closeby.Samples
{
    /// <summary>Queries from worker threads: the more an agent is hemmed in, the taller it stands.</summary>
#if CLOSEBY_BURST
    [Unity.Burst.BurstCompile]
#endif
    public struct PoseJob : IJobParallelFor
    {
        public IndexView World;
        public float Spacing;
        [ReadOnly] public NativeArray<Vector3> Positions;
        [WriteOnly] public NativeArray<Matrix4x4> Poses;

        public void Execute(int agent)
        {
            Vector3 position = Positions[agent];
            var others = new Query { SkipId = (uint)agent };

            // With no room for ids, a query only counts.
            Status status = World.Within(
                new Vec(position.x, position.z), 1.2f * Spacing, out int neighbours, default, default, others);
            float height = status == Status.Ok ? 1 + 0.25f * neighbours : 1;
            Poses[agent] = Matrix4x4.TRS(position, Quaternion.identity, new Vector3(0.7f, height, 0.7f) * Spacing);
        }
    }
}
