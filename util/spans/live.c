// SPDX-License-Identifier: GPL-2.0
#include "util/spans/live.h"

#include <unistd.h>

#include "lib/clock.h"
#include "util/record/priority.h"
#include "util/trace/live.h"

#define ROUND_MS 20
#define MAX_BACKLOG (256 * MB)
#define MAX_FRAMES 128

/* All the rings together, for root. Events come in bursts, and each may have a stack dump. */
#define RINGS_SIZE (64 * MB)
#define MIN_RING_SIZE (4 * MB)

static size_t usual_ring_size(void)
{
	size_t size = RINGS_SIZE / 2;

	while (size > MIN_RING_SIZE && size * sysconf(_SC_NPROCESSORS_ONLN) > RINGS_SIZE)
		size /= 2;
	return geteuid() ? 0 : size;
}

struct error *live_run__open(struct live_run *run, const struct session_config *config, struct log *log)
{
	run->config.is_shown_live = true;
	run->config.ring_size = run->config.ring_size ?: usual_ring_size();
	TRY(capture__open(&run->capture, &run->config, log));
	TRY(capture__load_formats(&run->capture, &run->formats));
	return session__new_live(config, run->capture.evlist, log, &run->session);
}

static struct error *live_run__feed(struct record_sink *sink, const struct record_span *span)
{
	struct record rec;

	for (struct record_span rest = *span; record_span__next(&rest, &rec);)
		TRY(session__feed(container_of(sink, struct live_run, feeder)->session, &rec));
	return NULL;
}

/* While the backlog is full the rings overflow, which the kernel counts, and marks in them. */
static struct error *live_run__capture(struct live_run *run)
{
	struct capture *capture = &run->capture;

	TRY(backlog__start(&run->backlog, &run->feeder));
	TRY(capture__start(capture, &run->backlog.sink));
	while (!capture->has_ended) {
		TRY(backlog__shrink_to(&run->backlog, MAX_BACKLOG));
		TRY(capture__step(capture, NULL, 0, ROUND_MS));
	}
	run->duration = clock__now() - capture->start_time;
	TRY(capture__stop(capture));
	return backlog__shrink_to(&run->backlog, 0);
}

struct error *live_run__follow(struct live_run *run, struct tool *tool)
{
	struct backlog_config backlog = capture__backlog_config(&run->capture);
	struct error *err;

	priority__take_lead();
	run->feeder.deliver_span = live_run__feed;
	TRY(session__begin(run->session, tool));
	backlog__init(&run->backlog, &backlog);
	err = live_run__capture(run);
	backlog__exit(&run->backlog);
	err = err ?: session__end(run->session);
	session__stop(run->session);
	return err;
}

int live_run__finish(struct live_run *run)
{
	workload__finish(&run->capture.workload, &run->capture.signals);
	return run->capture.workload.was_dismissed ? 0 : run->capture.workload.exit_status;
}

void live_run__exit(struct live_run *run)
{
	session__put(run->session);
	capture__exit(&run->capture);
	capture_config__exit(&run->config);
	tracepoints__delete(run->formats);
}

struct error *live_run__new_unwinder(struct live_run *run, struct unwinder **unwinder)
{
	if (!run->session->arch)
		return error__new("stacks cannot be unwound on this architecture");
	return unwinder__new(UNWIND_LIBDW, run->session->arch, &run->session->frames, NULL, unwinder);
}

u32 live_run__unwind(struct live_run *run, struct unwinder *unwinder, const struct sample *sample,
		     const struct task_view *task)
{
	struct frames *frames = &run->session->frames;
	u32_vec ids __cleanup(vec__exit) = {};

	for (u32 i = 0; i < sample->callchain.nr; i++) {
		u64 address = load_u64(sample->callchain.data, i);

		if (address == PERF_CONTEXT_USER)
			break;
		if (address < PERF_CONTEXT_MAX)
			vec__push(&ids,
				  frames__intern(frames, task->kernel_maps, address, PERF_RECORD_MISC_KERNEL,
						 ids.nr ? FRAME_RETURN : FRAME_EXACT));
	}
	if (sample->user_regs.values.nr)
		unwinder__walk(unwinder, sample, task->maps, MAX_FRAMES, &ids);
	return frames__intern_stack(frames, ids.at, ids.nr);
}
