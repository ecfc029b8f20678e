using System;
using System.Linq;
using System.Numerics;
using NUnit.Framework;

namespace Closeby.Tests
{
    public sealed class CrowdTests : Fixture
    {
        const double Frame = 1.0 / 60;

        readonly SpatialIndex index;

        public CrowdTests() => index = Own(new SpatialIndex(new IndexOptions { Radius = 1 }));

        [Test]
        public void AHordeGathersOnTheGroundAndKeepsItsDistance()
        {
            Vector3[] agents = Scatter(500, 40).Select(at => new Vector3(at.X, 7, at.Y)).ToArray();
            Points ground = Points.From(agents, Axes.XZ);
            Run(index, new Crowd { Positions = ground, Radius = 1, Speed = 4, Target = new Vec(18, 22) }, 1800);

            Assert.IsTrue(agents.All(agent => agent.Y == 7));
            Assert.Less(agents.Max(agent => Vector3.Distance(agent, new Vector3(18, 7, 22))), 16);
            index.Pairs(0.7, Answer);
            Assert.AreEqual(0, Answer.Total);
        }

        [Test]
        public void EachAgentHasItsOwnGoalSpeedAndState()
        {
            Vector2[] agents = { new Vector2(0, 0), new Vector2(0, 10), new Vector2(0, 20), new Vector2(0, 30) };
            var velocities = new Vector2[4];
            var crowd = new Crowd
            {
                Positions = Flat(agents),
                Velocities = Flat(velocities),
                Radius = new float[] { 1, 2, 1, 1 },
                Speed = new float[] { 1, 2, 3, 4 },
                Seek = Seek.Each,
                Goals = Flat(agents.Select(at => new Vector2(50, at.Y)).ToArray()),
                Fixed = new[] { false, false, true, false },
                Layers = new uint[] { 1, 1, 1, 0 },
                FirstId = 40,
            };
            Run(index, crowd, 60);
            CollectionAssert.AreEqual(new[] { 1, 2, 0, 0 }, agents.Select(at => Math.Round(at.X, 2)).ToArray());
            Assert.AreEqual(2, velocities[1].X, 0.01);
            AssertIds(Near(index, default, 99), 40, 41, 42);
        }

        [Test]
        public void WantedVelocitiesWorkIn3D()
        {
            var agents = new Vector3[2];
            Run(Own(new SpatialIndex(new IndexOptions { Dimensions = 3 })), new Crowd
            {
                Positions = Points.From(agents, Axes.XYZ),
                Goals = Points.From(new[] { Vector3.UnitZ, Vector3.UnitZ }, Axes.XYZ),
                Seek = Seek.Velocity,
                Radius = 1,
                Speed = 4,
                NoSeparation = true,
            }, 60);
            Assert.AreEqual(agents[0], agents[1]);
            Assert.AreEqual(1, agents[0].Z, 0.01);
        }

        [Test]
        public void WallsBlockOnTheirLayers()
        {
            SpatialIndex hybrid = Own(new SpatialIndex(new IndexOptions { Structure = Structure.Hybrid }));
            Points corner = Flat(new Vector2(5, -99)).WithFirstId(9).WithLayers(new uint[] { 2 });
            hybrid.Still.Set(new Boxes(corner, Flat(new Vector2(6, 99))));

            Assert.AreEqual(4.5, WalkEast(hybrid, null, 0), 0.05);
            Assert.AreEqual(4.5, WalkEast(hybrid, hybrid.Still, 0), 0.05);
            Assert.AreEqual(4.5, WalkEast(index, hybrid.Still, 2), 0.05);
            Assert.Greater(WalkEast(index, hybrid.Still, 1), 9);
            Assert.Throws<ClosebyException>(() => WalkEast(index, index, 0));
        }

        [Test]
        public void SeparationPushesApart()
        {
            var pushes = new Vector3[3];
            index.Set(Flat(new Vector2(0, 0), new Vector2(0, 0.5f), new Vector2(9, 9)));
            index.Separation(1, Points.From(pushes, Axes.XZ));
            Assert.AreEqual(-0.5, pushes[0].Z, 0.001);
            Assert.AreEqual(-pushes[0], pushes[1]);
            Assert.AreEqual(Vector3.Zero, pushes[2]);
        }

        [Test]
        public void AMalformedCrowdIsRefused()
        {
            TestDelegate[] calls =
            {
                () => Step(new Crowd { Positions = Points.From(new ReadOnlySpan<Vector2>(new Vector2[1]), Axes.XY) }),
                () => Step(new Crowd { Positions = Points.From(new Vec[1], Axes.XY) }),
                () => Step(new Crowd { Positions = OnLine(1).WithLayers(new uint[1]) }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Velocities = OnLine(1) }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Radius = new float[1] }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Speed = Array.Empty<float>() }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Fixed = new bool[1] }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Layers = new uint[1] }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Seek = Seek.Each }),
                () => Step(new Crowd { Positions = OnLine(1, 2), Goals = OnLine(1, 2) }),
            };
            for (int i = 0; i < calls.Length; i++)
                Assert.Throws<ArgumentException>(calls[i], $"call {i}");
            string message = AssertRefused(
                Status.Negative, () => Step(new Crowd { Positions = OnLine(1, 2), Speed = new float[] { 1, -1 } }));
            StringAssert.Contains("row 1", message);
        }

        static float WalkEast(SpatialIndex agents, SpatialIndex walls, uint layers)
        {
            var agent = new Vector2[1];
            Run(agents, new Crowd
            {
                Positions = Flat(agent),
                Radius = 1,
                Speed = 4,
                Target = new Vec(10, 0),
                Obstacles = walls,
                ObstacleLayers = layers,
            }, 300);
            return agent[0].X;
        }

        static void Run(SpatialIndex agents, Crowd crowd, int steps)
        {
            for (int step = 0; step < steps; step++)
                agents.CrowdStep(crowd, Frame);
        }

        void Step(Crowd crowd) => index.CrowdStep(crowd, Frame);
    }
}
