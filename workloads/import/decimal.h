/* Exact decimal numbers, as tables spell them. */
#ifndef WORKLOADS_IMPORT_DECIMAL_H
#define WORKLOADS_IMPORT_DECIMAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* digits x 10^exponent. Parsing keeps 36 digits, twice what a score holds, and leaves no zero at
 * the end of them. */
typedef struct {
    __int128 digits;
    int exponent;
    bool inexact; /* further digits were dropped */
} decimal;

enum { DECIMAL_MAX_EXPONENT = 400 };

/* Reads -12, 1,234.5, 1 234.5, 1.5e3 or the time 1:23.456 (as seconds). `mark` is the decimal
 * mark, '.' or ','; the other one may separate thousands. */
bool decimal_parse(const char *text, size_t length, char mark, decimal *number);
/* Halves go away from zero. */
decimal decimal_round(decimal number, int decimals);
/* The number x 10^decimals, unless that is no int64_t. */
bool decimal_to_fixed(decimal number, int decimals, int64_t *fixed);
/* The most decimals with which the number still fits an int64_t. */
int decimal_room(decimal number);

/* Without an exponent, and without zeros at the end of the fraction. */
void append_fixed(GString *text, int64_t fixed, int decimals);
/* The shortest such text that reads back as `value`; or inf, or -inf. */
void append_double(GString *text, double value);

#endif
