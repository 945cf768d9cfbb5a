// SPDX-License-Identifier: GPL-2.0
#include "util/trace/source.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/statfs.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/event/cgroup.h"
#include "util/event/filter.h"
#include "util/event/parse.h"
#include "util/event/tracefs.h"
#include "util/trace/call.h"
#include "util/trace/copier.h"
#include "util/trace/notes.h"

/* The kernel takes a moment to release each tracepoint, so only so many are opened for their strings. */
#define MAX_STRING_EVENTS 16

/* Those that are opened when the selection has more. */
static const char *const common_string_calls[MAX_STRING_EVENTS] = {
	"access", "chdir",    "execve", "faccessat2", "mkdir", "mkdirat", "newfstatat", "open",
	"openat", "readlink", "rename", "renameat2",  "statx", "unlink",  "unlinkat",	"write",
};

static struct error *add_event(struct evlist *evlist, const char *text, struct evsel **evsel)
{
	TRY(evlist__parse(evlist, text));
	*evsel = vec__last(&evlist->evsels);
	return NULL;
}

static struct error *trace_source__add_helper(struct trace_source *source, struct evlist *evlist,
					      const char *text)
{
	struct evsel *evsel;

	TRY(add_event(evlist, text, &evsel));
	evsel->request.call_graph.mode = CALL_GRAPH_NONE;
	vec__push(&source->helpers, evsel->index);
	return NULL;
}

/* ---- With BPF ---- */

static void trace_source__plan(const struct trace_source *source, struct bpf_settings *settings)
{
	for (size_t compat = 0; compat < ARRAY_SIZE(source->syscalls.tables); compat++) {
		const struct syscall_table *table = &source->syscalls.tables[compat];
		const struct syscall_abi *abi = table->abi ?: source->syscalls.tables[false].abi;

		memcpy(settings->arg_regs[compat], abi->arg_regs, sizeof(abi->arg_regs));
		settings->number_reg = abi->number_reg;
		for (u32 number = 0; number < MAX_SYSCALL_NUMBER; number++) {
			const struct syscall *syscall = syscall_table__at(table, number);
			struct call_plan *plan = &settings->plans[compat][number];

			*plan = syscall__plan(syscall, abi, source->config->string_limit);
			if (source->config->only_counts || !plan->is_wanted)
				memset(plan->args, 0, sizeof(plan->args));
		}
	}
}

/* The program writes the fields where 64-bit kernels have them, unless those have more common fields. */
static bool kernel_has_usual_layout(const char *tracefs)
{
	char *format __free = file__read_text("%s/events/raw_syscalls/sys_exit/format", tracefs);

	return format && strstr(format, "ret;\toffset:16;\tsize:8;");
}

/* BPF can test for a group of the unified hierarchy. In an older one, the events confine the output alone. */
static struct error *open_unified_cgroup(const struct target *target, int *fd)
{
	struct statfs fs;

	if (!target->cgroups.nr)
		return NULL;
	TRY(cgroup__open(target->cgroups.at[0], fd));
	if (fstatfs(*fd, &fs) || fs.f_type != CGROUP2_SUPER_MAGIC)
		close(take_fd(fd));
	return NULL;
}

static struct error *trace_source__load_copier(struct trace_source *source,
					       const struct capture_config *config, const char *tracefs,
					       int cgroup_fd)
{
	const struct syscall_abi *abi = source->syscalls.tables[false].abi;
	struct bpf_settings *settings __free = xnew(struct bpf_settings);
	struct stat namespace;

	if (source->config->no_bpf)
		return error__new("--no-bpf was given");
	if (!abi || abi->arch->word_size != sizeof(u64) || !kernel_has_usual_layout(tracefs))
		return error__new("the BPF program does not suit this kernel's architecture or tracepoints");
	if (stat("/proc/self/ns/pid", &namespace))
		return error__from_errno(errno, "/proc/self/ns/pid cannot be read");

	settings->pid_namespace = namespace.st_ino;
	settings->enter_type = source->enter_type;
	settings->exit_type = source->exit_type;
	settings->traces_all = target__is_system_wide(&config->target);
	settings->in_cgroup = cgroup_fd >= 0;
	settings->inherits = tristate__or(config->sampling.inherit, !config->target.tids.nr);
	trace_source__plan(source, settings);
	return copier__new(settings, &source->copier);
}

/* The kernel opens it as a bpf-output event, and everyone else sees the tracepoint. */
static void disguise(struct evsel *evsel)
{
	evsel->attr.type = PERF_TYPE_SOFTWARE;
	evsel->attr.config = PERF_COUNT_SW_BPF_OUTPUT;
	evsel->attr.sample_type |= PERF_SAMPLE_RAW | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	evsel->request.period = 1;
}

/* BPF cannot write to a task's events, which its children inherit, so each ring gets one for its whole CPU.
 */
static struct error *open_for_cpu(struct evsel *evsel, struct capture *capture, struct event_fd *event)
{
	struct evsel plain = { .newer = evsel->newer };
	struct perf_event_attr *attr = &plain.attr;
	struct event_id for_task = *evlist__find_id(capture->evlist, event->id);

	attr->mmap = attr->mmap2 = attr->mmap_data = attr->build_id = attr->comm = attr->comm_exec =
		attr->task = 0;
	attr->ksymbol = attr->bpf_event = attr->context_switch = attr->inherit = attr->enable_on_exec = 0;
	attr->disabled = !evsel->attr.enable_on_exec || capture->config->schedule.starts_disabled;

	event->tid = for_task.tid = THREAD_ANY;
	event->fd = evsel__open_at(&plain, THREAD_ANY, event->cpu, -1);
	if (event->fd < 0 || ioctl(event->fd, PERF_EVENT_IOC_ID, &event->id) ||
	    ioctl(event->fd, PERF_EVENT_IOC_SET_OUTPUT, capture->rings.all.at[for_task.ring].fds.at[0])) {
		struct error *err = error__from_errno(errno, "cannot open the BPF program's output on CPU %d",
						      event->cpu);

		closep(&event->fd);
		return error__hint(err, "--no-bpf traces without it.");
	}
	*evlist__add_id(capture->evlist, evsel, event->id) = for_task;
	vec__push(&evsel->fds, *event);
	return NULL;
}

static struct error *trace_source__connect(struct trace_source *source, struct evsel *evsel, u64 type,
					   struct capture *capture)
{
	size_t nr_opened = evsel->fds.nr;

	for (size_t i = 0; i < nr_opened; i++) {
		struct event_fd event = evsel->fds.at[i];

		if (i && event.cpu == evsel->fds.at[i - 1].cpu)
			continue;
		if (event.tid != THREAD_ANY)
			TRY(open_for_cpu(evsel, capture, &event));
		TRY(copier__set_output(source->copier, evsel == source->exit, &event));
	}
	evsel->attr.type = PERF_TYPE_TRACEPOINT;
	evsel->attr.config = type;
	return NULL;
}

static struct error *trace_source__start_copier(struct trace_source *source, struct capture *capture)
{
	enum task_scope scope = target__is_command(&capture->config->target) ? SCOPE_FROM_EXEC : SCOPE_TRACED;

	TRY(trace_source__connect(source, source->enter, source->enter_type, capture));
	TRY(trace_source__connect(source, source->exit, source->exit_type, capture));
	thread_map__for_each(thread, &capture->scope.threads) {
		if (thread->tid != THREAD_ANY)
			TRY(copier__name_task(source->copier, thread->tid, scope));
	}
	vec__for_each(pid, &source->selection->ignored_pids)
		TRY(copier__name_task(source->copier, *pid, SCOPE_IGNORED));
	TRY(copier__name_task(source->copier, getpid(), SCOPE_IGNORED));
	return copier__attach(source->copier);
}

/* ---- Without BPF ---- */

/* A number is let through if either kind of process wants it. The tracer sorts out the rest. */
static bool trace_source__wants_number(const struct trace_source *source, s64 number)
{
	const struct syscall_table *tables = source->syscalls.tables;

	return syscall__is_traced(syscall_table__at(&tables[false], number)) ||
	       (tables[true].abi && syscall__is_traced(syscall_table__at(&tables[true], number)));
}

/* Lists, in ranges, the numbers that fare otherwise than the unknown ones. */
static void trace_source__filter_numbers(const struct trace_source *source)
{
	bool wants_others = trace_source__wants_number(source, -1);
	struct outbuf ranges __outbuf = {};
	char *filter __free = NULL;

	for (int first = 0, end; first < MAX_SYSCALL_NUMBER; first = end + 1) {
		for (end = first;
		     end < MAX_SYSCALL_NUMBER && trace_source__wants_number(source, end) != wants_others;)
			end++;
		if (end > first)
			outbuf__printf(&ranges, "%s(id>=%d&&id<%d)", ranges.len ? "||" : "", first, end);
	}
	if (!ranges.len)
		return;
	filter = xasprintf("%s(%s)", wants_others ? "!" : "", outbuf__str(&ranges));
	evsel__add_filter(source->enter, filter);
	evsel__add_filter(source->exit, filter);
}

static bool tracepoint_has_strings(const char *tracefs, const char *syscall)
{
	char *format __free = file__read_text("%s/events/syscalls/sys_enter_%s/format", tracefs, syscall);

	return format && strstr(format, "_val;") && strstr(format, "__data_loc");
}

static bool is_common_string_call(const char *syscall)
{
	array__for_each(common, common_string_calls) {
		if (text__equals(*common, syscall))
			return true;
	}
	return false;
}

/* Adds the tracepoints that carry strings, and says what the trace will lack. */
static struct error *trace_source__add_strings(struct trace_source *source, struct evlist *evlist,
					       const char *tracefs, const struct error *why)
{
	VEC(const char *) names __cleanup(vec__exit) = {};
	struct error *notice;

	vec__for_each(call, &source->syscalls.tables[false].calls) {
		if (call->name && syscall__is_traced(call) && tracepoint_has_strings(tracefs, call->name))
			vec__push(&names, call->name);
	}
	vec__for_each(name, &names) {
		char *event __free = xasprintf("syscalls:sys_enter_%s", *name);

		if (names.nr <= MAX_STRING_EVENTS || is_common_string_call(*name))
			TRY(trace_source__add_helper(source, evlist, event));
	}
	notice = error__new("%s show as addresses: %s",
			    !names.nr ? "paths, buffers and structures" :
			    names.nr > MAX_STRING_EVENTS ?
					"structures, buffers read and the strings of rarer calls" :
					"structures and buffers read",
			    why->message);
	log__error(source->log, LOG_LEVEL_WARNING, why->hint ? error__hint(notice, "%s", why->hint) : notice);
	return NULL;
}

/* ---- The capture's hooks ---- */

static struct error *trace_source__add_syscalls(struct trace_source *source, struct capture_config *config)
{
	struct error *no_copier __cleanup(error__deletep) = NULL;
	int cgroup_fd __close = -1;
	const char *tracefs;

	TRY(tracefs__find(&tracefs));

	/* The first event tracks tasks, and for running ones starts early: entries would then lack their
	 * exits. */
	if (target__has_tasks(&config->target) && !evlist__nr(&config->evlist))
		TRY(trace_source__add_helper(source, &config->evlist, "dummy:u"));
	TRY(add_event(&config->evlist, "raw_syscalls:sys_enter", &source->enter));
	TRY(add_event(&config->evlist, "raw_syscalls:sys_exit", &source->exit));
	source->enter_type = source->enter->attr.config;
	source->exit_type = source->exit->attr.config;
	source->enter->request.call_graph.mode = CALL_GRAPH_NONE;

	TRY(open_unified_cgroup(&config->target, &cgroup_fd));
	no_copier = trace_source__load_copier(source, config, tracefs, cgroup_fd);
	if (!no_copier) {
		disguise(source->enter);
		disguise(source->exit);
		return cgroup_fd >= 0 ? copier__set_cgroup(source->copier, cgroup_fd) : NULL;
	}
	trace_source__filter_numbers(source);
	return source->config->only_counts ?
		       NULL :
		       trace_source__add_strings(source, &config->evlist, tracefs, no_copier);
}

static void trace_source__filter_pids(const struct trace_source *source, struct capture_config *config)
{
	struct outbuf filter __outbuf = {};

	if (target__is_command(&config->target) && !source->selection->ignored_pids.nr)
		return;
	outbuf__printf(&filter, "common_pid != %d", getpid());
	vec__for_each(pid, &source->selection->ignored_pids)
		outbuf__printf(&filter, " && common_pid != %u", *pid);
	evlist__for_each(evsel, &config->evlist) {
		if (evsel__is_tracepoint(evsel))
			evsel__add_filter(evsel, outbuf__str(&filter));
	}
}

static struct error *trace_source__configure(struct capture_extension *extension,
					     struct capture_config *config)
{
	struct trace_source *source = container_of(extension, struct trace_source, extension);
	const struct selection *selection = source->selection;

	if (config->target.cgroups.nr > 1)
		return error__hint(error__usage("only one cgroup can be traced"),
				   "Name one that holds the others.");
	if (selection__has_syscalls(selection))
		TRY(trace_source__add_syscalls(source, config));
	if (selection->faults & FAULTS_MAJOR)
		TRY(evlist__parse(&config->evlist, "major-faults/period=1/"));
	if (selection->faults & FAULTS_MINOR)
		TRY(evlist__parse(&config->evlist, "minor-faults/period=1/"));
	if (selection->runtime)
		TRY(trace_source__add_helper(source, &config->evlist, "sched:sched_stat_runtime"));
	if (!evlist__nr(&config->evlist))
		return error__hint(error__usage("there is nothing to trace"),
				   "Name events with -e, or faults with -F.");

	evlist__for_each(evsel, &config->evlist) {
		if (evsel__faults(evsel))
			evsel->attr.sample_type |= PERF_SAMPLE_ADDR;
	}

	/* Other events need their kernel frames. With those, the frames of calls are dropped as they are
	 * printed. */
	if (source->exit && !source->config->kernel_stacks && !selection->faults &&
	    evlist__nr(&config->evlist) == 2 + source->helpers.nr)
		config->sampling.user_callchains = true;
	config->sampling.with_identifier = config->sampling.with_cpu = true;
	config->sampling.time = TRISTATE_ON;
	trace_source__filter_pids(source, config);
	return NULL;
}

static struct error *trace_source__opened(struct capture_extension *extension, struct capture *capture)
{
	struct trace_source *source = container_of(extension, struct trace_source, extension);

	source->notes = notes__add_event(capture->evlist);
	return source->copier ? trace_source__start_copier(source, capture) : NULL;
}

static struct error *trace_source__describe(struct capture_extension *extension, struct capture *capture)
{
	struct trace_source *source = container_of(extension, struct trace_source, extension);
	const struct capture_config *config = capture->config;
	bool has_gaps = config->target.cpus || config->schedule.flips.nr > 1, follows = false;
	struct outbuf out __outbuf = {};

	note__put(&(struct note){ NOTE_STRING_LIMIT, (s32)source->config->string_limit }, source->notes, 0,
		  &out);
	if (has_gaps)
		note__put(&(struct note){ NOTE_HAS_GAPS }, source->notes, 0, &out);
	vec__for_each(index, &source->helpers)
		note__put(&(struct note){ NOTE_HELPER_EVENT, (s32)*index }, source->notes, 0, &out);
	syscalls__for_each(call, &source->syscalls) {
		follows |= call->is_followed;
		if (call->is_followed && !call->is_shown)
			note__put(&(struct note){ NOTE_HIDDEN_SYSCALL, 0, call->name }, source->notes, 0,
				  &out);
	}
	TRY(capture->sink->deliver(capture->sink, out.data, out.len));

	/* By the time that a delayed trace starts, the present descriptors may be others. */
	if (!follows || has_gaps || config->schedule.starts_disabled)
		return NULL;

	/* Calls are seen from before /proc is read, so that no descriptor can change unseen after it. */
	if (!target__is_command(&config->target)) {
		evsel__set_enabled(source->exit, true);
		evlist__set_enabled(capture->evlist, true);
	}
	return notes__deliver_descriptors(source->notes, capture);
}

void trace_source__init(struct trace_source *source, const struct source_config *config,
			const struct selection *selection, struct log *log)
{
	*source = (struct trace_source){
		.extension = { trace_source__configure, trace_source__opened, trace_source__describe },
		.config = config,
		.selection = selection,
		.log = log,
	};
	syscalls__init(&source->syscalls, arch__of_host());
	selection__apply(selection, &source->syscalls);
	syscalls__for_each(call, &source->syscalls)
		call->is_followed &= !config->only_counts;
}

void trace_source__exit(struct trace_source *source)
{
	u64 nr_skipped = source->copier ? copier__nr_skipped(source->copier) : 0;

	if (nr_skipped)
		log__warning(source->log,
			     "the kernel skipped the BPF program %" PRIu64
			     " time%s, for any task: calls may be missing",
			     nr_skipped, text__plural(nr_skipped));
	copier__delete(source->copier);
	syscalls__exit(&source->syscalls);
	vec__exit(&source->helpers);
}
