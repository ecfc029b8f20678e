#pragma warning disable CS0169, CS0414 // The library reads the private fields.

namespace Closeby
{
    /// <summary>One item, for single updates.</summary>
    public unsafe struct Item
    {
        Vec position, max;
        double radius;
        Shape shape;
        uint layers, meets;
        fixed uint reserved[3];

        /// <summary>An item with no size.</summary>
        public static Item Point(Vec position) => new Item { shape = Shape.Points, position = position };

        /// <summary>A box between its lower and upper corners.</summary>
        public static Item Box(Vec min, Vec max) => new Item { shape = Shape.Boxes, position = min, max = max };

        /// <summary>A circle in 2D.</summary>
        public static Item Sphere(Vec center, double radius) =>
            new Item { shape = Shape.Spheres, position = center, radius = radius };

        /// <summary>
        /// The item on these layers, pairing with those that it meets. 0 means all. A move ignores both.
        /// </summary>
        public Item WithLayers(uint layers, uint meets = 0)
        {
            Item item = this;
            item.layers = layers;
            item.meets = meets;
            return item;
        }
    }
}
