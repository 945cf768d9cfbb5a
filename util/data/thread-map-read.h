/* SPDX-License-Identifier: GPL-2.0 */
/* The threads that a recording's THREAD_MAP records list. A zeroed list has seen no record. */
#pragma once

#include "lib/vec.h"
#include "util/data/record.h"

#ifndef PERF_RECORD_MISC_THREAD_MAP_MORE
#define PERF_RECORD_MISC_THREAD_MAP_MORE (1 << 0)
#endif

#define THREAD_COMM_SIZE 16

struct listed_thread {
	s32 tid;
	char comm[THREAD_COMM_SIZE + 1]; /* not escaped */
};

struct thread_list {
	VEC(struct listed_thread) threads;
	enum { THREAD_LIST_UNSEEN, THREAD_LIST_CONTINUED, THREAD_LIST_WHOLE } state;
};

/* Appends one record's threads. A second map, after a whole one, is an error. */
struct error *thread_list__append_record(struct thread_list *list, const struct record *rec) __must_check;

/* Call it before the list is relied on, and when the records end. Fails while a part is still due. */
struct error *thread_list__check_whole(const struct thread_list *list) __must_check;

void thread_list__exit(struct thread_list *list);
