#include "harness/contestants/redis/address.h"

#include "workloads/failure.h"
#include "workloads/quantity.h"

enum { DEFAULT_PORT = 6379 };
static const double default_timeout_ns = 10e9;
static const double least_timeout_ns = 1e6;
static const double most_timeout_ns = 3600e9;

static bool refuse(GError **error, const char *cause)
{
    return fail_with(error,
                     "--redis: %s; write redis://[[USER]:PASSWORD@]HOST[:PORT][/DB] or "
                     "unix:///PATH, with a password's punctuation percent-encoded",
                     cause);
}

static char *copy_unless_empty(const char *text)
{
    return text && *text ? g_strdup(text) : NULL;
}

static bool read_place(redis_address *self, GUri *uri, GError **error)
{
    const char *scheme = g_uri_get_scheme(uri);
    const char *path = g_uri_get_path(uri);
    self->host = copy_unless_empty(g_uri_get_host(uri));
    if (g_strv_contains((const char *[]){"rediss", "valkeys", NULL}, scheme))
        return fail_with(error, "--redis: TLS is not supported; connect through a tunnel");
    if (g_strv_contains((const char *[]){"unix", "redis+unix", NULL}, scheme)) {
        if (self->host || !*path)
            return refuse(error, "a socket needs its whole path");
        self->host = g_strdup(path);
        return true;
    }
    if (!g_strv_contains((const char *[]){"redis", "valkey", NULL}, scheme))
        return refuse(error, "unknown scheme");
    if (!self->host)
        return refuse(error, "no host");
    self->port = g_uri_get_port(uri) < 0 ? DEFAULT_PORT : g_uri_get_port(uri);
    self->database = copy_unless_empty(path + (*path == '/'));
    return self->port || refuse(error, "the port is 0");
}

static void read_login(redis_address *self, GUri *uri)
{
    self->user = copy_unless_empty(g_uri_get_user(uri));
    self->password = copy_unless_empty(g_uri_get_password(uri));
    if (!self->password)
        self->password = copy_unless_empty(g_getenv("REDISCLI_AUTH"));
    /* As for redis-cli, a lone word before the @ is a password. */
    if (!self->password)
        self->password = g_steal_pointer(&self->user);
}

static bool read_query(redis_address *self, const char *query, GError **error)
{
    g_autoptr(GHashTable) settings = g_uri_parse_params(query ? query : "", -1, "&", 0, NULL);
    const char *database = settings ? g_hash_table_lookup(settings, "db") : NULL;
    const char *timeout = settings ? g_hash_table_lookup(settings, "timeout") : NULL;
    if (!settings || g_hash_table_size(settings) > (guint)(!!database + !!timeout))
        return refuse(error, "only db=N and timeout=TIME may follow the '?'");
    if (database) {
        g_free(self->database);
        self->database = g_strdup(database);
    }
    if (self->database && !g_ascii_string_to_unsigned(self->database, 10, 0, INT_MAX, NULL, NULL))
        return refuse(error, "the database is not a number");
    if (timeout && (!parse_duration("timeout", timeout, &self->timeout_ns, NULL) ||
                    self->timeout_ns < least_timeout_ns || self->timeout_ns > most_timeout_ns))
        return fail_with(error, "--redis: the timeout is not a time from 1ms to 60min");
    return true;
}

redis_address *redis_address_of_socket(const char *path)
{
    redis_address *self = g_new(redis_address, 1);
    *self = (redis_address){.host = g_strdup(path), .timeout_ns = default_timeout_ns};
    return self;
}

redis_address *redis_address_parse(const char *url, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_HAS_PASSWORD, NULL);
    if (!uri || g_uri_get_fragment(uri)) {
        refuse(error, "not a URL");
        return NULL;
    }
    g_autoptr(redis_address) self = redis_address_of_socket(NULL);
    read_login(self, uri);
    if (!read_place(self, uri, error) || !read_query(self, g_uri_get_query(uri), error))
        return NULL;
    return g_steal_pointer(&self);
}

void redis_address_free(redis_address *self)
{
    g_free(self->host);
    g_free(self->user);
    g_free(self->password);
    g_free(self->database);
    g_free(self);
}
