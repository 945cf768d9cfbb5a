// SPDX-License-Identifier: GPL-2.0
#include "util/hist/hierarchy.h"

struct level {
	struct hists *hists;
	const struct column *key;
};

static int compare_values(const void *a, const void *b, void *context)
{
	const struct level *level = context;

	return COMPARE(hists__key_value(level->hists, a, level->key),
		       hists__key_value(level->hists, b, level->key));
}

static struct hist_entry sum_of(struct hists *hists, const struct hist_entry *entries, u32 nr)
{
	struct hist_entry sum = *entries;

	if (nr == 1)
		return sum;

	sum.id = hists__add_stats(hists);
	for (u32 i = 0; i < nr; i++)
		hists__add_up(hists, &sum, &entries[i]);
	return sum;
}

/* Until a node is split, its children are a range of `entries`. */
static void split(struct hierarchy *hierarchy, u32 id, u32 depth, struct level *level,
		  struct hist_entry *entries)
{
	struct hierarchy_node node = hierarchy->nodes.at[id];
	u32 first_child = hierarchy->nodes.nr, end = node.first_child + node.nr_children;

	qsort_r(entries + node.first_child, node.nr_children, sizeof(*entries), compare_values, level);
	for (u32 first = node.first_child, next = first; first < end; first = next) {
		while (next < end && !compare_values(&entries[first], &entries[next], level))
			next++;
		*vec__add(&hierarchy->nodes) = (struct hierarchy_node){
			.entry = sum_of(level->hists, &entries[first], next - first),
			.level = depth,
			.first_child = first,
			.nr_children = next - first,
		};
	}
	hierarchy->nodes.at[id].first_child = first_child;
	hierarchy->nodes.at[id].nr_children = hierarchy->nodes.nr - first_child;
	hists__sort(level->hists, hierarchy->nodes.at + first_child, hierarchy->nodes.nr - first_child,
		    sizeof(node), level->key);
}

void hierarchy__build(struct hierarchy *hierarchy, struct hists *hists, const column_vec *keys)
{
	struct hist_entry *entries __free = xcalloc(hists->entries.nr + 1, sizeof(*entries));
	u32 id = 0;

	for (size_t i = 0; i < hists->entries.nr; i++)
		entries[i] = hists->entries.at[i];
	*hierarchy = (struct hierarchy){};
	vec__add(&hierarchy->nodes)->nr_children = hists->entries.nr;

	for (u32 depth = 0; depth < keys->nr; depth++) {
		struct level level = { hists, keys->at[depth] };

		for (u32 end = hierarchy->nodes.nr; id < end; id++)
			split(hierarchy, id, depth, &level, entries);
	}
	for (; id < hierarchy->nodes.nr; id++)
		hierarchy->nodes.at[id].nr_children = 0;
}

void hierarchy__exit(struct hierarchy *hierarchy)
{
	vec__exit(&hierarchy->nodes);
}
