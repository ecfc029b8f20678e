#include "support/digest.h"

#include "support/setups.h"

#include <string.h>

void digest_word(uint32_t *hash, uint32_t word)
{
    *hash = (*hash ^ word) * 16777619U;
    *hash ^= *hash >> 15;
}

void digest_number(uint32_t *hash, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    digest_word(hash, (uint32_t)bits);
    digest_word(hash, (uint32_t)(bits >> 32));
}

double view_distance(const closeby_view *view, size_t at)
{
    if (view->distances)
        return view->distances[at];
    return view->distances64 ? view->distances64[at] : 0;
}

void digest_result(uint32_t *hash, const closeby_result *result)
{
    closeby_view view;
    MUST(closeby_result_view(result, &view));
    for (size_t row = 0; row < view.row_count; row++) {
        size_t start = view.spans[2 * row];
        uint32_t count = view.spans[2 * row + 1];
        digest_word(hash, count);
        for (size_t at = start; view.ids && at < start + count; at++) {
            digest_word(hash, view.ids[at]);
            digest_number(hash, view_distance(&view, at));
        }
    }
    if (view.row_count > 0)
        return;
    digest_word(hash, (uint32_t)view.total);
    for (size_t at = 0; view.ids && at < view.total; at++) {
        digest_word(hash, view.ids[2 * at]);
        digest_word(hash, view.ids[2 * at + 1]);
        digest_number(hash, view_distance(&view, at));
    }
}
