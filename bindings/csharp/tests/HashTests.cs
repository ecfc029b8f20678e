using System;
using System.IO;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    /// <summary>Follows tests/hash/README.md.</summary>
    public sealed class HashTests : Fixture
    {
        uint seed, hash;
        int dims;
        Precision precision;

        double Side => dims == 2 ? 24 : 10;

        [Test]
        public void EveryStructureGivesTheHashOfC()
        {
            string[] expected = File.ReadAllLines(Program.InCheckout("tests/hash/expected.txt"));
            foreach (int threads in new[] { 1, 3 })
            {
                CollectionAssert.IsSubsetOf(Structures
                    .Select(structure => $"{structure.ToString().ToLowerInvariant()} {HashOf(structure, threads):x8}")
                    .ToArray(), expected);
            }
        }

        uint HashOf(Structure structure, int threads)
        {
            seed = 1;
            hash = 2166136261;
            var options = new IndexOptions { Structure = structure, Threads = threads, Radius = 1 };
            for (precision = Precision.Float; precision <= Precision.Double; precision++)
            {
                for (dims = 2; dims <= 3; dims++)
                {
                    for (Shape shape = Shape.Points; shape <= Shape.Spheres; shape++)
                        MixQueries(options, shape);
                }
            }
            precision = Precision.Float;
            dims = 2;
            MixCrowd(options);
            return hash;
        }

        void MixQueries(IndexOptions options, Shape shape)
        {
            options.Dimensions = dims;
            options.Precision = precision;
            using (var index = new SpatialIndex(options))
            {
                if (options.Structure == Structure.Hybrid)
                    Give(shape, 100, 1000, index.Still.Set, index.Still.Set, index.Still.Set);
                Give(shape, 400, 0, index.Set, index.Set, index.Set);
                Ask(index);
                Give(shape, 20, 0, index.Move, index.Move, index.Move);
                index.Remove(Enumerable.Range(20, 20).Select(id => (uint)id).ToArray());
                Give(shape, 20, 400, index.Insert, index.Insert, index.Insert);
                Ask(index);
            }
        }

        void MixCrowd(IndexOptions options)
        {
            using (var index = new SpatialIndex(options))
            using (var tree = new SpatialIndex(new IndexOptions { Structure = Structure.Tree }))
            {
                SpatialIndex walls = options.Structure == Structure.Hybrid ? index.Still : tree;
                Give(Shape.Boxes, 30, 1000, walls.Set, walls.Set, walls.Set);
                Vector2[] agents = Enumerable.Range(0, 200)
                    .Select(_ => new Vector2((float)Draw(Side), (float)Draw(Side))).ToArray();
                var crowd = new Crowd
                {
                    Positions = Flat(agents),
                    Radius = 1,
                    Speed = 4,
                    Target = new Vec(12, 12),
                    Obstacles = walls,
                };
                for (int step = 0; step < 600; step++)
                    index.CrowdStep(crowd, 1.0 / 60);
                foreach (Vector2 agent in agents)
                {
                    MixNumber(agent.X);
                    MixNumber(agent.Y);
                }
            }
        }

        delegate void TakePoints(Points points);

        delegate void TakeBoxes(Boxes boxes);

        delegate void TakeSpheres(Spheres spheres);

        void Give(Shape shape, int count, uint firstId, TakePoints points, TakeBoxes boxes, TakeSpheres spheres)
        {
            Vec[] positions = new Vec[count], max = new Vec[count];
            var radii = new double[count];
            for (int i = 0; i < count; i++)
            {
                positions[i] = DrawVec(Side, default);
                if (shape == Shape.Boxes)
                    max[i] = DrawVec(1, positions[i]);
                if (shape == Shape.Spheres)
                    radii[i] = Draw(0.5);
            }

            Points items = Rounded(positions).WithFirstId(firstId);
            if (shape == Shape.Points)
                points(items);
            else if (shape == Shape.Boxes)
                boxes(new Boxes(items, Rounded(max)));
            else if (precision == Precision.Double)
                spheres(new Spheres(items, radii));
            else
                spheres(new Spheres(items, Array.ConvertAll(radii, radius => (float)radius)));
        }

        Points Rounded(Vec[] exact)
        {
            Axes axes = dims == 2 ? Axes.XY : Axes.XYZ;
            if (precision == Precision.Double)
                return Points.From(exact, axes);
            return Points.From(Array.ConvertAll(exact, at => new Vector3((float)at.X, (float)at.Y, (float)at.Z)), axes);
        }

        void Ask(SpatialIndex index)
        {
            var query = new Query { Distances = true };
            index.AllWithin(1, Answer, query);
            MixRows();

            index.Pairs(0.5, Answer, query);
            Mix((uint)Answer.Pairs.Count);
            for (int i = 0; i < Answer.Pairs.Count; i++)
            {
                Mix(Answer.Pairs[i].A);
                Mix(Answer.Pairs[i].B);
                MixNumber(precision == Precision.Double ? Answer.PairDistances64[i] : Answer.PairDistances[i]);
            }

            index.AllNearest(3, Answer, query);
            MixRows();

            Beam[] beams = Enumerable.Range(0, 16)
                .Select(_ => new Beam(DrawVec(Side, default), DrawVec(2, new Vec(-1, -1, -1)), 20, 0.25)).ToArray();
            index.Cast(beams, 0, Answer, query);
            MixRows();
        }

        void MixRows()
        {
            for (int row = 0; row < Answer.RowCount; row++)
            {
                Mix((uint)Answer.CountOf(row));
                for (int i = 0; i < Answer.CountOf(row); i++)
                {
                    Mix(Answer[row][i]);
                    MixNumber(precision == Precision.Double ? Answer.Distances64(row)[i] : Answer.Distances(row)[i]);
                }
            }
        }

        Vec DrawVec(double span, Vec from) =>
            new Vec(from.X + Draw(span), from.Y + Draw(span), dims == 3 ? from.Z + Draw(span) : 0);

        double Draw(double span)
        {
            seed = seed * 1664525 + 1013904223;
            return (seed >> 8) / 16777216.0 * span;
        }

        void Mix(uint word)
        {
            hash = (hash ^ word) * 16777619;
            hash ^= hash >> 15;
        }

        void MixNumber(double number)
        {
            long bits = BitConverter.DoubleToInt64Bits(number);
            Mix((uint)bits);
            Mix((uint)(bits >> 32));
        }
    }
}
