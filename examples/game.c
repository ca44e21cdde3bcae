/* A dice game with a leaderboard: players have names, and each keeps their best round.
 *   cc game.c $(pkg-config --cflags --libs leaderboard) -o game */
#include <inttypes.h>
#include <leaderboard.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLAYERS = 1000, ROUNDS = 20, DICE = 30, SHOWN = 5 };

static void require(lb_status status)
{
    if (status != LB_OK) {
        fprintf(stderr, "game: %s\n", lb_status_text(status));
        exit(EXIT_FAILURE);
    }
}

static int64_t play_round(uint64_t *luck)
{
    int64_t points = 0;
    for (int i = 0; i < DICE; i++) {
        *luck = *luck * 6364136223846793005U + 1;
        points += (int64_t)((*luck >> 33) % 6) + 1;
    }
    return points;
}

static uint64_t sign_in(lb_names *names, int number)
{
    char name[32];
    snprintf(name, sizeof name, "guest-%d", number);
    uint64_t player;
    require(lb_names_add(names, name, strlen(name), &player));
    return player;
}

static void show(const lb_names *names, const lb_entry *entries, size_t count, size_t first_rank)
{
    for (size_t i = 0; i < count; i++) {
        const char *name;
        require(lb_names_get(names, entries[i].player, &name, NULL));
        printf("%5zu  %-10s %" PRId64 "\n", first_rank + i, name, entries[i].score);
    }
}

int main(void)
{
    lb_board *board;
    lb_names *names;
    require(lb_create(NULL, &board));
    require(lb_names_create(NULL, 0, &names));

    uint64_t luck = 1;
    for (int round = 0; round < ROUNDS; round++)
        for (int number = 1; number <= PLAYERS; number++)
            require(lb_submit(board, sign_in(names, number), play_round(&luck), LB_BEST, NULL));

    lb_entry entries[SHOWN];
    size_t count, first_rank;
    printf("Top %d of %zu\n", SHOWN, lb_size(board));
    require(lb_range(board, 1, SHOWN, entries, &count));
    show(names, entries, count, 1);

    puts("Around guest-42");
    require(lb_around(board, sign_in(names, 42), 2, 2, entries, &count, &first_rank));
    show(names, entries, count, first_rank);

    lb_names_destroy(names);
    lb_destroy(board);
    return 0;
}
