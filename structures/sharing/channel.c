/* A ring of messages, one cache line each. A caller takes the next ticket, fills that ticket's slot
 * and stamps it; the owner serves tickets in order, and replies on the caller's stack. A round trip
 * thus moves two lines between cores. Both sides linger before they sleep, since a sleep and a
 * wake-up cost as much as a hundred calls. */
#include "sharing/channel.h"

#include "sharing/waiting.h"

#include <sched.h>
#include <signal.h>
#include <string.h>

enum {
    SPINS = 192,
    LINGER_NS = 3 * LB_SLEEP_COST_NS, /* longer than the other side may take to wake */
    CALLS_IN_A_HABIT = 32,
    SLOW_YIELD_NS = 500 * 1000,
    SLOW_CALL_NS = 20 * 1000,
    LONGEST_BAN_NS = 250 * 1000 * 1000
};

typedef struct {
    _Alignas(LB_CACHE_LINE) lb_event is_ready;
    lb_answer answer;
} reply;

typedef struct {
    _Alignas(LB_CACHE_LINE) _Atomic uint64_t stamp; /* the ticket plus one, once filled */
    reply *reply_to;                                /* NULL tells the owner to stop */
    lb_call call;
    int core; /* the caller's */
} message;

_Static_assert(sizeof(message) == LB_CACHE_LINE, "a message is one cache line");

struct lb_channel {
    /* Seldom written. */
    lb_board *board;
    pthread_t owner;
    _Atomic(lb_event *) doorbell;         /* set while the owner sleeps */
    _Atomic int64_t ban_ends, ban_length; /* on yielding */
    atomic_int owner_core;

    /* Written by callers. */
    _Alignas(LB_CACHE_LINE) _Atomic uint64_t next_ticket;
    _Atomic uint64_t room_until; /* tickets below this are known to have a free slot */
    lb_queue waiting_for_room;

    /* Written by the owner. */
    _Alignas(LB_CACHE_LINE) _Atomic uint64_t received;

    message ring[LB_CHANNEL_SLOTS];
};

/* One slow yield may be chance, so a ban starts short, and grows while they keep coming. */
static void ban_yielding(lb_channel *self, int64_t began, int64_t ended)
{
    int64_t since_last = began - self->ban_ends;
    if (since_last < 0)
        return; /* another thread saw the same stall */
    int64_t length = since_last < ended - began ? 4 * self->ban_length : 0;
    if (length < SLOW_YIELD_NS)
        length = SLOW_YIELD_NS;
    self->ban_length = length < LONGEST_BAN_NS ? length : LONGEST_BAN_NS;
    self->ban_ends = ended + self->ban_length;
}

/* Yielding lets the thread that we wait for have our core. But where other work keeps the cores
 * busy, it gives that work a whole time slice for each call, and sleeping is far better. A long
 * yield during which the channel hardly moved is the sign of that. */
static bool yield_core(lb_channel *self, int64_t began)
{
    if (began < self->ban_ends)
        return false;
    uint64_t before = self->received;
    sched_yield();
    int64_t ended = lb_now_ns();
    if (ended - began > SLOW_YIELD_NS &&
        self->received - before < (uint64_t)(ended - began) / SLOW_CALL_NS)
        ban_yielding(self, began, ended);
    return true;
}

/* Passes the time between two looks. False when it is time to sleep instead. Spinning is of no use
 * when the other side is `on_our_core`. */
static bool linger(lb_channel *self, lb_poll *poll, bool on_our_core)
{
    if (++poll->turns < SPINS && !on_our_core) {
        lb_relax();
        return true;
    }
    int64_t now = lb_now_ns();
    if (!poll->since)
        poll->since = now;
    if (now - poll->since > LINGER_NS)
        return false;
    /* Two habits keep themselves going, so each is broken now and then. Threads that yield to each
     * other stay on one core, until a wake-up makes the scheduler choose afresh. And threads on two
     * cores that both sleep answer too late for a short spin, until one of them spins longer. */
    bool breaks_habit = self->received % CALLS_IN_A_HABIT == 0;
    if (on_our_core)
        return !breaks_habit && yield_core(self, now);
    return yield_core(self, now) || breaks_habit;
}

/* Negative where the system does not say. */
static int current_core(void)
{
#ifdef __linux__
    return sched_getcpu();
#else
    return -1;
#endif
}

static bool is_owner_core(lb_channel *self, int core)
{
    return core >= 0 && core == atomic_load_explicit(&self->owner_core, memory_order_relaxed);
}

static bool try_to_take_ticket(lb_channel *self, uint64_t *ticket)
{
    *ticket = atomic_load_explicit(&self->next_ticket, memory_order_relaxed);
    do {
        if (*ticket < atomic_load_explicit(&self->room_until, memory_order_acquire))
            continue;
        uint64_t room_until =
            atomic_load_explicit(&self->received, memory_order_acquire) + LB_CHANNEL_SLOTS;
        if (*ticket >= room_until)
            return false;
        atomic_store_explicit(&self->room_until, room_until, memory_order_release);
    } while (!atomic_compare_exchange_weak(&self->next_ticket, ticket, *ticket + 1));
    return true;
}

static uint64_t take_ticket(lb_channel *self)
{
    uint64_t ticket;
    if (lb_queue_is_empty(&self->waiting_for_room) && try_to_take_ticket(self, &ticket))
        return ticket;
    lb_place place;
    lb_queue_join(&self->waiting_for_room, &place);
    for (lb_poll poll = {0}; !try_to_take_ticket(self, &ticket);)
        lb_poll_again(&poll);
    lb_queue_leave(&self->waiting_for_room, &place);
    return ticket;
}

static void send_message(lb_channel *self, const lb_call *call, reply *reply_to, int core)
{
    uint64_t ticket = take_ticket(self);
    message *slot = &self->ring[ticket % LB_CHANNEL_SLOTS];
    slot->reply_to = reply_to;
    slot->call = *call;
    slot->core = core;
    /* We stamp and then look for the doorbell; the owner hangs it and then looks for the stamp. */
    atomic_store(&slot->stamp, ticket + 1);
    lb_event *doorbell =
        atomic_load(&self->doorbell) ? atomic_exchange(&self->doorbell, NULL) : NULL;
    if (doorbell)
        lb_event_announce(doorbell);
}

lb_status lb_channel_call(lb_channel *channel, const lb_call *call, lb_answer *answer)
{
    reply awaited;
    atomic_init(&awaited.is_ready.state, NULL);
    int core = current_core();
    send_message(channel, call, &awaited, core);
    for (lb_poll poll = {0}; !lb_event_has_happened(&awaited.is_ready);)
        if (!linger(channel, &poll, is_owner_core(channel, core)))
            lb_event_sleep(&awaited.is_ready);
    *answer = awaited.answer;
    return answer->status;
}

static void sleep_until_rung(lb_channel *self, message *slot, uint64_t stamp)
{
    lb_event doorbell = {NULL};
    atomic_store(&self->doorbell, &doorbell);
    /* A caller that has taken the doorbell is about to ring it, so it must stay until then. */
    if (atomic_load(&slot->stamp) != stamp || !atomic_exchange(&self->doorbell, NULL))
        lb_event_sleep(&doorbell);
}

static const message *await_message(lb_channel *self, uint64_t ticket, int last_core)
{
    message *slot = &self->ring[ticket % LB_CHANNEL_SLOTS];
    lb_poll poll = {0};
    while (atomic_load_explicit(&slot->stamp, memory_order_acquire) != ticket + 1)
        if (!linger(self, &poll, is_owner_core(self, last_core)))
            sleep_until_rung(self, slot, ticket + 1);
    int core = current_core();
    if (core != atomic_load_explicit(&self->owner_core, memory_order_relaxed))
        atomic_store_explicit(&self->owner_core, core, memory_order_relaxed);
    return slot;
}

static void *serve(void *channel)
{
    lb_channel *self = channel;
    int last_core = -1;
    for (uint64_t ticket = 0;; ticket++) {
        const message *slot = await_message(self, ticket, last_core);
        lb_call call = slot->call;
        reply *reply_to = slot->reply_to;
        last_core = slot->core;
        atomic_store_explicit(&self->received, ticket + 1, memory_order_release);
        if (!reply_to)
            return NULL;
        lb_answer answer = {0};
        answer.status = lb_perform(self->board, &call, &answer);
        reply_to->answer = answer;
        lb_event_announce(&reply_to->is_ready);
    }
}

/* The program's signals are meant for its own threads. A fault must still reach its handler. */
static bool start_owner(lb_channel *self)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(&self->owner, NULL, serve, self) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void release_channel(lb_channel *self)
{
    pthread_mutex_destroy(&self->waiting_for_room.mutex);
    lb_release(&self->board->setup, self, sizeof *self);
}

lb_channel *lb_channel_open(lb_board *board)
{
    lb_channel *self = lb_allocate(&board->setup, sizeof *self, _Alignof(lb_channel));
    if (!self)
        return NULL;
    memset(self, 0, sizeof *self);
    self->board = board;
    self->waiting_for_room = (lb_queue){.mutex = PTHREAD_MUTEX_INITIALIZER};
    if (start_owner(self))
        return self;
    release_channel(self);
    return NULL;
}

void lb_channel_close(lb_channel *channel)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    send_message(channel, &(lb_call){0}, NULL, -1);
    pthread_join(channel->owner, NULL);
    pthread_setcancelstate(cancel_state, &cancel_state);
    release_channel(channel);
}
