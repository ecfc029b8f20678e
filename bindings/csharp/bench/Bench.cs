using System;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Closeby.Bench
{
    /// <summary>
    /// Times whole frames through the binding and in C, turn about in one process. Prints table rows.
    /// </summary>
    sealed class Bench : IDisposable
    {
        // No digit separators: mcs reads 100_000 as a million.
        const int Count = 100000, WarmUp = 5, Rounds = 61;
        const double Target = 1.15;

        readonly string job;
        readonly bool boxes;
        readonly double radius;
        readonly Vector2[] min = new Vector2[Count], max = new Vector2[Count], minOfC;
        readonly uint[] ids = new uint[256];
        readonly SpatialIndex index;
        readonly Result result = new Result();

        /// <summary>A job is named after its C function, as in bindings/frames.c.</summary>
        unsafe Bench(string job, string scene)
        {
            this.job = job;
            boxes = scene.StartsWith("boxes", StringComparison.Ordinal);
            fixed (Vector2* lower = min, upper = max)
                radius = frames_scene(scene, Count, lower, upper);
            minOfC = (Vector2[])min.Clone();
            double hint = job == "all_nearest" ? 0 : radius;
            if (radius < 0 || frames_begin(hint, 0) != Status.Ok)
                throw new InvalidOperationException($"Could not set up the scene {scene}.");
            index = new SpatialIndex(new IndexOptions { Radius = hint });
        }

        public void Dispose()
        {
            index.Dispose();
            result.Dispose();
        }

        /// <summary>The argument names the runtime.</summary>
        static void Main(string[] args)
        {
            Report(args[0], "all within", "all_within", "packed");
            Report(args[0], "pairs", "pairs", "packed");
            Report(args[0], "all 5 nearest", "all_nearest", "plazas");
            Report(args[0], "box pairs", "pairs", "boxes2d");
            Report(args[0], "crowd step", "crowd_step", "crowd");
            Report(args[0], "a single query for each item", "within", "crowd");
        }

        static void Report(string runtime, string title, string job, string scene)
        {
            double[] managed = new double[WarmUp + Rounds], native = new double[WarmUp + Rounds];
            using (var bench = new Bench(job, scene))
            {
                for (int round = 0; round < managed.Length; round++)
                {
                    managed[round] = Milliseconds(bench.Frame, out long total);
                    native[round] = Milliseconds(bench.FrameInC, out long totalOfC);
                    if (total != totalOfC)
                        throw new InvalidOperationException($"{title}: C# found {total}, and C found {totalOfC}.");
                }
                if (!bench.min.SequenceEqual(bench.minOfC))
                    throw new InvalidOperationException($"{title}: the positions differ from those of C.");
            }

            double ratio = Median(managed) / Median(native);
            bool isBatch = job != "within";
            Console.WriteLine(string.Format(
                CultureInfo.InvariantCulture, "| {0}, {1} 100k, {2} | {3:F2} ms | {4:F2} ms | {5:F2}x | {6} | {7} |",
                title, scene, runtime, Median(managed), Median(native), ratio,
                isBatch ? FormattableString.Invariant($"at most {Target}x") : "none",
                !isBatch ? "" : ratio <= Target ? "pass" : "miss"));
        }

        static double Milliseconds(Func<long> frame, out long total)
        {
            var clock = Stopwatch.StartNew();
            total = frame();
            return clock.Elapsed.TotalMilliseconds;
        }

        static double Median(double[] times) => times.Skip(WarmUp).OrderBy(time => time).ElementAt(Rounds / 2);

        [DllImport("frames", BestFitMapping = false)]
        static extern unsafe double frames_scene(
            [MarshalAs(UnmanagedType.LPStr)] string name, int count, Vector2* min, Vector2* max);

        [DllImport("frames")]
        static extern Status frames_begin(double hint, int distances);

        [DllImport("frames", BestFitMapping = false)]
        static extern unsafe long frames_run(
            [MarshalAs(UnmanagedType.LPStr)] string job, int count, Vector2* min, Vector2* max, double radius);

        unsafe long FrameInC()
        {
            fixed (Vector2* lower = minOfC, upper = max)
                return frames_run(job, Count, lower, boxes ? upper : null, radius);
        }

        long Frame()
        {
            Points points = Points.From(min, Axes.XY);
            if (job == "crowd_step")
            {
                index.CrowdStep(new Crowd { Positions = points, Radius = radius, Speed = 4 }, 1.0 / 60);
                return 0;
            }

            if (boxes)
                index.Set(new Boxes(points, Points.From(max, Axes.XY)));
            else
                index.Set(points);
            switch (job)
            {
                case "within": return AskSingly(index.AsView());
                case "all_within": index.AllWithin(radius, result); break;
                case "all_nearest": index.AllNearest(5, result); break;
                default: index.Pairs(radius, result); break;
            }
            return result.Total;
        }

        long AskSingly(IndexView view)
        {
            long total = 0;
            foreach (Vector2 point in min)
            {
                if (view.Within(new Vec(point.X, point.Y), radius, out int count, ids) != Status.Ok)
                    return -1;
                total += count;
            }
            return total;
        }
    }
}
