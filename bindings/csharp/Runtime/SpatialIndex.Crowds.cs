using System;
using Closeby.Interop;

namespace Closeby
{
    public sealed unsafe partial class SpatialIndex
    {
        /// <summary>
        /// Writes a push for each row, away from its neighbours on <paramref name="layers"/> (0 means all) that
        /// are closer than <paramref name="radius"/>. For float indexes only.
        /// </summary>
        public void Separation(double radius, Points pushes, uint layers = 0)
        {
            using (handle.Read())
            {
                Require.Room(pushes.Count, Native.closeby_row_count(pointer), nameof(pushes));
                fixed (byte* x = pushes.X, y = pushes.Y, z = pushes.Z)
                {
                    NativeVectors output = pushes.ToOutput(x, y, z, nameof(pushes));
                    var query = new NativeQuery { Layers = layers };
                    ClosebyException.ThrowIfFailed(Native.closeby_separation(pointer, radius, &query, &output));
                }
            }
        }

        /// <summary>
        /// Moves a crowd on, and fills the index with the agents as they stood before the step. For float indexes only.
        /// </summary>
        public void CrowdStep(Crowd crowd, double seconds)
        {
            CheckLengths(crowd);
            Points positions = crowd.Positions, velocities = crowd.Velocities, goals = crowd.Goals;
            Values radius = crowd.Radius, speed = crowd.Speed;
            SpatialIndex obstacles = crowd.Obstacles;

            using (handle.Write())
            using (obstacles != null && obstacles.handle != handle ? obstacles.handle.Read() : default)
            {
                fixed (byte* x = positions.X, y = positions.Y, z = positions.Z,
                       velocityX = velocities.X, velocityY = velocities.Y, velocityZ = velocities.Z,
                       goalX = goals.X, goalY = goals.Y, goalZ = goals.Z,
                       radii = radius.Each, speeds = speed.Each)
                fixed (bool* isFixed = crowd.Fixed)
                fixed (uint* layers = crowd.Layers)
                {
                    var native = new NativeCrowd
                    {
                        Positions = positions.ToOutput(x, y, z, nameof(crowd.Positions)),
                        Velocities = velocities.ToOutput(velocityX, velocityY, velocityZ, nameof(crowd.Velocities)),
                        Count = (UIntPtr)positions.Count,
                        Radius = radius.ToNative(radii),
                        Speed = speed.ToNative(speeds),
                        Target = crowd.Target,
                        Goals = goals.ToNative(goalX, goalY, goalZ),
                        Fixed = isFixed,
                        Layers = layers,
                        Obstacles = obstacles != null ? obstacles.pointer : IntPtr.Zero,
                        ObstacleLayers = crowd.ObstacleLayers,
                        Seek = crowd.Seek,
                        NoSeparation = crowd.NoSeparation ? 1u : 0u,
                        FirstId = crowd.FirstId,
                    };
                    CheckUpdate(Native.closeby_crowd_step(pointer, &native, seconds));
                }
            }
        }

        static void CheckLengths(Crowd crowd)
        {
            int count = crowd.Positions.Count;
            crowd.Radius.RequireRows(count, nameof(crowd.Radius));
            crowd.Speed.RequireRows(count, nameof(crowd.Speed));
            if (crowd.Velocities.X.IsGiven)
                Require.Length(crowd.Velocities.Count, count, nameof(crowd.Velocities));
            if (crowd.Seek == Seek.Each || crowd.Seek == Seek.Velocity)
                Require.Length(crowd.Goals.Count, count, nameof(crowd.Goals));
            else if (crowd.Goals.X.IsGiven)
                throw new ArgumentException("Goals need Seek.Each or Seek.Velocity.", nameof(crowd));
            Require.LengthOrNone(crowd.Fixed.Length, count, nameof(crowd.Fixed));
            Require.LengthOrNone(crowd.Layers.Length, count, nameof(crowd.Layers));
            if (crowd.Positions.IsTagged)
                throw new ArgumentException("A crowd's ids and layers go in FirstId and Layers.", nameof(crowd));
        }
    }
}
