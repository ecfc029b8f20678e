/// The outcome of a contest, for people and for programs.
#ifndef CLI_SCOREBOARD_H
#define CLI_SCOREBOARD_H

#include "base/json.h"
#include "measure/contest.h"

/// One line on the job and the machine.
void scoreboard_intro(FILE *to, const char *subject, const workload *job, const contest *field);

/// With `sizes`, each row starts with the number of items and ends with the time for one.
void scoreboard_heading(FILE *to, bool sizes);
void scoreboard_rows(FILE *to, const contest *field, bool sizes);

/// The winner, and its options in C.
void scoreboard_verdict(FILE *to, const contest *field);

/// These add keys to the open object.
void scoreboard_json_job(json *out, const workload *job, const contest *field);
void scoreboard_json_contest(json *out, const contest *field);

#endif
