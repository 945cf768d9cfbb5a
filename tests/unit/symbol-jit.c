// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "tests/unit/symbol-fixture.h"
#include "util/machine/jit.h"
#include "util/symbol/jit-clock.h"

#define V8_PADDING 0xdeadbeef
#define CODE 0x10000

static struct object *fixture__map_jit(struct fixture *fixture)
{
	return fixture__map(fixture, (struct mmap_record){ .pid = 42, .prot = PROT_EXEC, .path = "//anon" });
}

TEST(jit_torn_map, "jit: a torn last line of a map takes no name from a whole one")
{
	struct fixture fixture __fixture = { .config.symfs = "." };
	struct object *jit = fixture__map_jit(&fixture);

	test__write_text("tmp/perf-42.map", "\xef\xbb\xbf"
					    "1000 20 whole name \n1000 20 who");
	CHECK_STR(name_at(jit, 0x1000), "whole name");
}

TEST(jit_overlaps, "jit: where lines of a map overlap, the last wins")
{
	struct fixture fixture __fixture = { .config.symfs = "." };
	struct object *jit = fixture__map_jit(&fixture);
	struct outbuf text __outbuf = {};
	u64 naive[1100] = {};

	/* The starts are all different. */
	for (u64 line = 1; line <= 300; line++) {
		u64 start = line * 377 % 1000, size = 1 + test__random(20);

		outbuf__printf(&text, "%" PRIx64 " %" PRIx64 " %" PRIu64 "\n", start, size, line);
		while (size--)
			naive[start + size] = line;
	}
	test__write_text("tmp/perf-42.map", outbuf__str(&text));
	for (u64 address = 0; address < ARRAY_SIZE(naive); address++)
		CHECK_EQ(strtoull(name_at(jit, address) ?: "0", NULL, 10), naive[address]);
}

TEST(jit_many_saved, "jit: each of thousands of processes finds the first copy of its own map")
{
	struct jit_files files __cleanup(jit_files__exit) = {};
	struct outbuf feature __outbuf = {};
	const s32 nr = 2000;

	for (s32 i = 0; i < 2 * nr; i++)
		jit_file__put(&(struct jit_file_id){ JIT_FILE_MAP, i % nr, "map" }, &i, sizeof(i), &feature);
	CHECK(jit_files__load(&files, cursor__over(feature.data, feature.len)));
	for (s32 pid = 0; pid <= nr; pid++) {
		struct outbuf copy __outbuf = {};

		CHECK(!jit_files__read_saved(&files, &(struct jit_file_id){ JIT_FILE_DUMP, pid, "map" },
					     &copy));
		CHECK_EQ(jit_files__read_saved(&files, &(struct jit_file_id){ JIT_FILE_MAP, pid, "map" },
					       &copy),
			 pid < nr);
		CHECK(pid == nr || !memcmp(copy.data, &pid, sizeof(pid)));
	}
}

TEST(jit_live_map, "jit: a live map is followed as it grows")
{
	char *path __free = xasprintf(JIT_MAP_FOLDER "/" JIT_MAP_NAME, getpid());
	struct mmap_record mmap = { .pid = getpid(), .prot = PROT_EXEC, .path = "//anon" };
	struct fixture fixture __fixture = {};
	const struct symbol *first;
	struct object *jit;

	objects__jit_files(fixture__objects(&fixture))->is_live = true;
	jit = fixture__map(&fixture, mmap);
	unlink(path);
	CHECK_EQ(object__trouble(jit), OBJECT_MISSING);
	test__write_text(path, "1000 20 first\n2000 20 sec");
	first = object__find_symbol(jit, 0x1000);
	CHECK(first && !name_at(jit, 0x2000));
	test__write_text(path, "1000 20 first\n2000 20 second\n");
	CHECK_STR(name_at(jit, 0x2000), "second");
	unlink(path);
	CHECK(object__find_symbol(jit, 0x1000) == first);
	CHECK_EQ(object__trouble(jit), OBJECT_FINE);
}

static void put_words(struct outbuf *out, const u32 *narrow, size_t nr_narrow, const u64 *wide,
		      size_t nr_wide)
{
	outbuf__write(out, narrow, nr_narrow * sizeof(*narrow));
	outbuf__write(out, wide, nr_wide * sizeof(*wide));
}

static void put_header(struct outbuf *out, u32 padding)
{
	put_words(out, (u32[]){ 0x4a695444, 1, 40, EM_X86_64, padding, 42 }, 6, (u64[]){ 0, 0 }, 2);
}

static void put_load(struct outbuf *out, u64 time, u64 address, u64 size, const char *name)
{
	put_words(out, (u32[]){ 0, 56 + strlen(name) + 1 + size }, 2,
		  (u64[]){ time, 0, address, address, size, 0 }, 6);
	record__put_string(out, name, 1);
	outbuf__repeat(out, 'x', size);
}

/* Lines 1 and 2 start at bytes 0 and 8, as V8 writes that. */
static void put_v8_dump(struct outbuf *out, const char file[16])
{
	put_header(out, V8_PADDING);
	put_words(out, (u32[]){ 2, 96 }, 2, (u64[]){ 1, CODE, 2 }, 3);
	for (u32 line = 1; line <= 2; line++) {
		outbuf__put_u64(out, CODE + 0x40 + 8 * (line - 1));
		put_words(out, (u32[]){ line, 0 }, 2, NULL, 0);
		outbuf__write(out, file, 16);
	}
	put_load(out, 1, CODE, 16, "JS:*f /my dir/a.js:1:13");
}

TEST(jit_v8_lines, "jit: V8's shifted lines and garbled file names are mended")
{
	static const char *const files[][2] = { { "/somewhere/b.js", "/somewhere/b.js" },
						{ "\xcf`\3\0\0\0\0\0q\1\2\3\4\5\6", "/my dir/a.js" } };

	array__for_each(file, files) {
		struct jit_dump *dump __cleanup(jit_dump__deletep) = xnew(struct jit_dump);
		struct jit_line line;

		put_v8_dump(&dump->bytes, (*file)[0]);
		jit_dump__parse(dump);
		for (u64 distance = 0; distance < 16; distance++) {
			CHECK(jit_function__find_line(dump->functions.at, distance, &line));
			CHECK_EQ(line.line, 1 + distance / 8);
			CHECK_STR(line.file, (*file)[1]);
		}
	}
}

TEST(jit_damaged_dump, "jit: a damaged dump yields only functions that lie within it")
{
	for (int round = 0; round < 3000; round++) {
		struct jit_dump *dump __cleanup(jit_dump__deletep) = xnew(struct jit_dump);
		struct jit_line line;

		put_v8_dump(&dump->bytes, "/somewhere/b.js");
		for (int i = 0; i < 4; i++)
			dump->bytes.data[test__random(dump->bytes.len)] = (char)test__random(256);
		dump->bytes.len -= round % 4 ? 0 : test__random(dump->bytes.len);
		jit_dump__parse(dump);
		vec__for_each(function, &dump->functions) {
			CHECK(function->size <= dump->bytes.len &&
			      function->offset <= dump->bytes.len - function->size);
			CHECK(!jit_function__find_line(function, 0, &line) ||
			      strlen(line.file) < dump->bytes.len);
		}
	}
}

static const char *maps__name_at(struct maps *maps, u64 address)
{
	const struct map *map = maps__find(maps, address);

	return map ? name_at(map->object, map__offset(map, address)) : "0";
}

static struct evsel monotonic_event = {
	.attr = { .use_clockid = 1, .clockid = CLOCK_MONOTONIC, .sample_type = PERF_SAMPLE_TIME }
};

TEST(jit_replay_chain, "jit: a function keeps its place from an older one that itself replaced a third")
{
	static const struct {
		u64 start, size;
		const char *name;
	} loads[] = { { 0, 16, "first" }, { 8, 32, "second" }, { 24, 16, "third" } };
	struct mmap_record mmap = { .pid = 42, .path = "jit-42.dump" };
	struct sample sample = { .evsel = &monotonic_event };
	struct fixture fixture __fixture = {};
	struct maps *maps __cleanup(maps__putp) = maps__new();
	struct outbuf dump __outbuf = {};

	maps->jit_replay = jit_replay__new(&mmap, 0);
	put_header(&dump, 0);
	array__for_each(load, loads)
		put_load(&dump, (1 + load - loads) * NSEC_PER_SEC, CODE + load->start, load->size,
			 load->name);
	test__write_file(mmap.path, dump.data, dump.len);
	array__for_each(load, loads) {
		sample.time += NSEC_PER_SEC;
		maps__replay_jit(maps, &sample, fixture__objects(&fixture));
		CHECK_STR(maps__name_at(maps, CODE + load->start + load->size - 1), load->name);
	}
}

TEST(jit_replay, "jit: a dump that grows is replayed as a plain array would have it")
{
	struct mmap_record mmap = { .pid = 42, .path = "jit-42.dump" };
	struct fixture fixture __fixture = {};
	struct maps *maps __cleanup(maps__putp) = maps__new();
	struct outbuf dump __outbuf = {};
	u64 naive[256] = {};

	maps->jit_replay = jit_replay__new(&mmap, 0);
	put_header(&dump, 0);
	for (u64 step = 1; step <= 100; step++) {
		struct sample sample = { .evsel = &monotonic_event, .time = step * NSEC_PER_SEC };
		u64 start = test__random(200), size = 1 + test__random(50);
		char *name __free = xasprintf("%" PRIu64, step);

		put_load(&dump, sample.time, CODE + start, size, name);
		while (size--)
			naive[start + size] = step;
		test__write_file(mmap.path, dump.data, dump.len - (step % 3 == 2));
		maps__replay_jit(maps, &sample, fixture__objects(&fixture));
		for (u64 i = 0; i < ARRAY_SIZE(naive) && step % 3 != 2; i++)
			CHECK_EQ(strtoull(maps__name_at(maps, CODE + i), NULL, 10), naive[i]);
	}
	CHECK_STR(outbuf__str(&fixture.warnings), "");
}

TEST(jit_drift, "jit: times follow the two nearest readings of the clocks")
{
	struct clock_reading readings[] = { { 1000, 5000, 0 }, { 2000, 6000, 4000 }, { 4000, 7000, 8000 } };
	struct jit_clock clock = { .readings = { readings, ARRAY_SIZE(readings) } };

	CHECK_EQ(jit_clock__to_recording(&clock, 0), 0);
	CHECK_EQ(jit_clock__to_recording(&clock, 4500), 500);
	CHECK_EQ(jit_clock__to_recording(&clock, 6500), 3000);
	CHECK_EQ(jit_clock__to_recording(&clock, 8000), 6000);
	clock.counts_cycles = true;
	CHECK_EQ(jit_clock__to_recording(&clock, 2000), 1500);
}
