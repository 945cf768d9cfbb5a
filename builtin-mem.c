// SPDX-License-Identifier: GPL-2.0
/* perf mem: sample loads and stores, and show where their data came from and how long that took. */
#include "builtin-record.h"
#include "builtin-report.h"
#include "lib/text.h"
#include "util/record/memory-events.h"

#define OPTION_STRUCT struct memory_request
static const struct option common_options[] = {
	OPT_CALLBACK('t', "type", kinds, "load,store", "sample these (default: both)", option__access_kinds),
	OPT_BOOL('p', "phys-data", with_physical_address, "record, or show, physical addresses"),
	OPT_BOOL(0, "data-page-size", with_page_size, "record, or show, the sizes of the data's pages"),
	OPT_END(),
};

static const struct option record_options[] = {
	OPTION_ROW('e', "event", 0, OPTION_ARG_REQUIRED, "name", "sample this; 'list' shows the names",
		   option__memory_event, false),
	OPT_U32(0, "ldlat", min_latency, "cycles", "sample only the loads that take this long (default: 30)"),
	OPT_BOOL('U', "all-user", all_user, "sample only in user space"),
	OPT_BOOL('K', "all-kernel", all_kernel, "sample only in the kernel"),
	{ .table = common_options },
	OPT_END(),
};

struct mem_command {
	struct memory_request request;
	const char *cpus;
	bool force;
	int verbose;
};

#undef OPTION_STRUCT
#define OPTION_STRUCT struct mem_command
static const struct option options[] = {
	OPT_INCLUDE(request, struct memory_request, common_options),
	OPT_STRING('C', "cpu", cpus, "cpus", "only these CPUs"),
	OPT_BOOL('f', "force", force, "read a recording that another user owns"),
	OPT_COUNT('v', "verbose", verbose, "say more"),
	OPT_END(),
};

static const struct command_syntax syntax = { "perf mem", "[<options>] {record|report} [<args>]", options,
					      OPERANDS_COMMAND };

struct error *cmd_mem(struct invocation *run)
{
	word_vec words __cleanup(vec__exit) = {};
	struct mem_command args = {};
	const char *subcommand;
	bool records;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	subcommand = args__shift(&run->args);
	records = subcommand__is_named("record", subcommand);
	if (!records && !subcommand__is_named("report", subcommand))
		return error__usage("perf mem needs 'record' or 'report'");

	/* What came before the subcommand is passed on as if it came after. */
	if (args.cpus) {
		vec__push(&words, "-C");
		vec__push(&words, args.cpus);
	}
	if (args.request.kinds == SAMPLES_LOADS || args.request.kinds == SAMPLES_STORES)
		vec__push(&words, args.request.kinds == SAMPLES_LOADS ? "--type=load" : "--type=store");
	if (args.verbose)
		vec__push(&words, "-v");
	if (args.force && !records)
		vec__push(&words, "-f");
	if (args.request.with_physical_address)
		vec__push(&words, "--phys-data");
	if (args.request.with_page_size)
		vec__push(&words, "--data-page-size");
	invocation__prepend(run, &words);
	return records ? record__run_on_memory(run, "perf mem record", record_options,
					       &(struct memory_request){}) :
			 report__run_on_memory(run);
}
