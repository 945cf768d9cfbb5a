/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions of all runtimes in one recording. Each gets its range of addresses here
 * (util/symbol/runtime-function.h), and a process gets the record that maps a range just before its first
 * sample that needs it.
 */
#pragma once

#include <pthread.h>

#include "lib/intmap.h"
#include "lib/strpool.h"
#include "util/symbol/runtime-function.h"

/* Starts zeroed. Any thread may intern, and one thread may announce. */
struct runtime_functions {
	pthread_mutex_t lock; /* of the paths */
	struct strpool paths;
	struct intmap announced; /* by pid, a u64_vec with a bit for each function */
};

void runtime_functions__exit(struct runtime_functions *functions);

/* Returns the address of the function's line 0. `file` may be empty. */
u64 runtime_functions__intern(struct runtime_functions *functions, const char *runtime, const char *file,
			      const char *name);

static inline u64 runtime_function__line(u64 function, s64 line)
{
	return function + ((u64)line < RUNTIME_MAX_LINES ? line : 0);
}

/* Copies whole records to `out`, with the mappings that their samples need among them. */
void runtime_functions__announce(struct runtime_functions *functions, const struct evlist *evlist,
				 const void *records, size_t size, struct outbuf *out);

void runtime_functions__forget_process(struct runtime_functions *functions, s32 pid);

/* For the start of another file. */
void runtime_functions__forget_announced(struct runtime_functions *functions);

/* The process whose address space the record starts or ends; 0 if there is none. */
s32 record__renewed_process(const struct record *rec);
