#include "options.h"

#include "arguments.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

enum {
    SEARCHES = WITHIN | PAIRS | NEAREST,
    INSTRUMENTS = COMPARE | STATS | DRAW,
    READERS = SEARCHES | INSTRUMENTS,
    ALL = READERS | CROWD
};

typedef struct option_spec {
    const char *name, *argument;
    int commands;
    argument_reader *read;
    size_t target;
    const char *help;
} option_spec;

#define INTO(field) offsetof(settings, field)

// A name comes more than once where its meaning depends on the command.
// clang-format off
static const option_spec SPECS[] = {
    {"radius", "R", WITHIN | COMPARE | DRAW, read_distance, INTO(radius), "the search distance, boundary included"},
    {"radius", "R", PAIRS, read_distance, INTO(radius), "the largest distance (boxes and circles: 0)"},
    {"radius", "R", NEAREST, read_distance, INTO(radius), "find nothing farther"},
    {"radius", "R", STATS, read_distance, INTO(radius), "the usual search distance, as a hint"},
    {"k", "K", NEAREST | COMPARE | DRAW, read_count, INTO(k), "how many nearest items to find"},
    {"count", NULL, SEARCHES, read_flag, INTO(count_only), "print only how many lines there would be"},
    {"queries", "FILE2", WITHIN | NEAREST | COMPARE, read_string, INTO(queries), "search around the points of this table"},
    {"query-columns", "A,B[,C]", WITHIN | NEAREST | COMPARE, read_columns, INTO(query_format), "its coordinates, if they differ from --columns"},
    {"sample", "N", COMPARE, read_count, INTO(sample), "search around N of the items, not all"},
    {"step", NULL, COMPARE, read_flag, INTO(step), "time a crowd step instead of a search"},
    {"sweep", NULL, COMPARE, read_flag, INTO(sweep), "measure a scene at growing sizes, up to --count"},
    {"plot", "FILE.svg", COMPARE, read_string, INTO(picture), "draw the sweep"},
    {"seconds", "S", COMPARE, read_seconds, INTO(seconds), "time to spend on each measurement (0.1)"},
    {"json", NULL, COMPARE | STATS, read_flag, INTO(json), "print JSON"},

    {"agents", "N", CROWD, read_count, INTO(agents), "how many (10000)"},
    {"seconds", "S", CROWD, read_seconds, INTO(seconds), "how long they walk (60)"},
    {"rate", "HZ", CROWD, read_count, INTO(rate), "steps in a second (60)"},
    {"svg", "FILE.svg", CROWD, read_string, INTO(picture), "draw the crowd before and after"},
    {"out", "FILE.csv", CROWD, read_string, INTO(out), "write the final x,y"},

    {"at", "X,Y[,Z]", DRAW, read_position, INTO(at), "show one query here, with --radius or -k"},
    {"axes", "A,B", DRAW, read_axes, INTO(axes), "the axes that point right and up (x,y)"},
    {"view", "BOX", DRAW, read_bounds, INTO(view), "show only LEFT,BOTTOM,RIGHT,TOP"},
    {"size", "PIXELS", DRAW, read_pixels, INTO(size), "the longer side of the picture (800)"},
    {"out", "FILE", READERS, read_string, INTO(out), "write here; a failed run leaves it as it was"},

    {"scene", "NAME", INSTRUMENTS, read_string, INTO(scene), "use a built-in scene instead of FILE"},
    {"count", "N", INSTRUMENTS, read_count, INTO(scene_count), "its items (10000; in a sweep, 100000)"},
    {"seed", "N", INSTRUMENTS | CROWD, read_whole, INTO(seed), "which random layout (1)"},

    {"columns", "A,B[,C]", READERS, read_columns, INTO(format), "the coordinates, by name or position from 1;\n"
        "4 or 6 give boxes. Longitude and latitude are\nused only if named here, and treated as a plane"},
    {"id", "COLUMN", READERS & ~COMPARE, read_string, INTO(format.id), "label items with this column, not row numbers"},
    {"by", "COLUMN", SEARCHES, read_string, INTO(format.by), "search each group, such as a frame, on its own"},
    {"by", "COLUMN", INSTRUMENTS, read_string, INTO(format.by), "use one group, such as a frame"},
    {"group", "VALUE", INSTRUMENTS, read_string, INTO(group), "which group (the largest)"},
    {"points", NULL, READERS, read_flag, INTO(format.ignore_radius), "read points, despite box or radius columns"},
    {"separator", "S", READERS, read_separator, INTO(format.separator), "tab, blank, or one of , ; | :"},
    {"decimal", "point|comma", READERS, read_decimal, INTO(format.decimal), "the decimal mark, if it could also mark thousands"},
    {"comments", "yes|no", READERS, read_comments, INTO(format.comments), "whether every line that starts with # is one"},
    {"skip", "LINES", READERS, read_whole, INTO(format.skip), "pass over the first lines of the file"},

    {"structure", "NAME", ALL, read_structure, INTO(structure), "grid, tree or scan"},
    {"cell-size", "SIZE", ALL & ~COMPARE, read_sizes, INTO(cell_sizes), "grid: the side of a cell"},
    {"cell-size", "SIZE,...", COMPARE, read_sizes, INTO(cell_sizes), "grid: the cell sides to try"},
    {"capacity", "N", ALL & ~COMPARE, read_counts, INTO(capacities), "tree: a cell that holds more splits"},
    {"capacity", "N,...", COMPARE, read_counts, INTO(capacities), "tree: the capacities to try"},
    {"max-depth", "N", ALL, read_count, INTO(max_depth), "tree: no cell lies deeper"},
    {"bounds", "BOX", ALL, read_bounds, INTO(bounds), "tree: the root, MINX,MINY[,MINZ],MAXX,MAXY[,MAXZ]"},
    {"threads", "N", ALL, read_threads, INTO(threads), "how many to use (all cores)"},
};
// clang-format on

/// getopt_long returns a letter for a short option, and this plus its place in SPECS for a long
/// one.
enum { FIRST_SPEC = 256 };

static const char *dashes(const option_spec *spec)
{
    return spec->name[1] ? "--" : "-";
}

void options_describe(const command *chosen, FILE *to)
{
    enum { HELP_COLUMN = 27 };
    for (const option_spec *spec = SPECS; spec < SPECS + COUNT_OF(SPECS); spec++) {
        if (!(spec->commands & chosen->bit))
            continue;
        int used = fprintf(to, "  %s%s %s", dashes(spec), spec->name,
                           spec->argument ? spec->argument : "");
        for (const char *line = spec->help; *line; used = 0) {
            int size = (int)strcspn(line, "\n");
            fprintf(to, "%*s%.*s\n", HELP_COLUMN - used, "", size, line);
            line += size + (line[size] == '\n');
        }
    }
}

static const option_spec *find_spec(const command *chosen, int code)
{
    for (size_t which = 0; which < COUNT_OF(SPECS); which++) {
        const option_spec *spec = &SPECS[which];
        bool by_letter = !spec->name[1] && spec->name[0] == code;
        if ((spec->commands & chosen->bit) && (by_letter || code == FIRST_SPEC + (int)which))
            return spec;
    }
    return NULL;
}

static void take_file(const command *chosen, const char *path, settings *given)
{
    if (given->file || chosen->bit == CROWD)
        fail_usage("%s has no use for \"%s\". See closeby %s --help", chosen->name,
                   excerpt(text_of(path)).chars, chosen->name);
    given->file = path;
}

static void check_source(const command *chosen, const settings *given)
{
    if (chosen->bit != CROWD && !given->file == !given->scene)
        fail_usage("%s needs %s. See closeby %s --help", chosen->name,
                   chosen->bit & INSTRUMENTS ? "either a FILE or --scene NAME"
                                             : "a FILE, or - for standard input",
                   chosen->name);
    if (given->scene_count && !given->scene)
        fail_usage("--count N goes with --scene");
    if (given->scene && (given->format.id || given->format.by))
        fail_usage("--id and --by go with a FILE, since a scene has no such columns");
    if (given->group && !given->format.by)
        fail_usage("--group goes with --by");
    if (given->query_format.column_count > (given->queries ? 3 : 0))
        fail_usage("--query-columns names the 2 or 3 coordinates of --queries");
    if (given->file && given->queries && !strcmp(given->file, "-") && !strcmp(given->queries, "-"))
        fail_usage("only one of FILE and --queries can be standard input");
}

/// Outside compare, an option of one structure also chooses that structure.
static void settle_structure(settings *given)
{
    bool grid = given->cell_sizes.count > 0;
    bool tree = given->capacities.count > 0 || given->max_depth > 0 || given->bounds.count > 0;
    if (given->cell_sizes.count > 1 || given->capacities.count > 1)
        fail_usage("only compare takes several cell sizes or capacities");
    if (given->structure == CLOSEBY_AUTO && grid != tree)
        given->structure = grid ? CLOSEBY_GRID : CLOSEBY_TREE;
}

bool options_read(const command *chosen, int argc, char **argv, settings *given)
{
    struct option known[COUNT_OF(SPECS) + 2] = {{"help", no_argument, NULL, 'h'}};
    size_t count = 1;
    for (size_t which = 0; which < COUNT_OF(SPECS); which++)
        if (SPECS[which].commands & chosen->bit)
            known[count++] = (struct option){
                SPECS[which].name, SPECS[which].argument ? required_argument : no_argument, NULL,
                FIRST_SPEC + (int)which};

    *given = (settings){.radius = NAN, .seed = 1, .axes = {0, 1}};
    // The leading - hands over file names in place, and the : leaves the messages to this code.
    for (int code, next = 1; (code = getopt_long(argc, argv, "-:hk:", known, NULL)) != -1;
         next = optind) {
        const option_spec *spec = find_spec(chosen, code == ':' ? optopt : code);
        if (code == 'h')
            return false;
        if (code == 1) {
            take_file(chosen, optarg, given);
            continue;
        }
        if (!spec)
            fail_usage("%s has no option %s. See closeby %s --help", chosen->name,
                       excerpt(text_of(argv[next])).chars, chosen->name);
        if (code == ':')
            fail_usage("%s%s needs a value: %s", dashes(spec), spec->name, spec->argument);
        const char *expected = spec->read(optarg, (char *)given + spec->target);
        if (expected)
            fail_usage("%s%s takes %s, not \"%s\"", dashes(spec), spec->name, expected,
                       excerpt(text_of(optarg)).chars);
    }
    for (; optind < argc; optind++)
        take_file(chosen, argv[optind], given);

    given->format.ignore_boxes = given->format.ignore_radius;
    check_source(chosen, given);
    if (chosen->bit != COMPARE)
        settle_structure(given);
    return true;
}
