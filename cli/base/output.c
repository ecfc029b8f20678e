#include "base/output.h"

#include "base/buffer.h"
#include "base/report.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *_Atomic drafts[2];

static void remove_drafts(void)
{
    for (size_t which = 0; which < COUNT_OF(drafts); which++) {
        const char *draft = drafts[which];
        if (draft)
            unlink(draft);
    }
}

static void remove_drafts_and_stop(int number)
{
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_at_exit(char *draft)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    drafts[drafts[0] != NULL] = draft;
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

/// The draft lies beside its target, since rename() cannot cross file systems.
static FILE *open_draft(output *out, mode_t mode)
{
    static const char name[] = ".closeby-XXXXXX";
    const char *slash = strrchr(out->target, '/');
    buffer path = {0};
    buffer_append(&path, out->target, slash ? (size_t)(slash + 1 - out->target) : 0);
    buffer_append(&path, name, sizeof name);
    out->draft = path.data;
    int descriptor = mkstemp(out->draft);
    if (descriptor < 0)
        return NULL;
    remove_at_exit(out->draft);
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
        out.target = exists ? realpath(path, NULL) : strdup(path);
        if (out.target)
            out.file = open_draft(&out, exists ? existing.st_mode & 0777 : mode_of_new_files());
    }
    if (!out.file)
        output_fail(&out, errno);
    return out;
}

void output_fail(const output *out, int error)
{
    progress_clear();
    if (error == EPIPE)
        exit(0);
    fail("cannot write %s: %s", out->name, strerror(error));
}

void output_close(output *out)
{
    progress_clear();
    if (fflush(out->file) != 0 || ferror(out->file) ||
        (out->file != stdout && fclose(out->file) != 0) ||
        (out->draft && rename(out->draft, out->target) != 0))
        output_fail(out, errno);
    for (size_t which = 0; which < COUNT_OF(drafts); which++)
        if (drafts[which] == out->draft)
            drafts[which] = NULL;
    free(out->draft);
    free(out->target);
}
