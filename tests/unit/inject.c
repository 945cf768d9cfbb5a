// SPDX-License-Identifier: GPL-2.0
#include "util/inject/inject.h"
#include "tests/unit/symbol-fixture.h"

#include "lib/file.h"
#include "tests/fake.h"
#include "tests/test.h"
#include "util/symbol/cache-manage.h"

#define __fake __cleanup(fake__exit)
#define __reader __cleanup(reader__exit)
#define __session __cleanup(session__putp)

#define UNKNOWN_RECORD 200
#define UNKNOWN_FEATURE 77
#define PAGE 0x1000

static const struct session_config input = { .input = "in" }, output = { .input = "out" };

/* From "in" to "out". Returns what was wrong with the input. */
static struct error *run_inject(struct inject_config config)
{
	const struct session_config cached = { .input = input.input, .symbols.cache = fixture__cache() };
	struct session *session __session = NULL;

	config.output = "out";
	CHECK_OK(session__open(&cached, NULL, &session));
	CHECK_OK(inject__run(&config, session));
	return session__conclude(session);
}

static size_t count_output(u32 type)
{
	struct reader reader __reader = {};
	size_t nr = 0;

	CHECK_OK(reader__open(&reader, "out", NULL));
	for (const struct record *rec; (rec = reader__next(&reader));)
		nr += rec->type == type;
	CHECK_OK(reader__verdict(&reader));
	return nr;
}

static void put_aux(struct outbuf *out, size_t size, char filler)
{
	size_t start = record__begin(out, USER_RECORD_AUXTRACE, 0);

	outbuf__put_u64(out, size);
	outbuf__repeat(out, 0, 4 * sizeof(u64));
	record__end(out, start);
	outbuf__repeat(out, filler, size);
}

/* The index must lead to each AUXTRACE record, whose data is all one letter: 'a', then 'b'... */
static void check_aux_index(u64 nr)
{
	struct reader reader __reader = {};
	struct cursor index;
	u8 filler = 'a';

	CHECK_OK(reader__open(&reader, "out", NULL));
	index = features__body(&reader.features, FEATURE_AUXTRACE);
	CHECK_EQ(cursor__u64(&index), nr);
	for (const struct record *rec; (rec = reader__next(&reader));) {
		if (rec->type != USER_RECORD_AUXTRACE)
			continue;
		CHECK_EQ(cursor__u64(&index), rec->offset);
		CHECK_EQ(cursor__u64(&index), rec->size);
		for (size_t i = 0; i < rec->payload_size; i++)
			CHECK_EQ(rec->data[rec->size + i], filler);
		filler++;
	}
	CHECK_EQ(filler, 'a' + nr);
}

TEST(inject_carries, "inject: unknown records and features are kept, and the AUX index is made anew")
{
	struct fake fake __fake = {};
	struct reader reader __reader = {};

	fake__add_event(&fake, "first", 0);
	outbuf__puts(features__set(&fake.features, UNKNOWN_FEATURE), "future");
	outbuf__puts(features__set(&fake.features, FEATURE_AUXTRACE), "not an index");
	record__end(&fake.records, record__begin(&fake.records, UNKNOWN_RECORD, 0));
	put_aux(&fake.records, MB, 'a');
	fake__sample(&fake, 1, 1, PAGE);
	put_aux(&fake.records, 8, 'b');
	fake__write(&fake, "in");

	CHECK_OK(run_inject((struct inject_config){}));
	CHECK_EQ(count_output(UNKNOWN_RECORD), 1);
	check_aux_index(2);
	CHECK_OK(reader__open(&reader, "out", NULL));
	CHECK_STR(outbuf__str(reader.features.bodies[UNKNOWN_FEATURE]), "future");
}

static void put_attr_record(const struct evsel *evsel, struct outbuf *out)
{
	size_t start = record__begin(out, USER_RECORD_HEADER_ATTR, 0);

	evsel__put_attr(evsel, ATTR_SIZE_6_1, out);
	outbuf__put_u64(out, evsel->ids.at[0]);
	record__end(out, start);
}

TEST(inject_late_event, "inject: an event that a pipe announces late gets into a file's header")
{
	struct fake fake __fake = {};
	struct session *session __session = NULL;
	struct sample late;

	outbuf__put_u64(&fake.records, FILE_MAGIC);
	outbuf__put_u64(&fake.records, PIPE_HEADER_SIZE);
	put_attr_record(fake__add_event(&fake, "first", 0), &fake.records);
	fake__sample(&fake, 1, 1, PAGE);
	put_aux(&fake.records, MB + 8, 'a');

	late = fake__next_sample(&fake, 1, 1);
	late.evsel = fake__add_event(&fake, "second", PERF_SAMPLE_ADDR);
	late.id = late.evsel->ids.at[0];
	put_attr_record(late.evsel, &fake.records);
	sample__put_record(&late, &fake.records);
	test__write_file("in", fake.records.data, fake.records.len);

	CHECK_OK(run_inject((struct inject_config){}));
	check_aux_index(1);
	CHECK_OK(session__open(&output, NULL, &session));
	CHECK_EQ(evlist__nr(session->evlist), 2);
	CHECK_OK(session__run(session, &(struct tool){}));
	evlist__for_each(evsel, session->evlist)
		CHECK_EQ(session__event_stats(session, evsel)->nr_samples, 1);
}

TEST(inject_damaged, "inject: a damaged record is left out and reported")
{
	struct fake fake __fake = {};

	fake__add_event(&fake, "first", 0);
	fake__sample(&fake, 1, 1, PAGE);
	record__end(&fake.records, record__begin(&fake.records, PERF_RECORD_SAMPLE, 0));
	fake__sample(&fake, 1, 1, PAGE);
	fake__write(&fake, "in");

	CHECK_FAILS(run_inject((struct inject_config){}), "skipped 1 damaged record");
	CHECK_EQ(count_output(PERF_RECORD_SAMPLE), 2);
}

struct stack_printer {
	struct tool tool;
	struct session *session;
	struct outbuf *text;
};

static struct error *stack_printer__sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct stack_printer *printer = container_of(tool, struct stack_printer, tool);
	const struct frames *frames = &printer->session->frames;

	stack__for_each_frame(id, frames, resolved->stack) {
		const struct location *location =
			frames__location(frames, frames__frame(frames, id)->location);

		outbuf__printf(printer->text, "%s+%" PRIx64 " ",
			       location->object ? location->object->name : "?", location->offset);
	}
	return NULL;
}

/* Where every frame of every sample lies. */
static const char *trace_frames(const struct session_config *config, struct outbuf *text)
{
	struct session *session __session = NULL;
	struct stack_printer printer = { { .sample = stack_printer__sample, .wants_stacks = true },
					 .text = text };

	CHECK_OK(session__open(config, NULL, &session));
	printer.session = session;
	CHECK_OK(session__run(session, &printer.tool));
	CHECK_EQ(session->stats.nr_late, 0);
	return outbuf__str(text);
}

static void fake__random_step(struct fake *fake, int step)
{
	s32 pid = 1 + test__random(4), parent = 1 + test__random(4);
	char *path __free = step % 8 ? xasprintf("/absent/%d", step) : xstrdup("//anon");
	u64 kind = test__random(100), chain[4] = { PERF_CONTEXT_USER };
	struct sample sample;

	if (kind < 40) {
		fake__mmap(fake, pid, PAGE * test__random(64), PAGE * (1 + test__random(16)), PAGE, path);
	} else if (kind < 42) {
		fake__comm(fake, pid, pid, "new", true);
	} else if (kind < 45 && pid != parent) {
		fake__fork(fake, pid, pid, parent, parent);
	} else if (kind < 55) {
		fake__end_round(fake);
	} else {
		sample = fake__next_sample(fake, pid, pid);
		for (size_t i = 1; i < ARRAY_SIZE(chain); i++)
			chain[i] = PAGE * test__random(64) + 8;
		sample.ip = chain[1];
		sample.callchain = (struct sample_words){ (const u8 *)chain, ARRAY_SIZE(chain) };
		sample__put_record(&sample, &fake->records);
	}
}

TEST(inject_lazy_mmaps,
     "inject: under -B every frame lies where it did, among random mappings, forks and execs")
{
	struct outbuf before __outbuf = {}, after __outbuf = {};
	struct fake fake __fake = {};

	fake__add_event(&fake, "first", PERF_SAMPLE_CALLCHAIN);
	fake__mmap(&fake, 9, PAGE, PAGE, 0, "/never/hit");
	for (int step = 0; step < 5000; step++)
		fake__random_step(&fake, step);
	fake__write(&fake, "in");

	CHECK_OK(run_inject((struct inject_config){ .mmap_ids = INJECT_HIT }));
	CHECK_STR(trace_frames(&output, &after), trace_frames(&input, &before));
	CHECK(strstr(outbuf__str(&after), "/absent/"));

	after.len = 0;
	CHECK_OK(file__read("out", &after));
	CHECK(!memmem(after.data, after.len, "/never/hit", strlen("/never/hit")));
}

TEST(inject_strange_paths, "inject: a recorded path neither blocks nor leads out of the cache")
{
	char *here __free = realpath(".", NULL), *program __free = path__of_program();
	char *fifo __free = xasprintf("%s/fifo", here);
	char *nested __free = xasprintf("%s/sub/../sub/prog", here),
		     *upward __free = xasprintf("/../../..%s", nested);
	const char *paths[] = { fifo, "/dev/null", upward };
	struct cache_listing listing __cache_listing = {};
	struct fake fake __fake = {};
	struct build_id id;

	CHECK_OK(build_id__of_file(program, &id));
	if (!id.size)
		test__skip("perf was linked without a build id");
	CHECK(!mkfifo(fifo, 0600) && !mkdir("sub", 0700) && !symlink(program, nested));
	fake__add_event(&fake, "first", 0);
	array__for_each(path, paths)
		fake__mmap(&fake, 1, PAGE * (path - paths + 1), PAGE, 0, *path);
	fake__write(&fake, "in");

	CHECK_OK(run_inject((struct inject_config){ .list_ids = INJECT_ALL, .mmap_ids = INJECT_ALL }));
	CHECK_OK(cache_listing__read(&listing, ".debug"));
	CHECK_EQ(listing.objects.nr, 1);
	CHECK(listing.objects.at[0].is_linked && build_id__equals(&listing.objects.at[0].id, &id));
}
