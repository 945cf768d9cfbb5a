/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Takes the signals that would end us as input on a descriptor, so that the work can be finished first.
 * A broken pipe and a file size limit then show as failed writes. Start it before any thread.
 */
#pragma once

#include <signal.h>

#include "lib/error.h"

struct signals {
	bool is_active;
	int fd; /* readable when a signal, SIGCHLD included, has come */
	sigset_t old_mask;
	int last_received; /* by signals__next(), or 0; it outlasts signals__exit() */
	bool is_prompted;  /* signals__next() has come across a SIGUSR2; whoever acts on that clears it */
};

struct received_signal {
	int number;
	bool from_terminal; /* so the whole process group has had it */
};

struct error *signals__init(struct signals *signals) __must_check;
void signals__exit(struct signals *signals);

/* Takes the next SIGINT, SIGTERM or SIGHUP that has come, without waiting, and drops the others. */
bool signals__next(struct signals *signals, struct received_signal *received);

/* Returns a child's wait status, once it has ended. It is sent the signals that only we have had. */
int signals__wait_for(struct signals *signals, pid_t child);

/* Ends this process by the signal, without a core dump, so that our parent sees what we saw. */
void signals__pass_on_death(int number);
