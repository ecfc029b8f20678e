#include "base/output.h"
#include "commands/commands.h"
#include "search/dataset.h"
#include "search/index.h"

#include <stdlib.h>
#include <string.h>

static const command COMMANDS[] = {
    {"within", WITHIN, run_within, "FILE --radius R", "each item's neighbours",
     "Prints id,neighbor,distance for each item and each other item within R of it."},
    {"pairs", PAIRS, run_pairs, "FILE --radius R", "each close pair once",
     "Prints a,b,distance with a < b. For boxes and circles --radius may be left out,\n"
     "and it then prints a,b for those that overlap or touch."},
    {"nearest", NEAREST, run_nearest, "FILE -k K", "each item's nearest",
     "Prints id,neighbor,distance for the K nearest of each item, closest first."},
    {"crowd", CROWD, run_crowd, "", "walk a crowd to one spot",
     "Agents that keep 1 apart walk at speed 4 to the centre of a disc. Prints the\n"
     "time of a step, the occupied unit cells and the smallest gap."},
    {"compare", COMPARE, run_compare, "FILE (--radius R | -k K)", "time every structure",
     "Runs the scan, grids, trees and the default, checks that they agree, and ends\n"
     "with the fastest one's options in C."},
    {"stats", STATS, run_stats, "FILE", "describe the index",
     "Prints the structure that was chosen and why, and how full its cells are."},
    {"draw", DRAW, run_draw, "FILE --out FILE.svg", "draw items, cells and a query",
     "Draws the items and the cells. With --at, it adds the cells that one query\n"
     "visited, the candidates that it tested and its hits."},
};

static const char ABOUT_TABLES[] =
    "FILE is a table, or - for standard input. Columns x,y[,z] hold points; with a\n"
    "radius column, circles; min_x,min_y[,min_z],max_x,max_y[,max_z], boxes. Ids are\n"
    "data rows, from 0. Longitude and latitude are used only if named with --columns,\n"
    "and are then treated as a plane.\n";

static void describe_program(FILE *to)
{
    fputs("closeby finds what is near what, exactly, in 2D and 3D.\n\n", to);
    for (const command *each = COMMANDS; each < COMMANDS + COUNT_OF(COMMANDS); each++)
        fprintf(to, "  closeby %-7s %-25s %s\n", each->name, each->usage, each->summary);
    fprintf(to, "  closeby COMMAND --help\n  closeby --version\n\n%s", ABOUT_TABLES);
}

static void describe_command(const command *chosen, FILE *to)
{
    fprintf(to, "Usage: closeby %s %s%s[OPTION...]\n\n%s\n\n", chosen->name, chosen->usage,
            *chosen->usage ? " " : "", chosen->details);
    options_describe(chosen, to);
    if (chosen->bit != CROWD)
        fprintf(to, "\n%s", ABOUT_TABLES);
    if (chosen->bit & (COMPARE | STATS | DRAW)) {
        char *names = scene_names("\n  ");
        fprintf(to, "\nScenes:%s\n", names);
        free(names);
    }
}

static const command *find_command(const char *name)
{
    for (const command *each = COMMANDS; each < COMMANDS + COUNT_OF(COMMANDS); each++)
        if (strcmp(name, each->name) == 0)
            return each;
    fail_usage("there is no command \"%s\". See closeby --help", excerpt(text_of(name)).chars);
}

static void protect_input(const char *input, const char *written)
{
    if (input && same_file(strcmp(input, "-") == 0 ? "/dev/stdin" : input, written))
        fail_usage("%s is an input, so it will not be overwritten", written);
}

static void run(const command *chosen, settings *given)
{
    // Only commands that read no table write a second file.
    protect_input(given->file, given->out);
    protect_input(given->queries, given->out);
    uint32_t threads = given->threads ? given->threads : closeby_core_count();
    closeby_pool *pool;
    check(closeby_pool_create(NULL, threads, &pool), "");
    given->team = (workers){closeby_pool_executor(pool), threads};
    chosen->run(given);
    closeby_pool_destroy(pool);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        describe_program(stderr);
        return 2;
    }
    output out = output_open(NULL);
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        describe_program(out.file);
    } else if (!strcmp(argv[1], "--version")) {
        fprintf(out.file, "closeby %s\n", closeby_version());
    } else {
        const command *chosen = find_command(argv[1]);
        settings given;
        if (options_read(chosen, argc - 1, argv + 1, &given))
            run(chosen, &given);
        else
            describe_command(chosen, out.file);
    }
    output_close(&out);
    outputs_commit();
    return 0;
}
