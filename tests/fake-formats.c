// SPDX-License-Identifier: GPL-2.0
#include "tests/fake-formats.h"

#include <traceevent/event-parse.h>

#include "tests/test.h"

/*
 * LeakSanitizer asks for these. libtraceevent does not free all that it took for a format which it rejects,
 * or for an event whose printing is abandoned. Python keeps some of its memory to the end.
 */
const char *leak_suppressions(void) __asm__("__lsan_default_suppressions");
const char *leak_options(void) __asm__("__lsan_default_options");

const char *leak_suppressions(void)
{
	return "leak:libtraceevent\nleak:libpython";
}

const char *leak_options(void)
{
	return "print_suppressions=0";
}

static void put_cstr(struct outbuf *blob, const char *text)
{
	outbuf__write(blob, text, strlen(text) + 1);
}

void fake_formats__put(struct outbuf *blob, const string_vec *formats, const char *strings)
{
	put_cstr(blob, "\x17\x08\x44tracing0.6");
	outbuf__putc(blob, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	outbuf__putc(blob, sizeof(long));
	outbuf__put_u32(blob, 4096);
	put_cstr(blob, "header_page");
	outbuf__put_u64(blob, 0);
	put_cstr(blob, "header_event");
	outbuf__put_u64(blob, 0);
	outbuf__put_u32(blob, 0); /* ftrace's formats */
	outbuf__put_u32(blob, 1);
	put_cstr(blob, "test");
	outbuf__put_u32(blob, formats->nr);
	vec__for_each(format, formats) {
		outbuf__put_u64(blob, strlen(*format));
		outbuf__puts(blob, *format);
	}
	outbuf__put_u32(blob, 0); /* kallsyms */
	outbuf__put_u32(blob, strlen(strings));
	outbuf__puts(blob, strings);
}

struct evsel *fake_formats__new_event(struct tracepoints *tracepoints, u64 id)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .config = id };
	struct evsel *evsel __cleanup(evsel__deletep) = evsel__new(&attr, sizeof(attr));

	evsel__attach_format(evsel, tracepoints);
	return evsel->format ? take(evsel) : NULL;
}

bool fake_formats__compare(struct evsel *evsel, const void *data, u32 size)
{
	const struct print_format *format = evsel__print_format(evsel);
	struct outbuf compiled __outbuf = {}, interpreted __outbuf = {};
	u8 *exact_copy __free = xmemdup(data, size); /* for ASan to guard */
	struct sample sample = { .evsel = evsel, .raw = { exact_copy, size } };

	outbuf__puts(&compiled, "before\n");
	if (!format || !print_format__print(format, exact_copy, size, &compiled)) {
		CHECK_STR(outbuf__str(&compiled), "before\n");
		return false;
	}
	outbuf__puts(&interpreted, "before\n");
	sample__interpret_tracepoint(&sample, &interpreted);
	test__check_str(__FILE__, __LINE__, evsel->name, outbuf__str(&compiled), outbuf__str(&interpreted));
	return true;
}
