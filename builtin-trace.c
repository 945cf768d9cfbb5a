// SPDX-License-Identifier: GPL-2.0
/* perf trace: show system calls and other events, as they happen or from a recording. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "builtin-record.h"
#include "lib/text.h"
#include "util/event/filter.h"
#include "util/trace/habits.h"
#include "util/trace/output.h"
#include "util/trace/ptrace/ptracer.h"

struct trace_args {
	struct capture_config capture;
	struct session_config session;
	struct selection selection;
	struct source_config source;
	struct ptrace_config ptrace;
	struct tracer_config tracer;
	const char *output, *added_events;
	bool sorts, names_descriptors, counts, has_stacks;
	int verbose;
};

static struct error *parse_expression(void *field, const char *arg, bool negated __maybe_unused)
{
	struct trace_args *args = container_of(field, struct trace_args, selection);
	const char *value = strchr(arg, '=') ? strchr(arg, '=') + 1 : "";

	if (text__starts_with(arg, "signal="))
		return selection__parse_signals(&args->selection, value);
	if (text__starts_with(arg, "inject=") || text__starts_with(arg, "fault="))
		return injections__parse(&args->ptrace.injections, value, *arg == 'f' ? ENOSYS : 0);
	if (text__starts_with(arg, "status="))
		return error__hint(error__new("strace's status= is not supported"),
				   "Use --failure or --success.");
	if (text__starts_with(arg, "read=") || text__starts_with(arg, "write="))
		return error__hint(error__new("buffers are not dumped"),
				   "Show them whole with --string-limit 1M.");
	return selection__parse(&args->selection, arg, &args->capture.evlist);
}

static struct error *parse_injection(void *field, const char *arg, bool negated __maybe_unused)
{
	return injections__parse(field, arg, 0);
}

static struct error *parse_path(void *field, const char *arg, bool negated __maybe_unused)
{
	path_filter__add(field, arg);
	return *arg ? NULL : error__new("the path is empty");
}

static struct error *parse_wall_clock(void *field, const char *arg, bool negated)
{
	static const char *const names[] = { "time", "date", "epoch", NULL };
	int index = 0;

	if (arg)
		TRY(option__choose(arg, names, "form", &index));
	*(enum wall_clock *)field = negated ? WALL_CLOCK_NONE : WALL_CLOCK_TIME + index;
	return NULL;
}

static struct error *parse_filter(void *field, const char *arg, bool negated)
{
	const struct trace_args *args = container_of(field, struct trace_args, capture.evlist);

	if (!args->selection.has_events && (args->selection.included.nr || args->selection.excluded.nr))
		return error__hint(error__new("it applies to tracepoints, not to system calls"),
				   "Name the call's tracepoint, as in -e syscalls:sys_enter_write.");
	return option__filter(field, arg, negated);
}

static struct error *parse_faults(void *field, const char *arg, bool negated)
{
	static const char *const names[] = { "maj", "min", "all", NULL };
	static const u32 kinds[] = { FAULTS_MAJOR, FAULTS_MINOR, FAULTS_MAJOR | FAULTS_MINOR };
	u32 *faults = field;
	int index = 0;

	if (arg)
		TRY(option__choose(arg, names, "kind of fault", &index));
	*faults = negated ? 0 : *faults | kinds[index];
	return NULL;
}

static struct error *parse_pids(void *field, const char *arg, bool negated __maybe_unused)
{
	string_vec pids __cleanup(string_vec__exit) = {};
	u64 pid;

	text__split(arg, ",", &pids);
	vec__for_each(text, &pids) {
		if (!text__to_u64(*text, &pid) || pid > INT_MAX)
			return error__new("'%s' is not a process id", *text);
		vec__push((u32_vec *)field, pid);
	}
	return NULL;
}

static struct error *parse_string_limit(void *field, const char *arg, bool negated)
{
	u64 limit = 0;

	TRY(option__size(&limit, arg, negated));
	if (!limit || limit > (u64)MAX_BUFFER_SIZE)
		return error__new("it must be from 1 to %d", MAX_BUFFER_SIZE);
	*(u32 *)field = limit;
	return NULL;
}

static struct error *parse_summary_mode(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = {
		[SUMMARY_BY_THREAD] = "thread", [SUMMARY_TOTAL] = "total", NULL
	};
	int mode;

	if (text__equals(arg, "cgroup"))
		return error__hint(error__new("the mode 'cgroup' is not supported"),
				   "-G NAME with the mode 'total' sums up one cgroup.");
	TRY(option__choose(arg, names, "mode", &mode));
	*(enum summary_mode *)field = mode;
	return NULL;
}

static struct error *parse_beautifiers(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { [false] = "libbeauty", [true] = "libtraceevent", NULL };
	int is_raw;

	TRY(option__choose(arg, names, "printer", &is_raw));
	*(bool *)field = is_raw;
	return NULL;
}

static struct error *parse_call_graph(void *field, const char *arg, bool negated __maybe_unused)
{
	return call_graph__parse(field, arg);
}

#define OPTION_STRUCT struct trace_args
static const struct option options[] = {
	OPT_CALLBACK('e', "event", selection, "list",
		     "calls, globs, /regexes, %classes and events to show; ! leaves calls out",
		     parse_expression),
	OPT_CALLBACK(0, "expr", selection, "list", "the same as -e", parse_expression),
	OPT_CALLBACK(0, "filter", capture.evlist, "condition", "filter the tracepoints of the -e before it",
		     parse_filter),
	OPT_CALLBACK('P', "path", selection.paths, "path",
		     "show only the calls on this file, by name or descriptor", parse_path),
	OPT_TRISTATE(0, "signals", selection.signals, "show signals, stops and ends (default)"),
	OPT_TRISTATE(0, "syscalls", selection.syscalls,
		     "trace system calls (default, unless -e names only events)"),
	OPT_CALLBACK_OPTIONAL('F', "pf", selection.faults, "maj|min|all", "trace page faults (default: maj)",
			      parse_faults),
	OPT_INCLUDE(capture, struct capture_config, capture_options),
	OPT_BOOL(0, "no-inherit", source.no_inherit,
		 "leave out the threads and processes that are started later"),
	OPT_CALLBACK(0, "filter-pids", selection.ignored_pids, "pids", "leave these processes out",
		     parse_pids),
	OPT_BOOL(0, "no-bpf", source.no_bpf, "use only tracepoints, which show less"),
	OPT_TRISTATE(0, "ptrace", ptrace.is_wanted, "use ptrace (default where tracepoints are not allowed)"),
	OPT_BOOL(0, "seccomp", ptrace.uses_seccomp,
		 "with ptrace, stop only at the calls of -e, by a filter that stays"),
	OPT_CALLBACK(0, "inject", ptrace.injections, "calls:error=errno[:when=n]",
		     "make calls fail, with ptrace", parse_injection),

	OPT_STRING('i', "input", session.input, "file", "read this recording; - is standard input"),
	OPT_BOOL('f', "force", session.force, "read a recording that another user owns"),
	OPT_STRING('o', "output", output, "file",
		   "write to this file, or - for standard output (default: standard error)"),

	OPT_DOUBLE(0, "duration", tracer.min_duration, "ms", "show only the calls that took longer"),
	OPT_BOOL('Z', "failure", tracer.only_failures, "show only the calls that failed"),
	OPT_BOOL('z', "success", tracer.only_successes, "show only the calls that succeeded"),
	OPT_U64(0, "max-events", tracer.style.max_lines, "n", "stop after this many lines"),
	OPT_INCLUDE(tracer.toggle, struct toggle_config, toggle_options),

	OPT_CALLBACK(0, "string-limit", tracer.call_style.string_limit, "bytes",
		     "show this much of each buffer (default: 32)", parse_string_limit),
	OPT_BOOL(0, "environment", source.copies.with_environment, "show the environment of each exec"),
	OPT_BOOL('y', NULL, names_descriptors, "name descriptors, as is always done"),
	OPT_CALLBACK_ATTACHED(0, "wall-clock", tracer.style.wall_clock, "time|date|epoch",
			      "show the time of day", parse_wall_clock),
	OPT_BOOL('T', "time", tracer.style.absolute_times,
		 "show the clock's times, not those since the start"),
	OPT_TRISTATE(0, "comm", tracer.style.comms, "show each thread's name beside its id (default)"),
	OPT_BOOL(0, "show-cpu", tracer.style.cpus, "show each event's CPU"),
	OPT_BOOL(0, "libtraceevent_print", tracer.style.raw_tracepoints,
		 "print tracepoints by their own formats"),
	OPT_BOOL(0, "sort-events", sorts, "put events in time order, as is always done"),

	OPT_CALLBACK(0, "call-graph", capture.sampling.call_graph, "mode",
		     "show stacks: fp[,frames] or dwarf[,bytes]", parse_call_graph),
	OPT_BOOL('k', NULL, has_stacks, "the same as --call-graph dwarf"),
	OPT_BOOL(0, "kernel-syscall-graph", source.kernel_stacks,
		 "include the kernel in the stacks of calls"),
	OPT_U32(0, "max-stack", session.max_stack, "n", "show only the innermost n frames"),
	OPT_U32(0, "min-stack", tracer.min_stack, "n", "show only the events that have n frames or more"),

	OPT_BOOL('s', "summary", tracer.only_summary, "show only tables of the calls' counts and times"),
	OPT_BOOL('S', "with-summary", tracer.with_summary, "show the lines, and then the tables"),
	OPT_BOOL(0, "percentiles", tracer.summary.percentiles,
		 "add shares, percentiles and a total to the tables"),
	OPT_BOOL('c', NULL, counts, "the same as --percentiles --summary-mode total"),
	OPT_BOOL(0, "errno-summary", tracer.summary.errnos, "count each call's errors by name in the tables"),
	OPT_CALLBACK(0, "summary-mode", tracer.summary.mode, "thread|total",
		     "a table for each thread, or one for all", parse_summary_mode),
	OPT_U32(0, "max-summary", tracer.summary.max_rows, "n", "show at most n rows of each table"),
	OPT_BOOL(0, "sched", selection.runtime, "add each thread's time on a CPU to the tables"),
	OPT_COUNT('v', "verbose", verbose, "tell how the events are opened"),
	OPT_U32(0, "proc-map-timeout", capture.sampling.maps_timeout_ms, "ms",
		"stop reading a running process's mappings after this long"),
	OPT_MOOT(0, "bpf-summary", NULL, "no effect: -s gives the same tables"),

	SETTING_STRING("trace.add_events", added_events),
	SETTING_U32("trace.args_alignment", tracer.style.call_width),
	SETTING("trace.no_inherit", "no-inherit"),
	SETTING_TRISTATE("trace.show_arg_names", tracer.call_style.names),
	SETTING_TRISTATE("trace.show_duration", tracer.style.durations),
	SETTING_BOOL("trace.show_prefix", tracer.call_style.shows_prefixes),
	SETTING_TRISTATE("trace.show_timestamp", tracer.style.times),
	SETTING_BOOL("trace.show_zeros", tracer.call_style.shows_zeros),
	SETTING_CALLBACK("trace.tracepoint_beautifiers", tracer.style.raw_tracepoints, parse_beautifiers),

	OPT_INCLUDE(capture, struct capture_config, strace_options),
	OPT_LACKING(0, "bitmask-list"),
	OPT_LACKING(0, "force-btf"),
	OPT_LACKING(0, "print-sample"),
	OPT_LACKING(0, "tool_stats"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf trace",
	.usage = "[<options>] [[--] <command> [<args>]]\n"
		 "[<options>] record [<record options>] [[--] <command> [<args>]]\n"
		 "[<options>] -i <file>",
	.options = options,
	.operands = OPERANDS_COMMAND,
};

static void trace_args__exit(struct trace_args *args)
{
	capture_config__exit(&args->capture);
	selection__exit(&args->selection);
	injections__exit(&args->ptrace.injections);
	vec__exit(&args->tracer.only_pids);
	vec__exit(&args->tracer.only_tids);
}

/* What the configuration and -F add to, or take from, the calls and events of a new trace. */
static struct error *trace_args__make_selection(struct trace_args *args)
{
	struct selection *selection = &args->selection;
	struct error *err;

	if (selection->faults && !selection->included.nr && !selection->excluded.nr)
		selection->syscalls = selection->syscalls ?: TRISTATE_OFF;
	if (!args->added_events || !*args->added_events)
		return NULL;
	err = selection__parse(selection, args->added_events, &args->capture.evlist);
	return err ? error__prefix(err, "trace.add_events") : NULL;
}

/* What some options imply for others. */
static struct error *trace_args__check(struct trace_args *args)
{
	struct tracer_config *tracer = &args->tracer;
	struct call_graph *call_graph = &args->capture.sampling.call_graph;

	if (tracer->min_duration < 0)
		return error__usage("--duration cannot be negative");
	if (tracer->only_failures && tracer->only_successes)
		return error__usage("--failure and --success leave nothing to show");
	TRY(strace_habits__check(&args->capture, tracer->only_summary));
	if (!call_graph->mode && (args->has_stacks || args->session.max_stack || tracer->min_stack))
		call_graph->mode = CALL_GRAPH_DWARF;

	if (args->counts)
		tracer->summary.mode = SUMMARY_TOTAL;
	tracer->summary.percentiles |= args->counts;
	tracer->only_summary =
		(tracer->only_summary || tracer->summary.errnos || tracer->summary.percentiles) &&
		!tracer->with_summary;
	tracer->with_summary |= args->selection.runtime && !tracer->only_summary;
	tracer->summary.runtimes = args->selection.runtime;
	tracer->style.kernel_stacks = args->source.kernel_stacks;
	tracer->style.verbose = args->verbose;
	args->source.only_summary = tracer->only_summary;
	args->source.copies.only_counts = tracer->only_summary && !args->selection.paths.names.nr;
	args->source.copies.string_limit = tracer->call_style.string_limit ?: DEFAULT_STRING_LIMIT;
	return NULL;
}

/* ---- The three forms ---- */

static struct error *trace_recording(struct trace_args *args, struct invocation *run)
{
	struct session *session __cleanup(session__putp) = NULL;
	struct trace_output output __cleanup(trace_output__exit) = { .own_fd = -1 };
	struct tracer tracer __cleanup(tracer__exit) = {};
	struct target *target = &args->capture.target;
	bool is_paged = !args->output && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
	struct error *err;

	if (run->args.argc || target->user || target->cgroups.nr || target->all_cpus || target->descendants)
		return error__usage("-i cannot be combined with a command, -a, -u or -G");
	if (args->output)
		TRY(trace_output__check_spares(args->output, args->session.input));
	evlist__for_each(evsel, &args->capture.evlist) {
		if (evsel->request.filter)
			return error__usage("--filter is the kernel's work, and cannot apply to a recording");
	}
	vec__for_each(pid, &target->pids)
		TRY(parse_pids(&args->tracer.only_pids, *pid, false));
	vec__for_each(tid, &target->tids)
		TRY(parse_pids(&args->tracer.only_tids, *tid, false));
	args->session.cpus = target->cpus;
	args->tracer.named_events = &args->capture.evlist;

	TRY(session__open(&args->session, run->log, &session));
	TRY(tracer__init(&tracer, &args->tracer, &args->selection, session,
			 is_paged ? run->out : &output.text));
	tracer.has_gaps = target->cpus;
	TRY(trace_output__open(&output, args->output));

	/* A pager that waits for a key would stall the recorder at the other end of a pipe. */
	if (is_paged && session->reader->size)
		invocation__page(run);
	err = session__run(session, &tracer.tool);
	if (err != &error__finished)
		TRY(err);
	tracer__finish(&tracer);
	TRY(trace_output__finish(&output));
	tracer__warn_of_lacks(&tracer, run->log);
	return err ? NULL : session__conclude(session);
}

static struct error *trace_capture(struct trace_args *args, struct capture *capture,
				   const struct live_steps *steps, struct log *log)
{
	struct session *session __cleanup(session__putp) = NULL;
	struct trace_output output __cleanup(trace_output__exit) = { .own_fd = -1 };
	struct tracer tracer __cleanup(tracer__exit) = {};
	struct error *err;

	TRY(session__new_live(&args->session, capture->evlist, log, &session));
	TRY(tracer__init(&tracer, &args->tracer, &args->selection, session, &output.text));
	TRY(trace_output__open(&output, args->output));
	TRY(tracer__follow(&tracer, capture, steps));
	tracer__finish(&tracer);
	err = trace_output__finish(&output);
	return error__first(err, session__conclude(session));
}

/* We end as the command did. The shell will then speak as if we had crashed, so we say whose crash it was. */
static struct error *pass_on_end(const struct workload *workload, struct error *err, struct invocation *run)
{
	int signal = workload->fatal_signal;

	run->exit_status = workload->exit_status;
	if (!signal || err)
		return err;
	if (!workload->was_signalled && signal != SIGPIPE)
		log__warning(run->log, "%s was killed by signal %d (%s)", workload->program, signal,
			     strsignal(signal));
	signals__pass_on_death(signal);
	return NULL;
}

static struct error *trace_with_events(struct trace_args *args, struct trace_source *source,
				       struct invocation *run)
{
	struct tracepoints *formats = NULL;
	struct capture capture = {};
	struct error *err;

	vec__push(&args->capture.extensions, &source->extension);
	err = capture__open(&capture, &args->capture, run->log) ?: capture__load_formats(&capture, &formats);
	err = err ?: trace_capture(args, &capture, &capture_steps, run->log);
	capture__exit(&capture);
	tracepoints__delete(formats);
	return pass_on_end(&capture.workload, err, run);
}

static struct error *trace_with_ptrace(struct trace_args *args, struct trace_source *source,
				       struct invocation *run)
{
	struct ptracer ptracer = {};
	struct error *err = ptracer__open(&ptracer, &args->ptrace, &args->capture, source);

	err = err ?: trace_capture(args, &ptracer.capture, &ptracer_steps, run->log);
	ptracer__exit(&ptracer);
	return pass_on_end(&ptracer.capture.workload, err, run);
}

static struct error *trace_live(struct trace_args *args, struct trace_source *source, struct invocation *run)
{
	const struct target *target = &args->capture.target;
	bool uses_ptrace = false;

	args->capture.is_shown_live = args->capture.outlasts_ctrl_c = true;
	args->source.is_live = true;
	args->tracer.own_pid = getpid();
	if (!args->output && !args->tracer.only_summary && isatty(STDERR_FILENO) && !target->pids.nr &&
	    !target->tids.nr && (!target__is_command(target) || !run->args.argc))
		selection__ignore_ancestors(&args->selection);

	TRY(ptrace_config__decide(&args->ptrace, &args->capture, &args->selection, run->log, &uses_ptrace));
	return uses_ptrace ? trace_with_ptrace(args, source, run) : trace_with_events(args, source, run);
}

static struct error *trace_record(struct trace_args *args, struct trace_source *source,
				  struct invocation *run)
{
	const struct capture_config *capture = &args->capture;

	if (!target__is_command(&capture->target) || evlist__nr(&capture->evlist) || capture->ring_size ||
	    capture->schedule.starts_disabled || capture->schedule.flips.nr ||
	    capture->sampling.call_graph.mode || args->output)
		return error__hint(error__usage("only the choice of calls and faults comes before 'record'"),
				   "The target, other events, -o, -m, -D and --call-graph follow it.");
	if (args->selection.paths.names.nr)
		return error__usage("-P applies when a recording is read: give it with -i");
	args__shift(&run->args);
	return record__run_extended(run, "perf trace record", &source->extension);
}

struct error *cmd_trace(struct invocation *run)
{
	struct trace_args args __cleanup(trace_args__exit) = {
		.tracer.style.call_width = DEFAULT_CALL_WIDTH,
		.session.symbols.cache = run->cache,
		.capture.evlist.probes = run->probes,
		.capture.evlist.tracefs = run->tracefs,
	};
	struct trace_source source __cleanup(trace_source__exit) = {};
	bool is_recording;

	TRY(invocation__configure(run, &syntax, &args));
	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);
	args.capture.command = run->args.argv;
	TRY(trace_args__check(&args));
	is_recording = run->args.argc && text__equals(run->args.argv[0], "record");
	if ((args.session.input || is_recording) &&
	    (args.ptrace.is_wanted == TRISTATE_ON || args.ptrace.uses_seccomp ||
	     args.ptrace.injections.all.nr))
		return error__usage("--ptrace, --seccomp and --inject are only for live traces");
	if (args.session.input)
		return trace_recording(&args, run);

	if (is_recording)
		args.added_events = NULL;
	TRY(trace_args__make_selection(&args));
	trace_source__init(&source, &args.source, &args.selection, run->log);
	return is_recording ? trace_record(&args, &source, run) : trace_live(&args, &source, run);
}
