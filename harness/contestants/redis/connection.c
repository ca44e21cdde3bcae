#include "harness/contestants/redis/connection.h"

#include "workloads/failure.h"

#include <errno.h>
#include <math.h>
#include <signal.h>

redisReply *redis_receive(redisContext *link, GError **error)
{
    void *received = NULL;
    errno = 0;
    if (link->err || redisGetReply(link, &received) != REDIS_OK) {
        fail_with(error, "lost the connection: %s",
                  errno == EAGAIN ? "no reply in time" : link->errstr);
        return NULL;
    }
    g_autoptr(redisReply) reply = received;
    if (reply->type != REDIS_REPLY_ERROR)
        return g_steal_pointer(&reply);
    g_autofree char *shown = g_strescape(reply->str, "\"");
    fail_with(error, "%.200s", shown);
    return NULL;
}

redisReply *redis_ask(redisContext *link, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    redisvAppendCommand(link, format, arguments);
    va_end(arguments);
    return redis_receive(link, error);
}

static bool log_in(redisContext *link, const redis_address *address, GError **error)
{
    if (!address->password)
        return true;
    /* Some servers quote a refused command's arguments, so their words are not passed on. */
    g_autoptr(redisReply) reply =
        address->user ? redis_ask(link, NULL, "AUTH %s %s", address->user, address->password)
                      : redis_ask(link, NULL, "AUTH %s", address->password);
    return reply || fail_with(error, link->err ? "the server did not answer the password"
                                               : "the server refused the user or the password");
}

static bool select_database(redisContext *link, const char *database, GError **error)
{
    if (!database)
        return true;
    g_autoptr(redisReply) reply = redis_ask(link, error, "SELECT %s", database);
    return reply;
}

redisContext *redis_connect(const redis_address *address, GError **error)
{
    /* hiredis writes with write(), which would end the process when the server has gone. */
    signal(SIGPIPE, SIG_IGN);
    long microseconds = (long)(address->timeout_ns / 1000);
    struct timeval timeout = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
    g_autoptr(redisContext) link =
        address->port ? redisConnectWithTimeout(address->host, address->port, timeout)
                      : redisConnectUnixWithTimeout(address->host, timeout);
    if (!link || link->err || redisSetTimeout(link, timeout) != REDIS_OK) {
        g_autofree char *shown = g_strescape(address->host, NULL);
        fail_with(error, "cannot connect to %s: %s", shown, link ? link->errstr : "out of memory");
        return NULL;
    }
    if (!log_in(link, address, error) || !select_database(link, address->database, error))
        return NULL;
    return g_steal_pointer(&link);
}

double redis_info_sum(redisContext *link, const char *section, const char *pattern)
{
    g_autoptr(redisReply) reply = redis_ask(link, NULL, "INFO %s", section);
    if (!reply || reply->type != REDIS_REPLY_STRING)
        return NAN;
    g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double sum = g_regex_match(line, reply->str, 0, &match) ? 0 : NAN;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        sum += g_ascii_strtod(number, NULL);
    }
    return sum;
}
