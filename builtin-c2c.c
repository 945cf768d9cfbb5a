// SPDX-License-Identifier: GPL-2.0
/* perf c2c: find the cache lines that cores contend for, and the fields and the code behind them. */
#include "builtin-record.h"
#include <unistd.h>

#include "util/event/system.h"
#include "util/record/memory-events.h"
#include "util/ui/browser/choice.h"
#include "util/ui/c2c/view.h"
#include "util/ui/screen/progress.h"

#define OPTION_STRUCT struct memory_request
static const struct option record_options[] = {
	OPTION_ROW('e', "event", 0, OPTION_ARG_REQUIRED, "name", "sample this; 'list' shows the names",
		   option__memory_event, false),
	OPT_U32('l', "ldlat", min_latency, "cycles",
		"sample only the loads that take this long (default: 30)"),
	OPT_BOOL('u', "all-user", all_user, "sample only in user space"),
	OPT_BOOL('k', "all-kernel", all_kernel, "sample only in the kernel"),
	OPT_END(),
};

struct c2c_args {
	struct session_config session;
	struct c2c_config c2c;
	struct c2c_style style;
	struct screen_choice screen;
	int verbose;
};

static struct error *parse_contention(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "tot", "lcl", "rmt", "peer", NULL };
	int index;

	TRY(option__choose(arg, names, "kind of contention", &index));
	*(enum contention *)field = CONTENTION_TOTAL + index;
	return NULL;
}

static struct error *parse_grouping(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "tid", "pid", "iaddr", "dso", NULL };
	string_vec words __cleanup(string_vec__exit) = {};
	int *group_by = field, index;

	*group_by = 0;
	text__split(arg, ",", &words);
	vec__for_each(word, &words) {
		TRY(option__choose(*word, names, "field", &index));
		*group_by |= 1 << index;
	}
	return NULL;
}

#undef OPTION_STRUCT
#define OPTION_STRUCT struct c2c_args
static const struct option options[] = {
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct option report_options[] = {
	OPT_STRING('i', "input", session.input, "file",
		   "read this recording; - is standard input (default: perf.data)"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_CALLBACK('d', "display", c2c.contention, "tot|lcl|rmt|peer",
		     "what counts as contention (default: all HITMs; on arm64, peer)", parse_contention),
	OPT_CALLBACK('c', "coalesce", c2c.group_by, "tid,pid,iaddr,dso",
		     "what tells the accesses of an offset apart (default: iaddr)", parse_grouping),
	OPT_BOOL(0, "double-cl", c2c.doubles_lines, "take two adjacent lines as one"),
	OPT_BOOL(0, "show-all", c2c.shows_all, "show the lines below 0.05% of the contention too"),
	OPT_COUNT('N', "node-info", style.nodes, "show each node's share, or if given twice its CPUs"),
	OPT_BOOL(0, "stats", style.only_totals, "print only the totals"),
	OPT_BOOL(0, "full-symbols", style.full_symbols, "do not cut long symbols"),
	OPT_BOOL(0, "no-source", style.no_source, "leave out source lines"),
	OPT_INCLUDE(screen, struct screen_choice, screen_choice_options),
	OPT_INCLUDE(session.symbols, struct symbol_config, symbol_options),
	{ .table = options },
	OPT_LACKING('g', "call-graph"),
	OPT_LACKING('M', "disassembler-style"),
	OPT_LACKING(0, "objdump"),
	OPT_LACKING(0, "stitch-lbr"),
	OPT_END(),
};

static const struct command_syntax syntax = { "perf c2c", "{record|report} [<args>]", options,
					      OPERANDS_COMMAND };
static const struct command_syntax report_syntax = { "perf c2c report", "[<options>]", report_options,
						     OPERANDS_NONE };

static struct error *analyse(struct session *session, struct c2c_args *args, struct screen *screen,
			     struct outbuf *out)
{
	struct c2c c2c __cleanup(c2c__exit) = {};

	TRY(c2c__init(&c2c, &args->c2c, session));
	if (screen)
		TRY(screen__start(screen));
	TRY(screen ? session__run_on_screen(session, &c2c.tool, screen) : session__run(session, &c2c.tool));
	c2c__finish(&c2c);
	if (!screen)
		c2c__print(&c2c, &args->style, out);
	else if (c2c.shared.nr)
		c2c__browse(&c2c, &args->style, screen);
	if (!c2c.shared.nr)
		log__warning(session->log, "no cache line is contended in these %" PRIu64 " samples",
			     c2c.totals.nr[ALL_ACCESSES]);
	return session__conclude(session);
}

static struct error *report(struct invocation *run, struct c2c_args *args)
{
	struct screen screen __cleanup(screen__exit) = {};
	struct session *session __cleanup(session__putp) = NULL;
	bool browses;

	TRY(options__parse(&report_syntax, &run->args, args, run->out));
	TRY(screen_choice__decide(&args->screen, args->style.only_totals, &browses));
	args->style.nodes = min(args->style.nodes, NR_NODE_STYLES - 1);
	log__set_verbosity(run->log, false, args->verbose);
	screen__init(&screen, run->log, run->palette);
	TRY(session__open(&args->session, browses ? &screen.log : run->log, &session));
	if (!browses)
		invocation__page(run);
	return analyse(session, args, browses ? &screen : NULL, run->out);
}

struct error *cmd_c2c(struct invocation *run)
{
	/* Physical addresses tell only the memory's node, and the kernel keeps them from most users. */
	struct memory_request request = {
		.with_physical_address = !geteuid() || sysctl__kernel("perf_event_paranoid", 2) < 2
	};
	struct c2c_args args = { .session.symbols.cache = run->cache };
	const char *subcommand;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	subcommand = args__shift(&run->args);
	if (subcommand__is_named("record", subcommand))
		return record__run_on_memory(run, "perf c2c record", record_options, &request);
	if (subcommand__is_named("report", subcommand))
		return report(run, &args);
	return error__usage("perf c2c needs 'record' or 'report'");
}
