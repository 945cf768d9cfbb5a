/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What perf uses of the C library and of the system call table, where glibc 2.28 or the headers of Linux 4.18
 * lack it. 'make test-headers' finds the next thing that belongs here.
 */
#pragma once

#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* From Linux 5.1 on, a new system call has the same number on all the architectures that perf knows. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_openat2
#define SYS_openat2 437
#endif
#define OPENAT2_RESOLVE_IN_ROOT 0x10

#ifndef SYS_pidfd_getfd
#define SYS_pidfd_getfd 438
#endif

#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 30
static inline pid_t gettid(void)
{
	return (pid_t)syscall(SYS_gettid);
}

/* A step of the wall clock lengthens or shortens this wait, which the real one is proof against. */
static inline int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock,
					 const struct timespec *deadline)
{
	const long long second = 1000000000;
	struct timespec now, wall;
	long long nsec;

	clock_gettime(clock, &now);
	clock_gettime(CLOCK_REALTIME, &wall);
	nsec = (wall.tv_sec + deadline->tv_sec - now.tv_sec) * second + wall.tv_nsec + deadline->tv_nsec -
	       now.tv_nsec;
	return pthread_cond_timedwait(condition, lock, &(struct timespec){ nsec / second, nsec % second });
}
#endif
