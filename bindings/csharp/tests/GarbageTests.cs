using System;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class GarbageTests : Fixture
    {
        const int Count = 2000;

        readonly Host host;
        readonly SpatialIndex world;
        readonly Result result;
        readonly PairChanges changes;
        readonly Enemy[] start =
            Scatter(Count, 40).Select(at => new Enemy { Position = new Vector3(at.X, 0, at.Y) }).ToArray();
        readonly Enemy[] enemies = new Enemy[Count];
        readonly Vector2[] spots = Scatter(8, 40, 2), pushes = new Vector2[Count + 8];
        readonly HalfSpace[] planes = { new HalfSpace(new Vec(-1, 0), 2) };
        readonly Cone[] cones = { new Cone(default, new Vec(1, 1), 0.5, 9) };
        readonly Beam[] beams = { new Beam(default, new Vec(1, 1), 9, 0.5) };
        readonly uint[] ids = new uint[Count];
        readonly double[] distances = new double[Count];
        readonly Cell[] cells = new Cell[8];
        double sum;

        public GarbageTests()
        {
            host = Own(new Host());
            world = Own(new SpatialIndex(
                new IndexOptions { Structure = Structure.Hybrid, Radius = 1, Allocator = host.Allocator }));
            world.Still.Set(new Spheres(Flat(spots).WithFirstId(9000), 2));
            result = Own(new Result(host.Allocator));
            changes = Own(new PairChanges(host.Allocator));
        }

        [Test]
        public void ASettledFrameAllocatesNothing()
        {
            for (int frame = 0; frame < 5; frame++)
                Frame();

            int nativeBefore = host.Allocations;
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < 20; frame++)
                Frame();
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;

            Assert.AreEqual(0, garbage);
            Assert.AreEqual(nativeBefore, host.Allocations);
            Assert.Greater(sum, 0);
        }

        [Test]
        public void TheMeterSeesOneSmallObject()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Assert.Greater(GC.GetAllocatedBytesForCurrentThread(), before);
        }

        void Frame()
        {
            start.CopyTo(enemies, 0);
            Points positions = Points.From(Column.Of(enemies, Enemy.PositionField), Axes.XZ);
            world.CrowdStep(
                new Crowd { Positions = positions, Radius = 1, Speed = 4, Target = new Vec(20, 20) }, 1.0 / 60);
            world.Set(positions);
            AskBatches();
            AskSingles();

            world.GetOrder(default, ids);
            world.Move(Flat(spots));
            world.Move(0, Item.Point(default));
            world.Remove(1);
            world.Insert(1, Item.Point(default));
            world.Separation(1, Flat(pushes));
            sum += world.GetStatistics().Bytes + world.GetCells(cells) + world.Count;
        }

        void AskBatches()
        {
            world.AllWithin(1, result, new Query { Distances = true });
            for (int row = 0; row < result.RowCount; row++)
            {
                foreach (uint id in result[row])
                    sum += id;
                foreach (float distance in result.Distances(row))
                    sum += distance;
            }
            world.AllNearest(1, result);
            result.CopyRows(1, ids);
            world.Pairs(1, result);
            changes.Update(result);
            foreach (Pair pair in result.Pairs)
                sum += pair.A + changes.Began.Count + changes.Ended.Count;
            world.PairsWith(world.Still, 1, result);
            world.Within(new Spheres(Flat(spots), 2), result);
            world.InBox(new Boxes(Flat(spots), Flat(spots)), result);
            world.Nearest(Flat(spots), 3, result);
            world.InPlanes(planes, 1, result);
            world.InCone(cones, result);
            world.Cast(beams, 0, result);
        }

        void AskSingles()
        {
            sum += world.Within(default, 5, ids, distances, new Query { SkipId = 3 });
            sum += world.InBox(default, new Vec(5, 5), ids);
            sum += world.InPlanes(planes, ids);
            sum += world.InCone(cones[0], ids);
            sum += world.Nearest(default, ids.AsSpan(0, 5), distances);
            sum += world.Cast(beams[0], ids, distances);
            world.AsView().Within(default, 5, out int count, ids);
            sum += count;
        }
    }
}
