using System;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class QueryTests : Fixture
    {
        static readonly Vec East = new Vec(1, 0), West = new Vec(-1, 0);
        static readonly Query WithDistances = new Query { Distances = true };

        readonly SpatialIndex line;
        readonly uint[] ids = new uint[8];
        readonly double[] distances = new double[8];

        public QueryTests() => line = IndexOf(OnLine(0, 1, 3, 7).WithLayers(new uint[] { 1, 2, 1, 2 }));

        [Test]
        public void NeighboursAreThoseThatALoopFinds()
        {
            Vector2[] points = Scatter(500, 20);
            foreach (Structure structure in Structures)
            {
                IndexOf(Flat(points), new IndexOptions { Structure = structure, Radius = 1 }).AllWithin(1, Answer);
                Assert.AreEqual(points.Length, Answer.RowCount);
                for (int row = 0; row < points.Length; row++)
                {
                    AssertIds(Answer[row], Enumerable.Range(0, points.Length)
                        .Where(other => other != row && Vector2.Distance(points[row], points[other]) <= 1)
                        .Select(other => (uint)other).ToArray());
                }
            }
        }

        [Test]
        public void SingleQueriesFindTheirRegions()
        {
            AssertIds(ids.Take(line.Within(new Vec(2, 0), 1, ids, distances)), 1, 2);
            CollectionAssert.AreEqual(new[] { 1.0, 1.0 }, distances.Take(2).ToArray());
            AssertIds(ids.Take(line.InBox(new Vec(3, -1), new Vec(7, 1), ids)), 2, 3);
            AssertIds(ids.Take(line.InPlanes(new[] { new HalfSpace(East, -1), new HalfSpace(West, 4) }, ids)), 1, 2);
            AssertIds(ids.Take(line.InCone(new Cone(new Vec(2.5, 0), West, 0.5, 2), ids, distances)), 1);
            Assert.AreEqual(1.5, distances[0]);
        }

        [Test]
        public void NearestAndCastComeInOrder()
        {
            Assert.AreEqual(4, line.Nearest(new Vec(4, 0), ids, distances));
            CollectionAssert.AreEqual(new uint[] { 2, 1, 3, 0 }, ids.Take(4).ToArray());
            CollectionAssert.AreEqual(new double[] { 1, 3, 3, 4 }, distances.Take(4).ToArray());

            Assert.AreEqual(2, line.Cast(Beam.Between(new Vec(4.5, 0), new Vec(0.75, 0), 0.125), ids, distances));
            CollectionAssert.AreEqual(new uint[] { 2, 1 }, ids.Take(2).ToArray());
            Assert.AreEqual(1, line.Cast(new Beam(new Vec(9, 0), West, thickness: 0.5), ids.AsSpan(0, 1), distances));
            Assert.AreEqual(1.5, distances[0], 1e-6);
            var anyHit = new Query { AnyHit = true };
            Assert.AreEqual(1, line.Cast(new Beam(new Vec(9, 0), West, thickness: 0.5), ids, distances, anyHit));
        }

        [Test]
        public void ASmallBufferGetsTheFullCountAndNoOverrun()
        {
            ids[1] = 99;
            Assert.AreEqual(4, line.Within(default, 9, ids.AsSpan(0, 1)));
            Assert.AreEqual(99, ids[1]);
        }

        [Test]
        public void FiltersApply()
        {
            AssertIds(Near(line, default, 9, new Query { Layers = 2 }), 1, 3);
            AssertIds(Near(line, default, 9, new Query { SkipId = 0 }), 1, 2, 3);
            Assert.AreEqual(3, line.Nearest(default, ids, distances, new Query { MaxDistance = 3 }));
            Assert.AreEqual(1, line.Nearest(default, ids, distances, new Query { MaxDistance = 0 }));
            Assert.AreEqual(
                4, line.Nearest(default, ids, distances, new Query { MaxDistance = double.PositiveInfinity }));

            IndexOf(OnLine(0, 0, 0).WithLayers(new uint[] { 1, 1, 2 }).WithMeets(new uint[] { 2, 2, 1 }))
                .Pairs(1, Answer);
            AssertPairs(Answer.Pairs, "(0, 2) (1, 2)");
        }

        [Test]
        public void BatchesGiveARowForEachShape()
        {
            uint[] skipIds = { 1, 9 };
            line.Within(new Spheres(OnLine(0, 5), new float[] { 3, 2 }), Answer, default, skipIds);
            AssertRows("0 2", "2 3");
            line.InBox(new Boxes(OnLine(0, 6), OnLine(1, 8)), Answer, default, skipIds);
            AssertRows("0", "3");
            line.Nearest(OnLine(1, 6), 2, Answer, default, skipIds);
            AssertRows("0 2", "2 3");
            HalfSpace[] planes =
            {
                new HalfSpace(East, -1), new HalfSpace(West, 4), new HalfSpace(East, -5), new HalfSpace(West, 9),
            };
            line.InPlanes(planes, 2, Answer, default, skipIds);
            AssertRows("2", "3");
            line.InCone(new[] { new Cone(East, East, 0.5, 3), new Cone(East, West, 0.5, 3) }, Answer, default, skipIds);
            AssertRows("2", "0 1");
            Beam[] beams = { new Beam(East, East, 9, 0.1), new Beam(new Vec(9, 0), West, 3, 0.1) };
            line.Cast(beams, 0, Answer, default, skipIds);
            AssertRows("2 3", "3");
            line.Cast(beams, 1, Answer);
            AssertRows("1", "3");
        }

        [Test]
        public void PairsBetweenIndexesKeepTheirSides()
        {
            IndexOf(OnLine(6.5f).WithFirstId(50)).PairsWith(line, 1, Answer, WithDistances);
            AssertPairs(Answer.Pairs, "(50, 3)");
            Assert.AreEqual(0.5, Answer.PairDistances[0]);
        }

        [Test]
        public void RowsCanBeStreamed()
        {
            line.AllNearest(1, Answer, new Query { FirstRow = 2, RowCount = 1, Distances = true });
            Assert.AreEqual(2, Answer.FirstRow);
            Assert.AreEqual(1, Answer.RowCount);
            AssertIds(Answer[2], 1);
            Assert.AreEqual(2, Answer.Distances(2)[0]);
            CollectionAssert.IsEmpty(Answer[1]);
            CollectionAssert.IsEmpty(Answer[3]);
            Assert.Throws<IndexOutOfRangeException>(() => ids[0] = Answer[2][1]);
        }

        [Test]
        public void CountsGoPastWhatCanBeStored()
        {
            line.AllWithin(3, Answer, new Query { CountOnly = true });
            Assert.AreEqual(6, Answer.Total);
            Assert.AreEqual(2, Answer.CountOf(1));
            Assert.Throws<InvalidOperationException>(() => Answer[1].ToArray());

            IndexOf(Flat(new Vector2[65537])).Pairs(1, Answer, new Query { CountOnly = true });
            Assert.AreEqual(2147516416, Answer.Total);
            Assert.Throws<InvalidOperationException>(() => Answer.Pairs.ToArray());

            AssertRefused(Status.TooLarge, () => line.Pairs(9, Answer, new Query { MaxEntries = 5 }));
            Assert.AreEqual(0, Answer.Total);
        }

        [Test]
        public void RowsCanBeCopiedOut()
        {
            line.AllWithin(1, Answer, WithDistances);
            var offsets = new long[5];
            var floats = new float[4];
            Answer.CopyRows(offsets, ids);
            CollectionAssert.AreEqual(new long[] { 0, 1, 2, 2, 2 }, offsets);
            CollectionAssert.AreEqual(new uint[] { 1, 0 }, ids.Take(2).ToArray());
            Answer.CopyRows(1, ids, floats);
            CollectionAssert.AreEqual(new[] { 1u, 0u, uint.MaxValue, uint.MaxValue }, ids.Take(4).ToArray());
            CollectionAssert.AreEqual(new[] { 1, 1, float.PositiveInfinity, float.PositiveInfinity }, floats);

            Assert.Throws<ArgumentException>(() => Answer.CopyRows(3, ids));
            Assert.Throws<ArgumentException>(() => Answer.CopyRows(new long[4], ids));
            Assert.Throws<InvalidOperationException>(() => Answer.CopyRows(1, ids, distances64: distances));

            IndexOf(OnLine(0, 2), new IndexOptions { Precision = Precision.Double })
                .AllNearest(1, Answer, WithDistances);
            Answer.CopyRows(1, ids, distances64: distances);
            Assert.AreEqual(2, distances[1]);
            Assert.Throws<InvalidOperationException>(() => Answer.CopyRows(1, ids, floats));
        }

        [Test]
        public void AskingForWhatWasNotStoredIsAnError()
        {
            line.AllWithin(1, Answer);
            Assert.Throws<InvalidOperationException>(() => Answer.Distances(0));
            Assert.Throws<InvalidOperationException>(() => Answer.Pairs.ToArray());
            line.Pairs(1, Answer);
            Assert.Throws<InvalidOperationException>(() => Answer.PairDistances.ToArray());
            Assert.Throws<InvalidOperationException>(() => Answer.CopyRows(1, ids));
            Assert.Throws<InvalidOperationException>(() => Answer[0].ToArray());
            Assert.Throws<InvalidOperationException>(() => Answer.CountOf(0));
        }

        [Test]
        public void ARefusedQueryCarriesItsStatusAndRow()
        {
            AssertRefused(Status.Negative, () => line.Within(default, -1, ids));
            AssertRefused(Status.InvertedBox, () => line.InBox(East, West, ids));
            StringAssert.Contains("row 1",
                AssertRefused(Status.NotFinite, () => line.Nearest(OnLine(0, float.NaN), 1, Answer)));
        }

        [Test]
        public void ATraceRecordsWhatWasTested()
        {
            SpatialIndex scan = IndexOf(OnLine(0, 1, 3), new IndexOptions { Structure = Structure.Scan });
            QueryTrace trace = scan.Trace = Own(new QueryTrace(4, 1));
            scan.Within(default, 1, ids);
            AssertIds(trace.Candidates, 0, 1, 2);
            Assert.AreEqual(3, trace.Cells.Single().Count);
            scan.Within(new Spheres(OnLine(0), 1), Answer);
            Assert.AreEqual(6, trace.CandidatesTested);
            Assert.AreEqual(2, trace.CellsVisited);
            Assert.AreEqual(4, trace.Candidates.Count);

            trace.Clear();
            scan.Trace = null;
            scan.Within(default, 1, ids);
            Assert.AreEqual(0, trace.CandidatesTested);
        }

        void AssertRows(params string[] expected) => CollectionAssert.AreEqual(
            expected,
            Enumerable.Range(0, Answer.RowCount)
                .Select(row => string.Join(" ", Answer[row].OrderBy(id => id))).ToArray());
    }
}
