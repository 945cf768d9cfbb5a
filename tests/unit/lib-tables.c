// SPDX-License-Identifier: GPL-2.0
/* The hash tables, each against a plain array, and binary search. */
#include <stdio.h>

#include "lib/bisect.h"
#include "lib/intmap.h"
#include "lib/strpool.h"
#include "tests/test.h"

#define NR_KEYS 500

TEST(intmap_twin, "intmap: agrees with an array under random sets and removals")
{
	struct intmap map __cleanup(intmap__exit) = {};
	char values[NR_KEYS], *twin[NR_KEYS] = {};
	size_t nr_left = 0, nr_visited = 0;

	for (int step = 0; step < 100000; step++) {
		u64 index = test__random(NR_KEYS), key = index << 40;
		char *value = test__random(2) ? &values[test__random(NR_KEYS)] : NULL;

		CHECK(intmap__find(&map, key) == twin[index]);
		CHECK((value ? intmap__set(&map, key, value) : intmap__remove(&map, key)) == twin[index]);
		twin[index] = value;
	}

	array__for_each(value, twin)
		nr_left += !!*value;
	intmap__for_each(entry, &map) {
		CHECK(entry->value == twin[entry->key >> 40]);
		nr_visited++;
	}
	CHECK_EQ(map.nr, nr_left);
	CHECK_EQ(nr_visited, nr_left);
}

TEST(strpool_twin, "strpool: equal strings, and only they, share an address")
{
	struct strpool pool __cleanup(strpool__exit) = {};
	const char *twin[NR_KEYS] = {};

	for (int step = 0; step < 20000; step++) {
		int index = (int)test__random(NR_KEYS);
		char text[NR_KEYS + 16];
		const char *interned;

		snprintf(text, sizeof(text), "%*d", index, index);
		interned = strpool__intern(&pool, text);
		CHECK_STR(interned, text);
		CHECK(!twin[index] || twin[index] == interned);
		twin[index] = interned;
	}
	CHECK_EQ(pool.strings.nr, NR_KEYS);
	CHECK(strpool__intern_escaped(&pool, "a\nb") == strpool__intern(&pool, "a\\nb"));
}

TEST(bisect_twin, "bisect: it finds the edge wherever that lies, in a range of any length")
{
	for (size_t nr = 0; nr < 40; nr++) {
		for (size_t edge = 0; edge <= nr; edge++)
			CHECK_EQ(bisect(i, nr, i < edge), edge);
	}
	CHECK_EQ(bisect(i, SIZE_MAX, i < SIZE_MAX - 1), SIZE_MAX - 1);
}
