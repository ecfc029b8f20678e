using System;

namespace Closeby
{
    /// <summary>Agents in the caller's memory, for <see cref="SpatialIndex.CrowdStep"/>.</summary>
    public ref struct Crowd
    {
        /// <summary>Floats, which are read and then moved.</summary>
        public Points Positions { get; set; }

        /// <summary>Optional floats. Written, never read: agents have no inertia.</summary>
        public Points Velocities { get; set; }

        /// <summary>The spacing wanted between centres. A pair uses the mean of its two.</summary>
        public Values Radius { get; set; }

        /// <summary>The limit, in units a second.</summary>
        public Values Speed { get; set; }

        /// <summary>Where agents want to go: by default, to <see cref="Target"/>.</summary>
        public Seek Seek { get; set; }

        /// <summary>The place that all walk to.</summary>
        public Vec Target { get; set; }

        /// <summary>A point or a velocity for each agent, as <see cref="Seek"/> says.</summary>
        public Points Goals { get; set; }

        /// <summary>Optional. Where true, the agent pushes but does not move.</summary>
        public ReadOnlySpan<bool> Fixed { get; set; }

        /// <summary>Optional. Where 0, the agent is absent, and left alone.</summary>
        public ReadOnlySpan<uint> Layers { get; set; }

        /// <summary>Items that agents slide along. The default is the still part, if the index is a hybrid.</summary>
        public SpatialIndex Obstacles { get; set; }

        /// <summary>The layers of the obstacles that block. 0 means all.</summary>
        public uint ObstacleLayers { get; set; }

        /// <summary>Lets agents walk through each other.</summary>
        public bool NoSeparation { get; set; }

        /// <summary>The id that the first agent gets in the index.</summary>
        public uint FirstId { get; set; }
    }
}
