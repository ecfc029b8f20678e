using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class ViewTests : Fixture
    {
        [Test]
        public void WhatAJobHoldsIsPlainNumbers()
        {
            Type[] types =
                { typeof(IndexView), typeof(Query), typeof(Vec), typeof(Cone), typeof(Beam), typeof(HalfSpace) };
            CollectionAssert.IsEmpty(types.Where(type => !IsPlain(type)).ToArray());
            Assert.IsFalse(IsPlain(typeof(Entries<uint>)));
        }

        [Test]
        public void ManyThreadsShareAViewAcrossUpdates()
        {
            Vector2[] points = Scatter(2000, 40);
            SpatialIndex index = Own(new SpatialIndex());
            IndexView view = index.AsView();
            index.Set(Flat(points));
            index.AllNearest(3, Answer);

            Parallel.For(0, points.Length, row =>
            {
                Span<uint> ids = stackalloc uint[3];
                Span<double> distances = stackalloc double[3];
                var center = new Vec(points[row].X, points[row].Y);
                Assert.AreEqual(
                    Status.Ok, view.Nearest(center, out int count, ids, distances, new Query { SkipId = (uint)row }));
                CollectionAssert.AreEqual(Answer[row].ToArray(), ids.Slice(0, count).ToArray());
            });
        }

        [Test]
        public void FaultsAreStatuses()
        {
            IndexView view = IndexOf(OnLine(0)).AsView();
            Assert.AreEqual(Status.NotFinite, view.Within(new Vec(double.NaN, 0), 1, out int count, new uint[1]));
            Assert.AreEqual(Status.ShortBuffer, view.Nearest(default, out count, new uint[2], new double[1]));
            Assert.AreEqual(0, count);
        }

        [Test]
        public void AViewOfADisposedIndexSaysSoWhateverIsMadeNext()
        {
            SpatialIndex index = IndexOf(OnLine(0));
            IndexView view = index.AsView();
            Assert.IsTrue(view.IsValid);
            index.Dispose();
            for (int i = 0; i < 100; i++)
                Assert.IsTrue(IndexOf(OnLine(0)).AsView().IsValid);

            foreach (IndexView stale in new[] { view, default(IndexView) })
            {
                Assert.IsFalse(stale.IsValid);
                Assert.AreEqual(Status.Disposed, stale.Within(default, 1, out int count, new uint[1]));
                Assert.AreEqual(0, count);
            }
        }

        static bool IsPlain(Type type)
        {
            if (type.IsPrimitive || !type.IsValueType)
                return new[] { typeof(int), typeof(uint), typeof(long), typeof(ulong), typeof(double) }.Contains(type);
            return type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
                .All(field => IsPlain(field.FieldType));
        }
    }
}
