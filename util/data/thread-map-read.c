// SPDX-License-Identifier: GPL-2.0
#include "util/data/thread-map-read.h"

#include "lib/text.h"

struct error *thread_list__append_record(struct thread_list *list, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u64 nr = cursor__u64(&in);

	if (!cursor__has_array(&in, nr, sizeof(u64) + THREAD_COMM_SIZE))
		return record__error(rec, "it claims %" PRIu64 " threads, more than it holds", nr);
	if (list->state == THREAD_LIST_WHOLE)
		return record__error(rec, "it follows a thread map that was complete");
	while (nr--) {
		struct listed_thread *thread = vec__add(&list->threads);

		thread->tid = (s32)cursor__u64(&in);
		cursor__copy(&in, thread->comm, THREAD_COMM_SIZE);
	}
	list->state =
		rec->misc & PERF_RECORD_MISC_THREAD_MAP_MORE ? THREAD_LIST_CONTINUED : THREAD_LIST_WHOLE;
	return NULL;
}

struct error *thread_list__check_whole(const struct thread_list *list)
{
	if (list->state != THREAD_LIST_CONTINUED)
		return NULL;
	return error__new("the thread map never ends: its last part is missing, after %zu thread%s",
			  list->threads.nr, text__plural(list->threads.nr));
}

void thread_list__exit(struct thread_list *list)
{
	vec__exit(&list->threads);
}
