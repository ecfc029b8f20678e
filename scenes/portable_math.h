/// Logarithms and powers from exactly rounded operations alone: libm's differ between platforms.
#ifndef CLOSEBY_PORTABLE_MATH_H
#define CLOSEBY_PORTABLE_MATH_H

#include <math.h>

#define PI 3.141592653589793
#define LOG_OF_2 0.6931471805599453

/// For x > 0. Sums the series of 2 atanh(t), with |t| <= 1/3.
static inline double portable_log(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    double t = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int odd = 31; odd > 0; odd -= 2)
        sum = sum * t * t + 1.0 / odd;
    return 2 * t * sum + exponent * LOG_OF_2;
}

static inline double portable_exp(double x)
{
    double exponent = floor(x / LOG_OF_2);
    double rest = x - exponent * LOG_OF_2;
    double sum = 1;
    for (int term = 16; term > 0; term--)
        sum = 1 + sum * rest / term;
    return ldexp(sum, (int)exponent);
}

static inline double portable_pow(double base, double exponent)
{
    return portable_exp(portable_log(base) * exponent);
}

#endif
