/* Abseil's btree_set, which keeps no counts and so cannot rank. Its iterators do not survive a
 * write, so the map keeps what it takes to find the entry again. */
#include "harness/contestants/peers/adapter.hpp"

#include <absl/container/btree_set.h>

namespace
{

template <class Entry> struct abseil_order {
    struct less : std::less<Entry> {
        /* Abseil would bisect a node of such entries; scanning it is faster. */
        using absl_btree_prefer_linear_node_search = std::true_type;
    };
    using handle = typename Entry::place;
    static constexpr bool can_rank = false;

    absl::btree_set<Entry, less> entries;

    static int64_t key(handle entry)
    {
        return entry.key;
    }
    handle insert(const Entry &entry)
    {
        entries.insert(entry);
        return entry.where();
    }
    /* The hint saves the second search when the player keeps its place. */
    void move(handle &entry, const Entry &moved)
    {
        entries.insert(erase(moved.player, entry), moved);
        entry = moved.where();
    }
    auto erase(uint64_t player, handle entry)
    {
        return entries.erase(entries.find(Entry::make(entry, player)));
    }
};

using abseil_adapter = peers::adapter<abseil_order>;

} // namespace

const lb_structure abseil_btree_structure = abseil_adapter::structure(
    "abseil-btree", "Abseil's btree_set plus its flat_hash_map; cannot rank");

lb_status abseil_btree_search(void *self, uint64_t player, int64_t *score)
{
    return abseil_adapter::visit(self, [=](auto &b) {
        return b.with_player(player, [&](auto entry) {
            auto first = b.first_entry_at(lb_sort_key(b.setup, entry.key));
            *score = lb_sort_key(b.setup, b.order.entries.lower_bound(first)->key);
        });
    });
}
