/* SPDX-License-Identifier: GPL-2.0 */
/* The user's command: forked early, and held before its exec until the events are open. */
#pragma once

#include "util/record/signals.h"

struct sock_fprog;

/* What the child is called until its exec. */
#define WORKLOAD_COMM "perf-exec"

#define DETACHMENT_HINT                                                                                          \
	"The kernel stops following a process that runs a set-uid, set-gid or unreadable program, or one with\n" \
	"capabilities. Root can watch it with -a or -G, or start perf as the user that it runs as."

/* A zeroed workload stands for no command: it starts, and ends with status 0. */
struct workload {
	const char *program;
	pid_t pid;
	enum { WORKLOAD_NONE, WORKLOAD_HELD, WORKLOAD_RUNNING, WORKLOAD_ENDED } state;
	const struct sock_fprog
		*filter;    /* for seccomp, from just before the exec; or NULL. Set it before the fork. */
	int channel;	    /* to the held child */
	bool was_signalled; /* by the user, through us or the terminal */
	bool was_dismissed; /* by us, since nothing is left to watch */

	int exit_status;  /* as a shell would give it */
	int fatal_signal; /* or 0 */
};

/* `keep_off_stdout` sends its output to standard error, for when ours carries data. */
struct error *workload__fork(struct workload *workload, char *const *argv, const struct signals *signals,
			     bool keep_off_stdout) __must_check;

/* Lets it exec, and fails if it cannot. */
struct error *workload__start(struct workload *workload) __must_check;

/* For a caller that has waited for it. */
void workload__note_end(struct workload *workload, int status);

/* Does not wait. False without a command. */
bool workload__has_ended(struct workload *workload);

bool workload__runs_unsignalled(const struct workload *workload);

/* Whether the command has had this signal too, from the terminal, and is yet to react to any. */
bool workload__is_first_ctrl_c(const struct workload *workload, const struct received_signal *received);

void workload__forward(struct workload *workload, const struct received_signal *received);

/*
 * Waits for its end. One that still runs gets SIGTERM, after a moment's grace if it has just had a signal,
 * and SIGKILL if the user signals us again meanwhile.
 */
void workload__finish(struct workload *workload, struct signals *signals);

/* One that is still held never runs. */
void workload__exit(struct workload *workload);
