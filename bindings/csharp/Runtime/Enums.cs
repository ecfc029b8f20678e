namespace Closeby
{
    /// <summary>How an index arranges its items. All give the same sets, in different orders.</summary>
    public enum Structure
    {
        /// <summary>Chosen at each build, from the items and the options alone.</summary>
        Auto,
        /// <summary>A uniform grid, with no world bounds.</summary>
        Grid,
        /// <summary>A quadtree or octree.</summary>
        Tree,
        /// <summary>Every item is tested.</summary>
        Scan,
        /// <summary>Moving items over a tree of still ones: see <see cref="SpatialIndex.Still"/>.</summary>
        Hybrid,
    }

    /// <summary>The arithmetic of an index.</summary>
    public enum Precision
    {
        /// <summary>32 bits. Such an index refuses arrays of doubles.</summary>
        Float,
        /// <summary>64 bits.</summary>
        Double,
    }

    /// <summary>What an index holds.</summary>
    public enum Shape
    {
        /// <summary>Items with no size.</summary>
        Points,
        /// <summary>Boxes that follow the axes.</summary>
        Boxes,
        /// <summary>Circles in 2D.</summary>
        Spheres,
    }

    /// <summary>Where the tree keeps a sized item that lies across a cell border.</summary>
    public enum Straddle
    {
        /// <summary>In the leaf that holds its centre.</summary>
        Center,
        /// <summary>In the smallest cell that holds it when doubled in size.</summary>
        Loose,
        /// <summary>In the smallest cell that holds it.</summary>
        Parent,
        /// <summary>In every cell of its own size that it touches.</summary>
        Every,
    }

    /// <summary>An instruction set. Answers are the same on all.</summary>
    public enum Simd
    {
        /// <summary>The widest that the CPU has.</summary>
        Best,
        /// <summary>No vector instructions.</summary>
        Scalar,
        /// <summary>x86, 128 bits.</summary>
        Sse2,
        /// <summary>Arm, 128 bits.</summary>
        Neon,
        /// <summary>WebAssembly, 128 bits.</summary>
        Wasm,
        /// <summary>x86, 256 bits.</summary>
        Avx2,
        /// <summary>x86, 512 bits.</summary>
        Avx512,
    }

    /// <summary>Where the agents of a crowd want to go.</summary>
    public enum Seek
    {
        /// <summary>All walk to <see cref="Crowd.Target"/>.</summary>
        Target,
        /// <summary>Each walks to its own point in <see cref="Crowd.Goals"/>.</summary>
        Each,
        /// <summary><see cref="Crowd.Goals"/> holds the velocity that each wants.</summary>
        Velocity,
        /// <summary>Agents only part.</summary>
        None,
    }

    /// <summary>Which components of the caller's vectors become the index's axes.</summary>
    public enum Axes
    {
        /// <summary>The first two, for a 2D index.</summary>
        XY,
        /// <summary>The first and third, for a 2D index: the ground of a world whose y points up.</summary>
        XZ,
        /// <summary>All three, for a 3D index.</summary>
        XYZ,
    }
}
