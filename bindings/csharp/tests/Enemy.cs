using System.Numerics;

namespace Closeby.Tests
{
    /// <summary>A game's own struct, with padding and a reference among its fields.</summary>
    struct Enemy
    {
        // Methods stand in for lambdas, since mcs cannot compile a lambda that returns by reference.
        public static readonly Field<Enemy, Vector3> PositionField = PositionOf, StaticField = NotOf;
        public static readonly Field<Enemy, uint> IdField = IdOf, LayersField = LayersOf;
        public static readonly Field<Enemy, float> RadiusField = RadiusOf;

        public bool IsAwake;
        public string Name;
        public Vector3 Position;
        public uint Id, Layers;
        public float Radius;

        static Vector3 elsewhere;

        static ref Vector3 PositionOf(ref Enemy enemy) => ref enemy.Position;
        static ref Vector3 NotOf(ref Enemy enemy) => ref elsewhere;
        static ref uint IdOf(ref Enemy enemy) => ref enemy.Id;
        static ref uint LayersOf(ref Enemy enemy) => ref enemy.Layers;
        static ref float RadiusOf(ref Enemy enemy) => ref enemy.Radius;
    }
}
