// SPDX-License-Identifier: GPL-2.0
/* Finds the command, runs it, and turns its result into a message and an exit status. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "builtin.h"
#include "lib/faults.h"
#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/refcnt.h"
#include "lib/text.h"
#include "util/probe/temporary.h"
#include "util/scripting/catalog.h"
#include "util/symbol/cache.h"
#include "util/ui/config/aliases.h"
#include "util/ui/config/files.h"
#include "util/ui/config/keys.h"
#include "util/ui/config/preferences.h"
#include "util/ui/console/console.h"
#include "util/ui/screen/terminal.h"
#include "util/ui/version.h"

/* What LeakSanitizer uses. */
#define EXIT_STATUS_LEAK 23

const struct command commands[] = {
	{ "annotate", cmd_annotate, "Show a function's code with the samples on each instruction",
	  .shows_progress = true },
	{ "archive", cmd_archive, "Pack the objects that a recording needs, for another machine",
	  .shows_progress = true },
	{ "bench", cmd_bench, "Time the scheduler, system calls, memory, futexes and epoll",
	  .ignores_config = true },
	{ "buildid-cache", cmd_buildid_cache, "Manage the cache of objects by build id" },
	{ "buildid-list", cmd_buildid_list, "List the build ids in a recording", .shows_progress = true },
	{ "c2c", cmd_c2c, "Find the cache lines that cores contend for", .shows_progress = true },
	{ "check", cmd_check, "Tell whether a feature is built in", .ignores_config = true },
	{ "config", cmd_config, "Get and set the keys of the configuration", .ignores_config = true },
	{ "daemon", cmd_daemon, "Keep recorders running in the background" },
	{ "data", cmd_data, "Convert a recording to other programs' formats", .shows_progress = true },
	{ "diff", cmd_diff, "Compare the profiles of several recordings", .shows_progress = true },
	{ "evlist", cmd_evlist, "List the events in a recording" },
	{ "flamegraph", cmd_flamegraph, "Draw a flame graph of a command or a recording",
	  .shows_progress = true },
	{ "ftrace", cmd_ftrace, "Trace and time the kernel's functions" },
	{ "help", cmd_help, "Show a command's manual", .ignores_config = true },
	{ "inject", cmd_inject, "Rewrite a recording: repair, decompress, add build ids",
	  .shows_progress = true },
	{ "kallsyms", cmd_kallsyms, "Look up symbols of the running kernel", .ignores_config = true },
	{ "kmem", cmd_kmem, "Analyse the kernel's allocations of memory", .shows_progress = true },
	{ "kwork", cmd_kwork, "Analyse interrupts and work queues", .shows_progress = true },
	{ "latency", cmd_latency, "Time every call of a function, and explain the slowest" },
	{ "list", cmd_list, "List the events that this machine has" },
	{ "lock", cmd_lock, "Show which locks are waited for, and who holds them" },
	{ "mem", cmd_mem, "Profile accesses to memory", .shows_progress = true },
	{ "probe", cmd_probe, "Put tracepoints into programs and the kernel" },
	{ "record", cmd_record, "Run a command and record its profile into perf.data" },
	{ "report", cmd_report, "Read perf.data and show the profile", .shows_progress = true },
	{ "sched", cmd_sched, "Analyse and replay scheduling", .shows_progress = true },
	{ "script", cmd_script, "Read perf.data and print each sample", .shows_progress = true },
	{ "stat", cmd_stat, "Count events while a command runs" },
	{ "test", cmd_test, "Run the regression tests", .ignores_config = true },
	{ "timechart", cmd_timechart, "Draw a picture of what ran when", .shows_progress = true },
	{ "top", cmd_top, "Watch the profile live" },
	{ "trace", cmd_trace, "Show system calls as they are made" },
	{ "version", cmd_version, "Show the version and the libraries built in", .ignores_config = true },

	{ "iostat" },
	{ "kvm" },
	{},
};

struct main_args {
	int version, verbosity;
	bool list_commands, list_lacking_commands, shows_exec_path;
	enum tristate paginate;
	const char *buildid_dir, *debugfs_dir, *debug_file;
};

static struct error *parse_no_pager(void *field, const char *arg, bool negated)
{
	return option__tristate(field, arg, !negated);
}

/* It goes into the environment, where scripts look for it. */
static struct error *parse_exec_path(void *field, const char *arg, bool negated)
{
	if (!arg)
		return option__bool(field, NULL, negated);
	setenv("PERF_EXEC_PATH", arg, true);
	return NULL;
}

static struct error *parse_debug(void *field, const char *arg, bool negated)
{
	const char *equals = strchrnul(arg, '=');
	char *variable __free = xstrndup(arg, equals - arg);

	if (!text__equals(variable, "verbose"))
		return error__hint(error__new("the variable '%s' is not supported", variable),
				   "There is only verbose[=n].");
	return option__int(field, *equals ? equals + 1 : "1", negated);
}

#define OPTION_STRUCT struct main_args
static const struct option main_options[] = {
	OPT_COUNT('v', "version", version, "show the version; twice, the libraries too"),
	OPT_BOOL(0, "list-cmds", list_commands, "list the commands on one line"),
	OPT_BOOL(0, "list-lacking-cmds", list_lacking_commands, NULL),
	OPT_CALLBACK_ATTACHED(0, "exec-path", shows_exec_path, "dir",
			      "show, or set, the folder of the scripts that come with perf", parse_exec_path),
	OPT_TRISTATE('p', "paginate", paginate, "page the output, whatever pager.COMMAND says"),
	OPT_CALLBACK_FLAG(0, "no-pager", paginate, "do not page the output", parse_no_pager),
	OPT_STRING(0, "buildid-dir", buildid_dir, "dir", "keep the build-id cache here, not in ~/.debug"),
	OPT_STRING(0, "debugfs-dir", debugfs_dir, "dir", "find the tracepoints in this folder's tracing/"),
	OPT_CALLBACK(0, "debug", verbosity, "verbose[=n]", "say more, as a command's -v does", parse_debug),
	OPT_STRING(0, "debug-file", debug_file, "file", "write the messages of -v here"),
	OPT_LACKING(0, "html-path"),
	OPT_END(),
};

static const struct command_syntax main_syntax = {
	.name = "perf",
	.usage = "[<options>] <command> [<args>]",
	.options = main_options,
	.operands = OPERANDS_COMMAND,
};

static void list_commands(bool lacking, struct outbuf *out)
{
	for (const struct command *command = commands; command->name; command++) {
		if (!command->run == lacking)
			outbuf__printf(out, "%s ", command->name);
	}
	outbuf__putc(out, '\n');
}

/* The command line comes first, then the environment, then the settings. */
static void choose_cache(struct build_id_cache *cache, const struct main_args *args,
			 const struct preferences *preferences)
{
	char *configured __free = preferences__buildid_dir(preferences);
	const char *folder = args->buildid_dir ?: getenv("PERF_BUILDID_DIR") ?: configured;

	build_id_cache__init(cache, folder);

	/* This is for the programs that perf starts, as upstream has it. Nothing in perf reads it back. */
	if (args->buildid_dir || configured)
		setenv("PERF_BUILDID_DIR", args->buildid_dir ?: configured, args->buildid_dir != NULL);
}

/* NULL for the usual places. The caller frees it. */
static char *choose_tracefs(const struct main_args *args)
{
	const char *tracefs = getenv("TRACEFS_PATH"),
		   *debugfs = args->debugfs_dir ?: getenv("PERF_DEBUGFS_DIR");

	if (tracefs && !args->debugfs_dir)
		return xstrdup(tracefs);
	return debugfs ? xasprintf("%s/tracing", debugfs) : NULL;
}

static struct error *set_up_console(struct console *console, const struct main_args *args,
				    const struct preferences *preferences)
{
	const struct output_file_config debug_file = { .path = args->debug_file,
						       .method = OUTPUT_APPEND,
						       .links = FOLLOW_UNPLANTED_LINKS,
						       .mode = DEFFILEMODE };

	console->log.verbosity = console->log.least_verbosity = max(args->verbosity, 0);
	console->pager = preferences__pager(preferences, args->paginate);
	console__set_color_mode(console, preferences->color_mode);
	return args->debug_file ? output_file__open_fd(&debug_file, &console->debug_fd) : NULL;
}

static bool starts_with_word(const struct args *words, const char *word)
{
	return words->argc && text__equals(words->argv[0], word);
}

static struct error *run_command(const struct command *command, const struct main_args *args,
				 struct invocation *run, struct preferences *preferences)
{
	struct build_id_cache cache __cleanup(build_id_cache__exit) = {};
	char *tracefs __free = choose_tracefs(args);
	struct temporary_probes probes __cleanup(temporary_probes__exit) = {};

	if (!command->ignores_config)
		config__load(run->config, CONFIG_SCOPE_USUAL, run->log);
	TRY(preferences__read(preferences, run->config, command->name));
	TRY(set_up_console(run->console, args, preferences));
	if (command->shows_progress)
		console__allow_progress(run->console);
	if (starts_with_word(&run->args, "-h"))
		console__page(run->console);
	choose_cache(&cache, args, preferences);
	run->cache = &cache;
	run->tracefs = tracefs;
	temporary_probes__init(&probes, tracefs, &cache, run->log);
	run->probes = &probes.maker;

	TRY(command->run(run));
	config__warn_of_unused(run->config, command->name, run->log);
	return NULL;
}

/* An alias cannot hide a command, and so is looked for only when the name is none. */
static struct error *expand_alias(struct invocation *run, struct alias_words *expanded)
{
	struct log silence = { .verbosity = LOG_LEVEL_ERROR - 1 }; /* the command tells of bad lines */
	struct config config __cleanup(config__exit) = {};
	const struct command *command;

	if (!error__discard(command__find(run->args.argv[0], &command)))
		return NULL;
	config__load(&config, CONFIG_SCOPE_USUAL, &silence);
	return alias__expand(&config, &run->args, expanded);
}

static struct error *dispatch(struct invocation *run, struct preferences *preferences)
{
	struct alias_words expanded __cleanup(alias_words__exit) = {};
	const struct command *command;
	struct main_args args = {};
	char *name;

	if (starts_with_word(&run->args, "-h") || starts_with_word(&run->args, "--help")) {
		args__shift(&run->args);
		return cmd_help(run);
	}
	if (starts_with_word(&run->args, "--complete")) {
		args__shift(&run->args);
		commands__complete(&main_syntax, &run->args, run->out);
		return NULL;
	}

	TRY(options__parse(&main_syntax, &run->args, &args, run->out));
	if (args.list_commands || args.list_lacking_commands) {
		list_commands(args.list_lacking_commands, run->out);
		return NULL;
	}
	if (args.shows_exec_path) {
		char *exec_path __free = scripts__exec_path();

		outbuf__printf(run->out, "%s\n", exec_path);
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

	TRY(expand_alias(run, &expanded));
	name = args__shift(&run->args);
	TRY(command__find(name, &command));
	if (starts_with_word(&run->args, "--help")) {
		run->args.argv[0] = name;
		return cmd_help(run);
	}
	return run_command(command, &args, run, preferences);
}

static void emergency_cleanup(void)
{
	terminal__emergency_cleanup();
	console__emergency_cleanup();
}

static __noreturn void out_of_memory(size_t size)
{
	emergency_cleanup();
	fprintf(stderr, "perf: out of memory, asking for %zu bytes\n", size);
	_exit(EXIT_STATUS_FAILED);
}

static __noreturn void recording_was_cut(void)
{
	static const char message[] = "perf: a file was cut short while it was being read\n";

	file__write_all(STDERR_FILENO, message, strlen(message));
	_exit(EXIT_STATUS_FAILED);
}

/*
 * Otherwise the next file to be opened would get our messages. Each is opened so that using it still fails,
 * even by the name /dev/stdout, and a workload still finds it closed.
 */
static void occupy_closed_descriptors(void)
{
	if (fcntl(STDIN_FILENO, F_GETFD) < 0)
		open("/dev/null", O_WRONLY | O_CLOEXEC);
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0)
			open("/", O_RDONLY | O_CLOEXEC);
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
	struct preferences preferences = {};
	struct invocation run = { .args = { argc, argv },
				  .out = &console.out,
				  .log = &console.log,
				  .config = &config,
				  .console = &console,
				  .palette = &preferences.palette };
	struct error *err;

	occupy_closed_descriptors();
	alloc__on_failure(out_of_memory);
	alloc__tune();
	faults__init(&(struct fault_hooks){ emergency_cleanup, recording_was_cut });
	console__init(&console);
	args__shift(&run.args);

	err = dispatch(&run, &preferences);
	if (faults__have_zeroed())
		log__warning(
			run.log,
			"a program or library was cut short while it was being read, so names may be missing or wrong");
	run.exit_status = console__conclude(&console, err == &error__finished ? NULL : err, run.exit_status);
	return report_leaks() ? EXIT_STATUS_LEAK : run.exit_status;
}
