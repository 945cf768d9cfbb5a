/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The terminal's modes and signals. There is one terminal, and signal handlers must reach it, so this
 * state is static. Between terminal__take() and terminal__release(), whatever ends the process restores it.
 */
#pragma once

#include "lib/compiler.h"

/* What terminal__read() yields in place of a byte. */
enum {
	TERMINAL_TIMEOUT = -1,
	TERMINAL_RESIZED = -2,
	TERMINAL_INTERRUPTED = -3,
	TERMINAL_SUSPENDED = -4, /* the caller is to call terminal__suspend() */
	TERMINAL_GONE = -5,
};

/* Whether keys can be read from it without stopping the process. */
bool terminal__is_ours(void);

/*
 * `reset_sequence` is the control sequence that undoes what the drawing will do; "" leaves output as plain
 * text.
 */
void terminal__take(const char *reset_sequence);
void terminal__release(void);

/* For a process that is about to die. It is safe in a signal handler, and where nothing was taken. */
void terminal__emergency_cleanup(void);

/* Stops the process, and returns when it is continued. */
void terminal__suspend(void);

/*
 * A negative timeout waits for ever. terminal__read() also reports signals; terminal__read_byte() leaves them
 * pending.
 */
int terminal__read(int timeout_msec);
int terminal__read_byte(int timeout_msec);

/* Puts one byte back. It ignores what is not a byte. */
void terminal__unread(int byte);
