// SPDX-License-Identifier: GPL-2.0
/* Finds the command, runs it, and turns its result into a message and an exit status. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "builtin.h"
#include "lib/config.h"
#include "lib/file.h"
#include "lib/refcnt.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/ui/console.h"
#include "util/ui/screen/terminal.h"
#include "util/ui/version.h"

/* What LeakSanitizer uses. */
#define EXIT_STATUS_LEAK 23

const struct command commands[] = {
	{ "annotate", cmd_annotate, "Show a function's code with the samples on each instruction" },
	{ "archive", cmd_archive, "Pack the objects that a recording needs, for another machine" },
	{ "buildid-cache", cmd_buildid_cache, "Manage the cache of objects by build id" },
	{ "buildid-list", cmd_buildid_list, "List the build ids in a recording" },
	{ "data", cmd_data, "Convert a recording to other programs' formats" },
	{ "diff", cmd_diff, "Compare the profiles of several recordings" },
	{ "evlist", cmd_evlist, "List the events in a recording" },
	{ "flamegraph", cmd_flamegraph, "Draw a flame graph of a command or a recording" },
	{ "help", cmd_help, "Show a command's manual" },
	{ "inject", cmd_inject, "Rewrite a recording: repair, decompress, add build ids" },
	{ "list", cmd_list, "List the events that this machine has" },
	{ "record", cmd_record, "Run a command and record its profile into perf.data" },
	{ "report", cmd_report, "Read perf.data and show the profile" },
	{ "sched", cmd_sched, "Analyse and replay scheduling" },
	{ "script", cmd_script, "Read perf.data and print each sample" },
	{ "stat", cmd_stat, "Count events while a command runs" },
	{ "test", cmd_test, "Run the regression tests" },
	{ "top", cmd_top, "Watch the profile live" },
	{ "trace", cmd_trace, "Show system calls as they are made" },
	{ "version", cmd_version, "Show the version and the libraries built in" },

	{ "bench" },
	{ "c2c" },
	{ "check" },
	{ "config" },
	{ "daemon" },
	{ "ftrace" },
	{ "iostat" },
	{ "kallsyms" },
	{ "kmem" },
	{ "kvm" },
	{ "kwork" },
	{ "lock" },
	{ "mem" },
	{ "probe" },
	{ "timechart" },
	{},
};

struct error *command__find(const char *name, const struct command **found)
{
	struct suggestion suggestion = { .typed = name };
	struct error *err;

	for (const struct command *command = commands; command->name; command++) {
		if (text__equals(command->name, name)) {
			*found = command;
			if (command->run)
				return NULL;
			return error__hint(error__new("'perf %s' is not supported", name),
					   "Upstream perf has this command; 'perf help' lists ours.");
		}
		if (command->run)
			suggestion__consider(&suggestion, command->name);
	}
	err = error__hint(error__new("'%s' is not a perf command", name), "'perf help' lists the commands.");
	return suggestion__hint(&suggestion, "", err);
}

struct error *invocation__configure(struct invocation *run, const struct command_syntax *syntax, void *target)
{
	return run->config ? options__configure(syntax->options, run->config, target) : NULL;
}

void invocation__page(struct invocation *run)
{
	if (run->console)
		run->console->wants_pager = true;
}

bool invocation__has_colors(const struct invocation *run, int fd)
{
	return run->console && color_mode__applies(run->console->color_mode, fd);
}

struct main_args {
	int version;
	bool list_commands, no_pager;
	const char *buildid_dir;
};

#define OPTION_STRUCT struct main_args
static const struct option main_options[] = {
	OPT_COUNT('v', "version", version, "show the version; twice, the libraries too"),
	OPT_BOOL(0, "list-cmds", list_commands, "list the commands on one line"),
	OPT_BOOL(0, "no-pager", no_pager, "do not page the output"),
	OPT_STRING(0, "buildid-dir", buildid_dir, "dir", "keep the build-id cache here, not in ~/.debug"),
	OPT_LACKING('p', "paginate"),
	OPT_LACKING(0, "debug"),
	OPT_LACKING(0, "debug-file"),
	OPT_LACKING(0, "debugfs-dir"),
	OPT_LACKING(0, "exec-path"),
	OPT_LACKING(0, "html-path"),
	OPT_END(),
};

static const struct command_syntax main_syntax = {
	.name = "perf",
	.usage = "[<options>] <command> [<args>]",
	.options = main_options,
	.operands = OPERANDS_COMMAND,
};

static void list_commands(struct outbuf *out)
{
	for (const struct command *command = commands; command->name; command++) {
		if (command->run)
			outbuf__printf(out, "%s ", command->name);
	}
	outbuf__putc(out, '\n');
}

static struct error *dispatch(struct invocation *run)
{
	const char *first = run->args.argv[0] ?: "";
	const struct command *command;
	struct main_args args = {};

	if (text__equals(first, "-h") || text__equals(first, "--help")) {
		args__shift(&run->args);
		return cmd_help(run);
	}

	TRY(options__parse(&main_syntax, &run->args, &args, run->out));
	if (args.buildid_dir)
		setenv("PERF_BUILDID_DIR", args.buildid_dir, true);
	if (args.list_commands) {
		list_commands(run->out);
		return NULL;
	}
	if (args.version) {
		version__print(run->out, args.version > 1);
		return NULL;
	}
	if (!run->args.argc) {
		run->exit_status = EXIT_STATUS_FAILED;
		return cmd_help(run);
	}

	TRY(command__find(args__shift(&run->args), &command));
	return command->run(run);
}

static __noreturn void out_of_memory(size_t size)
{
	terminal__rescue();
	fprintf(stderr, "perf: out of memory, asking for %zu bytes\n", size);
	_exit(EXIT_STATUS_FAILED);
}

/* Recordings and objects are mapped, and a page that its file no longer has cannot be read. */
static void on_bus_error(int number, siginfo_t *info, void *context __maybe_unused)
{
	static const char message[] = "perf: a file was cut short while it was being read\n";

	if (info->si_code != BUS_ADRERR) {
		signal(number, SIG_DFL);
		raise(number);
		return;
	}
	terminal__rescue();
	file__write_all(STDERR_FILENO, message, strlen(message));
	_exit(EXIT_STATUS_FAILED);
}

/*
 * Otherwise the next file to be opened would get our messages. Each is opened the wrong way round, so that
 * using it still fails, and a workload still finds it closed.
 */
static void occupy_closed_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
	}
}

static bool report_leaks(void)
{
	struct outbuf out __outbuf = {};
	size_t nr_leaks;

	outbuf__init_fd(&out, STDERR_FILENO);
	nr_leaks = refcnt__report_leaks(&out);
	outbuf__drain(&out);
	return nr_leaks;
}

int main(int argc, char **argv)
{
	struct console console __cleanup(console__exit) = {};
	struct config config __cleanup(config__exit) = {};
	struct invocation run = { .args = { argc, argv },
				  .out = &console.out,
				  .log = &console.log,
				  .config = &config,
				  .console = &console };
	struct error *err;

	occupy_closed_descriptors();
	alloc__on_failure(out_of_memory);
	sigaction(SIGBUS, &(struct sigaction){ .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO }, NULL);
	console__init(&console);
	args__shift(&run.args);

	err = dispatch(&run);
	if (err == &error__finished)
		err = NULL;
	err = error__first(err, outbuf__flush(run.out));
	if (err)
		run.exit_status = err->exit_status;
	log__error(run.log, LOG_LEVEL_ERROR, err);

	return report_leaks() ? EXIT_STATUS_LEAK : run.exit_status;
}
