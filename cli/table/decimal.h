/// Numbers as tables spell them.
#ifndef CLI_DECIMAL_H
#define CLI_DECIMAL_H

#include "base/text.h"

typedef enum spelling {
    NOT_A_NUMBER,
    WHOLE,
    WITH_POINT,
    WITH_DOUBTFUL_POINT, ///< As in 1.234, where it could also mark thousands.
    WITH_COMMA,
    WITH_DOUBTFUL_COMMA, ///< As in 1,234.
    SPELLINGS
} spelling;

/// Takes a point or a comma as the decimal mark, and +, - or U+2212 as the sign.
spelling decimal_read(text field, double *value);

bool is_number(text field);

#endif
