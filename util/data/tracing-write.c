// SPDX-License-Identifier: GPL-2.0
/* The tracing-data blob: what a reader needs to decode the raw data of tracepoints. */
#include "lib/file.h"
#include "lib/text.h"
#include "util/data/host-write.h"
#include "util/event/tracefs.h"

#define TRACING_MAGIC "\x17\x08\x44tracing"
#define TRACING_VERSION "0.6"
#define FTRACE_SYSTEM "ftrace"

/* The file events/DIRECTORY/NAME, after its length. */
static struct error *put_file(struct outbuf *out, const char *root, const char *directory, const char *name)
{
	char *path __free = xasprintf("%s/events/%s/%s", root, directory, name);
	struct outbuf contents __outbuf = {};

	TRY(file__read(path, &contents));
	outbuf__put_u64(out, contents.len);
	outbuf__write(out, contents.data, contents.len);
	return NULL;
}

/* A count, then the format of each of the system's tracepoints that the list has. */
static struct error *put_formats(struct outbuf *out, const char *root, const struct evlist *evlist,
				 const char *system)
{
	string_vec tracepoints __cleanup(string_vec__exit) = {};
	char *prefix __free = xasprintf("%s/", system);

	evlist__for_each(evsel, evlist) {
		const char *tracepoint = evsel->request.tracepoint;

		if (tracepoint && text__starts_with(tracepoint, prefix) &&
		    !string_vec__has(&tracepoints, tracepoint))
			vec__push(&tracepoints, xstrdup(tracepoint));
	}
	outbuf__put_u32(out, tracepoints.nr);
	vec__for_each(tracepoint, &tracepoints)
		TRY(put_file(out, root, *tracepoint, "format"));
	return NULL;
}

static struct error *put_systems(struct outbuf *out, const char *root, const struct evlist *evlist)
{
	string_vec systems __cleanup(string_vec__exit) = {};

	evlist__for_each(evsel, evlist) {
		const char *tracepoint = evsel->request.tracepoint ?: "";
		char *system __free = xstrndup(tracepoint, strcspn(tracepoint, "/"));

		if (*system && !text__equals(system, FTRACE_SYSTEM) && !string_vec__has(&systems, system))
			vec__push(&systems, take(system));
	}
	TRY(put_formats(out, root, evlist, FTRACE_SYSTEM));
	outbuf__put_u32(out, systems.nr);
	vec__for_each(system, &systems) {
		outbuf__put_cstr(out, *system);
		TRY(put_formats(out, root, evlist, *system));
	}
	return NULL;
}

/* The strings that tracepoints refer to by address. Not every user may read them. */
static void put_printk_formats(struct outbuf *out, const char *root)
{
	char *path __free = xasprintf("%s/printk_formats", root);
	struct outbuf contents __outbuf = {};

	error__discard(file__read(path, &contents));
	outbuf__put_u32(out, contents.len);
	outbuf__write(out, contents.data, contents.len);
}

static struct error *put_tracing_data(struct outbuf *out, const char *root, const struct evlist *evlist)
{
	static const char *const headers[] = { "header_page", "header_event" };

	outbuf__puts(out, TRACING_MAGIC);
	outbuf__put_cstr(out, TRACING_VERSION);
	outbuf__putc(out, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	outbuf__putc(out, sizeof(long));
	outbuf__put_u32(out, getpagesize());
	array__for_each(header, headers) {
		outbuf__put_cstr(out, *header);
		TRY(put_file(out, root, ".", *header));
	}
	TRY(put_systems(out, root, evlist));
	outbuf__put_u32(out, 0); /* no kallsyms: the build-id cache has them */
	put_printk_formats(out, root);
	outbuf__put_u64(out, 0); /* no saved command lines: COMM records have them */
	return NULL;
}

struct error *features__describe_tracepoints(struct features *features, const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->request.tracepoint)
			return put_tracing_data(features__set(features, FEATURE_TRACING_DATA),
						evsel->request.tracefs, evlist);
	}
	return NULL;
}
