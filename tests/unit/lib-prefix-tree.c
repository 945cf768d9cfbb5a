// SPDX-License-Identifier: GPL-2.0
#include "lib/prefix-tree.h"
#include "tests/test.h"

/* The twin: a search through every node. */
static u32 find_child(const struct prefix_tree *tree, u32 parent, u32 key)
{
	u32 id = PREFIX_TREE_ROOT + 1;

	while (id < tree->nodes.nr && (tree->nodes.at[id].parent != parent || tree->nodes.at[id].key != key))
		id++;
	return id;
}

TEST(prefix_tree_twin, "tables: a prefix tree has one node for each distinct path, and can spell it out")
{
	struct prefix_tree tree __cleanup(prefix_tree__exit);
	u32_vec path __cleanup(vec__exit) = {};

	prefix_tree__init(&tree);
	for (int round = 0; round < 1000; round++) {
		u32 keys[8], nr = test__random(ARRAY_SIZE(keys) + 1), node = PREFIX_TREE_ROOT;

		for (u32 i = 0; i < nr; i++) {
			u32 expected;

			keys[i] = test__random(3);
			expected = find_child(&tree, node, keys[i]);
			node = prefix_tree__child(&tree, node, keys[i]);
			CHECK_EQ(node, expected);
		}
		prefix_tree__path(&tree, node, &path);
		CHECK_EQ(path.nr, nr);
		for (u32 i = 0; i < nr; i++)
			CHECK_EQ(tree.nodes.at[path.at[i]].key, keys[i]);
	}
}
