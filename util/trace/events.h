/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of the events that are not system calls. Each function prints one, but for its end. */
#pragma once

#include "util/trace/lines.h"

void lines__print_fault(struct lines *lines, const struct trace_task *task,
			const struct resolved_sample *resolved);

/* A tracepoint with its fields, or any other event with where it struck. */
void lines__print_event(struct lines *lines, const struct trace_task *task,
			const struct resolved_sample *resolved, const struct syscall_table *table,
			const struct call_style *style);

/*
 * For a syscalls:sys_enter_NAME tracepoint: returns the call's number, and appends the strings that recent
 * kernels put in its fields, as the pieces that BPF would have copied.
 */
s64 sample__syscall_strings(const struct sample *sample, const struct syscall_table *table,
			    struct outbuf *pieces);
