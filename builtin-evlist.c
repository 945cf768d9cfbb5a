// SPDX-License-Identifier: GPL-2.0
/* perf evlist: list the events in a recording. */
#include <traceevent/event-parse.h>

#include "builtin.h"
#include "lib/escape.h"
#include "util/session/session.h"
#include "util/ui/dump/attr.h"

struct evlist_args {
	struct session_config session;
	bool verbose, frequency, groups, trace_fields;
};

#define OPTION_STRUCT struct evlist_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file",
		   "read this recording; - is standard input (default: perf.data)"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_BOOL('v', "verbose", verbose, "show every attribute that is set"),
	OPT_BOOL('F', "freq", frequency, "show the sampling frequency or period"),
	OPT_BOOL('g', "group", groups, "show the members of a group together, in braces"),
	OPT_BOOL(0, "trace-fields", trace_fields, "show the fields of tracepoints"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf evlist",
	.usage = "[<options>]",
	.options = options,
	.operands = OPERANDS_NONE,
};

static void print_trace_fields(const struct evsel *evsel, struct outbuf *out)
{
	const struct tep_format_field *first = evsel->format ? evsel->format->format.fields : NULL;

	if (evsel->attr.type != PERF_TYPE_TRACEPOINT)
		outbuf__puts(out, "(not a tracepoint)");
	else if (!first)
		outbuf__puts(out, "(no trace field)");
	for (const struct tep_format_field *field = first; field; field = field->next) {
		outbuf__puts(out, field == first ? "trace_fields: " : ",");
		outbuf__escaped(out, field->name);
	}
}

static void print_event(const struct evlist_args *args, const struct reader *reader,
			const struct evsel *evsel, struct outbuf *out)
{
	outbuf__puts(out, evsel->name);
	if (args->verbose) {
		outbuf__puts(out, ": ");
		evsel__print_attr(evsel, reader, ": ", out);
	} else if (args->frequency) {
		outbuf__printf(out, ": sample_%s=%" PRIu64, evsel->attr.freq ? "freq" : "period",
			       (u64)evsel->attr.sample_period);
	}
	if (args->trace_fields) {
		outbuf__puts(out, args->verbose || args->frequency ? ", " : ": ");
		print_trace_fields(evsel, out);
	}
}

static void print_events(const struct evlist_args *args, const struct reader *reader, struct outbuf *out)
{
	bool has_tracepoint = false, has_group = false;

	evlist__for_each(evsel, &reader->evlist) {
		has_tracepoint |= evsel->attr.type == PERF_TYPE_TRACEPOINT;
		has_group |= evsel->nr_members > 1;

		if (args->groups && evsel->leader != evsel)
			continue;
		if (args->groups && evsel->nr_members > 1)
			evlist__print_group(&reader->evlist, evsel, out);
		else
			print_event(args, reader, evsel, out);
		outbuf__putc(out, '\n');
	}

	if (has_tracepoint && !args->trace_fields)
		outbuf__puts(
			out,
			"# Tip: use 'perf evlist --trace-fields' to show fields for tracepoint events\n");
	if (has_group && !args->groups)
		outbuf__puts(out, "# Tip: use 'perf evlist -g' to show group information\n");
}

struct error *cmd_evlist(struct invocation *run)
{
	struct evlist_args args = {};
	struct session *session __cleanup(session__putp) = NULL;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (args.groups && (args.verbose || args.frequency))
		return error__usage("--group cannot be combined with --verbose or --freq");

	TRY(session__open(&args.session, run->log, &session));

	/* A pipe can add events as it goes, and leaving it early would break its recorder. */
	while (session->reader->is_pipe && reader__next(session->reader))
		continue;
	print_events(&args, session->reader, run->out);
	return session__conclude(session);
}
