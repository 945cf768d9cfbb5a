// SPDX-License-Identifier: GPL-2.0
#include "util/record/rotation.h"

#include <errno.h>

#include "lib/clock.h"
#include "lib/text.h"
#include "util/data/sideband.h"

static bool parse_interval(const char *text, u64 *nsec)
{
	static const struct {
		const char *suffix;
		u64 seconds;
	} units[] = { { "s", 1 }, { "m", 60 }, { "h", 3600 }, { "d", 86400 } };

	array__for_each(unit, units) {
		if (text__ends_with(text, unit->suffix)) {
			char *number __free = xstrndup(text, strlen(text) - 1);

			return text__to_nsec(number, nsec) && *nsec &&
			       !__builtin_mul_overflow(*nsec, unit->seconds, nsec);
		}
	}
	return false;
}

/* A bare number could be either, and a small m means minutes. */
static bool parse_size(const char *text, u64 *bytes)
{
	return *text && strchr("BKMGbkg", text[strlen(text) - 1]) && text__to_size(text, bytes) && *bytes;
}

struct error *option__rotation(void *field, const char *arg, bool negated)
{
	struct rotation_config *config = field;

	*config = (struct rotation_config){ .is_wanted = !negated };
	if (!arg || text__equals(arg, "signal") || parse_interval(arg, &config->interval) ||
	    parse_size(arg, &config->size))
		return NULL;
	return error__new("'%s' is not 'signal', a size such as 100M, or a time such as 30s", arg);
}

void rotation__restart(struct rotation *rotation, u64 file_size)
{
	rotation->start_time = clock__now();
	rotation->start_size = file_size;
	rotation->preamble.len = 0;
}

int rotation__ms_to_next(const struct rotation *rotation, int limit_ms)
{
	u64 interval = rotation->config->interval, elapsed = clock__now() - rotation->start_time;

	if (!interval)
		return limit_ms;
	return elapsed >= interval ? 0 : (int)min((interval - elapsed) / NSEC_PER_MSEC + 1, (u64)limit_ms);
}

bool rotation__is_due(const struct rotation *rotation, u64 file_size)
{
	u64 size = rotation->config->size;

	return (size && file_size - rotation->start_size >= size) || !rotation__ms_to_next(rotation, 1);
}

static bool record__changes_machine(const struct record *rec)
{
	switch (rec->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_COMM:
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
	case PERF_RECORD_NAMESPACES:
	case PERF_RECORD_CGROUP:
	case PERF_RECORD_KSYMBOL:
		return true;
	default:
		return false;
	}
}

void rotation__note(struct rotation *rotation, const struct record *rec)
{
	struct cursor body = record__body(rec);

	if (!rotation->config->is_wanted || !record__changes_machine(rec))
		return;
	if (rec->type == PERF_RECORD_FORK || rec->type == PERF_RECORD_COMM)
		intmap__set(&rotation->pids, cursor__u32(&body), rotation); /* both start with the pid */
	if (rotation->preamble.len)
		outbuf__write(&rotation->preamble, rec->data, rec->size);
}

static struct error *rotation__collect(struct record_sink *sink, const void *records, size_t size)
{
	outbuf__write(&container_of(sink, struct rotation, collector)->preamble, records, size);
	return NULL;
}

struct error *rotation__prepare(struct rotation *rotation, struct capture *capture)
{
	struct thread_map alive __cleanup(thread_map__exit) = {};

	intmap__for_each(entry, &rotation->pids) {
		pid_t pid = (pid_t)entry->key;

		if (pid > 0 && (!kill(pid, 0) || errno != ESRCH))
			thread_map__add(&alive, pid, pid);
	}
	intmap__exit(&rotation->pids);
	thread_map__for_each(process, &alive)
		intmap__set(&rotation->pids, process->pid, rotation);

	rotation->collector.deliver = rotation__collect;
	return capture__describe_again(capture, &alive, &rotation->collector);
}

void rotation__exit(struct rotation *rotation)
{
	intmap__exit(&rotation->pids);
	outbuf__exit(&rotation->preamble);
}
