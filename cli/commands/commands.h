/// Each command runs to its end, or ends the program with a message.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options.h"

void run_within(const settings *given);
void run_pairs(const settings *given);
void run_nearest(const settings *given);
void run_crowd(const settings *given);
void run_compare(const settings *given);
void run_stats(const settings *given);
void run_draw(const settings *given);

#endif
