/* Checks the invariants that layout.h numbers. */
#include "map.h"
#include "shape.h"

/* A walk through the board in order, over entries and bounds alike. */
typedef struct {
    const btree *tree;
    bound previous;
    size_t entries;
    uint32_t leaves;
} walk;

static bool is_greatest(bound point)
{
    return point.key == GREATEST_BOUND.key && point.player == GREATEST_BOUND.player;
}

/* An entry is strictly after what precedes it; a bound may repeat the last entry. */
static bool advance(walk *state, bound next, bool is_entry)
{
    bound previous = state->previous;
    state->previous = next;
    if (next.key != previous.key)
        return next.key > previous.key;
    return state->tree->setup.ties == LB_TIES_EARLIEST || next.player > previous.player ||
           (next.player == previous.player && (!is_entry || !state->entries));
}

static const char *check_leaf(walk *state, const leaf *node, uint32_t number, place at)
{
    const btree *tree = state->tree;
    if (number >= tree->leaves.end || record_of(tree, number)->leaf != node ||
        record_of(tree, number)->place != at)
        return "btree 4: a leaf's record does not match its place";
    for (size_t slot = 0; slot < LEAF_SLOTS; slot++)
        if (node->positions[slot] == FREE_SLOT &&
            !is_greatest((bound){node->keys[slot], node->players[slot]}))
            return "btree 1: a free slot holds a key or a player";
    int count = CACHE_LINE - (int)count_bits(free_slots(node));
    if (!count)
        return "btree 1: a leaf is empty";

    for (int position = 0; position < count; position++, state->entries++) {
        uint64_t slots = slots_with(node, position);
        if (count_bits(slots) != 1 || lowest_bit(slots) >= LEAF_SLOTS)
            return "btree 1: a leaf's positions are not 0 to n-1";
        size_t slot = lowest_bit(slots);
        uint64_t player = node->players[slot];
        if (!advance(state, (bound){node->keys[slot], player}, true))
            return "btree 1, 2: an entry is out of order";
        if (state->entries < tree->head.known &&
            (tree->head.entries[state->entries].player != player ||
             tree->head.entries[state->entries].score !=
                 lb_sort_key(&tree->setup, node->keys[slot]) ||
             tree->head.last_key < node->keys[slot]))
            return "btree 6: the head is out of date";
        found_entry found;
        if (!map_find(tree, probe_for(tree, player), player, &found) || found.leaf != node ||
            found.slot != slot)
            return "btree 5: the map does not lead to an entry";
    }
    state->leaves++;
    return NULL;
}

static const char *check_bounds(const inner *node)
{
    for (unsigned g = 0; g < GROUP_WIDTH; g++) {
        bound last = GREATEST_BOUND;
        for (unsigned lane = 0; g * GROUP_WIDTH < node->child_count && lane < GROUP_WIDTH; lane++) {
            last = (bound){node->groups[g].keys[lane], node->groups[g].players[lane]};
            if (g * GROUP_WIDTH + lane + 1 >= node->child_count && !is_greatest(last))
                return "btree 2: the last child has a bound";
        }
        if (last.key != node->group_keys[g] || last.player != node->group_players[g])
            return "btree 2: a group's bound is not its last child's";
    }
    return NULL;
}

static const char *check_inner(walk *state, const inner *node, unsigned height, place at)
{
    if (node->place != at || node->height != height || node->child_count < (at ? 1 : 2) ||
        node->child_count > node->group_count * GROUP_WIDTH)
        return "btree 4: an inner node has the wrong place, height or number of children";
    const char *broken = check_bounds(node);
    size_t first = state->entries;
    for (unsigned i = 0; !broken && i < GROUP_WIDTH * GROUP_WIDTH; i++) {
        place child = place_in(node, i);
        unsigned g = i / GROUP_WIDTH, lane = i % GROUP_WIDTH;
        bool is_group_used = g * GROUP_WIDTH < node->child_count;
        if ((is_group_used ? entries_before(child) : node->before_group[g]) !=
            state->entries - first)
            return "btree 3: a count is wrong";
        if (i >= node->child_count)
            continue;
        broken = height == 1
                     ? check_leaf(state, child_at(child), leaf_number_at(state->tree, child), child)
                     : check_inner(state, child_at(child), height - 1, child);
        bound last = {node->groups[g].keys[lane], node->groups[g].players[lane]};
        if (!broken && i + 1 < node->child_count && !advance(state, last, false))
            return "btree 2: a bound is before its child's last entry";
    }
    return broken;
}

/* Runs first, so that following the map is safe afterwards. */
static const char *check_map(const btree *tree)
{
    size_t total = 0;
    for (uint32_t s = 0; s < tree->map.segment_count; s++) {
        const segment *within = &tree->map.segments[s];
        unsigned used = 0;
        for (unsigned i = 0; i < within->bucket_count * (unsigned)BUCKET_WORDS; i++) {
            uint32_t word = within->buckets[i / BUCKET_WORDS].words[i % BUCKET_WORDS];
            uint32_t address = word & ~within->tag_mask;
            if (word && (address >> SLOT_BITS >= tree->leaves.end ||
                         slot_of(address) >= LEAF_SLOTS || !record_holding(tree, address)->leaf))
                return "btree 5: a map word points at no leaf";
            used += word != 0;
        }
        if (used != within->players)
            return "btree 5: a segment's count is wrong";
        total += used;
    }
    return total == tree->players ? NULL : "btree 5: the map and the board differ in size";
}

const char *lb_btree_check(void *self)
{
    const btree *tree = self;
    walk state = {.tree = tree, .previous = {INT64_MIN, 0}};
    const char *broken = check_map(tree);
    if (!broken && tree->root)
        broken = tree->height ? check_inner(&state, tree->root, tree->height, 0)
                              : check_leaf(&state, tree->root, tree->root_leaf_number, 0);
    if (!broken && (state.entries != tree->players || state.leaves != tree->leaves.used))
        broken = "btree 3: the tree does not hold every entry and leaf";
    return broken;
}
