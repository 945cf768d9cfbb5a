// SPDX-License-Identifier: GPL-2.0
/*
 * The trace-event JSON that Perfetto and speedscope load. Slices on one track must nest, so a thread has
 * three: its system calls and other events, its scheduling states, and its stacks over time. Each CPU
 * has one for what ran on it.
 */
#include "arch/syscalls.h"
#include "lib/json.h"
#include "util/convert/paths.h"
#include "util/data/marks.h"
#include "util/data/tracepoint.h"
#include "util/sched/model.h"

/* Above any real pid or tid. */
#define ID_STRIDE (1 << 23)
#define CPUS_PID ID_STRIDE
#define FIRST_CPU_TID (3 * ID_STRIDE)

enum track_kind { TRACK_EVENTS, TRACK_STATES, TRACK_STACKS };

struct track {
	s32 pid, tid;
	enum track_kind kind;
	const char *comm;
	u64 end; /* of the last slice */

	u32_vec open_paths; /* outermost first */

	u64 call_start; /* of the system call that has not returned; or 0 */
	s64 call_number;
};

struct trace_writer {
	struct conversion *conversion;
	struct outbuf *out;
	bool has_events;

	struct tuples track_keys;
	VEC(struct track) tracks;
	VEC(bool) has_cpu;
	struct paths paths;
	u32_vec nodes;
	struct outbuf text;

	struct sched_model model;
	struct sched_consumer consumer;
};

static void trace_writer__exit(struct trace_writer *writer)
{
	vec__for_each(track, &writer->tracks)
		vec__exit(&track->open_paths);
	vec__exit(&writer->tracks);
	vec__exit(&writer->has_cpu);
	vec__exit(&writer->nodes);
	tuples__exit(&writer->track_keys);
	paths__exit(&writer->paths);
	outbuf__exit(&writer->text);
	sched_model__exit(&writer->model);
}

static struct track *writer__track(struct trace_writer *writer, s32 pid, s32 tid, enum track_kind kind,
				   const char *comm)
{
	u32 id = tuples__id(&writer->track_keys, (u64[]){ (u32)pid, (u32)tid, kind });
	struct track *track = vec__slot(&writer->tracks, id);

	track->pid = pid;
	track->tid = tid;
	track->kind = kind;
	track->comm = comm;
	return track;
}

static s64 track__id(const struct track *track)
{
	return track->tid + (s64)track->kind * ID_STRIDE;
}

static void put_microseconds(struct outbuf *out, const char *key, u64 nsec)
{
	outbuf__puts(out, key);
	outbuf__unsigned(out, nsec / NSEC_PER_USEC, 0);
	outbuf__putc(out, '.');
	outbuf__zero_padded(out, nsec % NSEC_PER_USEC, 3);
}

/* Leaves the event's object open. */
static void writer__begin_event(struct trace_writer *writer, char phase, const char *name, s32 pid, s64 tid)
{
	struct outbuf *out = writer->out;

	outbuf__puts(out, writer->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
	outbuf__putc(out, phase);
	outbuf__puts(out, "\",\"name\":");
	outbuf__json_string(out, name);
	outbuf__puts(out, ",\"pid\":");
	outbuf__signed(out, pid, 0);
	outbuf__puts(out, ",\"tid\":");
	outbuf__signed(out, tid, 0);
	writer->has_events = true;
}

/* `key` may be NULL. */
static void writer__end_event(struct trace_writer *writer, const char *key, const char *value)
{
	if (key) {
		outbuf__printf(writer->out, ",\"args\":{\"%s\":", key);
		outbuf__json_string(writer->out, value);
		outbuf__putc(writer->out, '}');
	}
	outbuf__putc(writer->out, '}');
}

static void writer__begin_slice(struct trace_writer *writer, const char *name, s32 pid, s64 tid, u64 start,
				u64 end)
{
	writer__begin_event(writer, 'X', name, pid, tid);
	put_microseconds(writer->out, ",\"ts\":", start);
	put_microseconds(writer->out, ",\"dur\":", end > start ? end - start : 0);
}

/* Begins and ends come in order, which tells the nesting even of frames that last equally long. */
static void writer__put_edge(struct trace_writer *writer, const struct track *track, char phase, u32 path,
			     u64 time)
{
	writer__begin_event(writer, phase, paths__function(&writer->paths, path)->name, track->pid,
			    track__id(track));
	put_microseconds(writer->out, ",\"ts\":", time);
	writer__end_event(writer, NULL, NULL);
}

static void writer__close_frames(struct trace_writer *writer, struct track *track, size_t nr_kept)
{
	for (; track->open_paths.nr > nr_kept; track->open_paths.nr--)
		writer__put_edge(writer, track, 'E', vec__last(&track->open_paths), track->end);
}

/*
 * A sample stands for the time just before it. The frames that it shares with the last one go on. The
 * others begin a nanosecond after the old ones end, since speedscope misorders a tie.
 */
static void writer__put_stack(struct trace_writer *writer, const struct resolved_sample *resolved,
			      u64 duration)
{
	const struct sample *sample = resolved->sample;
	struct track *track =
		writer__track(writer, sample->pid, sample->tid, TRACK_STACKS, resolved->task->comm);
	u64 start = max(sample->time - min(duration, sample->time), track->end);
	size_t nr_shared = 0;

	prefix_tree__path(&writer->paths.tree, paths__of_stack(&writer->paths, resolved->stack),
			  &writer->nodes);
	if (start - track->end <= min(duration / 2, NSEC_PER_MSEC)) {
		start = track->end;
		while (nr_shared < min(track->open_paths.nr, writer->nodes.nr) &&
		       track->open_paths.at[nr_shared] == writer->nodes.at[nr_shared])
			nr_shared++;
	}
	writer__close_frames(writer, track, nr_shared);
	for (size_t depth = nr_shared; depth < writer->nodes.nr; depth++) {
		vec__push(&track->open_paths, writer->nodes.at[depth]);
		writer__put_edge(writer, track, 'B', writer->nodes.at[depth], start + 1);
	}
	track->end = max(sample->time, start + 2);
}

/* `result` is NULL for a call that did not return. */
static void writer__end_call(struct trace_writer *writer, struct track *track, u64 time, const char *result)
{
	const struct syscall_abi *abi = arch__syscall_abi(writer->conversion->session->arch);
	const char *name =
		abi && (u64)track->call_number < abi->nr_names ? abi->names[track->call_number] : NULL;
	char *unknown __free = name ? NULL : xasprintf("syscall_%" PRId64, track->call_number);

	if (!track->call_start)
		return;
	writer__begin_slice(writer, name ?: unknown, track->pid, track__id(track), track->call_start, time);
	writer__end_event(writer, result ? "result" : NULL, result);
	track->call_start = 0;
}

static bool writer__put_call(struct trace_writer *writer, struct track *track, const struct sample *sample)
{
	const struct evsel *evsel = sample->evsel;
	const struct tep_format_field *number =
		evsel__field(evsel, "id") ?: evsel__field(evsel, "__syscall_nr");
	bool is_exit = strstr(evsel->name, "syscalls:sys_exit");

	if (!number || (!is_exit && !strstr(evsel->name, "syscalls:sys_enter")))
		return false;

	if (is_exit) {
		char *result __free =
			xasprintf("%" PRId64, (s64)sample__field_number(sample, evsel__field(evsel, "ret")));

		writer__end_call(writer, track, sample->time, result);
	} else if (track->call_start != sample->time) {
		writer__end_call(writer, track, track->call_start, NULL);
		track->call_start = sample->time;
		track->call_number = (s64)sample__field_number(sample, number);
	}
	return true;
}

static void writer__take(void *state, const struct resolved_sample *resolved, u64 weight __maybe_unused)
{
	const struct sample *sample = resolved->sample;
	struct trace_writer *writer = state;
	u64 duration = writer->conversion->duration;
	struct track *track;

	if (duration) {
		writer__put_stack(writer, resolved, duration);
		return;
	}

	/* The scheduler's events are shown as the states that they lead to. */
	if (writer->conversion->companion && text__starts_with(sample->evsel->name, "sched:") &&
	    !text__starts_with(sample->evsel->name, "sched:sched_process_"))
		return;

	track = writer__track(writer, sample->pid, sample->tid, TRACK_EVENTS, resolved->task->comm);
	if (writer__put_call(writer, track, sample))
		return;

	writer->text.len = 0;
	if (sample->evsel->format)
		sample__print_tracepoint(sample, &writer->text);
	else
		outbuf__puts(&writer->text,
			     paths__function(&writer->paths, paths__of_stack(&writer->paths, resolved->stack))
				     ->name);
	writer__begin_event(writer, 'i', sample->evsel->name, track->pid, track__id(track));
	put_microseconds(writer->out, ",\"s\":\"t\",\"ts\":", sample->time);
	writer__end_event(writer, sample->evsel->format ? "fields" : "in", outbuf__str(&writer->text));
}

static void writer__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	static const char *const phases[] = {
		[SCHED_RUNNING] = "running", [SCHED_WAITING] = "runnable", [SCHED_SLEEPING] = "sleeping"
	};
	struct trace_writer *writer = container_of(consumer, struct trace_writer, consumer);
	const struct sched_task *task = interval->task;
	const struct track *track;

	if (sched_task__is_idle(task) || interval->phase == SCHED_UNKNOWN ||
	    filter__hides_thread(&writer->conversion->config->hist.filter, task->comm, task->pid, task->tid))
		return;

	track = writer__track(writer, task->pid < 0 ? task->tid : task->pid, task->tid, TRACK_STATES,
			      task->comm);
	writer__begin_slice(writer, phases[interval->phase], track->pid, track__id(track), interval->start,
			    interval->end);
	writer__end_event(writer, interval->is_guessed ? "note" : NULL, "guessed: events are missing");

	if (interval->phase == SCHED_RUNNING && interval->cpu >= 0) {
		char *tid __free = xasprintf("%d", task->tid);

		*vec__slot(&writer->has_cpu, interval->cpu) = true;
		writer__begin_slice(writer, task->comm, CPUS_PID, FIRST_CPU_TID + interval->cpu,
				    interval->start, interval->end);
		writer__end_event(writer, "tid", tid);
	}
}

static void writer__put_name(struct trace_writer *writer, const char *what, s32 pid, s64 tid,
			     const char *name)
{
	writer__begin_event(writer, 'M', what, pid, tid);
	writer__end_event(writer, "name", name);
}

static void writer__finish_tracks(struct trace_writer *writer)
{
	static const char *const suffixes[] = {
		[TRACK_EVENTS] = "", [TRACK_STATES] = " (state)", [TRACK_STACKS] = " (stacks)"
	};

	vec__for_each(track, &writer->tracks) {
		char *name __free = xasprintf("%s %d%s", track->comm, track->tid, suffixes[track->kind]);

		writer__close_frames(writer, track, 0);
		writer__end_call(writer, track, track->call_start, NULL);
		writer__put_name(writer, "thread_name", track->pid, track__id(track), name);
		if (track->pid == track->tid)
			writer__put_name(writer, "process_name", track->pid, track__id(track), track->comm);
	}
	for (size_t cpu = 0; cpu < writer->has_cpu.nr; cpu++) {
		char *name __free = xasprintf("CPU %zu", cpu);

		if (!writer->has_cpu.at[cpu])
			continue;
		writer__put_name(writer, "thread_name", CPUS_PID, FIRST_CPU_TID + (s64)cpu, name);
		writer__put_name(writer, "process_name", CPUS_PID, FIRST_CPU_TID + (s64)cpu, "CPUs");
	}
}

static struct error *trace_events__write(struct conversion *conversion)
{
	struct trace_writer writer __cleanup(trace_writer__exit) = {
		.conversion = conversion,
		.out = conversion->out,
		.track_keys.width = 3,
		.paths.conversion = conversion,
		.consumer.interval = writer__on_interval,
	};
	const struct session_config *input = conversion->session->config;

	/*
	 * The model needs every event; where --time, --cpu or -e drops some, the rest are shown as they are.
	 */
	if (!input->time && !input->cpus && !conversion->event &&
	    !error__discard(sched_model__init(&writer.model, conversion->session)))
		conversion->companion = sched_model__start(&writer.model, &writer.consumer);
	conversion->tool.keeps_exited_names = true;
	conversion->times_samples = true;

	outbuf__puts(writer.out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
	TRY(conversion__run(conversion, writer__take, &writer));
	if (conversion->companion)
		sched_model__finish(&writer.model);
	writer__finish_tracks(&writer);
	outbuf__puts(writer.out, "\n]}\n");
	return NULL;
}

const struct export_format trace_format = { .title = "trace events",
					    .takes_every_event = true,
					    .write = trace_events__write };
