// What the crowd step shares with closeby_set_*.
#ifndef CLOSEBY_UPDATES_H
#define CLOSEBY_UPDATES_H

#include "base/engine.h"

closeby_status cb_set(closeby_index *index, const cb_input *input, cb_purpose purpose);

#endif
