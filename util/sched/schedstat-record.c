// SPDX-License-Identifier: GPL-2.0
#include "util/sched/schedstat-record.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "lib/file.h"
#include "util/data/host-write.h"
#include "util/event/parse.h"
#include "util/record/workload.h"

#define COUNTERS_PATH "/proc/schedstat"
#define SWITCH_PATH "/proc/sys/kernel/sched_schedstats"

void schedstat_run__exit(struct schedstat_run *run)
{
	schedstat__exit(&run->before);
	schedstat__exit(&run->after);
}

static struct error *schedstat__take(struct schedstat *stats)
{
	struct outbuf text __outbuf = {};

	TRY(file__read(COUNTERS_PATH, &text));
	return error__prefix(schedstat__parse(stats, outbuf__str(&text)), COUNTERS_PATH);
}

static struct error *switch_counters(bool on)
{
	int fd __close = open(SWITCH_PATH, O_WRONLY | O_CLOEXEC);
	int errnum = fd < 0 ? errno : file__write_all(fd, on ? "1" : "0", 1);

	if (!errnum)
		return NULL;
	return error__hint(
		error__from_errno(errnum, "cannot turn the scheduler's counters %s", on ? "on" : "off"),
		"While kernel.sched_schedstats is 0, only the last three counters of each CPU count.");
}

static struct error *schedstat_run__watch(struct schedstat_run *run, struct workload *workload,
					  struct signals *signals)
{
	struct received_signal received;

	TRY(schedstat__take(&run->before));
	TRY(workload__start(workload));
	while (!workload__has_ended(workload)) {
		poll(&(struct pollfd){ .fd = signals->fd, .events = POLLIN }, 1, -1);
		if (signals__next(signals, &received)) {
			workload__forward(workload, &received);
			break;
		}
	}
	return schedstat__take(&run->after);
}

struct error *schedstat_run__measure(struct schedstat_run *run, char *const *command, bool stdout_is_taken,
				     struct log *log)
{
	struct signals signals __cleanup(signals__exit) = {};
	struct workload workload __cleanup(workload__exit) = {};
	bool has_switched = false;
	struct error *err;
	s64 is_on;

	if (access(COUNTERS_PATH, F_OK))
		return error__hint(error__new("this kernel has no " COUNTERS_PATH),
				   "It needs CONFIG_SCHEDSTATS. 'perf sched record' does not.");
	TRY(signals__init(&signals));
	if (command[0])
		TRY(workload__fork(&workload, command, &signals, stdout_is_taken));
	if (file__read_number(&is_on, SWITCH_PATH) && !is_on) {
		err = switch_counters(true);
		has_switched = !err;
		log__error(log, LOG_LEVEL_WARNING, err);
	}

	err = schedstat_run__watch(run, &workload, &signals);
	if (has_switched)
		log__error(log, LOG_LEVEL_WARNING, switch_counters(false));
	if (err)
		return err;
	workload__finish(&workload, &signals);
	run->exit_status = workload.exit_status;
	return NULL;
}

/* The event takes no samples. It is there so that any reader of recordings can open this one. */
struct error *schedstat_run__write(struct schedstat_run *run, const struct cpu_map *cpus,
				   const string_vec *command_line, struct writer *writer)
{
	struct features features __cleanup(features__exit) = {};
	struct evlist evlist __cleanup(evlist__exit) = {};
	struct outbuf records __outbuf = {};

	features__describe_host(&features, command_line);
	schedstat__describe_domains(&run->before, &features);
	TRY(schedstat__keep_cpus(&run->before, cpus));
	TRY(schedstat__keep_cpus(&run->after, cpus));
	schedstat__put_records(&run->before, &records);
	schedstat__put_records(&run->after, &records);

	TRY(evlist__parse(&evlist, "dummy"));
	TRY(writer__begin(writer, &evlist, &features));
	TRY(writer__write(writer, records.data, records.len));
	return writer__finish(writer, &features);
}
