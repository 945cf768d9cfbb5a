// SPDX-License-Identifier: GPL-2.0
/* The system calls of a simulated machine, which take the place of the C library's. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim.h"

#define MAX_FDS 32768
#define MAX_RINGS 2048
#define SYSCTL_FOLDER "/proc/sys/kernel/"
#define AUX_SAMPLE_SIZE_OFFSET 112

/* The C library's function, or a sanitizer's. */
#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

/* By descriptor. An entry outlives its event: see event_of(). */
static struct sim_event events[MAX_FDS];
static int end_of_events;

static struct locked_ring {
	struct perf_event_mmap_page *control;
	int fd;
	long of_user, of_process; /* pages that count against each limit */
} rings[MAX_RINGS];

/* NULL if the descriptor is not an event's. */
static struct sim_event *event_of(int fd)
{
	int saved_errno = errno;
	uint64_t id = 0;

	if (fd < 0 || fd >= MAX_FDS || !events[fd].id)
		return NULL;
	REAL(ioctl)(fd, PERF_EVENT_IOC_ID, &id);
	errno = saved_errno;
	return id == events[fd].id ? &events[fd] : NULL;
}

static bool is_idle(const struct sim_event *event)
{
	return event->cpu >= NR_REAL_CPUS;
}

static void find_group(int leader_fd, struct sim_group *group)
{
	const struct sim_event *leader = event_of(leader_fd);

	if (!leader)
		return;
	group->events[group->nr++] = leader;
	for (int fd = 0; fd < end_of_events && group->nr < MAX_GROUP_SIZE - 1; fd++) {
		if (events[fd].leader_id == leader->id && event_of(fd))
			group->events[group->nr++] = &events[fd];
	}
}

static void log_call(const struct sim_event *event, const struct perf_event_attr *asked,
		     const struct sim_group *group, int errnum, const char *source)
{
	const struct perf_event_attr *attr = &event->attr;
	int fd = sim_sysfs__open("opens", O_WRONLY | O_APPEND);
	char rate[32] = "counting";

	/* The program may have run out of descriptors. */
	if (fd < 0)
		return;
	if (attr->sample_period)
		snprintf(rate, sizeof(rate), "%s=%llu", attr->freq ? "freq" : "period",
			 attr->sample_period + 0ULL);
	dprintf(fd, "%s cpu=%d %s %u:%#llx%s%s%.*s %s%s%s", errnum ? "refused" : "opened", event->cpu,
		errnum ? "-" : event->pmu->name, asked->type, asked->config + 0ULL,
		attr->exclude_kernel || attr->precise_ip ? ":" : "", attr->exclude_kernel ? "u" : "",
		(int)attr->precise_ip, "ppp", rate, event->pid < 0 ? " all-tasks" : "",
		group->nr ? " member" : "");
	if (attr->sample_type & PERF_SAMPLE_STACK_USER)
		dprintf(fd, " dump=%u", attr->sample_stack_user);
	dprintf(fd, errnum ? " (%s, %s)\n" : "\n", strerror(errnum), source);
	close(fd);
}

/* The real event that stands behind a simulated one. */
static int open_backing(const struct sim_event *event, pid_t pid, int group_fd, unsigned long flags)
{
	struct perf_event_attr attr = event->attr;
	bool is_silent = is_idle(event) || event->pmu->driver == DRIVER_INTEL_PT;

	attr.size = sizeof(attr);
	if (sizeof(attr) > AUX_SAMPLE_SIZE_OFFSET)
		memset((char *)&attr + AUX_SAMPLE_SIZE_OFFSET, 0, sizeof(uint32_t));
	if (event->pmu->driver != DRIVER_SOFTWARE) {
		is_silent |= !!(attr.sample_type & PERF_SAMPLE_BRANCH_STACK);
		attr.sample_type &= ~PERF_SAMPLE_BRANCH_STACK;
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = event->pid < 0 ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_TASK_CLOCK;
		attr.config1 = attr.config2 = attr.precise_ip = 0;
	}
	if (is_silent) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_DUMMY;
	}

	/* No task ever runs on an idle CPU. Such an event has no real ring, so its records go nowhere. */
	if (is_idle(event) && event->pid >= 0)
		attr.enable_on_exec = 0;
	return (int)REAL(syscall)(SYS_perf_event_open, &attr, pid, is_idle(event) ? 0 : event->cpu, group_fd,
				  flags);
}

static int open_event(const struct perf_event_attr *asked, pid_t pid, int cpu, int group_fd,
		      unsigned long flags)
{
	struct sim_event event = { .pid = flags & PERF_FLAG_PID_CGROUP ? -1 : pid, .cpu = cpu };
	const char *source = "the real kernel";
	struct sim_group group = {};
	int fd = -1, errnum;

	/* The rules read the tree, for which they need a descriptor as much as the event does. */
	if (close(dup(STDERR_FILENO)))
		return errno = EMFILE, -1;
	memcpy(&event.attr, asked, asked->size < sizeof(event.attr) ? asked->size : sizeof(event.attr));
	find_group(group_fd, &group);
	errnum = sim_event__check(&event, asked, &group, &source);
	if (!errnum) {
		source = "the real kernel";
		fd = open_backing(&event, pid, group_fd, flags);
		errnum = fd < 0 ? errno : 0;
	}
	log_call(&event, asked, &group, errnum, source);
	if (fd >= 0 && fd < MAX_FDS) {
		REAL(ioctl)(fd, PERF_EVENT_IOC_ID, &event.id);
		event.leader_id = group.nr ? group.events[0]->id : 0;
		events[fd] = event;
		group.events[group.nr++] = &events[fd];
		for (size_t i = 0; i < group.nr && sim_group__starves(&group); i++)
			events[group.events[i] - events].is_starved = true;
		end_of_events = fd < end_of_events ? end_of_events : fd + 1;
	}
	errno = errnum;
	return fd;
}

long syscall(long number, ...)
{
	long args[6];
	va_list list;

	va_start(list, number);
	for (int i = 0; i < 6; i++)
		args[i] = va_arg(list, long);
	va_end(list);
	if (number == SYS_perf_event_open && sim_machine())
		return open_event((void *)args[0], (pid_t)args[1], (int)args[2], (int)args[3], args[4]);
	return REAL(syscall)(number, args[0], args[1], args[2], args[3], args[4], args[5]);
}

int ioctl(int fd, unsigned long request, ...)
{
	const struct sim_event *event = event_of(fd);
	va_list list;
	void *arg;

	va_start(list, request);
	arg = va_arg(list, void *);
	va_end(list);
	if (event && is_idle(event) && request != PERF_EVENT_IOC_ID &&
	    (event->pid >= 0 || (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE)))
		return 0;
	return REAL(ioctl)(fd, request, arg);
}

ssize_t read(int fd, void *buffer, size_t size)
{
	const uint64_t times = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	ssize_t length = REAL(read)(fd, buffer, size);
	const struct sim_event *event = event_of(fd);
	uint64_t *count = buffer; /* the value, the time enabled and the time running */

	if (length <= 0 || !event || (event->attr.read_format & times) != times)
		return length;
	if (event->is_starved && !(event->attr.read_format & PERF_FORMAT_GROUP))
		count[0] = count[2] = 0;
	if (event->pmu->driver != DRIVER_SOFTWARE)
		count[2] -= count[2] / 100 * sim_sysctl("percent_without_counter");
	return length;
}

/* Moves the count of pages that all of the user's programs have locked by as much of `change` as fits. */
static long charge_user(long change)
{
	long limit = sim_sysctl("perf_event_mlock_kb") * 1024 / getpagesize() * sim_nr_online_cpus();
	int fd = sim_sysfs__open("locked-pages", O_RDWR);
	long locked = 0;

	flock(fd, LOCK_EX);
	if (pread(fd, &locked, sizeof(locked), 0) != sizeof(locked))
		locked = 0;
	change = locked + change > limit ? limit - locked : change;
	locked += change;
	if (pwrite(fd, &locked, sizeof(locked), 0) != sizeof(locked))
		change = 0;
	close(fd);
	return change;
}

/* The user's allowance is drawn on first, and then the process's: perf_mmap() in kernel/events/core.c. */
static bool lock_pages(struct locked_ring *ring, size_t size)
{
	long of_process = 0;
	struct rlimit limit;

	ring->of_user = charge_user((long)size / getpagesize());
	ring->of_process = (long)size / getpagesize() - ring->of_user;
	for (size_t i = 0; i < MAX_RINGS; i++)
		of_process += rings[i].of_process;
	getrlimit(RLIMIT_MEMLOCK, &limit);
	return !geteuid() || sim_sysctl("perf_event_paranoid") < 0 ||
	       (rlim_t)of_process <= limit.rlim_cur / getpagesize();
}

static void unlock_pages(struct locked_ring *ring)
{
	charge_user(-ring->of_user);
	*ring = (struct locked_ring){};
}

static void *map_zeros(size_t size)
{
	return REAL(mmap64)(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *map_ring(size_t size, int access, int flags, int fd)
{
	struct locked_ring *ring = rings;
	void *control = MAP_FAILED;
	int errnum = EPERM;

	while (ring->control && ring < rings + MAX_RINGS - 1)
		ring++;
	if (lock_pages(ring, size)) {
		control = is_idle(&events[fd]) ? map_zeros(size) :
						 REAL(mmap64)(NULL, size, access, flags, fd, 0);
		errnum = errno;
	}
	ring->control = control;
	ring->fd = fd;
	if (control == MAP_FAILED)
		unlock_pages(ring);
	errno = errnum;
	return control;
}

/* An AUX area holds one sync point of Intel PT, with a core-to-bus ratio of 42, across the area's end. */
static void *map_aux_area(size_t size, int fd, off64_t offset)
{
	static const char trace[] = "\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\3\52\0\2\43";
	const size_t bytes_before_end = 10;
	struct perf_event_mmap_page *control = NULL;
	char *area;

	for (size_t i = 0; i < MAX_RINGS; i++)
		control = rings[i].control && rings[i].fd == fd ? rings[i].control : control;
	errno = EINVAL;
	if (!control || control->aux_offset != (size_t)offset || control->aux_size != size)
		return MAP_FAILED;
	area = map_zeros(size);
	control->aux_head = control->aux_tail = size - bytes_before_end;
	for (size_t i = 0; i < sizeof(trace) - 1; i++)
		area[control->aux_head++ % size] = trace[i];
	return area;
}

void *mmap64(void *address, size_t size, int access, int flags, int fd, off64_t offset)
{
	if (!event_of(fd))
		return REAL(mmap64)(address, size, access, flags, fd, offset);
	return offset ? map_aux_area(size, fd, offset) : map_ring(size, access, flags, fd);
}

int munmap(void *address, size_t size)
{
	for (size_t i = 0; address && i < MAX_RINGS; i++) {
		if (rings[i].control == address)
			unlock_pages(&rings[i]);
	}
	return REAL(munmap)(address, size);
}

int open64(const char *path, int flags, ...)
{
	char simulated[128];
	va_list list;
	int mode, fd = -1;

	va_start(list, flags);
	mode = va_arg(list, int);
	va_end(list);
	if (!strncmp(path, SYSCTL_FOLDER, strlen(SYSCTL_FOLDER)) && sim_machine()) {
		snprintf(simulated, sizeof(simulated), "sysctl/%s", path + strlen(SYSCTL_FOLDER));
		fd = sim_sysfs__open(simulated, O_RDONLY);
	}
	return fd >= 0 ? fd : REAL(open64)(path, flags, mode);
}
