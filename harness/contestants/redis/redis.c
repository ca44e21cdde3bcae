#include "harness/contestants/redis/redis.h"

#include "harness/contestants/redis/server.h"
#include "harness/contestants/redis/sorted_set.h"
#include "workloads/failure.h"

#include <errno.h>
#include <glib-unix.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static struct {
    contestant entry;
    sorted_set_context context;
    redis_address *address;
    redis_server *private_server; /* NULL: the server is the user's */
    pid_t owner;
    pid_t janitor;
} session;

static void sweep(void *context)
{
    (void)context;
    g_autoptr(GError) error = NULL;
    if (session.context.keys && !redis_keyspace_sweep(session.context.keys, &error) &&
        !session.private_server)
        fprintf(stderr, "rankbench: redis: %s\n", error->message);
}

static void clean_up(void)
{
    if (!session.private_server)
        sweep(NULL);
    g_clear_pointer(&session.context.keys, redis_keyspace_free);
    g_clear_pointer(&session.private_server, redis_server_stop);
    g_clear_pointer(&session.address, redis_address_free);
}

static void clean_up_at_exit(void)
{
    if (getpid() != session.owner)
        return;
    clean_up();
    kill(session.janitor, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitpid(session.janitor, NULL, 0));
}

/* For when a signal ends the program: the pipe closes once it and its children have all gone. */
G_NORETURN static void be_janitor(int lifeline)
{
    setsid();
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    close(STDOUT_FILENO);
    char byte;
    (void)TEMP_FAILURE_RETRY(read(lifeline, &byte, 1));
    if (session.private_server)
        session.private_server->pid = 0; /* it died with its parent */
    clean_up();
    _exit(0);
}

static bool hire_janitor(GError **error)
{
    int lifeline[2];
    if (!g_unix_open_pipe(lifeline, FD_CLOEXEC, error))
        return false;
    session.owner = getpid();
    session.janitor = fork();
    if (session.janitor < 0)
        return fail_with(error, "cannot start a process: %s", g_strerror(errno));
    if (session.janitor == 0) {
        close(lifeline[1]);
        be_janitor(lifeline[0]);
    }
    close(lifeline[0]);
    atexit(clean_up_at_exit);
    return true;
}

static bool start(void *context, GError **error)
{
    (void)context;
    if (session.context.keys)
        return true;
    if (!session.address) {
        session.private_server = redis_server_start(error);
        if (!session.private_server)
            return false;
        session.address = redis_address_of_socket(session.private_server->socket);
    }
    session.context.keys = redis_keyspace_open(session.address, error);
    if (session.context.keys && hire_janitor(error))
        return true;
    g_prefix_error(error, "redis: ");
    clean_up();
    return false;
}

static void prepare(void *context, bool double_scores)
{
    ((sorted_set_context *)context)->double_scores = double_scores;
}

/* Without ZCARD, which is the adapter's and not the game's. */
static double busy_ns(void *context)
{
    redisContext *link = redis_keyspace_link(((sorted_set_context *)context)->keys, NULL);
    const char *commands = "^cmdstat_(?:z(?!card)\\w+|unlink):calls=\\d+,usec=(\\d+)";
    return link ? 1000 * redis_info_sum(link, "commandstats", commands) : NAN;
}

static double bytes(void *context)
{
    return redis_keyspace_bytes(((sorted_set_context *)context)->keys);
}

static const contestant_server hooks = {
    .label = "includes the round trip",
    .start = start,
    .prepare = prepare,
    .busy_ns = busy_ns,
    .bytes = bytes,
    .sweep = sweep,
};

static void describe(bool available)
{
    session.entry = (contestant){
        .name = redis_sorted_set.name,
        .kind = CONTESTANT_PEER,
        .structure = available ? &redis_sorted_set : NULL,
        .context = &session.context,
        .unavailable = available ? NULL : redis_server_missing,
        .server = &hooks,
    };
}

const contestant *redis_contestant(void)
{
    if (!session.entry.name) {
        g_autofree char *program = redis_server_program();
        describe(program);
    }
    return &session.entry;
}

bool redis_use_url(const char *url, GError **error)
{
    session.address = redis_address_parse(url, error);
    if (!session.address || !start(NULL, error))
        return false;
    describe(true);
    return true;
}
