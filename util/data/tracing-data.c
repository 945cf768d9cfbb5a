// SPDX-License-Identifier: GPL-2.0
/* The blob in which a recording carries the formats of its tracepoints. */
#include <traceevent/event-parse.h>

#include "lib/guard.h"
#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/event/names.h"

#define MAGIC "\x17\x08\x44tracing"
#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static struct cursor cursor__text(struct cursor *in)
{
	return cursor__slice(in, cursor__u64(in));
}

/* A format whose print string is too new for the library still gives its fields. */
static void parse_formats(struct tep_handle *tracepoints, struct cursor *in, const char *system)
{
	for (u32 nr = cursor__u32(in); nr && !in->overrun; nr--) {
		struct cursor text = cursor__text(in);

		if (cursor__left(&text))
			tep_parse_event(tracepoints, (const char *)text.next, cursor__left(&text), system);
	}
}

/* Lines of 0xADDRESS : "TEXT". The library's own parser reads out of bounds on a short one. */
static void parse_printk_formats(struct tep_handle *tracepoints, struct cursor text)
{
	char *copy __free = xstrndup((const char *)text.next, cursor__left(&text));

	for (char *rest = copy; rest;) {
		char *line = strsep(&rest, "\n"), *quoted = strchr(line, '"');

		if (quoted && strlen(quoted) >= strlen("\"ab\""))
			tep_register_print_string(tracepoints, quoted, strtoull(line, NULL, 16));
	}
}

static struct error *parse_blob(struct cursor blob, struct tep_handle **tracepoints)
{
	const void *magic = cursor__bytes(&blob, strlen(MAGIC));
	bool big_endian;

	if (!magic || memcmp(magic, MAGIC, strlen(MAGIC)))
		return error__new("the tracepoint formats are damaged");
	*tracepoints = tep_alloc();
	if (!*tracepoints)
		return error__new("there is no memory for the tracepoint formats");

	cursor__cstr(&blob); /* the version */
	big_endian = cursor__u8(&blob);
	blob.swap = big_endian != HOST_IS_BIG_ENDIAN;
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_flag(*tracepoints, TEP_NSEC_OUTPUT);
	tep_set_file_bigendian(*tracepoints, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(*tracepoints, cursor__u8(&blob) == 4 ? 4 : 8);
	tep_set_page_size(*tracepoints, (int)cursor__u32(&blob));

	/* These two describe ftrace's ring, which perf does not use. */
	for (int i = 0; i < 2; i++) {
		cursor__cstr(&blob);
		cursor__text(&blob);
	}

	parse_formats(*tracepoints, &blob, "ftrace");
	for (u32 nr_systems = cursor__u32(&blob); nr_systems && !blob.overrun; nr_systems--)
		parse_formats(*tracepoints, &blob, cursor__cstr(&blob));

	cursor__skip(&blob, cursor__u32(&blob)); /* kallsyms */
	parse_printk_formats(*tracepoints, cursor__slice(&blob, cursor__u32(&blob)));
	return blob.overrun ? error__new("the tracepoint formats are cut short") : NULL;
}

static void rehearse(void *blob)
{
	struct tep_handle *tracepoints = NULL;

	error__delete(parse_blob(*(struct cursor *)blob, &tracepoints));
	tep_free(tracepoints);
}

/* The library is written for the kernel's own text, and some damage crashes or hangs it. */
struct error *tracing_data__parse(struct cursor blob, struct tep_handle **tracepoints)
{
	if (!guard__survives(rehearse, &blob))
		return error__new("the tracepoint formats are damaged");
	return parse_blob(blob, tracepoints);
}

void evsel__attach_format(struct evsel *evsel, struct tep_handle *tracepoints)
{
	char *default_name __free = NULL;

	if (evsel->attr.type != PERF_TYPE_TRACEPOINT)
		return;
	evsel->format = tep_find_event(tracepoints, (int)evsel->attr.config);

	default_name = attr__name(&evsel->attr);
	if (evsel->format && text__equals(evsel->name, default_name)) {
		char *name __free = xasprintf("%s:%s", evsel->format->system, evsel->format->name);

		evsel__set_name(evsel, name);
	}
}

void evlist__attach_formats(struct evlist *evlist, struct tep_handle *tracepoints)
{
	evlist__for_each(evsel, evlist)
		evsel__attach_format(evsel, tracepoints);
}
