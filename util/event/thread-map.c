// SPDX-License-Identifier: GPL-2.0
#include "util/event/thread-map.h"

#include "lib/file.h"
#include "util/event/system.h"
#include "util/event/task-status.h"

void thread_map__add(struct thread_map *map, pid_t pid, pid_t tid)
{
	if (thread_map__index(map, tid) >= 0)
		return;
	vec__push(&map->threads, (struct thread_id){ pid, tid });
	intmap__set(&map->tids, tid, (void *)(uintptr_t)map->threads.nr);
}

static pid_t process_of(pid_t tid)
{
	return (pid_t)task__status_number(tid, "Tgid");
}

bool thread_map__add_thread(struct thread_map *map, pid_t tid)
{
	pid_t pid = process_of(tid);

	if (pid > 0)
		thread_map__add(map, pid, tid);
	return pid > 0;
}

bool thread_map__add_process(struct thread_map *map, pid_t pid)
{
	u32_vec tids __cleanup(vec__exit) = {};
	pid_t leader = process_of(pid);

	directory__list_numbers(&tids, "", "/proc/%d/task", leader);
	vec__for_each(tid, &tids)
		thread_map__add(map, leader, (pid_t)*tid);
	return tids.nr;
}

bool thread_map__add_user(struct thread_map *map, uid_t uid)
{
	u32_vec pids __cleanup(vec__exit) = {};
	bool found = false;

	directory__list_numbers(&pids, "", "/proc");
	vec__for_each(pid, &pids) {
		if ((pid_t)*pid != getpid() &&
		    (uid == USER_ANY || task__status_number((pid_t)*pid, "Uid") == uid))
			found |= thread_map__add_process(map, (pid_t)*pid);
	}
	return found;
}

void thread_map__refresh(struct thread_map *map)
{
	struct intmap listed __cleanup(intmap__exit) = {};

	for (size_t i = 0, nr = thread_map__nr(map); i < nr; i++) {
		pid_t pid = map->threads.at[i].pid;

		if (!intmap__set(&listed, (u32)pid, map))
			thread_map__add_process(map, pid);
	}
}

size_t thread_map__add_descendants(struct thread_map *map)
{
	struct intmap first_child __cleanup(intmap__exit) = {}, visited __cleanup(intmap__exit) = {};
	u64_vec links __cleanup(vec__exit) = {}; /* a parent in the upper half, and its child in the lower */
	u32_vec pids __cleanup(vec__exit) = {};
	size_t nr_added = 0;

	if (thread_map__is_any(map))
		return 0;
	directory__list_numbers(&pids, "", "/proc");
	vec__for_each(pid, &pids) {
		if ((pid_t)*pid != getpid())
			vec__push(&links, (u64)(u32)task__status_number((pid_t)*pid, "PPid") << 32 | *pid);
	}
	vec__sort(&links, u64__compare);
	for (size_t i = links.nr; i--;)
		intmap__set(&first_child, links.at[i] >> 32, &links.at[i]);

	/* The map grows as it is walked. */
	for (size_t i = 0; i < map->threads.nr; i++) {
		u32 parent = map->threads.at[i].pid;
		const u64 *link =
			intmap__set(&visited, parent, map) ? NULL : intmap__find(&first_child, parent);

		for (; link && link < links.at + links.nr && *link >> 32 == parent; link++)
			nr_added += thread_map__index(map, (pid_t)*link) < 0 &&
				    thread_map__add_process(map, (pid_t)*link);
	}
	return nr_added;
}

void thread_map__exit(struct thread_map *map)
{
	vec__exit(&map->threads);
	intmap__exit(&map->tids);
}
