#include "workloads/import/decimal.h"

#include <float.h>
#include <math.h>

enum { KEPT_DIGITS = 36, FIXED_DIGITS = 19, LONGEST_NUMBER = 1000 };

typedef struct {
    const char *next;
    const char *end;
    decimal number;
    int kept;          /* digits in number.digits */
    int pending_zeros; /* read since the last other digit, and counted in the exponent */
} reader;

static bool accept(reader *self, char character)
{
    if (self->next == self->end || *self->next != character)
        return false;
    self->next++;
    return true;
}

static bool at_digit(const reader *self)
{
    return self->next < self->end && *self->next >= '0' && *self->next <= '9';
}

static void push_digit(reader *self, int digit)
{
    decimal *number = &self->number;
    if (digit == 0 || self->kept + self->pending_zeros >= KEPT_DIGITS) {
        number->inexact |= digit != 0;
        number->exponent++;
        self->pending_zeros += self->kept > 0;
        return;
    }
    self->kept += self->pending_zeros + 1;
    for (; self->pending_zeros; self->pending_zeros--)
        number->digits *= 10;
    number->digits = number->digits * 10 + digit;
    number->exponent = 0;
}

static int read_digits(reader *self)
{
    const char *start = self->next;
    while (at_digit(self))
        push_digit(self, *self->next++ - '0');
    return (int)(self->next - start);
}

/* -1 when there is none, or it has more than `most` digits. */
static int64_t read_small_number(reader *self, int most)
{
    if (!at_digit(self))
        return -1;
    int64_t value = 0;
    for (; at_digit(self) && most > 0; most--)
        value = value * 10 + (*self->next++ - '0');
    return at_digit(self) ? -1 : value;
}

/* The rest of 1,234,567, or of the Indian 12,34,567. */
static bool read_thousands(reader *self, char separator)
{
    int group = 3;
    while (accept(self, separator)) {
        group = read_digits(self);
        if (group != 3 && !(group == 2 && separator == ','))
            return false;
    }
    return group == 3;
}

/* m:ss or h:mm:ss, as a number of seconds. */
static bool read_time(reader *self)
{
    int64_t seconds = read_small_number(self, 9);
    for (int parts = 1; seconds >= 0 && parts < 3 && accept(self, ':'); parts++) {
        const char *start = self->next;
        int64_t part = read_small_number(self, 2);
        if (part < 0 || part > 59 || self->next - start != 2)
            return false;
        seconds = seconds * 60 + part;
    }
    if (seconds < 0)
        return false;
    for (int64_t unit = INT64_C(10000000000000); unit; unit /= 10)
        push_digit(self, (int)(seconds / unit % 10));
    return true;
}

static bool read_exponent(reader *self)
{
    bool negative = accept(self, '-');
    if (!negative)
        accept(self, '+');
    int exponent = (int)read_small_number(self, 4);
    self->number.exponent += negative ? -exponent : exponent;
    return exponent >= 0;
}

static bool read_magnitude(reader *self, char mark)
{
    const char *start = self->next;
    int digits = read_digits(self);
    char separator = *(self->next < self->end ? self->next : &mark);
    bool is_plain = false;
    if (separator == ':') {
        *self = (reader){.next = start, .end = self->end};
        if (!read_time(self))
            return false;
    } else if (separator != mark && separator && strchr(".,' ", separator)) {
        if (digits == 0 || digits > 3 || *start == '0' || !read_thousands(self, separator))
            return false;
    } else {
        is_plain = true;
    }

    if (accept(self, mark)) {
        int fraction = read_digits(self);
        self->number.exponent -= fraction;
        digits += fraction;
    }
    if (is_plain && (accept(self, 'e') || accept(self, 'E')) && !read_exponent(self))
        return false;
    return digits > 0;
}

bool decimal_parse(const char *text, size_t length, char mark, decimal *number)
{
    reader self = {.next = text, .end = text + length};
    bool negative = accept(&self, '-');
    if (!negative)
        accept(&self, '+');
    if (length > LONGEST_NUMBER || !read_magnitude(&self, mark) || self.next != self.end)
        return false;
    *number = self.number;
    if (negative)
        number->digits = -number->digits;
    if (number->digits == 0)
        number->exponent = 0;
    return ABS(number->exponent) <= DECIMAL_MAX_EXPONENT;
}

decimal decimal_round(decimal number, int decimals)
{
    if (number.exponent >= -decimals)
        return number;
    int first_dropped = 0;
    for (; number.exponent < -decimals; number.exponent++) {
        first_dropped = (int)(number.digits % 10);
        number.digits /= 10;
    }
    number.digits += first_dropped / 5;
    number.inexact = false;
    return number;
}

bool decimal_to_fixed(decimal number, int decimals, int64_t *fixed)
{
    *fixed = (int64_t)number.digits;
    if (number.inexact || *fixed != number.digits)
        return false;
    for (int shift = number.exponent + decimals; shift > 0 && *fixed; shift--)
        if (__builtin_mul_overflow(*fixed, 10, fixed))
            return false;
    return number.digits == 0 || number.exponent + decimals >= 0;
}

int decimal_room(decimal number)
{
    number.inexact = false;
    int decimals = FIXED_DIGITS - number.exponent;
    for (int64_t fixed; !decimal_to_fixed(decimal_round(number, decimals), decimals, &fixed);)
        decimals--;
    return decimals;
}

void append_fixed(GString *text, int64_t fixed, int decimals)
{
    uint64_t rest = fixed < 0 ? -(uint64_t)fixed : (uint64_t)fixed;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    if (fixed < 0)
        g_string_append_c(text, '-');

    char reversed[2 * DECIMAL_MAX_EXPONENT];
    size_t length = 0;
    for (; decimals < 0 && rest; decimals++)
        reversed[length++] = '0';
    for (int place = 0; rest || place == 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0)
            reversed[length++] = '.';
        reversed[length++] = (char)('0' + rest % 10);
    }
    while (length)
        g_string_append_c(text, reversed[--length]);
}

void append_double(GString *text, double value)
{
    if (isinf(value)) {
        g_string_append(text, value < 0 ? "-inf" : "inf");
        return;
    }
    char spelled[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(spelled, sizeof spelled, "%.*g", digits, value);
        if (g_ascii_strtod(spelled, NULL) == value)
            break;
    }
    decimal number = {0};
    decimal_parse(spelled, strlen(spelled), '.', &number);
    append_fixed(text, (int64_t)number.digits, -number.exponent);
}
