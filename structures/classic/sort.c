/* Quicksort over columns. It works in place, because a read must not run out of memory, and with
 * Hoare's partition, which moves little when few rows have changed since the last sort. */
#include "classic/columns.h"
#include "platform.h"

enum { INSERTION_LIMIT = 16 };

/* Unlike a search, a sort of nearly ordered rows predicts its branches, and seldom needs a tie. */
static bool row_precedes(const lb_columns *rows, size_t index, lb_standing standing)
{
    int64_t key = rows->keys[index];
    return key < standing.key || (key == standing.key && rows->ties[index] < standing.tie);
}

static void insertion_sort(const lb_columns *rows, size_t first, size_t end)
{
    for (size_t i = first + 1; i < end; i++) {
        lb_row row = lb_row_at(rows, i);
        size_t place = i;
        for (; place > first && !row_precedes(rows, place - 1, row.standing); place--)
            lb_put_row(rows, place, lb_row_at(rows, place - 1));
        if (place != i)
            lb_put_row(rows, place, row);
    }
}

static void order_pair(const lb_columns *rows, size_t a, size_t b)
{
    if (!row_precedes(rows, a, lb_standing_at(rows, b)))
        lb_swap_rows(rows, a, b);
}

/* Splits around the median of three rows, and returns where the second part starts. Ordering the
 * three leaves one on each side of the pivot, which stops both scans. */
static size_t partition(const lb_columns *rows, size_t first, size_t middle, size_t last)
{
    order_pair(rows, first, middle);
    order_pair(rows, middle, last);
    order_pair(rows, first, middle);
    lb_standing pivot = lb_standing_at(rows, middle);
    for (;;) {
        while (row_precedes(rows, ++first, pivot))
            continue;
        while (!row_precedes(rows, --last, pivot))
            continue;
        if (first > last)
            return first;
        lb_swap_rows(rows, first, last);
    }
}

/* Recursing into the shorter part bounds the stack. After a lopsided split the next pivot is
 * random, so that no order of scores makes the sort quadratic. */
static void quicksort(const lb_columns *columns, size_t first, size_t end, uint64_t random)
{
    const lb_columns rows = *columns; /* a copy, which stores to the rows cannot alias */
    bool lopsided = false;
    while (end - first > INSERTION_LIMIT) {
        size_t count = end - first;
        size_t middle = first + count / 2;
        if (lopsided) {
            random = lb_mix(random + first + 1);
            middle = first + 1 + (size_t)(random % (count - 2));
            lb_swap_rows(&rows, first, first + (size_t)(lb_mix(random) % count));
        }
        size_t split = partition(&rows, first, middle, end - 1);
        if (split - first < end - split) {
            quicksort(columns, first, split, random);
            first = split;
        } else {
            quicksort(columns, split, end, random);
            end = split;
        }
        lopsided = end - first > count - count / 8;
    }
    insertion_sort(&rows, first, end);
}

void lb_sort_rows(const lb_columns *columns, uint64_t seed)
{
    quicksort(columns, 0, columns->count, seed);
}
