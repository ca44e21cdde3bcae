/* Puts an ordered C++ container, with Abseil's flat_hash_map as its player map, behind the vtable.
 *
 * An Order<Entry> wraps the container as its member `entries`, and supplies:
 *   handle                  what the map keeps for a player: the fastest way back to its entry
 *   key(handle)             the entry's sort key
 *   insert(entry), move(handle, entry), erase(player, handle)
 *   can_rank                if true, a handle is an iterator, and there are also
 *                           index_of(handle), count_before(entry) and at(index) */
#ifndef HARNESS_CONTESTANTS_PEERS_ADAPTER_HPP
#define HARNESS_CONTESTANTS_PEERS_ADAPTER_HPP

#include "harness/contestants/peers/structures.h"

#include <absl/container/flat_hash_map.h>
#include <new>

namespace peers
{

/* Each tie rule gets the smallest entry that can express it. */
struct by_player {
    int64_t key;
    uint64_t player;

    struct place {
        int64_t key;
    };
    static by_player make(int64_t key, uint64_t player, uint64_t /*arrival*/)
    {
        return {key, player};
    }
    static by_player make(place where, uint64_t player)
    {
        return {where.key, player};
    }
    place where() const
    {
        return {key};
    }
    bool operator<(const by_player &other) const
    {
        return key < other.key || (key == other.key && player < other.player);
    }
};

struct by_arrival {
    int64_t key;
    uint64_t arrival;
    uint64_t player;

    struct place {
        int64_t key;
        uint64_t arrival;
    };
    static by_arrival make(int64_t key, uint64_t player, uint64_t arrival)
    {
        return {key, arrival, player};
    }
    static by_arrival make(place where, uint64_t player)
    {
        return {where.key, where.arrival, player};
    }
    place where() const
    {
        return {key, arrival};
    }
    bool operator<(const by_arrival &other) const
    {
        return key < other.key || (key == other.key && arrival < other.arrival);
    }
};

struct any_board {
    const lb_setup *setup;
};

template <template <class> class Order, class Entry> struct board : any_board {
    Order<Entry> order;
    absl::flat_hash_map<uint64_t, typename Order<Entry>::handle> players;
    uint64_t arrivals = 0;

    explicit board(const lb_setup *given) : any_board{given} {}

    Entry first_entry_at(int64_t score) const
    {
        return Entry::make(lb_sort_key(setup, score), 0, 0);
    }

    /* Calls `use` with the player's handle. */
    template <class Use> lb_status with_player(uint64_t player, Use use)
    {
        auto found = players.find(player);
        if (found == players.end())
            return LB_NOT_FOUND;
        use(found->second);
        return LB_OK;
    }

    lb_status submit(uint64_t player, int64_t value, lb_mode mode, lb_change *change)
    {
        auto [slot, is_new] = players.try_emplace(player);
        int64_t current = is_new ? 0 : lb_sort_key(setup, order.key(slot->second));
        int64_t score;
        lb_status status =
            lb_resolve(setup, is_new ? nullptr : &current, value, mode, &score, change);
        if (status != LB_OK || *change == LB_UNCHANGED)
            return status;
        Entry entry = Entry::make(lb_sort_key(setup, score), player, ++arrivals);
        if (is_new)
            slot->second = order.insert(entry);
        else
            order.move(slot->second, entry);
        return LB_OK;
    }

    lb_status remove(uint64_t player)
    {
        auto found = players.find(player);
        if (found == players.end())
            return LB_NOT_FOUND;
        order.erase(player, found->second);
        players.erase(found);
        return LB_OK;
    }

    template <class Iterator> void copy(Iterator from, size_t count, lb_entry *__restrict out) const
    {
        for (lb_entry *end = out + count; out != end; ++from) {
            *out++ = {from->player, lb_sort_key(setup, from->key)};
            if (out == end) /* a step past the final entry may miss the cache */
                break;
        }
    }

    lb_status range(size_t first_rank, size_t count, lb_entry *out, size_t *written)
    {
        count = lb_clip(players.size(), first_rank, count);
        if (first_rank == 1)
            copy(order.entries.begin(), count, out);
        else if constexpr (!Order<Entry>::can_rank)
            return LB_UNSUPPORTED;
        else if (count)
            copy(order.at(first_rank - 1), count, out);
        *written = count;
        return LB_OK;
    }

    /* Steps back from the player's own entry, which saves a search by rank. */
    lb_status around(uint64_t player, size_t above, size_t below, lb_entry *out, size_t *written,
                     size_t *first_rank)
    {
        return with_player(player, [&](auto entry) {
            size_t rank = order.index_of(entry) + 1;
            size_t count = lb_window(rank, above, below, first_rank);
            for (; rank > *first_rank; rank--)
                --entry;
            *written = lb_clip(players.size(), *first_rank, count);
            copy(entry, *written, out);
        });
    }
};

/* The vtable's methods. Running out of memory ends the process, as it would the peer's user's. */
template <template <class> class Order> struct adapter {
    template <class Call> static auto visit(void *self, Call call) noexcept
    {
        auto *any = static_cast<any_board *>(self);
        if (any->setup->ties == LB_TIES_PLAYER)
            return call(*static_cast<board<Order, by_player> *>(any));
        return call(*static_cast<board<Order, by_arrival> *>(any));
    }

    static lb_status create(const lb_setup *setup, void **self)
    {
        any_board *made;
        if (setup->ties == LB_TIES_PLAYER)
            made = new (std::nothrow) board<Order, by_player>(setup);
        else
            made = new (std::nothrow) board<Order, by_arrival>(setup);
        *self = made;
        return made ? LB_OK : LB_NO_MEMORY;
    }

    static void destroy(void *self)
    {
        visit(self, [](auto &b) { delete &b; });
    }

    static lb_status clear(void *self)
    {
        visit(self, [](auto &b) {
            b.players.clear();
            b.order.entries.clear();
        });
        return LB_OK;
    }

    static size_t count(void *self)
    {
        return visit(self, [](auto &b) { return b.players.size(); });
    }

    static lb_status submit(void *self, uint64_t player, int64_t value, lb_mode mode,
                            lb_change *change)
    {
        return visit(self, [=](auto &b) { return b.submit(player, value, mode, change); });
    }

    static lb_status remove(void *self, uint64_t player)
    {
        return visit(self, [=](auto &b) { return b.remove(player); });
    }

    static lb_status score(void *self, uint64_t player, int64_t *score)
    {
        return visit(self, [=](auto &b) {
            return b.with_player(
                player, [&](auto entry) { *score = lb_sort_key(b.setup, b.order.key(entry)); });
        });
    }

    static lb_status rank(void *self, uint64_t player, size_t *rank)
    {
        return visit(self, [=](auto &b) {
            return b.with_player(player, [&](auto entry) { *rank = b.order.index_of(entry) + 1; });
        });
    }

    static lb_status count_better(void *self, int64_t score, size_t *count)
    {
        *count =
            visit(self, [=](auto &b) { return b.order.count_before(b.first_entry_at(score)); });
        return LB_OK;
    }

    static lb_status range(void *self, size_t first_rank, size_t count, lb_entry *out,
                           size_t *written)
    {
        return visit(self, [=](auto &b) { return b.range(first_rank, count, out, written); });
    }

    static lb_status around(void *self, uint64_t player, size_t above, size_t below, lb_entry *out,
                            size_t *written, size_t *first_rank)
    {
        return visit(self, [=](auto &b) {
            return b.around(player, above, below, out, written, first_rank);
        });
    }

    static lb_status last(void *self, lb_entry *entry)
    {
        visit(self, [=](auto &b) { b.copy(--b.order.entries.end(), 1, entry); });
        return LB_OK;
    }

    static constexpr lb_structure structure(const char *name, const char *summary)
    {
        lb_structure made{};
        made.size = sizeof made;
        made.name = name;
        made.summary = summary;
        made.features = LB_HAS_EVERY_ORDER | LB_READS_IN_PARALLEL;
        made.create = create;
        made.destroy = destroy;
        made.clear = clear;
        made.count = count;
        made.submit = submit;
        made.remove = remove;
        made.score = score;
        made.range = range;
        made.last = last;
        if constexpr (Order<by_player>::can_rank) {
            made.rank = rank;
            made.count_better = count_better;
            made.around = around;
        }
        return made;
    }
};

} // namespace peers

#endif
