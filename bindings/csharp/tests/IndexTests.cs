using System;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class IndexTests : Fixture
    {
        [Test]
        public void SingleItemsOfEveryShapeComeAndGo()
        {
            Func<Vec, Item>[] shapes =
            {
                Item.Point, at => Item.Box(at, new Vec(at.X + 1, at.Y + 1)), at => Item.Sphere(at, 1),
            };
            for (int shape = 0; shape < shapes.Length; shape++)
            {
                SpatialIndex index = Own(new SpatialIndex());
                index.Insert(uint.MaxValue, shapes[shape](new Vec(1, 1)).WithLayers(4));
                index.Move(uint.MaxValue, shapes[shape](new Vec(90, 80)));
                AssertIds(Near(index, new Vec(90, 80), 0, new Query { Layers = 4 }), uint.MaxValue);
                AssertIds(Near(index, new Vec(90, 80), 0, new Query { Layers = 1 }));
                Assert.AreEqual(shape == 0 ? 0 : 1, Near(index, new Vec(90.5, 80.5), 0).Length);
                Assert.AreEqual((Shape)shape, index.GetStatistics().Shape);
                index.Remove(uint.MaxValue);
                Assert.AreEqual(0, index.Count);
            }
        }

        [Test]
        public void RowsOutliveTheirItems()
        {
            SpatialIndex index = IndexOf(OnLine(0, 1, 2).WithIds(new uint[] { 30, 20, 10 }));
            index.Remove(new uint[] { 20 });
            Assert.AreEqual(2, index.Count);
            Assert.AreEqual(3, index.RowCount);
            Assert.IsFalse(index.TryGetRow(20, out int row));
            Assert.IsTrue(index.TryGetRow(10, out row));
            Assert.AreEqual(2, row);
        }

        [Test]
        public void ARefusedUpdateNamesItsRowAndChangesNothing()
        {
            SpatialIndex index = IndexOf(OnLine(5));
            StringAssert.Contains("row 1", AssertRefused(Status.NotFinite, () => index.Set(OnLine(0, float.NaN))));
            StringAssert.Contains("row 0", AssertRefused(Status.Range, () => index.Set(OnLine(3e30f))));
            AssertRefused(Status.DuplicateId, () => index.Insert(0, Item.Point(default)));
            AssertRefused(Status.UnknownId, () => index.Remove(new uint[] { 0, 8 }));
            AssertRefused(Status.Mismatch, () => index.Insert(1, Item.Sphere(default, 1)));
            AssertIds(Near(index, new Vec(5, 0), 0), 0);
            AssertRefused(Status.Argument, () => Own(new SpatialIndex(new IndexOptions { Dimensions = 4 })));
        }

        [Test]
        public void AHybridReportsPairsThatBeginAndEnd()
        {
            SpatialIndex world = Own(new SpatialIndex(new IndexOptions { Structure = Structure.Hybrid }));
            PairChanges changes = Own(new PairChanges());
            world.Still.Set(new Boxes(OnLine(0, 1).WithFirstId(100), OnLine(2, 5)));

            world.Set(OnLine(0.5f, 9));
            world.Pairs(0, Answer);
            changes.Update(Answer);
            AssertPairs(changes.Began, "(0, 100)");

            world.Set(OnLine(4, 4));
            world.Pairs(0, Answer);
            changes.Update(Answer);
            AssertPairs(changes.Began, "(0, 1) (0, 101) (1, 101)");
            AssertPairs(changes.Ended, "(0, 100)");

            world.AllWithin(0, Answer);
            Assert.Throws<ClosebyException>(() => changes.Update(Answer));
            Assert.Throws<InvalidOperationException>(() => world.Still.Still.Remove(0));
        }

        [Test]
        public void CellsAndStatisticsDescribeATree()
        {
            float[] x = { 2.5f, 13, 3.2f, 6, 2, 11.6f, 11.9f, 11.7f, 12, 11.8f };
            float[] y = { 2, 3.5f, 12.8f, 7, 9, 11.2f, 11.5f, 11.4f, 11.1f, 11.3f };
            SpatialIndex tree = IndexOf(Points.FromColumns(x, y), new IndexOptions
            {
                Structure = Structure.Tree,
                BoundsMax = new Vec(16, 16),
                Capacity = 2,
                MaxDepth = 4,
                Simd = Simd.Scalar,
            });
            Statistics statistics = tree.GetStatistics();
            Assert.AreEqual(Structure.Tree, statistics.Structure);
            Assert.AreEqual(Simd.Scalar, statistics.Simd);
            Assert.AreEqual(13, statistics.Leaves);
            Assert.AreEqual(4, statistics.Depth);
            Assert.IsNotEmpty(statistics.Reason);

            Cell[] cells = tree.GetCells();
            Assert.AreEqual(statistics.Nodes, cells.Length);
            Assert.AreEqual(statistics.Nodes, tree.GetCells(new Cell[1]));
            Assert.AreEqual(4, cells.Single(cell => cell.IsLeaf && cell.Min == new Vec(11, 11)).Count);
        }

        [Test]
        public void TheOrderListsEachItemOnce()
        {
            var options = new IndexOptions { Structure = Structure.Grid, CellSize = 2 };
            SpatialIndex grid = IndexOf(Flat(Scatter(300, 30)).WithFirstId(1000), options);
            var rows = new int[300];
            var ids = new uint[300];
            grid.GetOrder(rows, ids);
            CollectionAssert.AreEquivalent(Enumerable.Range(0, 300).ToArray(), rows);
            CollectionAssert.IsEmpty(rows.Where((row, i) => ids[i] != 1000 + row).ToArray());
            CollectionAssert.AreNotEqual(Enumerable.Range(0, 300).ToArray(), rows);
            Assert.AreEqual(2, grid.GetStatistics().CellSize);
        }

        [Test]
        public void PoolsAndExecutorsGiveTheSameAnswer()
        {
            Vector2[] points = Scatter(100000, 300);
            Host host = Own(new Host());
            IndexOf(Flat(points)).Pairs(1, Answer);
            Pair[] alone = Answer.Pairs.ToArray();

            IndexOf(Flat(points), new IndexOptions { Pool = Own(new WorkerPool(3)), Threads = 3 }).Pairs(1, Answer);
            Assert.IsTrue(alone.SequenceEqual(Answer.Pairs));
            IndexOf(Flat(points), new IndexOptions { Executor = host.Executor, Threads = 3 }).Pairs(1, Answer);
            Assert.IsTrue(alone.SequenceEqual(Answer.Pairs));
            Assert.Greater(host.Tasks, 0);
            Assert.That(Library.CoreCount, Is.InRange(1, Library.MaxThreads));
        }
    }
}
