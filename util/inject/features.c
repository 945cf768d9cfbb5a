// SPDX-License-Identifier: GPL-2.0
/* Which header features a rewritten recording keeps, and those that it must have for others to read it. */
#include "util/inject/output.h"

#define PIPE_FEATURE_MAX_SIZE (RECORD_MAX_SIZE - RECORD_HEADER_SIZE - sizeof(u64))

bool feature__is_kept(unsigned int feature, struct cursor body)
{
	switch (feature) {
	case FEATURE_COMPRESSED: /* no longer true */
	case FEATURE_DIR_FORMAT:
	case FEATURE_AUXTRACE: /* made anew */
	case FEATURE_BUILD_ID:
	case FEATURE_EVENT_DESC:
	case FEATURE_GROUP_DESC:
		return false;
	case FEATURE_BRANCH_STACK: /* never have a body */
	case FEATURE_STAT:
		return true;
	default:
		/* Old recorders left a section empty when they had nothing to say, which upstream refuses. */
		return cursor__left(&body) || feature >= NR_KNOWN_FEATURES;
	}
}

static void put_text(struct outbuf *out, const char *text)
{
	outbuf__put_u64(out, strlen(text));
	outbuf__puts(out, text);
}

static void put_blank_format(struct outbuf *out, u64 id)
{
	char *text __free = xasprintf("name: tracepoint_%" PRIu64 "\nID: %" PRIu64 "\nformat:\n"
				      "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
				      "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n\n"
				      "print fmt: \"(no format was recorded)\"\n",
				      id, id);

	put_text(out, text);
}

/* Upstream refuses a recording whose tracepoints have no format, so they get one without fields. */
static void inject_output__blank_formats(struct inject_output *output)
{
	struct outbuf formats __outbuf = {};
	struct outbuf *blob;
	u32 nr = 0;

	evlist__for_each(evsel, &output->evlist) {
		if (evsel->attr.type == PERF_TYPE_TRACEPOINT) {
			put_blank_format(&formats, evsel->attr.config);
			nr++;
		}
	}
	if (!nr)
		return;

	blob = features__set(&output->features, FEATURE_TRACING_DATA);
	outbuf__put_cstr(blob, "\x17\x08\x44tracing0.6");
	outbuf__putc(blob, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	outbuf__putc(blob, sizeof(u64));
	outbuf__put_u32(blob, 4 * KB);
	outbuf__put_cstr(blob, "header_page"); /* these two describe ftrace's ring, and must not be empty */
	put_text(blob, "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		       "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n");
	outbuf__put_cstr(blob, "header_event");
	put_text(blob, "\n");
	outbuf__put_u32(blob, 0); /* ftrace's own formats */
	outbuf__put_u32(blob, 1); /* systems */
	outbuf__put_cstr(blob, "unknown");
	outbuf__put_u32(blob, nr);
	outbuf__write(blob, formats.data, formats.len);
	outbuf__repeat(blob, 0, 2 * sizeof(u32) + sizeof(u64)); /* no kallsyms, strings or command lines */
	log__warning(
		output->log,
		"the recording lacks the formats of its tracepoints: their data is kept, but has no fields");
}

static void inject_output__update_names(struct inject_output *output)
{
	evlist__for_each(given, &output->reader->evlist) {
		struct evsel *evsel = evlist__at(&output->evlist, given->index);

		evsel__set_name(evsel, given->name);
		if (given->nr_members > 1) {
			evlist__group(&output->evlist, given->index, given->nr_members);
			replace_string(&evsel->group_name,
				       given->group_name ? xstrdup(given->group_name) : NULL);
		}
	}
}

void inject_output__update_features(struct inject_output *output)
{
	const struct features *given = &output->reader->features;

	for (unsigned int feature = 0; feature < MAX_FEATURES; feature++) {
		struct cursor body = features__body(given, feature);
		size_t size = cursor__left(&body);

		if (!features__has(given, feature) || !feature__is_kept(feature, body))
			continue;
		if (output->writer.is_pipe && feature != FEATURE_TRACING_DATA && size > PIPE_FEATURE_MAX_SIZE)
			log__warning(output->log,
				     "header feature %u is left out: its %zu bytes are too many for a pipe",
				     feature, size);
		else
			outbuf__write(features__set(&output->features, feature), body.next, size);
	}
	if (!features__has(&output->features, FEATURE_TRACING_DATA))
		inject_output__blank_formats(output);
	inject_output__update_names(output);
	features__describe_events(&output->features, &output->evlist);
}
