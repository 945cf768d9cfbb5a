/* SPDX-License-Identifier: GPL-2.0 */
/* The threads that events are opened on, each once. A zeroed map is empty. */
#pragma once

#include <sys/types.h>

#include "lib/intmap.h"
#include "lib/vec.h"

/* Stands for every thread on a CPU. */
#define THREAD_ANY (-1)

/* Stands for every user. */
#define USER_ANY ((uid_t)-1)

struct thread_id {
	pid_t pid, tid;
};

struct thread_map {
	VEC(struct thread_id) threads;
	struct intmap tids; /* to the thread's index, plus 1 */
};

#define thread_map__for_each(thread, map) vec__for_each(thread, &(map)->threads)

static inline size_t thread_map__nr(const struct thread_map *map)
{
	return map->threads.nr;
}

static inline bool thread_map__is_any(const struct thread_map *map)
{
	return map->threads.nr && map->threads.at[0].tid == THREAD_ANY;
}

/* The position of the thread in the map, or -1. */
static inline int thread_map__index(const struct thread_map *map, pid_t tid)
{
	return (int)(uintptr_t)intmap__find(&map->tids, tid) - 1;
}

void thread_map__add(struct thread_map *map, pid_t pid, pid_t tid);

/* These look in /proc, and return false if they find no such thread, or no process of the user's. */
bool thread_map__add_thread(struct thread_map *map, pid_t tid);
bool thread_map__add_process(struct thread_map *map, pid_t pid);
bool thread_map__add_user(struct thread_map *map, uid_t uid);

/* Adds the threads that its processes have gained. */
void thread_map__refresh(struct thread_map *map);

/*
 * Adds the processes that descend from those of the map, but for perf itself and its children. Returns how
 * many there were.
 */
size_t thread_map__add_descendants(struct thread_map *map);

void thread_map__exit(struct thread_map *map);
