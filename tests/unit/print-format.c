// SPDX-License-Identifier: GPL-2.0
/* Compiled print formats, with libtraceevent as their twin. */
#include <glob.h>
#include <stdio.h>
#include <traceevent/event-parse.h>

#include "lib/file.h"
#include "lib/parallel.h"
#include "tests/fake-formats.h"
#include "tests/fuzz/fuzz.h"
#include "tests/test.h"
#include "util/data/reader.h"
#include "util/event/tracefs.h"

#define MAX_EVENT_SIZE (8 * KB)
#define STRING_ADDRESS 0x1000
#define STRINGS "0x1000 : \"a constant\\n\"\n0x1001 : \"another\"\n"

static char *name_function(void *context __maybe_unused, unsigned long long *address,
			   char **module __maybe_unused)
{
	if (*address & 0x100)
		return NULL;
	*address &= ~0xffULL;
	return (char *)"function";
}

static struct tracepoints *parse_formats(const string_vec *formats)
{
	struct tracepoints *tracepoints = NULL;
	struct outbuf blob __outbuf = {};

	fake_formats__put(&blob, formats, STRINGS);
	CHECK_OK(tracing_data__parse(cursor__over(blob.data, blob.len), &tracepoints));
	tracepoints__set_function_resolver(tracepoints, name_function, NULL);
	return tracepoints;
}

/* ---- Random events ---- */

static u64 random_number(void)
{
	switch (test__random(6)) {
	case 0:
		return 0;
	case 1:
		return test__random(12);
	case 2:
		return -test__random(12);
	case 3:
		return BIT(test__random(64)) | BIT(test__random(12));
	case 4:
		return STRING_ADDRESS + test__random(3);
	default:
		return test__random(UINT32_MAX) << 32 | test__random(UINT32_MAX);
	}
}

/* Text, any bytes, mostly zeros, or a socket's address. */
static void fill_array(u8 *bytes, u32 size)
{
	u64 kind = test__random(4);

	for (u32 i = 0; i < size; i++) {
		if (kind == 0)
			bytes[i] = test__random(10) ? 'a' + test__random(26) : 0;
		else
			bytes[i] = kind == 1 || !test__random(4) ? test__random(256) : 0;
	}
	if (kind == 3 && size >= sizeof(u16))
		memcpy(bytes, &(u16){ test__random(2) ? 2 : 10 }, sizeof(u16));
}

static void put_number(u8 *to, u32 size, u64 number)
{
	memcpy(to, (u8 *)&number + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(number) - size : 0),
	       size);
}

/* Returns the size. A hostile event has a few bytes changed, or is cut short. */
static u32 make_event(const struct tep_event *format, bool is_hostile, u8 *data)
{
	u32 size = 8;

	for (const struct tep_format_field *field = format->format.fields; field; field = field->next)
		size = max(size, (u32)(field->offset + field->size));
	CHECK(size < MAX_EVENT_SIZE / 2);
	fill_array(data, size);
	put_number(data, sizeof(u16), format->id);

	for (const struct tep_format_field *field = format->format.fields; field; field = field->next) {
		u32 len = field->flags & TEP_FIELD_IS_DYNAMIC || !field->size ?
				  !is_hostile + test__random(20) :
				  0;

		fill_array(data + size, len);
		if (field->flags & TEP_FIELD_IS_DYNAMIC)
			put_number(data + field->offset, field->size,
				   len << 16 | (size - field__array_base(field)));
		else if (field->flags & TEP_FIELD_IS_ARRAY || field->size > 8)
			fill_array(data + field->offset, field->size);
		else
			put_number(data + field->offset, field->size, random_number());
		size += len;
	}
	for (u32 i = 0; is_hostile && i < 3; i++)
		data[test__random(size)] = random_number();
	return is_hostile && test__random(2) ? 1 + test__random(size) : size;
}

extern void set_log_level(int level) __asm__("tep_set_loglevel") __attribute__((weak));

/*
 * Debian 11's libtraceevent, which is known by its lack of log levels, cuts a size_t to 32 bits. We do not.
 */
static bool library_misprints(const struct evsel *evsel)
{
	return !set_log_level && strstr(evsel->format->print_fmt.format ?: "", "%z");
}

/* Returns how many of the events the compiled format printed. */
static u32 compare_on_random_events(struct evsel *evsel, u32 nr_events)
{
	u8 data[MAX_EVENT_SIZE];
	u32 nr_printed = 0;

	if (library_misprints(evsel))
		return 0;
	for (u32 i = 0; i < nr_events && evsel__print_format(evsel); i++)
		nr_printed += fake_formats__compare(evsel, data, make_event(evsel->format, i % 4 == 3, data));
	return nr_printed;
}

/* ---- Formats of our own ---- */

static char *make_format(u32 id, const char *print)
{
	return xasprintf("name: event%u\nID: %u\nformat:\n"
			 "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
			 "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
			 "\tfield:long l;\toffset:8;\tsize:8;\tsigned:1;\n"
			 "\tfield:int i;\toffset:16;\tsize:4;\tsigned:1;\n"
			 "\tfield:short h;\toffset:20;\tsize:2;\tsigned:1;\n"
			 "\tfield:u8 b;\toffset:22;\tsize:1;\tsigned:0;\n"
			 "\tfield:char comm[16];\toffset:24;\tsize:16;\tsigned:0;\n"
			 "\tfield:__data_loc char[] name;\toffset:40;\tsize:4;\tsigned:0;\n"
			 "\tfield:u8 v4[4];\toffset:44;\tsize:4;\tsigned:0;\n"
			 "\tfield:u32 words[4];\toffset:48;\tsize:16;\tsigned:0;\n"
			 "\tfield:u8 socket[28];\toffset:64;\tsize:28;\tsigned:0;\n"
			 "\tfield:u8 mac[6];\toffset:92;\tsize:6;\tsigned:0;\n\n"
			 "print fmt: %s\n",
			 id, id, print);
}

static const char *const constructs[] = {
	"\"100%% \\\"plain\\\"\\t\\\\ \\n\"",
	"\"%d %i %u %x %X %o\", REC->i, REC->h, REC->l, REC->l, REC->i, REC->b",
	"\"%hhd %hd %hhu %hx %ld %lld %Lu %zu %zx\", REC->l, REC->l, REC->i, REC->i, REC->i, REC->l, REC->l, REC->l, REC->l",
	"\"%5d|%-5d|%05d|%-05d|%016llx|%0x|%03u|%-9x|\", REC->i, REC->i, REC->i, REC->i, REC->l, REC->b, REC->b, REC->h",
	"\"%#x %#010lx %.3d %8.4u %#o %04o\", REC->i, REC->l, REC->i, REC->h, REC->b, REC->i",
	"\"%s|%20s|%-20s|%.3s|%s|%s\", REC->comm, REC->comm, __get_str(name), __get_str(name), \"text\", REC->l",
	"\"%.*s|%.*s\", REC->b, REC->comm, REC->i, __get_str(name)",
	"\"%llu %llu %llu %llu\", REC->l + REC->i * 3, REC->l - 1, -REC->i, ~REC->b",
	"\"%llu %llu\", REC->l / REC->b, REC->l % REC->h",
	"\"%llx %llx %llx\", REC->l << (REC->b & 63), (REC->l >> 4) & 0xff, REC->i | (1 << 4)",
	"\"%d%d%d%d%d%d\", REC->i < 3, REC->i <= 3, REC->l > 3, REC->l >= 3, REC->b == 0, REC->b != 0",
	"\"%d %d %d\", !REC->b, REC->b && REC->i, REC->b || REC->i",
	"\"%llx %llx %llx %llx %llx\", (u8)REC->l, (s16)REC->l, (int)REC->l, (unsigned int)REC->l, (long)REC->i",
	"\"%d %s\", REC->b ? REC->i : 7, REC->i ? REC->b ? \"both\" : REC->comm : \"\"",
	"\"%u %u\", REC->words[3], REC->words[REC->b]",
	"\"%-6s|\", __print_flags(REC->l, \"|\", { 3, \"BOTH\" }, { 1, \"A\" }, { (1 << 1), \"B\" }, { 0, \"NONE\" })",
	"\"%s\", __print_flags(REC->b, \"\", { 1, \"A\" }, { UNEXPANDED, \"U\" }, { 4, \"C\" })",
	"\"%8s\", __print_symbolic(REC->l, { 0, \"ZERO\" }, { 2, \"TWO\" }, { -1, \"MINUS\" })",
	"\"%s %s\", __print_hex(REC->comm, REC->b), __print_hex_str(__get_dynamic_array(name), __get_dynamic_array_len(name))",
	"\"%p %ps %pS %pf %pF\", REC->l, REC->l, REC->l, (void *)REC->l, REC->i",
	"\"%pU %pM %pI4 %pI6\", REC->comm, REC->mac, REC->v4, REC->comm",
	"\"%pI6c\", REC->comm",
	"\"%pISpc\", REC->socket",
};

static struct tracepoints *parse_constructs(const char *const *prints, u32 nr)
{
	string_vec formats __cleanup(string_vec__exit) = {};

	for (u32 i = 0; i < nr; i++)
		vec__push(&formats, make_format(i, prints[i]));
	return parse_formats(&formats);
}

TEST(print_format_constructs, "print formats: each construct compiles, and prints what libtraceevent does")
{
	struct tracepoints *tracepoints __cleanup(tracepoints__deletep) =
		parse_constructs(constructs, ARRAY_SIZE(constructs));

	for (u32 i = 0; i < ARRAY_SIZE(constructs); i++) {
		struct evsel *evsel __cleanup(evsel__deletep) = fake_formats__new_event(tracepoints, i);

		if (compare_on_random_events(evsel, 1000) < 50 && !library_misprints(evsel))
			test__fail(__FILE__, __LINE__, "%s is left to the library", constructs[i]);
	}
}

static void check_text(struct evsel *evsel, const void *data, u32 size, const char *expected)
{
	struct outbuf text __outbuf = {};

	sample__print_tracepoint(&(struct sample){ .evsel = evsel, .raw = { data, size } }, &text);
	CHECK_STR(outbuf__str(&text), expected);
}

TEST(print_format_hostile, "print formats: events that do not fit are marked, and names are escaped")
{
	const char *print = "\"%s %s\\n\", REC->comm, __get_str(name)";
	struct tracepoints *tracepoints __cleanup(tracepoints__deletep) = parse_constructs(&print, 1);
	struct evsel *evsel __cleanup(evsel__deletep) = fake_formats__new_event(tracepoints, 0);
	u8 data[104] = {};

	memcpy(data + 24, "sixteen\nletters\033", 16);
	memcpy(data + 100, "tail", 4);
	put_number(data + 40, 4, 4 << 16 | 100);
	check_text(evsel, data, sizeof(data), "sixteen\\nletters\\x1b tail");
	check_text(evsel, data, sizeof(data) - 1, "[too short for its fields]");
	check_text(evsel, data, 20, "[too short for its fields]");
}

TEST(print_format_damaged, "print formats: a damaged one does not compile, or prints what libtraceevent does")
{
	static const char letters[] = "%%%\\0123.*#-lhzsdxp?:,()[]&|<>!~/ ib";

	if (!set_log_level)
		test__skip("this libtraceevent is too old to compare with");
	for (u32 i = 0; i < 150; i++) {
		char *print __free = xstrdup(constructs[test__random(ARRAY_SIZE(constructs))]);
		struct outbuf input __outbuf = {};
		char *format __free = NULL;
		u8 data[128] = {};

		print[1 + test__random(strlen(print) - 1)] = letters[test__random(strlen(letters))];
		format = make_format(1, print);
		fill_array(data, sizeof(data));
		put_number(data, sizeof(u16), 1);
		put_number(data + 40, sizeof(u32), 8 << 16 | 100);
		outbuf__write(&input, format, strlen(format) + 1);
		outbuf__write(&input, data, sizeof(data));
		printf("%s\n", print);
		fuzz_target__feed(fuzz_target__find("print-format"), input.data, input.len);
	}
}

#define NR_SHARED_EVENTS 200

struct shared_events {
	struct evsel *evsels[2];
	u8 data[NR_SHARED_EVENTS][MAX_EVENT_SIZE];
	struct sample samples[NR_SHARED_EVENTS];
	struct outbuf expected[NR_SHARED_EVENTS];
};

static void print_shared_events(void *context)
{
	struct shared_events *shared = context;

	for (u32 i = 0; i < 20 * NR_SHARED_EVENTS; i++) {
		const struct sample *sample = &shared->samples[i % NR_SHARED_EVENTS];

		check_text(sample->evsel, sample->raw.data, sample->raw.size,
			   shared->expected[i % NR_SHARED_EVENTS].data);
	}
}

TEST(print_format_threads, "print formats: several threads print at once, compiled or not")
{
	const char *prints[] = { "\"%s %pS %d\", REC->comm, REC->l, REC->i / REC->b",
				 "\"%s %pS\", __print_array(REC->words, 4, 4), REC->l" };
	struct tracepoints *tracepoints __cleanup(tracepoints__deletep) = parse_constructs(prints, 2);
	struct shared_events *shared __free = xnew(struct shared_events);
	struct job jobs[3] = {};

	for (u32 i = 0; i < 2; i++)
		shared->evsels[i] = fake_formats__new_event(tracepoints, i);
	CHECK(evsel__print_format(shared->evsels[0]) && !evsel__print_format(shared->evsels[1]));
	for (u32 i = 0; i < NR_SHARED_EVENTS; i++) {
		struct evsel *evsel = shared->evsels[i % 2];

		shared->samples[i] =
			(struct sample){ .evsel = evsel,
					 .raw = { shared->data[i],
						  make_event(evsel->format, i % 3 == 0, shared->data[i]) } };
		sample__interpret_tracepoint(&shared->samples[i], &shared->expected[i]);
		outbuf__str(&shared->expected[i]);
	}

	array__for_each(job, jobs)
		job__start(job, print_shared_events, shared);
	array__for_each(job, jobs)
		job__wait(job);
	array__for_each(text, shared->expected)
		outbuf__exit(text);
	array__for_each(evsel, shared->evsels)
		evsel__delete(*evsel);
}

/* ---- Real kernels' formats ---- */

TEST(print_format_kernel, "print formats: those of the running kernel print what libtraceevent does")
{
	string_vec names __cleanup(string_vec__exit) = {}, formats __cleanup(string_vec__exit) = {};
	struct tracepoints *tracepoints __cleanup(tracepoints__deletep) = NULL;
	u32 nr_parsed = 0, nr_compiled = 0, nr_printed = 0;
	const char *root;

	if (error__discard(tracefs__find(NULL, &root)))
		test__skip("tracefs cannot be read");
	tracefs__match(root, "*", "*", &names);
	vec__for_each(name, &names) {
		char *text __free = file__read_text("%s/events/%s/format", root, *name);

		vec__push(&formats, xasprintf("%s\n", text ?: ""));
	}
	tracepoints = parse_formats(&formats);

	vec__for_each(text, &formats) {
		const char *id = strstr(*text, "\nID: ");
		struct evsel *evsel __cleanup(evsel__deletep) =
			id ? fake_formats__new_event(tracepoints, strtoull(id + strlen("\nID: "), NULL, 10)) :
			     NULL;

		if (!evsel || evsel->format->flags & TEP_EVENT_FL_FAILED)
			continue;
		nr_parsed++;
		if (evsel__print_format(evsel))
			nr_compiled++;
		else
			printf("not compiled: %s\n", evsel->format->name);
		nr_printed += compare_on_random_events(evsel, 24);
	}
	printf("%zu formats, %u parsed, %u compiled\n", formats.nr, nr_parsed, nr_compiled);
	CHECK(nr_compiled > nr_parsed * 8 / 10);
	CHECK(nr_printed > nr_compiled * 12);
}

TEST(print_format_recordings,
     "print formats: those of other kernels' recordings print what libtraceevent does")
{
	char *pattern __free = xasprintf("%s/*", getenv("PERF_RECORDINGS") ?: "/nonexistent");
	glob_t paths __cleanup(globfree) = {};
	u32 nr_printed = 0;

	if (glob(pattern, 0, NULL, &paths))
		test__skip("PERF_RECORDINGS names no folder of recordings");
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		struct reader reader __cleanup(reader__exit) = {};
		struct log log = {};

		if (error__discard(reader__open(&reader, paths.gl_pathv[i], &log)))
			continue;
		evlist__for_each(evsel, &reader.evlist) {
			if (evsel->format) {
				printf("%s: %s%s\n", paths.gl_pathv[i], evsel->name,
				       evsel__print_format(evsel) ? "" : " is not compiled");
				nr_printed += compare_on_random_events(evsel, 200);
			}
		}
	}
	if (!nr_printed)
		test__skip("none of the recordings has a tracepoint whose format compiles");
}
