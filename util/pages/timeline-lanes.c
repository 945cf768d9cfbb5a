// SPDX-License-Identifier: GPL-2.0
#include "util/pages/timeline-lanes.h"

/* A waker chooses its task's CPU within this time. */
#define MAX_PLACEMENT_NSEC (50 * NSEC_PER_USEC)

/* Drops the events that no interval in the window can have. */
#define drop_before(events, limit)                             \
	do {                                                   \
		size_t nr_ = 0;                                \
		vec__for_each(event_, events) {                \
			if (event_->time >= (limit))           \
				(events)->at[nr_++] = *event_; \
		}                                              \
		(events)->nr = nr_;                            \
	} while (0)

void timeline__exit(struct timeline *timeline)
{
	vec__for_each(lane, &timeline->tasks) {
		vec__exit(&lane->intervals);
		vec__exit(&lane->wakeups);
		vec__exit(&lane->migrations);
	}
	vec__for_each(lane, &timeline->cpus)
		vec__exit(&lane->gaps);
	vec__exit(&timeline->tasks);
	vec__exit(&timeline->cpus);
}

static bool timeline__overlaps(const struct timeline *timeline, u64 start, u64 end)
{
	return max(start, timeline->window.first) < min(end, timeline->window.last);
}

/* It is known what the CPU did between these times. */
static void timeline__cover(struct timeline *timeline, s32 cpu, u64 start, u64 end)
{
	struct cpu_lane *lane = vec__slot(&timeline->cpus, cpu);
	u64 gap_start = lane->known_until ?: timeline->model->first_time;

	if (timeline__overlaps(timeline, gap_start, start))
		vec__push(&lane->gaps, (struct lane_interval){ gap_start, start, SCHED_UNKNOWN, 0, cpu });
	lane->known_until = end;
}

static void timeline__on_interval(struct sched_consumer *consumer, const struct sched_interval *interval)
{
	struct timeline *timeline = container_of(consumer, struct timeline, consumer);
	struct task_lane *lane = vec__slot(&timeline->tasks, interval->task->index);
	bool was_preempted = interval->phase == SCHED_WAITING && interval->cause == SCHED_CAUSE_PREEMPTION;
	u8 flags = (interval->is_guessed ? INTERVAL_GUESSED : 0) | (interval->is_cut ? INTERVAL_CUT : 0) |
		   (was_preempted ? INTERVAL_PREEMPTED : 0);

	if (interval->phase == SCHED_RUNNING)
		timeline__cover(timeline, interval->cpu, interval->start, interval->end);
	if (interval->end <= timeline->window.first) {
		drop_before(&lane->wakeups, interval->end);
		drop_before(&lane->migrations, interval->end);
	}
	if (!timeline__overlaps(timeline, interval->start, interval->end) ||
	    sched_task__is_idle(interval->task))
		return;
	vec__push(&lane->intervals,
		  (struct lane_interval){ interval->start, interval->end, interval->phase, flags,
					  interval->phase == SCHED_SLEEPING ? interval->state :
									      interval->cpu });
	timeline->nr_intervals++;
}

/* Whether the interval that the task is in began before the end of the window. */
static bool timeline__still_follows(const struct timeline *timeline, const struct sched_task *task, u64 time)
{
	return (task->since ?: time) <= timeline->window.last;
}

static void timeline__on_wakeup(struct sched_consumer *consumer, const struct sched_wakeup *wakeup)
{
	struct timeline *timeline = container_of(consumer, struct timeline, consumer);
	struct task_lane *lane = vec__slot(&timeline->tasks, wakeup->task->index);

	if (timeline__still_follows(timeline, wakeup->task, wakeup->at.time))
		vec__push(&lane->wakeups,
			  (struct lane_wakeup){ wakeup->at.time, wakeup->waker, wakeup->at.cpu });
}

static void timeline__on_migration(struct sched_consumer *consumer, const struct sched_migration *migration)
{
	struct timeline *timeline = container_of(consumer, struct timeline, consumer);
	struct task_lane *lane = vec__slot(&timeline->tasks, migration->task->index);
	const struct lane_wakeup *wakeup = lane->wakeups.nr ? &vec__last(&lane->wakeups) : NULL;
	u64 time = migration->at.time;

	if (timeline__still_follows(timeline, migration->task, time))
		vec__push(&lane->migrations,
			  (struct lane_migration){ time, migration->from_cpu, migration->to_cpu,
						   wakeup && wakeup->cpu == migration->at.cpu &&
							   time - wakeup->time < MAX_PLACEMENT_NSEC });
}

struct error *timeline__collect(struct timeline *timeline, struct sched_model *model, const char *time)
{
	timeline->model = model;
	timeline->consumer = (struct sched_consumer){ .interval = timeline__on_interval,
						      .wakeup = timeline__on_wakeup,
						      .migration = timeline__on_migration };
	TRY(sched_model__parse_window(model, time, &timeline->window));
	TRY(sched_model__run(model, &timeline->consumer));
	if (!timeline->nr_intervals)
		return error__new("%s has no scheduling to draw%s", reader__name(model->session->reader),
				  time ? " in the chosen time" : "");

	timeline->start = max(model->first_time, timeline->window.first);
	timeline->end = min(model->now, timeline->window.last);
	for (u32 cpu = 0; cpu < sched_model__nr_cpus(model); cpu++)
		timeline__cover(timeline, (s32)cpu, model->now, model->now);
	return NULL;
}
