// SPDX-License-Identifier: GPL-2.0
#include "util/record/drainers.h"

#include <errno.h>
#include <sched.h>
#include <sys/eventfd.h>

#include "lib/file.h"
#include "util/record/priority.h"

#define STACK_SIZE (256 * KB)

/* In all backlogs together. Past its share, a drainer leaves its rings to overflow until it is asked. */
#define MAX_UNCOLLECTED (256 * MB)

struct drainer {
	struct drainers *set;
	u32 number; /* by which the rings know it */
	struct job job;
	int wake_fd;
	struct backlog backlog;
	bool is_asked; /* under the set's lock */
};

static struct error *drainer__drain(struct drainer *drainer)
{
	u64 drained = 0;
	struct error *err =
		rings__drain(drainer->set->rings, drainer->number, &drainer->backlog.sink, &drained);

	backlog__post(&drainer->backlog);
	return err;
}

/* Waits for a reason, and makes one pass. Returns false when the thread is to end. */
static bool drainer__step(struct drainer *drainer)
{
	struct drainers *set = drainer->set;
	struct pollfd wake = { .fd = drainer->wake_fd, .events = POLLIN };
	struct error *err = rings__wait(set->rings, drainer->number, &wake, 1, -1);
	bool is_asked, is_stopping;
	eventfd_t ignored;

	if (wake.revents)
		eventfd_read(drainer->wake_fd, &ignored);
	pthread_mutex_lock(&set->lock);
	is_asked = drainer->is_asked;
	is_stopping = set->is_stopping;
	pthread_mutex_unlock(&set->lock);

	if (!is_stopping && (is_asked || drainer->backlog.size < MAX_UNCOLLECTED / set->all.nr))
		err = error__first(err, drainer__drain(drainer));

	pthread_mutex_lock(&set->lock);
	set->failure = error__first(set->failure, err);
	if (is_asked) {
		drainer->is_asked = false;
		if (!--set->nr_asked)
			pthread_cond_signal(&set->all_passed);
	} else if (!drainer->is_asked) {
		eventfd_write(set->news_fd, 1);
	}
	pthread_mutex_unlock(&set->lock);
	return !is_stopping;
}

static void drainer__run(void *context)
{
	struct drainer *drainer = context;

	/* The capture's thread asks for the same, and tells the user if it is refused. */
	error__discard(priority__raise(drainer->set->realtime_priority));
	while (drainer__step(drainer))
		;
}

static struct error *drainer__pin(struct drainer *drainer, const struct cpu_map *cpus)
{
	struct outbuf list __outbuf = {};
	int errnum = cpu_map__bind(cpus, drainer->job.thread);

	if (!errnum)
		return NULL;
	cpu_map__print(cpus, &list);
	return error__from_errno(errnum, "a thread of --threads cannot be kept to the CPUs %s",
				 outbuf__str(&list));
}

static struct error *drainer__start(struct drainer *drainer, const struct drainer_layout *layout,
				    struct log *log)
{
	const struct cpu_map *affinity = &layout->all.at[drainer->number - 1].affinity;

	drainer->wake_fd = eventfd(0, EFD_CLOEXEC);
	if (drainer->wake_fd < 0)
		return error__from_errno(errno, "cannot make an eventfd");
	TRY(job__spawn(&drainer->job, drainer__run, drainer,
		       &(struct job_options){ .stack_size = STACK_SIZE }));

	/* A cpuset may keep us from CPUs that we watch. The rings are drained all the same. */
	if (cpu_map__nr(affinity))
		log__error(log, layout->is_users_list ? LOG_LEVEL_WARNING : LOG_LEVEL_DEBUG,
			   drainer__pin(drainer, affinity));
	return NULL;
}

struct error *drainers__start(struct drainers *drainers, const struct drainers_config *config,
			      struct rings *rings, struct log *log)
{
	*drainers = (struct drainers){ .rings = rings,
				       .realtime_priority = config->realtime_priority,
				       .lock = PTHREAD_MUTEX_INITIALIZER,
				       .all_passed = PTHREAD_COND_INITIALIZER };
	vec__for_each(cpus, &config->layout->all) {
		u32 number = cpus - config->layout->all.at + 1;
		struct drainer *drainer;

		if (!rings__hand_over(rings, &cpus->drained, number))
			continue;
		drainer = xnew(struct drainer);
		*drainer = (struct drainer){ .set = drainers, .number = number, .wake_fd = -1 };
		backlog__init(&drainer->backlog, &config->backlog);
		vec__push(&drainers->all, drainer);
	}
	if (!drainers->all.nr)
		return NULL;

	log__debug(log, "threads that drain the rings: %zu", drainers->all.nr);
	drainers->news_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (drainers->news_fd < 0)
		return error__from_errno(errno, "cannot make an eventfd");
	vec__for_each(drainer, &drainers->all)
		TRY(drainer__start(*drainer, config->layout, log));
	return NULL;
}

static void drainers__wake(const struct drainers *drainers)
{
	vec__for_each(drainer, &drainers->all)
		eventfd_write((*drainer)->wake_fd, 1);
}

void drainers__exit(struct drainers *drainers)
{
	if (!drainers->all.nr)
		return;
	pthread_mutex_lock(&drainers->lock);
	drainers->is_stopping = true;
	pthread_mutex_unlock(&drainers->lock);
	drainers__wake(drainers);
	vec__for_each(drainer, &drainers->all) {
		job__wait(&(*drainer)->job);
		closep(&(*drainer)->wake_fd);
		backlog__exit(&(*drainer)->backlog);
		free(*drainer);
	}
	vec__exit(&drainers->all);
	closep(&drainers->news_fd);
	error__delete(take(drainers->failure));
}

struct pollfd drainers__pollfd(const struct drainers *drainers)
{
	return (struct pollfd){ .fd = drainers->all.nr ? drainers->news_fd : -1, .events = POLLIN };
}

/* Returns once each drainer has made a pass that began after the call. */
static struct error *drainers__make_pass(struct drainers *drainers)
{
	struct error *err;
	eventfd_t ignored;

	pthread_mutex_lock(&drainers->lock);
	eventfd_read(drainers->news_fd, &ignored);
	vec__for_each(drainer, &drainers->all)
		(*drainer)->is_asked = true;
	drainers->nr_asked = drainers->all.nr;
	pthread_mutex_unlock(&drainers->lock);

	drainers__wake(drainers);

	pthread_mutex_lock(&drainers->lock);
	while (drainers->nr_asked)
		pthread_cond_wait(&drainers->all_passed, &drainers->lock);
	err = take(drainers->failure);
	pthread_mutex_unlock(&drainers->lock);
	return err;
}

struct error *drainers__collect(struct drainers *drainers, struct record_sink *sink, u64 *drained)
{
	if (!drainers->all.nr)
		return NULL;
	TRY(drainers__make_pass(drainers));
	vec__for_each(drainer, &drainers->all) {
		*drained += (*drainer)->backlog.size;
		TRY(backlog__consume(&(*drainer)->backlog, sink));
	}
	return NULL;
}
