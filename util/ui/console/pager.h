/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The program that standard output goes through. Signal handlers must reach it, so this state is static.
 * Between pager__prepare() and pager__finish(), whatever ends the process must first call
 * pager__emergency_cleanup().
 */
#pragma once

#include "lib/error.h"

/* Returns false unless standard output is a terminal that a pager can use. The command is borrowed. */
bool pager__prepare(const char *command);

/* Makes standard output a pipe to the pager, if one is prepared and has not started. */
void pager__start(void);

bool pager__is_running(void);

/* Where a message is to be written: a file that is shown when the pager has ended, or standard error. */
int pager__message_fd(void);

/* Ends the pager's input, waits until the user leaves it, and shows the messages. */
struct error *pager__finish(void) __must_check;

/* The same, for a process that is about to die. It is safe in a signal handler, and without a pager. */
void pager__emergency_cleanup(void);

/*
 * For the handler of a fatal signal. Once all is written, a key that interrupts is meant for the pager alone.
 */
bool pager__takes_signal(int number);
