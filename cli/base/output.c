#include "base/output.h"

#include "base/buffer.h"
#include "base/report.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// Each file is written as a draft beside its target, since rename() cannot cross file systems.
static struct draft {
    char *_Atomic path;
    char *target;
} drafts[2];

static void remove_drafts(void)
{
    for (size_t which = 0; which < COUNT_OF(drafts); which++) {
        const char *path = drafts[which].path;
        if (path)
            unlink(path);
    }
}

static void remove_drafts_and_stop(int number)
{
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_drafts_at_exit(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    atexit(remove_drafts);
    for (size_t which = 0; which < COUNT_OF(stops); which++)
        if (signal(stops[which], remove_drafts_and_stop) == SIG_IGN)
            signal(stops[which], SIG_IGN);
}

static mode_t mode_of_new_files(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/// The absolute path of `name` in the folder that holds `sibling`, or NULL if there is no such
/// folder.
static char *path_beside(const char *sibling, const char *name)
{
    buffer path = {0};
    buffer_append(&path, sibling, strlen(sibling) + 1);
    char *folder = realpath(dirname(path.data), NULL);
    if (!folder) {
        free(path.data);
        return NULL;
    }
    path.size = 0;
    buffer_append(&path, folder, strlen(folder));
    buffer_append(&path, "/", 1);
    buffer_append(&path, name, strlen(name) + 1);
    free(folder);
    return path.data;
}

/// Takes over `target`. NULL on failure, as when that is NULL.
static FILE *open_draft(char *target, mode_t mode)
{
    struct draft *made = &drafts[drafts[0].target != NULL];
    made->target = target;
    char *path = target ? path_beside(target, ".closeby-XXXXXX") : NULL;
    int descriptor = path ? mkstemp(path) : -1;
    if (descriptor < 0) {
        free(path);
        return NULL;
    }
    made->path = path;
    remove_drafts_at_exit();
    fchmod(descriptor, mode); // Some file systems have no modes, which is no reason to stop.
    return fdopen(descriptor, "w");
}

bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

output output_open(const char *path)
{
    // Both then arrive as errors from write().
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!path || strcmp(path, "-") == 0 || same_file(path, "/dev/stdout"))
        return (output){.file = stdout, .name = "standard output"};

    output out = {.name = path};
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        out.file = fopen(path, "w");
    } else if (!exists || access(path, W_OK) == 0) {
        const char *slash = strrchr(path, '/');
        char *target = exists ? realpath(path, NULL) : path_beside(path, slash ? slash + 1 : path);
        out.file = open_draft(target, exists ? existing.st_mode & 0777 : mode_of_new_files());
        out.target = target;
    }
    if (!out.file)
        output_fail(&out, errno);
    return out;
}

output output_open_picture(const char *path, const output *results)
{
    if (!path)
        return (output){0};
    output picture = output_open(path);
    if (picture.file == results->file ||
        (picture.target && results->target && strcmp(picture.target, results->target) == 0))
        fail_usage("the picture and the results cannot both go to %s", picture.name);
    return picture;
}

void output_fail(const output *out, int error)
{
    progress_clear();
    if (error == EPIPE)
        exit(0);
    fail("cannot write %s: %s", out->name, strerror(error));
}

void output_close(const output *out)
{
    progress_clear();
    bool standard = out->file == stdout;
    bool written =
        fflush(out->file) == 0 && !ferror(out->file) && (standard || fclose(out->file) == 0);
    if (!written && errno != EPIPE)
        output_fail(out, errno);
    if (standard)
        clearerr(stdout); // It is closed again at the end, when errno may tell of something else.
}

void outputs_commit(void)
{
    for (struct draft *each = drafts; each < drafts + COUNT_OF(drafts) && each->path; each++) {
        char *path = each->path;
        if (rename(path, each->target) != 0)
            output_fail(&(output){.name = each->target}, errno);
        each->path = NULL;
        free(path);
        free(each->target);
    }
}
