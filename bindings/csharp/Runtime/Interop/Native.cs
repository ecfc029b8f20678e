using System;
using System.Runtime.InteropServices;

namespace Closeby.Interop
{
    /// <summary>The functions of closeby.h.</summary>
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_WEBGL || CLOSEBY_STATIC) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "closeby";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr closeby_status_text(Status status);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr closeby_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_pool_create(IntPtr allocator, int threads, IntPtr* pool);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr closeby_pool_executor(IntPtr pool);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void closeby_pool_destroy(IntPtr pool);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_core_count();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_index_create(NativeOptions* options, IntPtr* index);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void closeby_index_destroy(IntPtr index);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr closeby_index_message(IntPtr index);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr closeby_still(IntPtr hybrid);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_set_points(IntPtr index, void* points);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_set_boxes(IntPtr index, void* boxes);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_set_spheres(IntPtr index, void* spheres);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_insert_points(IntPtr index, void* points);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_insert_boxes(IntPtr index, void* boxes);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_insert_spheres(IntPtr index, void* spheres);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_move_points(IntPtr index, void* points);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_move_boxes(IntPtr index, void* boxes);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_move_spheres(IntPtr index, void* spheres);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_remove_ids(IntPtr index, uint* ids, UIntPtr count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_insert(IntPtr index, uint id, Item* item);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_move(IntPtr index, uint id, Item* item);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_remove(IntPtr index, uint id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_item_count(IntPtr index);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_row_count(IntPtr index);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_find(IntPtr index, uint id, int* row);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_order(IntPtr index, int* rows, uint* ids);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_cells(IntPtr index, Cell* cells, UIntPtr capacity, UIntPtr* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_index_stats(IntPtr index, Statistics* stats);

        // Burst calls the single queries, and its list of allowed types has no enums or structs.

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_within(IntPtr index, void* center, double radius, void* query, void* hits);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_in_box(IntPtr index, void* min, void* max, void* query, void* hits);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_in_planes(IntPtr index, void* planes, int planeCount, void* query, void* hits);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_in_cone(IntPtr index, void* cone, void* query, void* hits);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_nearest(IntPtr index, void* center, void* query, void* hits);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int closeby_cast(IntPtr index, void* ray, void* query, void* hits);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_result_create(IntPtr allocator, IntPtr* result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void closeby_result_destroy(IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr closeby_result_message(IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_result_view(IntPtr result, NativeView* view);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_result_copy(
            IntPtr result, int width, long* offsets, uint* ids, void* distances);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_all_within(IntPtr index, double radius, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_all_nearest(IntPtr index, int k, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_pairs(IntPtr index, double radius, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_pairs_between(
            IntPtr a, IntPtr b, double radius, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_changes_create(IntPtr allocator, IntPtr* changes);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void closeby_changes_destroy(IntPtr changes);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_changes_update(IntPtr changes, IntPtr pairs);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Pair* closeby_changes_began(IntPtr changes, UIntPtr* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Pair* closeby_changes_ended(IntPtr changes, UIntPtr* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_batch_within(
            IntPtr index, void* spheres, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_batch_in_box(IntPtr index, void* boxes, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_batch_in_planes(
            IntPtr index, void* planes, int planeCount, UIntPtr count, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_batch_in_cone(
            IntPtr index, void* cones, UIntPtr count, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_batch_nearest(
            IntPtr index, void* centers, int k, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_batch_cast(
            IntPtr index, void* rays, UIntPtr count, int maxHits, NativeQuery* query, IntPtr result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_separation(
            IntPtr index, double radius, NativeQuery* query, NativeVectors* pushes);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status closeby_crowd_step(IntPtr index, NativeCrowd* crowd, double seconds);

        public static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8);
    }
}
