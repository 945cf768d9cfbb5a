/* SPDX-License-Identifier: GPL-2.0 */
/* Running other programs. */
#pragma once

#include <signal.h>

#include "lib/error.h"

struct process_config {
	const char *const *argv; /* the first is sought in PATH */
	const sigset_t *mask;	 /* of the signals that it blocks */
	const char *folder;	 /* to run in; or NULL */
	int output;		 /* for its standard output and error; 0 to share ours */
	int parent_death_signal; /* that it gets if the calling thread ends; or 0 */
};

/*
 * Starts a program that runs beside perf, in a process group of its own, so that the terminal's signals pass
 * it by. Its input is empty, and its priority the usual one. If it cannot be run, it exits with 127.
 */
struct error *process__start(const struct process_config *config, pid_t *pid) __must_check;

/*
 * Starts a helper that perf waits for, and that gets the terminal's signals as perf does. The three
 * descriptors become its standard ones; for -1 it shares ours. argv[0] is sought in PATH.
 */
struct error *process__spawn(const char *const *argv, int input, int output, int errors, pid_t *pid)
	__must_check;

/* Puts a status of waitpid() into words. NULL for success. */
struct error *process__failure(int status) __must_check;
