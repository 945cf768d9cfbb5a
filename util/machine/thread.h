/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/machine/maps.h"

struct thread {
	struct refcnt refcnt;
	u64 serial;	      /* counts from 0 in the machine; a reused tid gets a new one */
	s32 pid, tid;	      /* pid is -1 while it is unknown */
	s32 ppid;	      /* the thread that forked it, or -1 */
	const char *comm;     /* escaped, and interned by the machine; ":TID" until it has a name */
	const char *own_comm; /* the last that it was given, which outlasts its exit; or NULL */
	bool has_comm;
	bool has_exited;
	bool is_stale;	   /* it had exited when the machine last forgot what was unused */
	struct maps *maps; /* shared by the threads of a process */
};

DECLARE_REFCOUNTED(thread)

/* Takes over the reference to the maps. */
struct thread *thread__new(u64 serial, s32 pid, s32 tid, struct maps *maps) __must_check;

/* Takes over the reference. */
void thread__set_maps(struct thread *thread, struct maps *maps);
