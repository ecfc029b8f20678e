using System;
using Closeby.Interop;

namespace Closeby
{
    public sealed unsafe partial class SpatialIndex
    {
        /// <summary>Replaces all items with a copy of the input. An item's row is its position in the input.</summary>
        public void Set(Points points) =>
            Update(new Shapes(Shape.Points, points), call => Native.closeby_set_points(call.Index, call.Shapes));

        /// <inheritdoc cref="Set(Points)"/>
        public void Set(Boxes boxes) =>
            Update(boxes.Shapes, call => Native.closeby_set_boxes(call.Index, call.Shapes));

        /// <inheritdoc cref="Set(Points)"/>
        public void Set(Spheres spheres) =>
            Update(spheres.Shapes, call => Native.closeby_set_spheres(call.Index, call.Shapes));

        /// <summary>Adds items of the shape that the index holds. Each gets the row freed last, or a new one.</summary>
        public void Insert(Points points) =>
            Update(new Shapes(Shape.Points, points), call => Native.closeby_insert_points(call.Index, call.Shapes));

        /// <inheritdoc cref="Insert(Points)"/>
        public void Insert(Boxes boxes) =>
            Update(boxes.Shapes, call => Native.closeby_insert_boxes(call.Index, call.Shapes));

        /// <inheritdoc cref="Insert(Points)"/>
        public void Insert(Spheres spheres) =>
            Update(spheres.Shapes, call => Native.closeby_insert_spheres(call.Index, call.Shapes));

        /// <summary>Adds one item.</summary>
        public void Insert(uint id, Item item)
        {
            using (handle.Write())
                CheckUpdate(Native.closeby_insert(pointer, id, &item));
        }

        /// <summary>Gives new geometry to the items with these ids. Rows, layers and meets stay.</summary>
        public void Move(Points points) =>
            Update(new Shapes(Shape.Points, points), call => Native.closeby_move_points(call.Index, call.Shapes));

        /// <inheritdoc cref="Move(Points)"/>
        public void Move(Boxes boxes) =>
            Update(boxes.Shapes, call => Native.closeby_move_boxes(call.Index, call.Shapes));

        /// <inheritdoc cref="Move(Points)"/>
        public void Move(Spheres spheres) =>
            Update(spheres.Shapes, call => Native.closeby_move_spheres(call.Index, call.Shapes));

        /// <summary>Gives new geometry to one item.</summary>
        public void Move(uint id, Item item)
        {
            using (handle.Write())
                CheckUpdate(Native.closeby_move(pointer, id, &item));
        }

        /// <summary>Removes all of these items or, if an id is unknown, none.</summary>
        public void Remove(ReadOnlySpan<uint> ids)
        {
            using (handle.Write())
            {
                fixed (uint* first = ids)
                    CheckUpdate(Native.closeby_remove_ids(pointer, first, (UIntPtr)ids.Length));
            }
        }

        /// <summary>Removes one item.</summary>
        public void Remove(uint id)
        {
            using (handle.Write())
                CheckUpdate(Native.closeby_remove(pointer, id));
        }

        void Update(Shapes shapes, NativeCall native)
        {
            using (handle.Write())
                CheckUpdate(shapes.Pass(new Call { Index = pointer }, native));
        }

        void CheckUpdate(Status status)
        {
            if (status != Status.Ok)
                ClosebyException.ThrowIfFailed(status, Native.closeby_index_message(pointer));
        }
    }
}
