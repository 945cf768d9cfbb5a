/* SPDX-License-Identifier: GPL-2.0 */
/* The BPF program, which reports system calls in place of the two tracepoints. See copies.h. */
#pragma once

#include "lib/log.h"
#include "util/event/evsel.h"
#include "util/trace/copies.h"

struct copier;

/* Loads it, but runs nothing yet. The error says why this build or this machine cannot. */
struct error *copier__new(const struct bpf_settings *settings, u32 lane_size, struct copier **copier)
	__must_check;
void copier__delete(struct copier *copier);

struct error *copier__name_task(struct copier *copier, u32 tid, enum task_scope scope) __must_check;
struct error *copier__set_cgroup(struct copier *copier, int cgroup_fd) __must_check;

/* Directs one CPU's entries or exits to a bpf-output event that is open on all of its tasks. */
struct error *copier__set_output(struct copier *copier, bool for_exits, const struct event_fd *event)
	__must_check;

/* A lane's ring buffer, and how many reports have found it full. */
int copier__lane_fd(const struct copier *copier, u32 index);
u32 copier__nr_lost(const struct copier *copier, u32 lane);

/* These set it running, in this order. The second may be repeated. */
struct error *copier__follow_forks(struct copier *copier) __must_check;
struct error *copier__report_calls(struct copier *copier) __must_check;

/* Ends the reports. One that is being written is still finished. */
void copier__stop(struct copier *copier);

/* How often the kernel did not run it, since it was already running on that CPU. */
u64 copier__nr_skipped(const struct copier *copier);
