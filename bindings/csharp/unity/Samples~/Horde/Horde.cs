using System;
using Unity.Collections;
using Unity.Jobs;
using UnityEngine;

namespace Closeby.Samples
{
    /// <summary>
    /// Agents on the ground chase this object round walls. Add it to an object, choose a mesh and a material
    /// with GPU instancing, press Play and drag the object about.
    /// </summary>
    public sealed class Horde : MonoBehaviour
    {
        // The most that Graphics.RenderMeshInstanced takes at once with any shader.
        const int DrawBatch = 511;

        public Mesh mesh;
        public Material material;
        [Tooltip("The bounding box of each is an obstacle.")]
        public Renderer[] walls = Array.Empty<Renderer>();
        [Min(1)] public int count = 10000;
        [Min(0.01f)] public float spacing = 1;
        [Min(0)] public float speed = 4;

        SpatialIndex world;
        NativeArray<Vector3> positions;
        NativeArray<Matrix4x4> poses;

        void OnEnable()
        {
            world = new SpatialIndex(new IndexOptions { Structure = Structure.Hybrid, Radius = spacing });
            positions = new NativeArray<Vector3>(count, Allocator.Persistent);
            poses = new NativeArray<Matrix4x4>(count, Allocator.Persistent);
            for (int i = 0; i < count; i++)
            {
                Vector2 spot = UnityEngine.Random.insideUnitCircle * (spacing * Mathf.Sqrt(count));
                positions[i] = new Vector3(spot.x, 0, spot.y);
            }

            // Agents take the ids from 0, so the walls' ids follow theirs.
            Points min = Points.From(Array.ConvertAll(walls, wall => wall.bounds.min), Axes.XZ);
            Points max = Points.From(Array.ConvertAll(walls, wall => wall.bounds.max), Axes.XZ);
            world.Still.Set(new Boxes(min.WithFirstId((uint)count), max));
        }

        void Update()
        {
            Vector3 target = transform.position;
            world.CrowdStep(new Crowd
            {
                Positions = Points.From(positions.AsSpan(), Axes.XZ),
                Target = new Vec(target.x, target.z),
                Radius = spacing,
                Speed = speed,
            }, Time.deltaTime);

            // The job must end before the next step changes the index.
            var job = new PoseJob { World = world.AsView(), Positions = positions, Poses = poses, Spacing = spacing };
            job.Schedule(positions.Length, 256).Complete();

            var look = new RenderParams(material);
            for (int first = 0; first < poses.Length; first += DrawBatch)
                Graphics.RenderMeshInstanced(look, mesh, 0, poses, Math.Min(DrawBatch, poses.Length - first), first);
        }

        void OnDisable()
        {
            world.Dispose();
            positions.Dispose();
            poses.Dispose();
        }
    }
}
