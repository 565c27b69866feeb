// Fixed-point text by integer arithmetic, which needs none of a general printf's machinery.
#include "export/decimal.h"

#include <math.h>
#include <stb_sprintf.h>
#include <string.h>

// Whole numbers below this fit in 63 bits.
#define LARGEST_SCALED 1e18
enum { SHORT_DECIMALS = 8 };

static const double POWERS_OF_TEN[CZ_MOST_DECIMALS + 1] = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

// Fills `count` characters with the last digits of `value`, and returns the digits left over.
static uint64_t write_digits(char *text, uint64_t value, int count) {
    static const char PAIRS[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; count >= 2; count -= 2, value /= 100)
        memcpy(text + count - 2, PAIRS + 2 * (value % 100), 2);
    if (count == 0)
        return value;
    text[0] = (char)('0' + value % 10);
    return value / 10;
}

char *cz_write_whole(char *text, uint64_t value) {
    int count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        count++;
    write_digits(text, value, count);
    return text + count;
}

// The eight digits of a number under 10^8 as bytes from 0 to 9, the first of them lowest. Each step
// halves all the fields at once, by multiplications that are exact in their range.
static uint64_t spread_digits(uint64_t value) {
    const uint64_t fours = value / 10000 | value % 10000 << 32,
                   hundreds = fours * 10486 >> 20 & 0x0000007f0000007fU,
                   pairs = hundreds | (fours - 100 * hundreds) << 16,
                   tens = pairs * 103 >> 10 & 0x000f000f000f000fU;
    return tens | (pairs - 10 * tens) << 8;
}

// Nearly all numbers have one digit before the point, and at most eight after it.
static char *write_short(char *text, uint64_t scaled, int decimals) {
    const uint64_t ONE = 100000000,
                   widened = scaled * (uint64_t)(int64_t)POWERS_OF_TEN[SHORT_DECIMALS - decimals],
                   digits = spread_digits(widened % ONE), letters = digits | 0x3030303030303030U;
    text[0] = (char)('0' + widened / ONE);
    text[1] = '.';
    memcpy(text + 2, &letters, sizeof letters);
    return digits ? text + 2 + SHORT_DECIMALS - __builtin_clzll(digits) / 8 : text + 1;
}

char *cz_write_fixed(char *text, double value, int decimals) {
    const double size = fabs(value);
    if (!(size < LARGEST_SCALED))
        return text + stbsp_snprintf(text, CZ_LONGEST_NUMBER, "%.15e", value);
    while (size * POWERS_OF_TEN[decimals] >= LARGEST_SCALED)
        decimals--;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and llround is a call
    const uint64_t scaled = (uint64_t)(int64_t)(size * POWERS_OF_TEN[decimals] + 0.5);
    *text = '-';
    text += (value < 0) & (scaled > 0);
    uint64_t limit = 10 * (uint64_t)(int64_t)POWERS_OF_TEN[decimals];
    if (scaled < limit && decimals <= SHORT_DECIMALS)
        return write_short(text, scaled, decimals);

    int whole_digits = 1;
    for (; scaled >= limit; limit *= 10)
        whole_digits++;
    char *point = text + whole_digits;
    write_digits(text, write_digits(point + 1, scaled, decimals), whole_digits);
    *point = '.';
    char *end = point + decimals;
    while (*end == '0')
        end--;
    return end == point ? point : end + 1;
}
