#include "harness/contestants/redis/server.h"

#include "workloads/failure.h"

#include <errno.h>
#include <hiredis.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_SECONDS = 20, POLL_MICROSECONDS = 2000 };

const char redis_server_missing[] =
    "no redis-server or valkey-server is installed (on Debian, redis-tools is enough)";

char *redis_server_program(void)
{
    /* The last is the server too, when started under the server's name. Debian's redis-tools has
     * it without the system service that the redis-server package would add. */
    static const char *const names[] = {"redis-server", "valkey-server", "redis-check-rdb"};
    char *path = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names) && !path; i++)
        path = g_find_program_in_path(names[i]);
    return path;
}

/* Its own process group keeps Ctrl-C from it, so that it is stopped after its clients. */
static void tie_to_parent(void *parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(pid_t *)parent)
        _exit(1);
    setpgid(0, 0);
}

static bool spawn(redis_server *self, GError **error)
{
    g_autofree char *program = redis_server_program();
    if (!program)
        return fail_with(error, "%s", redis_server_missing);
    if (strlen(self->socket) >= sizeof((struct sockaddr_un *)0)->sun_path)
        return fail_with(error, "%s is too long for a socket; set TMPDIR", self->socket);
    const char *argv[] = {program,        "redis-server", "--port", "0",
                          "--unixsocket", self->socket,   "--save", "",
                          "--appendonly", "no",           NULL};
    pid_t parent = getpid();
    return g_spawn_async(self->folder, (char **)argv, NULL,
                         G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_DO_NOT_REAP_CHILD |
                             G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                         tie_to_parent, &parent, &self->pid, error);
}

static bool accepts_connections(const redis_server *self)
{
    redisContext *probe = redisConnectUnix(self->socket);
    bool connected = probe && !probe->err;
    redisFree(probe);
    return connected;
}

static bool wait_until_ready(redis_server *self, GError **error)
{
    for (int i = 0; i < START_SECONDS * G_USEC_PER_SEC / POLL_MICROSECONDS; i++) {
        if (accepts_connections(self))
            return true;
        if (waitpid(self->pid, NULL, WNOHANG) != 0) {
            self->pid = 0;
            return fail_with(error, "the private Redis server ended as it started");
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return fail_with(error, "the private Redis server did not start in %d s", START_SECONDS);
}

redis_server *redis_server_start(GError **error)
{
    char *folder = g_dir_make_tmp("rankbench-redis-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autoptr(redis_server) self = g_new(redis_server, 1);
    *self = (redis_server){.folder = folder, .socket = g_build_filename(folder, "socket", NULL)};
    return spawn(self, error) && wait_until_ready(self, error) ? g_steal_pointer(&self) : NULL;
}

void redis_server_stop(redis_server *self)
{
    if (self->pid) {
        kill(self->pid, SIGKILL);
        (void)TEMP_FAILURE_RETRY(waitpid(self->pid, NULL, 0));
    }
    unlink(self->socket);
    rmdir(self->folder);
    g_free(self->socket);
    g_free(self->folder);
    g_free(self);
}
