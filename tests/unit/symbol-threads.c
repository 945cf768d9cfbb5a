// SPDX-License-Identifier: GPL-2.0
#include "lib/parallel.h"
#include "lib/text.h"
#include "tests/unit/symbol-fixture.h"

#define NR_WORKERS 8
#define NR_OFFSETS (24 * KB)

struct race {
	struct object *object;
	struct answer {
		const struct symbol *symbol;
		const struct source_chain *source;
	} answers[NR_WORKERS][NR_OFFSETS];
};

/* Each worker asks about every offset, in an order of its own. */
static void race__run(void *context, size_t worker)
{
	static const size_t strides[NR_WORKERS] = { 1, 1, 5, 7, 11, 4099, NR_OFFSETS - 1, NR_OFFSETS - 5 };
	struct race *race = context;

	for (size_t i = 0; i < NR_OFFSETS; i++) {
		u64 offset = i * strides[worker] % NR_OFFSETS;
		struct answer *answer = &race->answers[worker][offset];

		object__prefetch(race->object, DETAIL_LINES);
		object__promise_lookup(race->object, offset, DETAIL_INLINES);
		object__find_source(race->object, offset, DETAIL_INLINES);
		answer->symbol = object__find_symbol(race->object, offset);
		answer->source = object__find_source(race->object, offset, DETAIL_LINES);
	}
}

static void check_same_source(const struct source_chain *got, const struct source_chain *expected)
{
	CHECK_EQ(got ? got->nr : 0, expected ? expected->nr : 0);
	for (u32 i = 0; got && expected && i < got->nr; i++) {
		CHECK_STR(got->at[i].function ?: "", expected->at[i].function ?: "");
		CHECK_STR(got->at[i].file ?: "", expected->at[i].file ?: "");
		CHECK_EQ(got->at[i].line, expected->at[i].line);
	}
}

static void check_race(const char *command)
{
	struct fixture shared __fixture = {}, alone __fixture = {};
	struct race *race __free = xnew(struct race);
	size_t nr_inlined = 0;
	struct object *twin;

	run_shell(command);
	race->object = fixture__map_file(&shared, "app", NULL);
	twin = fixture__map_file(&alone, "app", NULL);
	parallel__for(NR_WORKERS, race__run, race);

	for (u64 offset = 0; offset < NR_OFFSETS; offset++) {
		const struct source_chain *source = object__find_source(twin, offset, DETAIL_LINES);
		const struct symbol *first = race->answers[0][offset].symbol;

		nr_inlined += source && source->nr > 1;
		CHECK_STR(first ? first->name : "", name_at(twin, offset) ?: "");
		for (size_t worker = 0; worker < NR_WORKERS; worker++) {
			CHECK(race->answers[worker][offset].symbol == first);
			check_same_source(race->answers[worker][offset].source, source);
		}
	}
	CHECK(nr_inlined);
	CHECK_STR(outbuf__str(&shared.warnings), "");
}

TEST(symbol_threads, "symbols: eight threads in one object get the answers that one thread gets")
{
	need_programs("gcc g++");
	setenv("PERF_THREADS", "8", true);
	check_race("g++ -O2 -g -gz -o app" CXX_SOURCES);
	check_race("gcc -O2 -g -flto -o app" C_SOURCES);
	check_race("gcc -O2 -g -gsplit-dwarf -o app" C_SOURCES);
}

static void count_call(void *nr)
{
	++*(int *)nr;
}

TEST(symbol_held_warnings, "symbols: held warnings come out once, in the order of the batches")
{
	struct fixture fixture __fixture = {};
	struct object_warnings early = {}, late = {};
	struct object *first, *second;
	const char *text;

	need_programs("gcc");
	run_shell("gcc -o first" C_SOURCES "&& cp first second");
	objects__set_recording_time(fixture__objects(&fixture), 1);
	first = fixture__map_file(&fixture, "first", NULL);
	second = fixture__map_file(&fixture, "second", NULL);

	/* The later batch is resolved before the earlier one. */
	object_warnings__hold(&late);
	object__find_symbol(second, 0);
	object__find_symbol(first, 0);
	object_warnings__hold(&early);
	object__find_symbol(first, 0);
	object_warnings__hold(NULL);
	CHECK_STR(outbuf__str(&fixture.warnings), "");

	object_warnings__log(&early);
	CHECK(fixture__warned_once(&fixture, "first has changed"));
	fixture.warnings.len = 0;
	object_warnings__log(&late);
	object__find_symbol(second, 0);
	text = outbuf__str(&fixture.warnings);
	CHECK(!strstr(text, "first has changed"));
	CHECK(fixture__warned_once(&fixture, "second has changed"));
}

TEST(symbol_drain, "symbols: workers are drained before a record changes an object's answers")
{
	struct fixture fixture __fixture = {};
	struct objects *objects = fixture__objects(&fixture);
	struct build_id_entry entry = { .id = build_id__from("0123456789", 10), .path = "/mapped" };
	int nr_drains = 0;

	objects__share(objects, count_call, &nr_drains);
	fixture__map(&fixture, (struct mmap_record){ .path = "/mapped" });
	fixture__map(&fixture, (struct mmap_record){ .path = "/other" });
	CHECK_EQ(nr_drains, 0);
	objects__expect(objects, &entry);
	CHECK(nr_drains);
	nr_drains = 0;
	entry.path = "/not-yet-mapped";
	objects__expect(objects, &entry);
	CHECK_EQ(nr_drains, 0);
	objects__unshare(objects);
}
