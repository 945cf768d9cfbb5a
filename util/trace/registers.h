/* SPDX-License-Identifier: GPL-2.0 */
/* The user registers of a thread on this machine, for unwinding its stack. */
#pragma once

#include "util/data/sample.h"
#include "util/event/thread-map.h"

/* The words of arm64's struct user_pt_regs. That of x86-64 has fewer. */
#define MAX_REGISTERS 34

struct registers {
	u64 sp, pc;
	u64 saved[MAX_REGISTERS]; /* the kernel's struct pt_regs; zero where only those two are known */
	bool is_narrow;		  /* of a 32-bit program */
};

/* Of a thread in a ptrace stop. */
bool registers__read_stopped(struct registers *registers, pid_t tid);

/*
 * Of threads that are blocked, without waking them. Adds their `saved` words to the map, by tid, for the
 * caller to free. It needs BPF, and Linux 5.15.
 */
struct error *registers__read_blocked(const struct thread_map *threads, struct intmap *saved) __must_check;

/* As a sample has them. `values` needs room for MAX_REGISTERS. */
struct sample_regs registers__sample(const struct registers *registers, u64 mask, u64 *values);

/* At the entry stop of a call: the kernel skips it, and the program gets this result. */
bool registers__skip_call(pid_t tid, s64 result);
