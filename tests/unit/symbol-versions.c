// SPDX-License-Identifier: GPL-2.0
/* Many objects that go by one path. */
#include "tests/unit/symbol-fixture.h"

#define NR_REBUILDS 20000

static struct build_id nth_id(u64 number)
{
	return build_id__from(&number, sizeof(number));
}

/* Tells by its build id, or by as much as it knows of its inode. */
static struct mmap_record random_mapping(void)
{
	struct mmap_record mmap = { .path = "/a.out" };

	if (!test__random(30))
		mmap.build_id = nth_id(1 + test__random(5));
	else if (test__random(30))
		mmap.inode = (struct inode_id){ .major = test__random(2),
						.inode = 1 + test__random(4),
						.generation = test__random(6) };
	return mmap;
}

static bool may_be_of(const struct mmap_record *seen, const struct mmap_record *known)
{
	const struct inode_id *a = &seen->inode, *b = &known->inode;

	if (seen->build_id.size)
		return build_id__equals(&seen->build_id, &known->build_id);
	return !a->inode || !b->inode ||
	       (a->major == b->major && a->inode == b->inode &&
		(!a->generation || !b->generation || a->generation == b->generation));
}

TEST(symbol_versions_twin, "symbols: a mapping is of the newest version that fits it, as in a naive search")
{
	for (int round = 0; round < 200; round++) {
		VEC(struct mmap_record) versions __cleanup(vec__exit) = {};
		struct fixture fixture __fixture = {};

		for (int i = 0; i < 60; i++) {
			struct mmap_record mmap = random_mapping();
			size_t expected = versions.nr;

			for (size_t id = 0; id < versions.nr; id++)
				expected = may_be_of(&mmap, &versions.at[id]) ? id : expected;
			if (expected == versions.nr)
				vec__push(&versions, mmap);
			CHECK_EQ(fixture__map(&fixture, mmap)->id, expected);
		}
	}
}

TEST(symbol_versions_listed, "symbols: thousands of rebuilds of a path each get the build id that is listed")
{
	struct fixture fixture __fixture = {};

	for (u64 i = 0; i < 2 * NR_REBUILDS; i++)
		objects__expect(fixture__objects(&fixture),
				&(struct build_id_entry){ .id = nth_id(1 + i / 2), .path = "/a.out" });
	for (u64 i = 0; i < NR_REBUILDS; i++) {
		struct mmap_record mmap = { .path = "/a.out", .inode = { .inode = 7, .generation = 1 + i } };

		CHECK_EQ(fixture__map(&fixture, mmap)->id, i);
	}
	for (u64 i = 0; i < NR_REBUILDS; i++) {
		struct mmap_record mmap = { .path = "/a.out", .build_id = nth_id(1 + i) };

		CHECK_EQ(fixture__map(&fixture, mmap)->id, i);
	}
}
