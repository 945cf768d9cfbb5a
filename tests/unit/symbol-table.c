// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/symbol-table.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/unit/symbol-fixture.h"
#include "util/symbol/demangle.h"

struct range {
	u64 start, size; /* no size: up to the next */
};

#define NR_RANGES 60
#define REACH 50

static u64 naive_size(const struct range *ranges, u64 start)
{
	u64 stated = 0, gap = REACH;

	for (const struct range *range = ranges; range < ranges + NR_RANGES; range++) {
		if (range->start == start)
			stated = max(stated, range->size);
		else if (range->start > start)
			gap = min(gap, range->start - start);
	}
	return stated ?: gap;
}

/* The start of the innermost range around the address, or 0. */
static u64 naive_find(const struct range *ranges, u64 address)
{
	u64 best = 0;

	for (const struct range *range = ranges; range < ranges + NR_RANGES; range++) {
		if (range->start <= address && address < range->start + naive_size(ranges, range->start))
			best = max(best, range->start);
	}
	return best;
}

static u64 random_address(void)
{
	return (test__random(3) << 40) + 1800 + test__random(500);
}

TEST(symbol_table_twin, "symbols: lookups among nested, aliased and unsized symbols match a naive search")
{
	for (int round = 0; round < 100; round++) {
		struct symbol_table table __cleanup(symbol_table__exit) = {};
		struct range ranges[NR_RANGES];

		array__for_each(range, ranges) {
			*range = (struct range){ random_address(), test__random(3) ? test__random(80) : 0 };
			symbol_table__add(&table, range->start, range->size ?: REACH, "name",
					  range->size ? SYMBOL_SIZED : 0);
		}
		symbol_table__finish(&table);
		for (int i = 0; i < 200; i++) {
			u64 address = random_address();
			const struct symbol_entry *found = symbol_table__find(&table, address);

			CHECK_EQ(found ? found->start : 0, naive_find(ranges, address));
		}
	}
}

/* The last range that covers the address, of those that no later one replaced by starting where they do. */
static u64 naive_find_newest(const struct range *ranges, u64 address)
{
	u64 found = 0;

	for (const struct range *range = ranges; range < ranges + NR_RANGES; range++) {
		bool is_replaced = false;

		for (const struct range *later = range + 1; later < ranges + NR_RANGES; later++)
			is_replaced |= later->start == range->start;
		if (!is_replaced && address - range->start < range->size)
			found = range->start;
	}
	return found;
}

TEST(symbol_table_newest, "symbols: where a JIT reuses addresses the newest code wins, as in a naive search")
{
	for (int round = 0; round < 100; round++) {
		struct symbol_table table __cleanup(symbol_table__exit) = { .newest_wins = true };
		struct range ranges[NR_RANGES];

		array__for_each(range, ranges) {
			*range = (struct range){ random_address(), 1 + test__random(80) };
			symbol_table__add(&table, range->start, range->size, "name", SYMBOL_SIZED);
		}
		symbol_table__finish(&table);
		for (int i = 0; i < 200; i++) {
			u64 address = random_address();
			const struct symbol_entry *found = symbol_table__find(&table, address);

			CHECK_EQ(found ? found->start : 0, naive_find_newest(ranges, address));
		}
	}
}

TEST(symbol_table_deep, "symbols: 200,000 symbols may lie one within the other")
{
	struct symbol_table table __cleanup(symbol_table__exit) = {};
	const u64 depth = 200000;

	for (u64 i = 0; i < depth; i++)
		symbol_table__add(&table, i, 2 * (depth - i), "name", SYMBOL_SIZED);
	symbol_table__finish(&table);
	for (u64 i = 0; i < depth; i++)
		CHECK_EQ(symbol_table__find(&table, 2 * depth - 1 - i)->start, i);
}

TEST(symbol_demangle, "symbols: C++ and Rust names are demangled, and keep their suffix")
{
	static const struct {
		const char *raw, *shown;
	} names[] = {
		{ "_ZN1n1fIlEET_S1_PKc", "long n::f<long>(long, char const*)" },
		{ "_ZdlPv@plt", "operator delete(void*)@plt" },
		{ "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
		{ "_RNvCs1234_7mycrate3foo", "mycrate::foo" },
		{ "_Znonsense\033", "_Znonsense\\x1b" },
	};
	struct arena arena __cleanup(arena__exit) = {};

	array__for_each(name, names)
		CHECK_STR(symbol_name__display(name->raw, true, &arena), name->shown);
	CHECK_STR(symbol_name__display("_ZdlPv", false, &arena), "_ZdlPv");
}

TEST(symbol_jit, "symbols: an untidy JIT map reads like a clean one")
{
	struct fixture fixture __fixture = { .config.symfs = "." };
	struct object *jit = fixture__map(
		&fixture, (struct mmap_record){ .pid = 42, .prot = PROT_EXEC, .path = "//anon" });

	test__write_text("tmp/perf-42.map",
			 "1000 80 the old one\n\n0x2000 0x10 JS:*f a.js:1\r\n\r\n1000 20 new\n3000 1");
	CHECK_STR(jit->name, "/tmp/perf-42.map");
	CHECK_STR(jit->short_name, "[JIT] tid 42");
	CHECK_STR(name_at(jit, 0x200f), "JS:*f a.js:1");
	CHECK_STR(name_at(jit, 0x1000), "new");
	CHECK(!name_at(jit, 0x2010) && !name_at(jit, 0x3000));
}

TEST(symbol_jit_returns, "symbols: a JIT map may end its lines with a carriage return alone")
{
	struct fixture fixture __fixture = { .config.symfs = "." };
	struct object *jit = fixture__map(
		&fixture, (struct mmap_record){ .pid = 42, .prot = PROT_EXEC, .path = "//anon" });

	test__write_text("tmp/perf-42.map", "1000 10 first one\r\r2000 10 second\r2000 10 sec");
	CHECK_STR(name_at(jit, 0x1000), "first one");
	CHECK_STR(name_at(jit, 0x200f), "second");
}

TEST(symbol_many_objects, "symbols: thousands of objects exist once each, and hold no descriptors")
{
	struct fixture fixture __fixture = {};
	struct rlimit few = { 64, 64 };
	struct lookup lookups[2000];

	need_programs("gcc");
	run_shell("echo 'void f(void) {}' | gcc -shared -nostdlib -xc - -o lib");
	CHECK_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
	for (size_t i = 0; i < 50 * ARRAY_SIZE(lookups); i++) {
		size_t id = i % ARRAY_SIZE(lookups);
		char *name __free = xasprintf("link%zu", id);

		CHECK(i > id || !symlink("lib", name));
		lookups[id].object = fixture__map_file(&fixture, name, NULL);
		CHECK_EQ(lookups[id].object->id, id);
		object__prefetch(lookups[id].object, DETAIL_INLINES);
	}
	array__for_each(lookup, lookups)
		lookup->offset = offset_of(lookups[0].object, "f");
	lookups__resolve(lookups, ARRAY_SIZE(lookups), DETAIL_INLINES);
	array__for_each(lookup, lookups)
		CHECK(lookup->symbol &&
		      lookup->symbol == object__find_symbol(lookup->object, lookup->offset));
}
