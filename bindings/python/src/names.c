#include "names.h"

#include "errors.h"

const char *const structure_names[] = {
    [CLOSEBY_AUTO] = "auto", [CLOSEBY_GRID] = "grid",     [CLOSEBY_TREE] = "tree",
    [CLOSEBY_SCAN] = "scan", [CLOSEBY_HYBRID] = "hybrid", NULL,
};

const char *const shape_names[] = {
    [CLOSEBY_POINTS] = "points",
    [CLOSEBY_BOXES] = "boxes",
    [CLOSEBY_SPHERES] = "spheres",
    NULL,
};

const char *const straddle_names[] = {
    [CLOSEBY_STRADDLE_CENTER] = "center",
    [CLOSEBY_STRADDLE_LOOSE] = "loose",
    [CLOSEBY_STRADDLE_PARENT] = "parent",
    [CLOSEBY_STRADDLE_EVERY] = "every",
    NULL,
};

const char *const simd_names[] = {
    [CLOSEBY_SIMD_BEST] = "best",     [CLOSEBY_SIMD_SCALAR] = "scalar",
    [CLOSEBY_SIMD_SSE2] = "sse2",     [CLOSEBY_SIMD_NEON] = "neon",
    [CLOSEBY_SIMD_WASM] = "wasm",     [CLOSEBY_SIMD_AVX2] = "avx2",
    [CLOSEBY_SIMD_AVX512] = "avx512", NULL,
};

bool read_name(const char *name, const char *option, const char *const names[], uint32_t *value)
{
    for (*value = 0; names[*value]; ++*value)
        if (strcmp(name, names[*value]) == 0)
            return true;

    PyObject *known = PyUnicode_FromString(names[0]);
    for (size_t i = 1; names[i]; i++)
        PyUnicode_AppendAndDel(&known, PyUnicode_FromFormat(", %s", names[i]));
    if (known)
        fail(CLOSEBY_ERROR_ARGUMENT, "%s must be one of %U; not '%s'", option, known, name);
    Py_XDECREF(known);
    return false;
}
