// SPDX-License-Identifier: GPL-2.0
#include "util/stat/counting.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/clock.h"
#include "util/event/system.h"
#include "util/stat/counting-events.h"

/* How often to look whether tasks that are not our children have exited. */
#define EXIT_CHECK_NSEC (50 * NSEC_PER_MSEC)
#define NEVER UINT64_MAX

/* Groups take turns on the counters every few milliseconds, so in this long each should have had one. */
#define LONGEST_TURN_NSEC (100 * NSEC_PER_MSEC)

/*
 * The time that a task takes to exit is never counted, and has no bound. It is system time, except that a
 * task which no tick has hit is all put down as user time. Each exit is among the voluntary switches.
 */
#define UNCOUNTED_FACTOR 2
#define UNCOUNTED_NSEC (20 * NSEC_PER_MSEC)
#define UNCOUNTED_NSEC_PER_SWITCH NSEC_PER_MSEC

struct error *counting__init(struct counting *self, struct counting_config *config, struct log *log)
{
	*self = (struct counting){ .config = config, .log = log };
	if (config->control)
		TRY(error__prefix(control__open(&self->control, config->control), "--control"));
	return signals__init(&self->signals);
}

static void counting__toggle(struct counting *self, bool enabled)
{
	counting__set_enabled(self, enabled);
	self->config->listener->toggled(self->config->listener, enabled);
}

static void counting__obey(struct counting *self)
{
	struct counting_config *config = self->config;
	struct control_command command;

	control__receive(&self->control);
	while (control__next(&self->control, &command, self->log)) {
		bool toggles = command.verb == CONTROL_ENABLE || command.verb == CONTROL_DISABLE;

		if (toggles && *command.operand) {
			evlist__set_enabled(&self->presence, true);
			control_command__toggle_event(&command, &config->evlist, self->log);
		} else if (toggles) {
			counting__toggle(self, command.verb == CONTROL_ENABLE);
		} else if (command.verb == CONTROL_EVLIST) {
			config->listener->list_events(config->listener, &config->evlist, command.operand);
		}
		self->was_interrupted |= command.verb == CONTROL_STOP;
		control__acknowledge(&self->control);
	}
}

/* Returns whether the workload has ended, or a signal or `stop` has come, before the deadline. */
static bool counting__sleep(struct counting *self, struct workload *workload, u64 deadline)
{
	bool is_counting = workload == &self->workload;
	const struct target *target = &self->config->target;
	struct received_signal received;

	for (;;) {
		struct pollfd wakeups[] = { { .fd = self->signals.fd, .events = POLLIN },
					    control__pollfd(&self->control) };
		u64 now = clock__now(), nsec = deadline - now;

		if (signals__next(&self->signals, &received)) {
			workload__forward(workload, &received);
			self->was_interrupted = true;
			return true;
		}
		if (self->was_interrupted || workload__has_ended(workload) ||
		    (is_counting && target__has_exited(target, &self->scope)))
			return true;
		if (now >= deadline)
			return false;
		if (target__has_tasks(target))
			nsec = min(nsec, EXIT_CHECK_NSEC);
		ppoll(wakeups, is_counting ? 2 : 1,
		      &(struct timespec){ (time_t)(nsec / NSEC_PER_SEC), (long)(nsec % NSEC_PER_SEC) }, NULL);
		if (wakeups[1].revents)
			counting__obey(self);
	}
}

static struct error *counting__run_hook(struct counting *self, const char *option, const char *command)
{
	char *const argv[] = { (char *)"/bin/sh", (char *)"-c", (char *)command, NULL };
	struct workload hook __cleanup(workload__exit) = {};

	if (!command || self->was_interrupted)
		return NULL;
	TRY(workload__fork(&hook, argv, &self->signals, self->config->stdout_is_taken));
	TRY(workload__start(&hook));
	counting__sleep(self, &hook, NEVER);
	workload__finish(&hook, &self->signals);
	return hook.exit_status ?
		       error__new("the command of %s ended with status %d", option, hook.exit_status) :
		       NULL;
}

static void counting__close(struct counting *self)
{
	if (self->config)
		counting__close_events(self);
	workload__finish(&self->workload, &self->signals);
	workload__exit(&self->workload);
	event_scope__exit(&self->scope);
	count_set__exit(&self->counts);
}

static struct error *counting__resolve(struct counting *self)
{
	const struct target *target = &self->config->target;
	struct event_scope *scope = &self->scope;

	TRY(target__resolve(target, self->workload.pid, scope));
	if (!self->config->stderr_is_taken)
		target__mention_descendants(target, scope, self->log);
	if (self->config->by_thread && thread_map__is_any(&scope->threads)) {
		thread_map__exit(&scope->threads);
		scope->threads = (struct thread_map){};
		thread_map__add_user(&scope->threads, USER_ANY);
		scope->skip_refused = true;
	}

	/* One counter can follow a task from CPU to CPU. */
	if (!target->cpus && !thread_map__is_any(&scope->threads)) {
		scope->cpus.cpus.nr = 0;
		cpu_map__add(&scope->cpus, CPU_ANY);
	}
	return NULL;
}

struct error *counting__open(struct counting *self)
{
	struct counting_config *config = self->config;

	/* What is worth saying about the events has been said in the first run. */
	struct log *log = self->has_ended ? NULL : self->log;

	counting__close(self);
	*self = (struct counting){
		.config = config, .log = log, .signals = self->signals, .control = self->control
	};
	TRY(counting__run_hook(self, "--pre", config->before));
	if (config->syncs)
		sync();
	if (config->command[0])
		TRY(workload__fork(&self->workload, config->command, &self->signals,
				   config->stdout_is_taken));
	TRY(counting__resolve(self));
	return counting__open_events(self);
}

static u64 timeval__nsec(struct timeval time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_usec * NSEC_PER_USEC;
}

/* What the children that have ended have used, in all. */
static struct children_usage children_usage__get(void)
{
	struct rusage usage = {};

	getrusage(RUSAGE_CHILDREN, &usage);
	return (struct children_usage){ timeval__nsec(usage.ru_utime), timeval__nsec(usage.ru_stime),
					usage.ru_nvcsw };
}

struct error *counting__start(struct counting *self)
{
	int delay_ms = self->config->delay_ms;

	self->usage_before = children_usage__get();
	if (delay_ms)
		counting__toggle(self, false);
	else
		counting__set_enabled(self, true);
	if (delay_ms > 0) {
		TRY(workload__start(&self->workload));
		self->has_ended =
			counting__sleep(self, &self->workload, clock__now() + delay_ms * NSEC_PER_MSEC);
		if (!self->has_ended)
			counting__toggle(self, true);
	}
	self->start_time = clock__now();
	return workload__start(&self->workload);
}

static void counting__end_command(struct counting *self)
{
	struct count_set *counts = &self->counts;
	struct children_usage usage;

	workload__finish(&self->workload, &self->signals);
	usage = children_usage__get();
	counts->user_time = usage.user_time - self->usage_before.user_time;
	counts->system_time = usage.system_time - self->usage_before.system_time;
	counts->has_command_times = target__is_command(&self->config->target);
}

/* The kernel detaches counters without a word, but the command's CPU time gives it away. */
static void counting__check_coverage(struct counting *self)
{
	const struct counting_config *config = self->config;
	u64 nr_switches = children_usage__get().nr_switches - self->usage_before.nr_switches;
	u64 slack = UNCOUNTED_NSEC + nr_switches * UNCOUNTED_NSEC_PER_SWITCH;
	u64 used = self->counts.user_time + self->counts.system_time, covered = 0;

	if (!self->counts.has_command_times || config->delay_ms || config->control)
		return;
	evlist__for_each(evsel, &config->evlist) {
		u64 enabled = 0;

		if (!evsel->fds.nr || !evsel->attr.inherit || evsel->request.has_cpus)
			continue;
		vec__for_each(slot, &count_set__event(&self->counts, evsel)->slots)
			enabled += slot->count.enabled;
		covered = max(covered, enabled);
	}
	if (covered && self->counts.user_time > UNCOUNTED_FACTOR * covered + slack)
		log__error(
			self->log, LOG_LEVEL_WARNING,
			error__hint(
				error__new("the counts cover only %.2f of the command's %.2f ms of CPU time",
					   (double)covered / NSEC_PER_MSEC, (double)used / NSEC_PER_MSEC),
				DETACHMENT_HINT));
}

/* The kernel accepts a group that would fill every counter, and then never finds them all free. */
static void counting__check_groups(struct counting *self)
{
	evlist__for_each(evsel, &self->config->evlist) {
		struct count total = {};

		if (evsel->nr_members < 2)
			continue;
		vec__for_each(slot, &count_set__event(&self->counts, evsel)->slots)
			count__add(&total, &slot->count);
		if (total.running || total.enabled < LONGEST_TURN_NSEC)
			continue;
		log__error(
			self->log, LOG_LEVEL_WARNING,
			error__hint(
				error__new("the group of %s never got its counters", evsel->name), "%s",
				sysctl__kernel("nmi_watchdog", 0) ?
					"The NMI watchdog holds one. Make the group smaller, or have root run: sysctl kernel.nmi_watchdog=0" :
					"Another program may hold some. Make the group smaller."));
	}
}

struct error *counting__wait(struct counting *self)
{
	const struct counting_config *config = self->config;
	u64 interval = config->interval_ms * NSEC_PER_MSEC, elapsed = clock__now() - self->start_time;
	u64 end = config->timeout_ms ? self->start_time + config->timeout_ms * NSEC_PER_MSEC : NEVER;

	/* Intervals keep to a grid, so they do not drift. One that we have slept through joins the next. */
	u64 next = interval ? self->start_time + (elapsed / interval + 1) * interval : NEVER;
	bool saw_whole_command;

	self->has_ended = self->has_ended || counting__sleep(self, &self->workload, min(next, end)) ||
			  end <= next || ++self->nr_intervals == config->nr_intervals;
	self->counts.elapsed = clock__now() - self->start_time;
	saw_whole_command = self->workload.state == WORKLOAD_ENDED;
	if (self->has_ended) {
		counting__set_enabled(self, false);
		counting__end_command(self);
	}
	TRY(counting__read_events(self));
	if (saw_whole_command)
		counting__check_coverage(self);
	if (self->has_ended)
		counting__check_groups(self);
	if (self->has_ended && !config->target.cpus)
		event_scope__check_new_cpus(&self->scope, self->log);
	return NULL;
}

struct error *counting__follow_up(struct counting *self)
{
	return counting__run_hook(self, "--post", self->config->after);
}

void counting__exit(struct counting *self)
{
	counting__close(self);
	control__exit(&self->control);
	signals__exit(&self->signals);
}
