/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What perf uses of the C library and of the system call table, where glibc 2.28 or the headers of Linux 4.18
 * lack it. 'make test-headers' finds the next thing that belongs here.
 */
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

/* From Linux 5.1 on, a new system call has the same number on all the architectures that perf knows. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 30
static inline pid_t gettid(void)
{
	return (pid_t)syscall(SYS_gettid);
}
#endif
