// Finds who is within 1.5 units of whom, reading positions straight from the caller's structs.
#include <closeby.h>

#include <stdio.h>
#include <stdlib.h>

static void check(closeby_status status)
{
    if (status != CLOSEBY_OK) {
        fprintf(stderr, "closeby: %s\n", closeby_status_text(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    const struct {
        const char *name;
        float x, y;
    } units[] = {{"imp", 0, 0}, {"orc", 1, 0}, {"bat", 2, 1}, {"elf", 9, 9}};
    const uint32_t unit_count = sizeof units / sizeof *units;

    closeby_index *index;
    closeby_result *near;
    check(closeby_index_create(&(closeby_options){.dims = 2, .radius = 1.5}, &index));
    check(closeby_result_create(NULL, &near));

    // A game makes these two calls every frame.
    check(closeby_set_points(
        index, &(closeby_points){
                   .x = &units->x, .y = &units->y, .stride = sizeof *units, .count = unit_count}));
    check(closeby_all_within(index, 1.5, NULL, near));

    for (uint32_t unit = 0; unit < unit_count; unit++) {
        uint32_t count;
        const uint32_t *ids = closeby_result_row(near, unit, &count);
        printf("%s is near:", units[unit].name);
        for (uint32_t i = 0; i < count; i++)
            printf(" %s", units[ids[i]].name);
        printf("\n");
    }

    closeby_result_destroy(near);
    closeby_index_destroy(index);
}
