#include "table/decimal.h"

#include "base/number.h"

#include <ctype.h>
#include <string.h>

#define MINUS_SIGN "\xE2\x88\x92"

static bool could_mark_thousands(text digits, const char *mark)
{
    size_t before = (size_t)(mark - digits.start);
    return digits.size == before + 4 && before >= 1 && before <= 3 && digits.start[0] != '0' &&
           isdigit((unsigned char)mark[1]) && isdigit((unsigned char)mark[2]);
}

static spelling read_with_comma(text digits, double *value)
{
    char copy[128];
    const char *comma = memchr(digits.start, ',', digits.size);
    if (!comma || digits.size > sizeof copy)
        return NOT_A_NUMBER;
    memcpy(copy, digits.start, digits.size);
    copy[comma - digits.start] = '.';
    if (digits.start[digits.size - 1] == ',' || !number_read(copy, digits.size, value))
        return NOT_A_NUMBER;
    return could_mark_thousands(digits, comma) ? WITH_DOUBTFUL_COMMA : WITH_COMMA;
}

static spelling read_unsigned(text digits, double *value)
{
    if (digits.size == 0 || digits.start[0] == '-')
        return NOT_A_NUMBER;
    if (!number_read(digits.start, digits.size, value))
        return read_with_comma(digits, value);
    const char *point = memchr(digits.start, '.', digits.size);
    if (!point)
        return WHOLE;
    return could_mark_thousands(digits, point) ? WITH_DOUBTFUL_POINT : WITH_POINT;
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
