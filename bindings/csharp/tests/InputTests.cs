using System;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class InputTests : Fixture
    {
        // 0 is near 1 on XY alone, near 2 on XZ alone, and near 3 in space.
        static readonly Vector3[] World =
        {
            new Vector3(0, 0, 0), new Vector3(0, 0.5f, 9), new Vector3(0, 9, 0.5f), new Vector3(0.5f, 0.5f, 0.5f),
        };

        [Test]
        public void VectorsAreReadOnTheChosenAxes()
        {
            AssertIds(Near(IndexOf(Points.From(World, Axes.XY)), default, 1), 0, 1, 3);
            AssertIds(Near(IndexOf(Points.From(World.AsSpan(), Axes.XZ)), default, 1), 0, 2, 3);
            var space = new IndexOptions { Dimensions = 3 };
            AssertIds(Near(IndexOf(Points.From(new ReadOnlySpan<Vector3>(World), Axes.XYZ), space), default, 1), 0, 3);
        }

        [Test]
        public void ASliceIsReadFromItsOwnStart() =>
            AssertIds(Near(IndexOf(Points.From(World.AsSpan(2, 1), Axes.XZ)), default, 1), 0);

        [Test]
        public void FieldsOfStructsAreReadInPlace()
        {
            Enemy[] enemies = World.Select((at, i) => new Enemy
            {
                IsAwake = true,
                Name = "orc",
                Position = at,
                Id = 70 + (uint)i,
                Layers = i == 3 ? 0u : 1u,
                Radius = i == 1 ? 8.5f : 0,
            }).ToArray();
            Points centers = Points.From(Column.Of(enemies, Enemy.PositionField), Axes.XZ)
                .WithIds(Column.Of(enemies, Enemy.IdField))
                .WithLayers(Column.Of(enemies, Enemy.LayersField));
            SpatialIndex index = IndexOf(centers);
            AssertIds(Near(index, default, 1), 70, 72);

            index.Set(new Spheres(centers, Column.Of(enemies, Enemy.RadiusField)));
            AssertIds(Near(index, default, 1), 70, 71, 72);
        }

        [Test]
        public unsafe void PointerAndStrideWorkInBothDirections()
        {
            fixed (Vector3* first = World)
            {
                var everyOther = new Column<Vector3>(first, 2, 2 * sizeof(Vector3));
                AssertIds(Near(IndexOf(Points.From(everyOther, Axes.XZ)), default, 1), 0, 1);
                var reversed = new Column<Vector3>(first + 3, 4, -sizeof(Vector3));
                AssertIds(Near(IndexOf(Points.From(reversed, Axes.XZ)), default, 1), 3, 1, 0);
            }
        }

        [Test]
        public void DoublesKeepTheirPrecision()
        {
            double[] x = { 1e9, 1e9 + 0.001, 1e9 + 0.003 };
            SpatialIndex index =
                IndexOf(Points.FromColumns(x, new double[3]), new IndexOptions { Precision = Precision.Double });
            index.Pairs(0.0015, Answer, new Query { Distances = true });
            AssertPairs(Answer.Pairs, "(0, 1)");
            Assert.AreEqual(x[1] - x[0], Answer.PairDistances64[0]);
            Assert.Throws<InvalidOperationException>(() => Answer.PairDistances.ToArray());
            AssertRefused(Status.Mismatch, () => IndexOf(Points.FromColumns(x, x)));
        }

        [Test]
        public void EmptyInputIsOrdinary()
        {
            SpatialIndex index = IndexOf(OnLine(1, 2));
            index.Set(Points.From(Column.Of(Array.Empty<Enemy>(), Enemy.PositionField), Axes.XZ));
            Assert.AreEqual(0, index.Count);
            index.Set(new Spheres(Points.From(default(Span<Vector2>), Axes.XY), Array.Empty<float>()));
            index.Remove(Array.Empty<uint>());
            index.Pairs(1, Answer, new Query { Distances = true });
            CollectionAssert.IsEmpty(Answer.Pairs);
            CollectionAssert.IsEmpty(Answer.PairDistances);
            index.Cast(Array.Empty<Beam>(), 1, Answer);
            Assert.AreEqual(0, Answer.RowCount);
            index.Separation(1, Flat());
            index.CrowdStep(
                new Crowd { Positions = Flat(), Goals = Flat(), Seek = Seek.Each, Radius = 1, Speed = 1 }, 0.1);
        }

        [Test]
        public void InputStaysPinnedWhileTheCollectorRuns()
        {
            Host host = Own(new Host());
            SpatialIndex index = Own(new SpatialIndex(new IndexOptions { Allocator = host.Allocator }));
            Vector2[] agents = Scatter(500, 30), calm = Scatter(500, 30);
            host.OnNextAllocation = () => GC.Collect(2, GCCollectionMode.Forced, true, true);
            index.CrowdStep(new Crowd { Positions = Flat(agents), Radius = 1, Speed = 1 }, 0.01);
            Assert.IsNull(host.OnNextAllocation);
            index.CrowdStep(new Crowd { Positions = Flat(calm), Radius = 1, Speed = 1 }, 0.01);
            CollectionAssert.AreEqual(calm, agents);
        }

        [Test]
        public void TheWrongNumberOfAxesIsRefused()
        {
            var space = new IndexOptions { Dimensions = 3 };
            TestDelegate tooMany = () => IndexOf(Points.From(World, Axes.XYZ));
            TestDelegate tooFew = () => IndexOf(OnLine(1), space);
            StringAssert.Contains("2D", Assert.Throws<ClosebyException>(tooMany).Message);
            StringAssert.Contains("3D", Assert.Throws<ClosebyException>(tooFew).Message);
        }

        [Test]
        public unsafe void InputThatCWouldOverrunIsRefused()
        {
            SpatialIndex index = IndexOf(OnLine(1, 2, 3));
            var enemies = new Enemy[2];
            TestDelegate[] calls =
            {
                () => Points.From((Vector2[])null, Axes.XY),
                () => Points.From(new Vector2[1], Axes.XZ),
                () => Points.From(new Vector3[1], (Axes)7),
                () => Points.From(new float[4], Axes.XY),
                () => Points.From(new Pair[1], Axes.XY),
                () => Points.From(enemies, Axes.XY),
                () => Points.FromColumns(new float[2], new float[1]),
                () => Points.FromColumns(new float[2], new float[2], new float[1]),
                () => Points.FromColumns(new float[2], Column.Of(enemies, Enemy.RadiusField)),
                () => Column.Of(enemies, Enemy.StaticField),
                () => Points.From(new Column<Vector2>(null, 1, 8), Axes.XY),
                () => Points.From(new Column<Vector2>(null, 0, 4), Axes.XY),
                () => OnLine(1, 2).WithIds(new uint[1]),
                () => OnLine(1, 2).WithLayers(Array.Empty<uint>()),
                () => OnLine(1, 2).WithMeets(new uint[2]).WithIds(Column.Of(enemies, Enemy.IdField)),
                () => index.Set(new Boxes(OnLine(1, 2), OnLine(3))),
                () => index.Set(new Spheres(OnLine(1, 2), new float[1])),
                () => index.Within(default, 1, new uint[2], new double[1]),
                () => index.Nearest(default, new uint[2], default),
                () => index.Within(new Spheres(OnLine(1, 2), 1), Answer, default, new uint[1]),
                () => index.InPlanes(new HalfSpace[5], 4, Answer),
                () => index.AllNearest(-1, Answer),
                () => index.AllWithin(1, null),
                () => index.AllWithin(1, Answer, new Query { FirstRow = -1 }),
                () => index.PairsWith(null, 1, Answer),
                () => index.GetOrder(new int[2]),
                () => index.Separation(1, Flat(new Vector2[2])),
                () => Own(new SpatialIndex(new IndexOptions { MaxDepth = -1 })),
            };
            for (int i = 0; i < calls.Length; i++)
                Assert.Catch<ArgumentException>(calls[i], $"call {i}");
        }
    }
}
