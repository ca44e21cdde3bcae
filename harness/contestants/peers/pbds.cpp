/* libstdc++'s policy-based red-black tree with order statistics. The map keeps iterators, so an
 * erase needs no search. The tree offers no way to reuse a node or to rank from an iterator. */
#include "harness/contestants/peers/adapter.hpp"

#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>

namespace
{

template <class Entry> struct pbds_order {
    using container =
        __gnu_pbds::tree<Entry, __gnu_pbds::null_type, std::less<Entry>, __gnu_pbds::rb_tree_tag,
                         __gnu_pbds::tree_order_statistics_node_update>;
    using handle = typename container::iterator;
    static constexpr bool can_rank = true;

    container entries;

    static int64_t key(const handle &entry)
    {
        return entry->key;
    }
    handle insert(const Entry &entry)
    {
        return entries.insert(entry).first;
    }
    void move(handle &entry, const Entry &moved)
    {
        entries.erase(entry);
        entry = insert(moved);
    }
    void erase(uint64_t /*player*/, const handle &entry)
    {
        entries.erase(entry);
    }
    size_t index_of(const handle &entry) const
    {
        return count_before(*entry);
    }
    size_t count_before(const Entry &entry) const
    {
        return entries.order_of_key(entry);
    }
    handle at(size_t index)
    {
        return entries.find_by_order(index);
    }
};

} // namespace

const lb_structure pbds_structure = peers::adapter<pbds_order>::structure(
    "pbds", "libstdc++'s order-statistic red-black tree plus Abseil's flat_hash_map");
