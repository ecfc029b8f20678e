#include "table/decimal.h"

#include "base/number.h"

#include <string.h>

#define MINUS_SIGN "\xE2\x88\x92"

static spelling read_with_comma(text digits, double *value)
{
    char copy[128];
    const char *comma = memchr(digits.start, ',', digits.size);
    if (!comma || digits.size > sizeof copy)
        return NOT_A_NUMBER;
    size_t before = (size_t)(comma - digits.start);
    size_t after = digits.size - before - 1;
    memcpy(copy, digits.start, digits.size);
    copy[before] = '.';
    if (after == 0 || !number_read(copy, digits.size, value))
        return NOT_A_NUMBER;
    bool like_thousands = after == 3 && before >= 1 && before <= 3 && copy[0] != '0';
    return like_thousands ? WITH_DOUBTFUL_COMMA : WITH_COMMA;
}

static spelling read_unsigned(text digits, double *value)
{
    if (digits.size == 0 || digits.start[0] == '-')
        return NOT_A_NUMBER;
    if (!number_read(digits.start, digits.size, value))
        return read_with_comma(digits, value);
    return memchr(digits.start, '.', digits.size) ? WITH_POINT : WHOLE;
}

spelling decimal_read(text field, double *value)
{
    if (field.size == 0)
        return NOT_A_NUMBER;
    bool typeset = field.start[0] == MINUS_SIGN[0] && text_starts_with(field, MINUS_SIGN);
    bool negative = typeset | (field.start[0] == '-');
    size_t sign = typeset ? strlen(MINUS_SIGN) : (size_t)(negative | (field.start[0] == '+'));
    double size = 0;
    spelling found = read_unsigned(text_from(field, sign), &size);
    *value = negative ? -size : size;
    return found;
}

bool is_number(text field)
{
    double value;
    return decimal_read(field, &value) != NOT_A_NUMBER;
}
