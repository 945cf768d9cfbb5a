// SPDX-License-Identifier: GPL-2.0
/* perf lock: which locks are waited for, in the kernel or in a program. */
#include <unistd.h>

#include "builtin-record.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/event/ring-size.h"
#include "util/event/tracefs.h"
#include "util/spans/lock/locks.h"

#define USUAL_MAX_STACK 8
#define USUAL_MAP_ENTRIES 16384

struct lock_args {
	struct session_config session;
	struct lock_config config;
	struct live_run run;
	const char *output;
	bool by_thread, by_address, by_cgroup, by_name, uses_bpf, is_of_user, dumps, quiet;
	int verbose;
};

#define OPTION_STRUCT struct lock_args
static const struct option options[] = {
	OPT_STRING('i', "input", session.input, "file", "read this recording (default: perf.data)"),
	OPT_STRING(0, "output", output, "file",
		   "print to this file, not to standard error; - is standard output"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_BOOL('D', "dump-raw-trace", dumps, "dump every record instead"),
	OPT_STRING(0, "kallsyms", session.symbols.kallsyms, "file",
		   "take the kernel's symbols from this list"),
	OPT_STRING(0, "vmlinux", session.symbols.vmlinux, "file", "take them from this image"),
	OPT_BOOL('q', "quiet", quiet, "print no header and no warnings"),
	OPT_COUNT('v', "verbose", verbose, "show the stacks"),
	OPT_END(),
};

static const struct option options_of_tables[] = {
	OPT_STRING('k', "key", config.sort_key, "field", "sort by this field"),
	OPT_LIST('F', "field", config.fields, "fields",
		 "show these: acquired, contended, avg_wait, wait_{total,max,min}"),
	OPT_U32('E', "entries", config.max_rows, "n", "show only n rows"),
	OPT_BOOL('t', "threads", by_thread, "a row for each thread"),
	{ .table = options },
	OPT_END(),
};

static const struct option options_of_report[] = {
	OPT_BOOL('c', "combine-locks", by_name, "one row for the locks of one name"),
	{ .table = options_of_tables },
	OPT_END(),
};

static const struct option options_of_contention[] = {
	OPT_BOOL(0, "user", is_of_user, "watch a program's own mutexes and rwlocks"),
	OPT_BOOL('b', "use-bpf", uses_bpf, "watch the kernel's locks now, and read no recording"),
	OPT_BOOL('a', "all-cpus", run.config.target.all_cpus, "watch all CPUs"),
	OPT_STRING('C', "cpu", run.config.target.cpus, "cpus", "watch these CPUs"),
	OPT_LIST('p', "pid", run.config.target.pids, "pids", "watch these running processes"),
	OPT_LIST(0, "tid", run.config.target.tids, "tids", "watch these running threads"),
	OPT_BOOL('l', "lock-addr", by_address, "a row for each lock"),
	OPT_BOOL('o', "lock-owner", config.blames_owner, "with -b, a row for each thread that held a lock"),
	OPT_BOOL(0, "lock-cgroup", by_cgroup, "with -b, a row for each cgroup"),
	OPT_LIST('Y', "type-filter", config.types, "types", "only locks of these types"),
	OPT_LIST('L', "lock-filter", config.locks, "locks", "only the locks with these names or addresses"),
	OPT_LIST('S', "callstack-filter", config.functions, "names",
		 "only waits with such a function in their stack"),
	OPT_LIST('G', "cgroup-filter", config.cgroups, "cgroups", "with -b, only waits in these cgroups"),
	OPT_STRING('x', "field-separator", config.separator, "text",
		   "print plain numbers, with this between them"),
	OPT_U32(0, "max-stack", config.max_stack, "n", "show n frames of a stack (default: 8)"),
	OPT_U32(0, "stack-skip", config.stack_skip, "n", "look for the caller only beyond n frames"),
	OPT_U32('M', "map-nr-entries", config.nr_map_entries, "n",
		"the size of the BPF maps (default: 16384)"),
	OPT_CALLBACK('m', "mmap-pages", run.config.ring_size, "pages|size",
		     "with --user, the size of each CPU's ring", option__ring_size),
	OPT_LACKING('J', "inject-delay"),
	{ .table = options_of_tables },
	OPT_END(),
};

static const struct option options_of_info[] = {
	OPT_BOOL('t', "threads", by_thread, "list only the threads"),
	OPT_BOOL('m', "map", by_address, "list only the locks"),
	{ .table = options },
	OPT_END(),
};

enum lock_subcommand { LOCK_RECORD, LOCK_SCRIPT, LOCK_REPORT, LOCK_CONTENTION, LOCK_INFO };

static const char *const subcommands[] = { "record", "script", "report", "contention", "info", NULL };

static const struct command_syntax syntax = { "perf lock",
					      "[<options>] {record|report|contention|script|info} [<args>]",
					      options, OPERANDS_COMMAND };

static const struct command_syntax syntaxes[] = {
	[LOCK_REPORT] = { "perf lock report", "[<options>]", options_of_report },
	[LOCK_CONTENTION] = { "perf lock contention",
			      "[<options>]\n{-b|--user} [<options>] {-p <pid>|[--] <command> [<args>]}",
			      options_of_contention, OPERANDS_COMMAND },
	[LOCK_INFO] = { "perf lock info", "[<options>]", options_of_info },
};

static void lock_args__exit(struct lock_args *args)
{
	lock_config__exit(&args->config);
	live_run__exit(&args->run);
}

static struct error *lock_args__check_source(const struct lock_args *args, bool has_command)
{
	const struct lock_config *config = &args->config;
	const struct target *target = &args->run.config.target;
	bool has_cpus = target->all_cpus || target->cpus;

	if (args->uses_bpf + args->is_of_user + !!args->session.input > 1)
		return error__usage("-b, --user and -i exclude each other");
	if (!args->uses_bpf && (config->blames_owner || args->by_cgroup || config->cgroups.nr))
		return error__usage("-o, -G and --lock-cgroup need -b");
	if (!args->is_of_user)
		return args->uses_bpf || !(has_command || has_cpus || target__has_tasks(target)) ?
			       NULL :
			       error__usage("a command, -a, -C, -p and --tid need -b or --user");
	if (has_cpus || !(has_command || target__has_tasks(target)))
		return error__usage("--user needs a command or -p, and not whole CPUs");
	if (args->by_thread || config->fields.nr || config->separator || config->types.nr ||
	    config->locks.nr || config->functions.nr || config->stack_skip)
		return error__usage(
			"-t, -F, -x, -Y, -L, -S and --stack-skip are for the kernel's locks, not for --user");
	return NULL;
}

static struct error *lock_args__complete(struct lock_args *args, bool is_report)
{
	struct lock_config *config = &args->config;

	args->by_thread |= config->blames_owner;
	if (args->by_thread + args->by_address + args->by_cgroup + args->by_name > 1)
		return error__usage(
			"a table has one kind of row: -t, -o, -l, -c and --lock-cgroup exclude each other");
	config->grouping = args->by_thread		 ? BY_THREAD :
			   args->by_cgroup		 ? BY_CGROUP :
			   args->by_name		 ? BY_NAME :
			   args->by_address || is_report ? BY_ADDRESS :
							   BY_CALLER;
	config->is_report = is_report;
	config->omits_header = args->quiet;
	config->shows_stacks = args->verbose;
	config->sort_key = config->sort_key ?: is_report ? "acquired" : "wait_total";
	if (!config->fields.nr)
		text__split(is_report ? "acquired,contended,avg_wait,wait_total,wait_max,wait_min" :
					"contended,wait_total,wait_max,avg_wait",
			    ",", &config->fields);
	return lock_config__check(config);
}

static struct error *lock__info(struct lock_args *args, struct session *session, struct outbuf *out)
{
	struct lock_table tables[] = { { &(struct lock_config){ .grouping = BY_THREAD }, session },
				       { &(struct lock_config){ .grouping = BY_ADDRESS }, session } };
	struct error *err = lock_tables__read(tables, ARRAY_SIZE(tables));

	if (!err && (args->by_thread || !args->by_address))
		lock_table__print_names(&tables[0], out);
	outbuf__repeat(out, '\n', !err && args->by_thread == args->by_address);
	if (!err && (args->by_address || !args->by_thread))
		lock_table__print_names(&tables[1], out);
	array__for_each(table, tables)
		lock_table__exit(table);
	return err;
}

static struct error *lock__analyse(struct invocation *run, struct lock_args *args,
				   enum lock_subcommand subcommand)
{
	struct session *recording __cleanup(session__putp) = NULL;
	struct lock_table table __cleanup(lock_table__exit) = { &args->config };
	struct output_file file __output_file = {};
	struct outbuf errors __outbuf = {};

	TRY(lock_args__check_source(args, run->args.argc));
	if (subcommand != LOCK_INFO)
		TRY(lock_args__complete(args, subcommand == LOCK_REPORT));
	outbuf__init_fd(&errors, STDERR_FILENO);
	TRY(output_file__open(
		&file, &(struct output_file_config){ .path = args->output ?: "-",
						     .links = FOLLOW_TRUSTED_LINKS,
						     .mode = DEFFILEMODE,
						     .standard_output = args->output ? run->out : &errors }));
	args->run.config.command = run->args.argv;
	if (args->is_of_user) {
		TRY(user_locks__watch(&args->config, &args->run, &args->session, run->log, file.out));
	} else if (args->uses_bpf) {
		TRY(lock_table__watch(&table, &args->run, &args->session, run->log));
	} else {
		TRY(session__open(&args->session, run->log, &recording));
		table.session = recording;
		TRY(subcommand == LOCK_INFO ? lock__info(args, recording, file.out) :
					      lock_tables__read(&table, 1));
	}
	if (subcommand != LOCK_INFO && !args->is_of_user)
		lock_table__print(&table, file.out);
	TRY(output_file__commit(&file));
	TRY(outbuf__flush(&errors));
	run->exit_status = live_run__finish(&args->run);
	return session__conclude(recording ?: args->run.session);
}

/* The callers of the kernel's locks are in the kernel. */
static struct error *lock__record(struct invocation *run)
{
	const char *root;
	u64 id;

	if (!error__discard(tracefs__find(run->tracefs, &root)))
		TRY(error__hint(
			tracefs__id(root, "lock/contention_begin", &id),
			"It needs root, and Linux 5.19 or later. A program's own locks need only perf lock contention --user."));
	return record__run_tracepoints(run, "perf lock record",
				       (const char *const[]){ "-m1024", "-c1", "--kernel-callchains", "-g",
							      "-elock:contention_begin",
							      "-elock:contention_end", NULL });
}

struct error *cmd_lock(struct invocation *run)
{
	struct lock_args args __cleanup(lock_args__exit) = {
		.session.symbols.cache = run->cache,
		.config = { .max_stack = USUAL_MAX_STACK, .nr_map_entries = USUAL_MAP_ENTRIES },
		.run.config.evlist.tracefs = run->tracefs,
	};
	int subcommand;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	TRY(invocation__take_subcommand(run, &syntax, subcommands, &subcommand));
	if (subcommand == LOCK_RECORD)
		return lock__record(run);
	if (subcommand != LOCK_SCRIPT)
		TRY(options__parse(&syntaxes[subcommand], &run->args, &args, run->out));
	log__set_verbosity(run->log, args.quiet, 0);
	if (subcommand == LOCK_SCRIPT || args.dumps)
		return invocation__run_script(run, args.session.input, args.session.force, args.dumps);
	return lock__analyse(run, &args, subcommand);
}
