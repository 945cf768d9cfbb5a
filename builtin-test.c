// SPDX-License-Identifier: GPL-2.0
/* perf test: run the regression tests, or one of the workloads that they profile. */
#include "builtin.h"
#include "lib/text.h"
#include "tests/hardware/hardware.h"
#include "tests/runner.h"
#include "tests/workload.h"
#include "util/record/control.h"

struct test_args {
	struct runner_config runner;
	string_vec skip;
	bool sequential, list_workloads;
	const char *workload, *unit, *control;
};

static struct error *parse_junit(void *field, const char *arg, bool negated)
{
	*(const char **)field = negated ? NULL : arg ?: "test.xml";
	return NULL;
}

#define OPTION_STRUCT struct test_args
static const struct option options[] = {
	OPT_COUNT('v', "verbose", runner.verbose, "show the output of every test, not only of failed ones"),
	OPT_LIST('s', "skip", skip, "tests", "skip these tests, by number or name"),
	OPT_U32(0, "jobs", runner.jobs, "n", "run this many tests at once (default: 1)"),
	OPT_BOOL('S', "sequential", sequential, "run one test at a time"),
	OPT_U32('r', "runs-per-test", runner.runs, "n", "run each test this many times (default: 1)"),
	OPT_STRING('w', "workload", workload, "name",
		   "run a built-in workload, with the arguments that follow"),
	OPT_BOOL(0, "list-workloads", list_workloads, "list the built-in workloads"),
	OPT_STRING(0, "unit", unit, "name", "run one unit test in this process, as under a debugger"),
	OPT_CALLBACK_ATTACHED('j', "junit", runner.junit, "file",
			      "write the results as JUnit XML too (default: test.xml)", parse_junit),
	OPT_U32(0, "failure-snippet-lines", runner.nr_failure_lines, "n",
		"show only the last n lines of a failed test's output"),
	OPT_STRING(0, "record-ctl", control, "fifo:ctl[,ack]",
		   "have perf record --control enable its events just for the workload"),
	OPT_MOOT(0, "dso", "file", "no effect: no test takes an object"),
	OPT_MOOT(0, "objdump", "path", "no effect: no test takes a disassembler"),
	OPT_LACKING('F', "dont-fork"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf test",
	.usage = "[<options>] [<number> | <part of a name>]...\n"
		 "list [<number> | <part of a name>]...\n"
		 "hardware [<number> | <part of a name>]...\n"
		 "-w <workload> [<args>]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void test_args__exit(struct test_args *args)
{
	string_vec__exit(&args->skip);
}

static bool shift_word(struct args *args, const char *word)
{
	return args->argc && text__equals(args->argv[0], word) && args__shift(args);
}

static struct error *run_in_this_process(const char *name, struct outbuf *out)
{
	const struct hardware_check *check = hardware_check__find(name);

	return check ? hardware_check__run(check, out) : unit_tests__run(name);
}

static struct error *run_workload(const struct test_args *args, struct invocation *run)
{
	if (args->control)
		TRY(control__send(args->control, "enable"));
	TRY(workloads__run(args->workload, &run->args, &run->exit_status));
	return args->control ? control__send(args->control, "disable") : NULL;
}

/* The checks run one at a time, since they would compete for the counters. */
static struct error *check_hardware(struct test_args *args, struct invocation *run)
{
	struct catalog catalog __cleanup(catalog__exit) = {};

	TRY(hardware_checks__list(&catalog));
	TRY(catalog__select(&catalog, &run->args, &args->skip));
	hardware__describe_machine(run->out);
	args->runner.jobs = 1;
	args->runner.shows_passed = true;
	return runner__run(&args->runner, &catalog, run->out, &run->exit_status);
}

struct error *cmd_test(struct invocation *run)
{
	struct test_args args __cleanup(test_args__exit) = { .runner = { .jobs = 1, .runs = 1 } };
	struct catalog catalog __cleanup(catalog__exit) = {};
	bool listing;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (!args.runner.jobs || !args.runner.runs)
		return error__usage("%s must be 1 or more", args.runner.jobs ? "--runs-per-test" : "--jobs");
	if (args.control && !args.workload)
		return error__usage("--record-ctl needs --workload");
	if (args.workload)
		return run_workload(&args, run);
	if (args.list_workloads) {
		workloads__list(run->out);
		return NULL;
	}
	if (args.unit)
		return run_in_this_process(args.unit, run->out);
	if (shift_word(&run->args, "hardware"))
		return check_hardware(&args, run);

	listing = shift_word(&run->args, "list");
	TRY(catalog__load(&catalog));
	TRY(catalog__select(&catalog, &run->args, &args.skip));
	if (listing) {
		catalog__list(&catalog, run->out);
		return NULL;
	}

	if (args.sequential)
		args.runner.jobs = 1;
	return runner__run(&args.runner, &catalog, run->out, &run->exit_status);
}
