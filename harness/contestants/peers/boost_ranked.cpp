/* Boost.MultiIndex's ranked index. The map keeps iterators, so an update relinks the node that it
 * has, or leaves it in place, and a rank climbs from it without comparing keys. */
#include "harness/contestants/peers/adapter.hpp"

#include <boost/multi_index/identity.hpp>
#include <boost/multi_index/ranked_index.hpp>
#include <boost/multi_index_container.hpp>

namespace
{

namespace multi = boost::multi_index;

template <class Entry> struct boost_order {
    /* Entries never compare equal, and a non-unique index does not spend a step making sure. */
    using container = boost::multi_index_container<
        Entry, multi::indexed_by<multi::ranked_non_unique<multi::identity<Entry>>>>;
    using handle = typename container::iterator;
    static constexpr bool can_rank = true;

    container entries;

    static int64_t key(handle entry)
    {
        return entry->key;
    }
    handle insert(const Entry &entry)
    {
        return entries.insert(entry).first;
    }
    void move(handle entry, const Entry &moved)
    {
        entries.modify(entry, [&](Entry &stored) { stored = moved; });
    }
    void erase(uint64_t /*player*/, handle entry)
    {
        entries.erase(entry);
    }
    size_t index_of(handle entry) const
    {
        return entries.rank(entry);
    }
    size_t count_before(const Entry &entry) const
    {
        return entries.lower_bound_rank(entry);
    }
    handle at(size_t index) const
    {
        return entries.nth(index);
    }
};

} // namespace

const lb_structure boost_ranked_structure = peers::adapter<boost_order>::structure(
    "boost-ranked", "Boost.MultiIndex's ranked index plus Abseil's flat_hash_map");
