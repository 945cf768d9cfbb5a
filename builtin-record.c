// SPDX-License-Identifier: GPL-2.0
/* perf record: sample a command, running tasks or whole CPUs into perf.data. */
#include "builtin-record.h"

#include "lib/file.h"
#include "lib/text.h"
#include "util/data/format.h"
#include "util/event/parse.h"
#include "util/event/tracefs.h"
#include "util/record/control.h"
#include "util/record/kcore-dir.h"
#include "util/record/memory-events.h"
#include "util/record/recorder.h"
#include "util/session/build-ids.h"
#include "util/symbol/debuginfod.h"
#include "util/ui/record.h"

#define DEFAULT_WINDOW (60 * NSEC_PER_SEC)

struct record_args {
	struct recorder_config recorder;
	struct memory_request memory; /* for mem and c2c */
	bool for_latency, copies_kcore, quiet, dry_run;
	const char *debuginfod; /* NULL for no downloads */
	int verbose;

	/* Upstream has to be asked for what these stand for. Here it is always so. */
	struct {
		bool time_bounds, final_tasks;
		u32 wait_threshold;
	} given;
};

/* How another command wants record run. All but the name may be NULL. */
struct record_call {
	const char *name;
	const char *const *preset;
	struct capture_extension *extension;
	const struct memory_request *memory;
	const struct option *memory_options;
	bool is_measurement;
	int *fatal_signal;
};

static struct error *parse_compression(void *field, const char *arg, bool negated)
{
	int *level = field;

	*level = !negated;
	if (arg)
		TRY(option__int(field, arg, false));
	if (*level < 0 || *level > MAX_COMPRESSION_LEVEL)
		return error__new("the level %s is not between 0 and %d", arg, MAX_COMPRESSION_LEVEL);
	return NULL;
}

/* As upstream does, take 0 for the default. */
static struct error *parse_aio(void *field, const char *arg, bool negated)
{
	u32 *nr_blocks = field;

	*nr_blocks = 1;
	if (arg)
		TRY(option__u32(field, arg, false));
	*nr_blocks = negated ? 0 : max(*nr_blocks, 1);
	return NULL;
}

static struct error *parse_ring_sizes(void *field, const char *arg, bool negated)
{
	struct recorder_config *config = field;
	const char *comma = strchrnul(arg, ',');
	char *first __free = xstrndup(arg, comma - arg);

	if (*first || !*comma)
		TRY(option__ring_size(&config->capture.ring_size, first, negated));
	return *comma ? option__ring_size(&config->aux.area_size, comma + 1, negated) : NULL;
}

static struct error *parse_build_id_policy(void *field, const char *arg, bool negated __maybe_unused)
{
	static const char *const names[] = { "cache", "no-cache", "skip", "mmap", "no-mmap", NULL };
	enum { POLICY_CACHE, POLICY_NO_CACHE, POLICY_SKIP, POLICY_MMAP, POLICY_NO_MMAP };
	struct recorder_config *config = field;
	int policy;

	TRY(option__choose(arg, names, "way to keep build ids", &policy));
	config->no_cache = policy == POLICY_NO_CACHE;
	config->no_build_ids = policy == POLICY_SKIP;
	config->capture.sampling.mmap_build_ids = policy == POLICY_NO_MMAP ? TRISTATE_OFF : TRISTATE_UNSET;
	return NULL;
}

static struct error *parse_affinity(void *layout, const char *arg, bool negated __maybe_unused)
{
	static const char *const modes[] = { "sys", "node", "cpu", NULL }, *const layouts[] = { NULL, "numa",
												"cpu" };
	int mode;

	TRY(option__choose(arg, modes, "mode", &mode));
	return option__drainer_layout(layout, layouts[mode], !layouts[mode]);
}

#define OPTION_STRUCT struct record_args
static const struct option options[] = {
	OPT_CALLBACK('m', "mmap-pages", recorder, "size[,size]",
		     "the size of each CPU's ring, and of its AUX area", parse_ring_sizes),
	OPT_INCLUDE(recorder.capture, struct capture_config, capture_options),
	OPT_INCLUDE(recorder.capture.sampling, struct sampling, sampling_options),
	OPT_INCLUDE(recorder.aux, struct aux_config, aux_options),
	OPT_STRING('o', "output", recorder.output.path, "file",
		   "write this file, or - for a pipe (default: perf.data)"),
	OPT_CALLBACK_ATTACHED('z', "compression-level", recorder.output.compression_level, "n",
			      "compress with zstd, at level 1 (the default) to 22", parse_compression),
	OPT_SIZE(0, "max-size", recorder.output.max_size, "size", "stop when this much has been written"),
	OPT_CALLBACK_ATTACHED(0, "switch-output", recorder.rotation, "signal|size|time",
			      "start a new file at SIGUSR2, and after a size (100M) or a time (30s)",
			      option__rotation),
	OPT_CALLBACK(0, "switch-output-event", recorder.triggers, "events",
		     "start a new file at each of these events too", option__events),
	OPT_STRING(0, "switch-output-command", recorder.handoff, "command",
		   "run this for each finished file, whose name is $1"),
	OPT_U32(0, "switch-max-files", recorder.output.max_files, "n", "keep only the last n of those files"),
	OPT_BOOL(0, "timestamp-filename", recorder.output.timestamped,
		 "append the time to a finished file's name"),
	OPT_BOOL(0, "timestamp-boundary", given.time_bounds,
		 "note the first and last sample's time (always done)"),
	OPT_BOOL(0, "tail-synthesize", given.final_tasks,
		 "describe the tasks as they are at the end (always done)"),
	OPT_U32(0, "proc-map-timeout", recorder.capture.sampling.maps_timeout_ms, "ms",
		"stop reading a running process's mappings after this long"),
	OPT_BOOL(0, "overwrite", recorder.capture.sampling.overwrite,
		 "keep only the latest samples, and write them at SIGUSR2 and at the end"),
	OPT_CALLBACK(0, "keep-last", recorder.window, "time", "the same, for a span of time such as 30s",
		     option__interval),
	OPT_BOOL(0, "off-cpu", recorder.capture.sampling.off_cpu,
		 "record each wait too, with its length and its stack"),
	OPT_BOOL(0, "critical-path", recorder.capture.sampling.with_wakeups,
		 "record each wait, and the wakeup that ends it"),
	OPT_BOOL(0, "latency", for_latency, "record the context switches that a latency profile needs"),
	OPT_CALLBACK(0, "pfm-events", recorder.capture.evlist, "events", "the same as -e", option__events),
	OPT_CONTROL(recorder.control),
	OPT_INT('r', "realtime", recorder.capture.realtime_priority, "priority",
		"drain the rings at this real-time priority"),
	OPT_CALLBACK_ATTACHED(
		0, "threads", recorder.capture.drainers, "spec",
		"drain the rings in parallel: by cpu (the default), core, package, numa or a list",
		option__drainer_layout),
	OPT_CALLBACK_ATTACHED(
		0, "aio", recorder.nr_aio_blocks, "n",
		"write on another thread, with up to n times 64 MB waiting (default: 1, at most 4)",
		parse_aio),
	OPT_BOOL('B', "no-buildid", recorder.no_build_ids,
		 "neither list build ids in the header nor cache objects"),
	OPT_BOOL('N', "no-buildid-cache", recorder.no_cache, "do not put objects in the build-id cache"),
	OPT_BOOL(0, "buildid-all", recorder.all_build_ids,
		 "list and cache the objects of idle processes too"),
	OPT_BOOL(0, "kcore", copies_kcore, "write a directory that also has a copy of the kernel's code"),
	OPT_BOOL('q', "quiet", quiet, "print only errors"),
	OPT_COUNT('v', "verbose", verbose, "tell how the events are opened"),
	OPT_BOOL(0, "dry-run", dry_run, "check the options, and record nothing"),
	OPT_CALLBACK(0, "affinity", recorder.capture.drainers, "node|cpu",
		     "drain each ring on its own NUMA node, or CPU", parse_affinity),
	OPT_CALLBACK_ATTACHED(0, "debuginfod", debuginfod, "urls",
			      "also cache debug files from these servers (default: $DEBUGINFOD_URLS)",
			      option__debuginfod),
	OPT_U32(0, "off-cpu-thresh", given.wait_threshold, "ms",
		"give a wait of this length a sample of its own (every wait has one)"),
	OPT_MOOT(0, "mmap-flush", "size", "no effect: the rings are written in whole rounds"),
	OPT_MOOT(0, "num-thread-synthesize", "n", "no effect: one thread describes the running tasks"),
	OPT_MOOT(0, "vmlinux", "file", "no effect: give it to the command that reads the recording"),
	SETTING_CALLBACK("record.debuginfod", debuginfod, option__debuginfod),
	SETTING_CALLBACK("buildid.max-size", recorder.cache_limit, option__size),
	SETTING_U32("record.aio", recorder.nr_aio_blocks),
	SETTING_CALLBACK("record.build-id", recorder, parse_build_id_policy),
	OPT_LACKING(0, "setup-filter"),
	OPT_END(),
};

static void record_args__exit(struct record_args *args)
{
	capture_config__exit(&args->recorder.capture);
	evlist__exit(&args->recorder.triggers);
}

static struct error *choose_output(struct recorder_config *config)
{
	struct output_config *output = &config->output;

	config->rotation.is_wanted |= evlist__nr(&config->triggers) > 0;
	if (output->max_files && !config->rotation.is_wanted)
		return error__usage("--switch-max-files needs --switch-output");
	if (config->handoff && !config->rotation.is_wanted)
		return error__usage("--switch-output-command needs --switch-output");
	output->timestamped |= config->rotation.is_wanted;
	return output_config__choose_path(output);
}

/*
 * A stack has to be unwound, and a wait paired, while it is fresh. So those are kept in our memory, not in
 * rings.
 */
static struct error *prepare_flight(struct recorder_config *config)
{
	struct sampling *sampling = &config->capture.sampling;

	if (sampling->overwrite && (sampling->off_cpu || sampling->call_graph.mode == CALL_GRAPH_AUTO))
		config->window = config->window ?: DEFAULT_WINDOW;
	if (!config->window)
		return NULL;
	sampling->overwrite = false;
	return sampling->time == TRISTATE_OFF ? error__usage("keeping the last seconds needs timestamps") :
						NULL;
}

/* How many threads run at once says nothing about latency unless they are all one program's. */
static struct error *prepare_latency(struct capture_config *capture)
{
	if (!target__has_tasks(&capture->target) &&
	    !(target__is_command(&capture->target) && capture->command[0]))
		return error__usage("--latency needs a command or running tasks, not whole CPUs");
	capture->sampling.switch_events = true;
	return NULL;
}

static struct error *check_kcore(const struct recorder_config *config)
{
	if (config->output.timestamped)
		return error__usage("--kcore cannot be used with --switch-output or --timestamp-filename");
	return kcore_dir__check(config->output.path);
}

static struct error *run_recorder(struct record_args *args, struct log *log, struct recorder_result *result)
{
	const char *path = args->recorder.output.path;
	struct error *err;
	bool has_moved;

	*result = (struct recorder_result){};
	TRY(kcore_dir__make_way(path, &has_moved));
	err = recorder__run(&args->recorder, log, result);
	if (has_moved && !result->has_recording)
		kcore_dir__restore(path);
	return !err && args->copies_kcore && result->has_recording ? kcore_dir__add(path, "/proc") : err;
}

/* The options of mem and c2c hide some of ours. Those can be given after a `--`. */
static struct error *parse_for_memory(const struct record_call *call, struct command_syntax syntax,
				      struct args *words, struct record_args *args, struct invocation *run)
{
	const struct option both[] = { OPT_INCLUDE(memory, struct memory_request, call->memory_options),
				       { .table = options },
				       OPT_END() };

	args->memory = *call->memory;
	syntax.options = both;
	TRY(options__parse(&syntax, words, args, run->out));
	if (!args->memory.lists_events)
		return NULL;
	memory_events__list(run->out);
	return &error__finished;
}

static struct error *check_whole_run(const struct recorder_result *result, int *fatal_signal)
{
	if (result->stop_signal) {
		*fatal_signal = result->stop_signal;
		return error__new("a signal has cut the run short");
	}
	return result->nr_survivors ?
		       error__new("the command left some of its work running, so its cost is unknown") :
		       NULL;
}

static struct error *record(struct invocation *run, const struct record_call *call, struct args *words,
			    const string_vec *command_line)
{
	struct run_messages messages = run_messages__make(run->log);
	struct record_args args __cleanup(record_args__exit) = {
		.recorder = { .command_line = command_line,
			      .listener = &messages.listener,
			      .cache = run->cache,
			      .capture.evlist.probes = run->probes,
			      .capture.evlist.tracefs = run->tracefs,
			      .triggers.tracefs = run->tracefs },
	};
	const struct command_syntax syntax = {
		.name = call->name,
		.usage = "[<options>] [[--] <command> [<args>]]",
		.options = options,
		.operands = OPERANDS_COMMAND,
	};
	struct recorder_result result;
	struct error *err;

	if (call->extension)
		vec__push(&args.recorder.capture.extensions, call->extension);
	TRY(invocation__configure(run, &syntax, &args));
	if (call->memory)
		TRY(parse_for_memory(call, syntax, words, &args, run));
	TRY(options__parse(&syntax, words, &args, run->out));
	log__set_verbosity(run->log, args.quiet, args.verbose);
	if (call->memory)
		TRY(memory_request__apply(&args.memory, &args.recorder.capture, run->log));
	args.recorder.capture.command = words->argv;
	TRY(choose_output(&args.recorder));
	if (call->preset && target__has_tasks(&args.recorder.capture.target))
		args.recorder.capture.target.all_cpus = false; /* a preset's -a is only a default */
	sampling__prepare_off_cpu(&args.recorder.capture.sampling);
	TRY(prepare_flight(&args.recorder));
	if (args.for_latency)
		TRY(prepare_latency(&args.recorder.capture));
	if (args.copies_kcore)
		TRY(check_kcore(&args.recorder));
	if (args.debuginfod &&
	    (args.recorder.output.timestamped || text__equals(args.recorder.output.path, "-") ||
	     args.recorder.no_cache || args.recorder.no_build_ids)) {
		log__warning(
			run->log,
			"nothing is downloaded: --debuginfod needs one recording in a file, and the cache");
		args.debuginfod = NULL;
	}
	if (args.dry_run)
		return NULL;

	err = run_recorder(&args, run->log, &result);
	if (!call->is_measurement)
		run_messages__sum_up(&messages, &args.recorder, &result);
	if (args.debuginfod && result.has_recording && !err)
		err = recording__cache_downloads(args.recorder.output.path, args.debuginfod, run->cache,
						 run->log);
	run->exit_status = result.exit_status;
	if (call->fatal_signal)
		*call->fatal_signal = result.fatal_signal;
	else if (result.fatal_signal && !err)
		signals__pass_on_death(result.fatal_signal);
	return call->is_measurement && !err ? check_whole_run(&result, call->fatal_signal) : err;
}

static struct error *record_with(struct invocation *run, const struct record_call *call)
{
	string_vec command_line __cleanup(string_vec__exit) = {};
	VEC(char *) words __cleanup(vec__exit) = {};

	for (const char *const *preset = call->preset; preset && *preset; preset++)
		vec__push(&words, (char *)*preset);
	for (int i = 0; i < run->args.argc; i++)
		vec__push(&words, run->args.argv[i]);

	vec__push(&command_line, path__of_program());
	vec__push(&command_line, xstrdup("record"));
	vec__for_each(word, &words)
		vec__push(&command_line, xstrdup(*word));

	vec__push(&words, NULL);
	return record(run, call, &(struct args){ (int)words.nr - 1, words.at }, &command_line);
}

struct error *record__run_extended(struct invocation *run, const char *name,
				   struct capture_extension *extension)
{
	return record_with(run, &(struct record_call){ .name = name, .extension = extension });
}

struct error *record__run_with(struct invocation *run, const char *name, const char *const *preset,
			       struct capture_extension *extension)
{
	return record_with(run,
			   &(struct record_call){ .name = name, .preset = preset, .extension = extension });
}

struct error *record__run_chosen(struct invocation *run, const char *name,
				 const struct record_choice *choices, bool is_measurement, int *fatal_signal)
{
	string_vec preset __cleanup(string_vec__exit) = {};

	for (; choices->option; choices++) {
		if (choices->value)
			vec__push(&preset, xasprintf("%s%s", choices->option, choices->value));
	}
	vec__push(&preset, xstrdup("--"));
	vec__push(&preset, NULL);
	return record_with(run, &(struct record_call){ .name = name,
						       .preset = (const char *const *)preset.at,
						       .is_measurement = is_measurement,
						       .fatal_signal = fatal_signal });
}

struct error *record__run_on_memory(struct invocation *run, const char *name,
				    const struct option *own_options, const struct memory_request *request)
{
	return record_with(
		run, &(struct record_call){ .name = name, .memory = request, .memory_options = own_options });
}

static struct error *demand_tracefs(struct capture_extension *self __maybe_unused,
				    struct capture_config *config)
{
	const char *root;

	return tracefs__find(config->evlist.tracefs, &root);
}

struct error *record__run_tracepoints(struct invocation *run, const char *name, const char *const *preset)
{
	const char *root;

	if (error__discard(tracefs__find(run->tracefs, &root)))
		return record__run_extended(run, name,
					    &(struct capture_extension){ .configure = demand_tracefs });
	return record__run_with(run, name, preset, NULL);
}

struct error *cmd_record(struct invocation *run)
{
	return record_with(run, &(struct record_call){ .name = "perf record" });
}
