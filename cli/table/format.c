#include "table/format.h"

#include <stdarg.h>

bool complain(problem *found, size_t offset, size_t column, const char *format, ...)
{
    found->offset = offset;
    found->column = column;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found->message, sizeof found->message, format, arguments);
    va_end(arguments);
    return false;
}
