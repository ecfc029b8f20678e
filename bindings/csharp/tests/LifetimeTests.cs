using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class LifetimeTests : Fixture
    {
        readonly Host host;
        readonly IndexOptions hosted;
        readonly uint[] ids = new uint[4];
        readonly double[] distances = new double[4];

        public LifetimeTests()
        {
            host = Own(new Host());
            hosted = new IndexOptions { Allocator = host.Allocator };
        }

        [Test]
        public void EveryUseOfADisposedIndexThrows()
        {
            SpatialIndex hybrid = IndexOf(OnLine(0, 1), new IndexOptions { Structure = Structure.Hybrid });
            SpatialIndex still = hybrid.Still, other = IndexOf(OnLine(0));
            still.Dispose();
            Assert.AreEqual(0, still.Count);
            hybrid.Dispose();
            hybrid.Dispose();

            foreach (SpatialIndex index in new[] { hybrid, still })
            {
                AssertDisposed(
                    () => Assert.Fail($"{index.Count}"),
                    () => Assert.Fail($"{index.RowCount}"),
                    () => Assert.Fail($"{index.Still}"),
                    () => index.AsView(),
                    () => index.TryGetRow(0, out int _),
                    () => index.GetOrder(new int[2]),
                    () => index.GetCells(),
                    () => index.GetCells(new Cell[1]),
                    () => index.GetStatistics(),
                    () => index.Set(OnLine(0)),
                    () => index.Insert(9, Item.Point(default)),
                    () => index.Move(0, Item.Point(default)),
                    () => index.Remove(0),
                    () => index.Remove(ids),
                    () => index.Within(default, 1, ids),
                    () => index.InBox(default, default, ids),
                    () => index.InPlanes(new HalfSpace[1], ids),
                    () => index.InCone(default, ids),
                    () => index.Nearest(default, ids, distances),
                    () => index.Cast(default, ids, distances),
                    () => index.AllWithin(1, Answer),
                    () => index.Separation(1, OnLine(0, 0)),
                    () => index.CrowdStep(default, 1),
                    () => other.PairsWith(index, 1, Answer),
                    () => other.CrowdStep(new Crowd { Obstacles = index }, 1));
            }
            other.Remove(0);
        }

        [Test]
        public void EveryUseOfOtherDisposedOwnersThrows()
        {
            SpatialIndex index = IndexOf(OnLine(0, 1));
            PairChanges changes = Own(new PairChanges());
            QueryTrace trace = Own(new QueryTrace(8, 8));
            WorkerPool pool = Own(new WorkerPool(2));
            index.Pairs(1, Answer);
            changes.Update(Answer);
            Entries<Pair> pairs = Answer.Pairs, began = changes.Began;

            changes.Dispose();
            AssertDisposed(() => changes.Update(Answer), () => changes.Ended.ToArray(), () => began.ToArray());
            Answer.Dispose();
            AssertDisposed(
                () => index.Pairs(1, Answer),
                () => Own(new PairChanges()).Update(Answer),
                () => Assert.Fail($"{Answer.Total}"),
                () => Assert.Fail($"{Answer[0]}"),
                () => Assert.Fail($"{Answer.Pairs}"),
                () => Answer.CountOf(0),
                () => Answer.CopyRows(1, ids),
                () => Assert.Fail($"{pairs[0]}"),
                () => pairs.DangerousGetSpan());
            pool.Dispose();
            AssertDisposed(() => Own(new SpatialIndex(new IndexOptions { Pool = pool })));
            index.Trace = trace;
            trace.Dispose();
            AssertDisposed(() => index.Within(default, 1, ids), trace.Clear, () => trace.Cells.ToArray());
            index.Remove(0);
        }

        [Test]
        public void EntriesOfAnEarlierAnswerThrow()
        {
            SpatialIndex index = IndexOf(OnLine(0, 1, 2));
            index.AllWithin(9, Answer);
            Assert.Throws<InvalidOperationException>(() =>
            {
                foreach (uint id in Answer[0])
                    index.AllNearest(1, Answer);
            });
        }

        [Test]
        public void DisposeReturnsAllMemory()
        {
            using (var index = new SpatialIndex(hosted))
            using (var result = new Result(host.Allocator))
            using (var changes = new PairChanges(host.Allocator))
            {
                index.Set(Flat(Scatter(100, 5)));
                index.Pairs(1, result);
                changes.Update(result);
                Assert.Greater(host.Bytes, 0);
            }
            Assert.AreEqual(0, host.Bytes);
        }

        [Test]
        public void TheCollectorFreesWhatWasNotDisposed()
        {
            // On a thread that ends, since Mono takes stale words on a live stack for references.
            var forgetful = new Thread(() =>
                new SpatialIndex(
                    new IndexOptions { Allocator = host.Allocator, Pool = new WorkerPool(2, host.Allocator) })
                    .AllWithin(1, new Result(host.Allocator)));
            forgetful.Start();
            forgetful.Join();
            Assert.Greater(host.Allocations, 0);
            for (int attempt = 0; attempt < 100 && host.Bytes > 0; attempt++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            Assert.AreEqual(0, host.Bytes);
        }

        [Test]
        public void APoolOutlivesItsDisposeWhileAnIndexNeedsIt()
        {
            var pool = new WorkerPool(2, host.Allocator);
            var index = new SpatialIndex(new IndexOptions { Pool = pool, Threads = 2 });
            AssertRefused(Status.Argument, () =>
                Own(new SpatialIndex(new IndexOptions { Pool = pool, Dimensions = 1 })));
            pool.Dispose();
            index.Set(Flat(Scatter(100000, 300)));
            index.AllNearest(1, Answer);
            Assert.AreEqual(100000, Answer.Total);
            Assert.Greater(host.Bytes, 0);
            index.Dispose();
            Assert.AreEqual(0, host.Bytes);
        }

        [Test]
        public void ADisposeDuringACallTakesEffectAfterIt()
        {
            var index = new SpatialIndex(hosted);
            host.OnNextAllocation = index.Dispose;
            index.Set(Flat(Scatter(1000, 30)));
            Assert.AreEqual(0, host.Bytes);
            AssertDisposed(() => index.Remove(0));
        }

        [Test]
        public void CallsThatClashThrowAndReadersShare()
        {
            SpatialIndex index = Own(new SpatialIndex(hosted));
            Result result = Own(new Result(host.Allocator));
            Exception[] faults = null;

            host.OnNextAllocation =
                () => faults = OnOtherThreads(() => index.Within(default, 1, ids), () => index.Remove(0));
            index.Set(Flat(Scatter(1000, 30)));
            CollectionAssert.AllItemsAreInstancesOfType(faults, typeof(InvalidOperationException));

            host.OnNextAllocation = () => faults = OnOtherThreads(
                () => index.AllWithin(1, Answer), () => index.Remove(0), () => index.AllWithin(1, result));
            index.AllWithin(1, result);
            Assert.IsNull(faults[0]);
            CollectionAssert.AllItemsAreInstancesOfType(faults.Skip(1), typeof(InvalidOperationException));
            index.Remove(0);
        }

        [Test]
        public void LackOfMemoryIsAnExceptionThatChangesNothing()
        {
            SpatialIndex index = IndexOf(OnLine(3), hosted);
            host.IsExhausted = true;
            AssertRefused(Status.Memory, () => index.Set(Flat(Scatter(10000, 30))));
            AssertRefused(Status.Memory, () => Own(new Result(host.Allocator)));
            AssertIds(Near(index, new Vec(3, 0), 0), 0);
        }

        static Exception[] OnOtherThreads(params Action[] calls) =>
            Array.ConvertAll(calls, call => Task.Run(call).ContinueWith(task => task.Exception?.InnerException).Result);

        static void AssertDisposed(params TestDelegate[] calls)
        {
            for (int i = 0; i < calls.Length; i++)
                Assert.Throws<ObjectDisposedException>(calls[i], $"call {i}");
        }
    }
}
