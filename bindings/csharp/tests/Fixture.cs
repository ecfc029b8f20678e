using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    /// <summary>What every test starts with. It is made afresh for each.</summary>
    public abstract class Fixture : IDisposable
    {
        readonly Stack<IDisposable> owned = new Stack<IDisposable>();

        protected Fixture() => Answer = Own(new Result());

        protected static Structure[] Structures => (Structure[])Enum.GetValues(typeof(Structure));

        protected Result Answer { get; }

        public void Dispose()
        {
            while (owned.Count > 0)
                owned.Pop().Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>Points at these places on the x axis.</summary>
        protected static Points OnLine(params float[] x) => Points.FromColumns(x, new float[x.Length]);

        protected static Points Flat(params Vector2[] points) => Points.From(points, Axes.XY);

        protected static Vector2[] Scatter(int count, float side, int seed = 1)
        {
            var random = new Random(seed);
            return Enumerable.Range(0, count)
                .Select(_ => new Vector2((float)random.NextDouble(), (float)random.NextDouble()) * side)
                .ToArray();
        }

        protected static void AssertIds(IEnumerable<uint> actual, params uint[] expected) =>
            CollectionAssert.AreEquivalent(expected, actual.ToArray());

        protected static void AssertPairs(IEnumerable<Pair> actual, string expected) =>
            Assert.AreEqual(expected, string.Join(" ", actual.OrderBy(pair => pair.A).ThenBy(pair => pair.B)));

        /// <returns>The message.</returns>
        protected static string AssertRefused(Status status, TestDelegate call)
        {
            ClosebyException refusal = Assert.Throws<ClosebyException>(call);
            Assert.AreEqual(status, refusal.Status, refusal.Message);
            Assert.IsNotEmpty(refusal.Message);
            return refusal.Message;
        }

        protected static uint[] Near(SpatialIndex index, Vec center, double radius, Query query = default)
        {
            var ids = new uint[index.Within(center, radius, default, default, query)];
            Assert.AreEqual(ids.Length, index.Within(center, radius, ids, default, query));
            return ids;
        }

        protected T Own<T>(T disposable) where T : IDisposable
        {
            owned.Push(disposable);
            return disposable;
        }

        protected SpatialIndex IndexOf(Points points, IndexOptions options = default)
        {
            SpatialIndex index = Own(new SpatialIndex(options));
            index.Set(points);
            return index;
        }
    }
}
