// SPDX-License-Identifier: GPL-2.0
/* System calls from the BPF program. */
#include <errno.h>
#include <sys/ioctl.h>

#include "lib/file.h"
#include "util/event/parse.h"
#include "util/trace/notes.h"
#include "util/trace/source-parts.h"

DECLARE_EMBEDDED(syscalls_bpf_o);

/* ---- Loading ---- */

static void trace_source__plan(const struct trace_source *source, struct bpf_settings *settings)
{
	for (size_t compat = 0; compat < ARRAY_SIZE(source->syscalls.tables); compat++) {
		const struct syscall_table *table = &source->syscalls.tables[compat];
		const struct syscall_abi *abi = table->abi ?: source->syscalls.tables[false].abi;

		memcpy(settings->arg_regs[compat], abi->arg_regs, sizeof(abi->arg_regs));
		settings->number_reg = abi->number_reg;
		for (u32 number = 0; number < MAX_SYSCALL_NUMBER; number++) {
			settings->plans[compat][number] =
				syscall__plan(syscall_table__at(table, number), abi, &source->config->copies);
		}
	}
}

/* The program writes the fields where 64-bit kernels have them, unless those have more common fields. */
static bool kernel_has_usual_layout(const char *tracefs)
{
	char *format __free = file__read_text("%s/events/raw_syscalls/sys_exit/format", tracefs);

	return format && strstr(format, "ret;\toffset:16;\tsize:8;");
}

static u16 tracepoint_id(const char *tracefs, const char *name)
{
	char *id __free = file__read_text("%s/events/raw_syscalls/%s/id", tracefs, name);

	return id ? strtoul(id, NULL, 10) : 0;
}

/* Only events can take stacks, be turned off, be confined to CPUs or an old cgroup, or go into a recording.
 */
static bool trace_source__can_use_bpf_rings(const struct trace_source *source,
					    const struct capture_config *config)
{
	return source->config->is_live && config->sampling.call_graph.mode <= CALL_GRAPH_NONE &&
	       !config->schedule.starts_disabled && !config->schedule.flips.nr && !config->target.cpus &&
	       (!config->target.cgroups.nr || source->cgroup_fd >= 0);
}

struct error *trace_source__load_bpf(struct trace_source *source, const struct capture_config *config,
				     const char *tracefs)
{
	const struct syscall_abi *abi = source->syscalls.tables[false].abi;
	struct bpf_settings *settings __free = xnew(struct bpf_settings);
	struct bpf_load_config load = { .object = BPF_OBJECT(syscalls_bpf_o),
					.constants = settings,
					.constants_size = sizeof(*settings),
					.oldest_kernel = "5.13" };
	struct stat namespace;

	if (source->config->no_bpf)
		return error__new("--no-bpf was given");
	if (!abi || abi->arch->word_size != sizeof(u64) || !kernel_has_usual_layout(tracefs))
		return error__new("the BPF program does not suit this kernel's architecture or tracepoints");
	if (stat("/proc/self/ns/pid", &namespace))
		return error__from_errno(errno, "/proc/self/ns/pid cannot be read");

	settings->pid_namespace = namespace.st_ino;
	settings->enter_type = source->enter_type = tracepoint_id(tracefs, "sys_enter");
	settings->exit_type = source->exit_type = tracepoint_id(tracefs, "sys_exit");
	settings->traces_all = target__is_system_wide(&config->target);
	settings->in_cgroup = source->cgroup_fd >= 0;
	settings->inherits = tristate__or(config->sampling.inherit, !config->target.tids.nr);
	settings->traces_processes =
		settings->inherits && target__has_tasks(&config->target) && !config->target.tids.nr;
	settings->has_tails = source->config->copies.string_limit > MAX_PIECE_SIZE;
	trace_source__plan(source, settings);
	if (trace_source__can_use_bpf_rings(source, config))
		ring_samples__plan(&source->ring_samples, config->ring_size, settings);
	ring_samples__size_maps(&source->ring_samples, &load);
	return loaded_bpf__new(&load, &source->bpf);
}

/* ---- Events ---- */

/* The kernel opens it as a bpf-output event, and everyone else sees a tracepoint, or notes. */
static void disguise(struct evsel *evsel)
{
	evsel->attr.type = PERF_TYPE_SOFTWARE;
	evsel->attr.config = PERF_COUNT_SW_BPF_OUTPUT;
	evsel->attr.sample_type |= PERF_SAMPLE_RAW | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	evsel->request.period = 1;
}

struct error *trace_source__configure_bpf(struct trace_source *source, struct capture_config *config)
{
	if (source->ring_samples.nr_rings) {
		config->sampling.clock = (struct sampling_clock){ true, CLOCK_MONOTONIC };
		return evlist__nr(&config->evlist) ?
			       NULL :
			       trace_source__add_helper(source, &config->evlist, "dummy:u");
	}
	TRY(trace_source__add_tracepoints(source, &config->evlist));
	TRY(evlist__parse(&config->evlist, "raw_syscalls:sys_exit"));
	source->reports = vec__last(&config->evlist.evsels);
	evsel__set_name(source->reports, REPORTS_EVENT);
	disguise(source->reports);
	disguise(source->enter);
	disguise(source->exit);
	return NULL;
}

/* BPF cannot write to a task's events, which children inherit, so each ring gets one for its whole CPU. */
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

static struct error *trace_source__connect(struct trace_source *source, struct evsel *evsel, const char *map,
					   struct capture *capture)
{
	size_t nr_opened = evsel->fds.nr;

	for (size_t i = 0; i < nr_opened; i++) {
		struct event_fd event = evsel->fds.at[i];

		if (i && event.cpu == evsel->fds.at[i - 1].cpu)
			continue;
		if (event.tid != THREAD_ANY)
			TRY(open_for_cpu(evsel, capture, &event));
		TRY(loaded_bpf__store(source->bpf, map, &event.cpu, &event.fd));
	}
	evsel->attr.type = evsel == source->reports ? PERF_TYPE_SOFTWARE : PERF_TYPE_TRACEPOINT;
	evsel->attr.config = evsel == source->reports ? PERF_COUNT_SW_DUMMY :
			     evsel == source->exit    ? source->exit_type :
							source->enter_type;
	return NULL;
}

static struct error *trace_source__name_task(struct trace_source *source, u32 tid, enum task_scope scope)
{
	return loaded_bpf__store(source->bpf, "named_tasks", &tid, &(u8){ scope });
}

static struct error *trace_source__attach(struct trace_source *source, const char *program)
{
	return error__hint(loaded_bpf__attach(source->bpf, program), "--no-bpf traces without it.");
}

struct error *trace_source__connect_bpf(struct trace_source *source, struct capture *capture)
{
	enum task_scope scope = target__is_command(&capture->config->target) ? SCOPE_FROM_EXEC : SCOPE_TRACED;

	if (source->ring_samples.nr_rings) {
		TRY(ring_samples__open(&source->ring_samples, source->bpf, capture->evlist));
	} else {
		TRY(trace_source__connect(source, source->enter, "entries", capture));
		TRY(trace_source__connect(source, source->exit, "exits", capture));
		TRY(trace_source__connect(source, source->reports, "notes", capture));
	}
	if (source->cgroup_fd >= 0)
		TRY(loaded_bpf__store(source->bpf, "cgroup", &(u32){ 0 }, &source->cgroup_fd));
	thread_map__for_each(thread, &capture->scope.threads) {
		if (thread->tid != THREAD_ANY)
			TRY(trace_source__name_task(source, thread->tid, scope));
	}
	vec__for_each(pid, &source->selection->ignored_pids)
		TRY(trace_source__name_task(source, *pid, SCOPE_IGNORED));
	TRY(trace_source__name_task(source, getpid(), SCOPE_IGNORED));
	return trace_source__attach(source, "follow_fork");
}

/* In this order, no task is seen to enter a call whose exit goes unseen. They are detached in reverse. */
struct error *trace_source__report_calls(struct trace_source *source)
{
	if (source->is_reporting)
		return NULL;
	source->is_reporting = true;
	if (trace_source__wants_signals(source)) {
		TRY(trace_source__attach(source, "report_end"));
		TRY(trace_source__attach(source, "report_sending"));
		TRY(trace_source__attach(source, "report_delivery"));
	}
	TRY(trace_source__attach(source, "report_exit"));
	return trace_source__attach(source, "report_entry");
}
