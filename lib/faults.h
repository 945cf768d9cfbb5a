/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one owner of the signals that a fault raises: SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS and
 * SIGABRT. No other code installs a handler for these. A fault has one of four outcomes:
 *
 *  - In a private mapping of a file that has been cut short, such as a program that was copied over, the page
 *    reads as zeros from then on, and the work goes on.
 *  - At a recovery point (see guard.h), the thread jumps back there.
 *  - In a shared mapping of a file that has been cut short, which is a recording, the program gives up.
 *  - Any other fault ends the program as usual, once the terminal is in order.
 */
#pragma once

#include <setjmp.h>

#include "lib/compiler.h"

/* Both are called in a signal handler. */
struct fault_hooks {
	void (*clean_up)(void);
	void (*give_up)(void); /* it must not return */
};

/* Call once, before any thread starts. */
void faults__init(const struct fault_hooks *hooks);

/* Sets the calling thread's recovery point; NULL for none. */
void faults__recover_at(sigjmp_buf *point);

/* For a child that is expected to crash, and should do so in silence. */
void faults__release(void);

/* Whether any page has been replaced by zeros. */
bool faults__have_zeroed(void);
