// SPDX-License-Identifier: GPL-2.0
/* Runs 'echo untouched' from a second thread, with strings in a page that is not resident. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static const char strings[1 << 16] __attribute__((aligned(1 << 16))) = "/bin/echo\0untouched";

static void *run_echo(void *unused)
{
	madvise((void *)strings, sizeof(strings), MADV_DONTNEED);
	execl(strings, strings + sizeof("/bin"), strings + sizeof("/bin/echo"), (char *)NULL);
	return unused;
}

int main(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, run_echo, NULL);
	pthread_join(thread, NULL);
	return 1;
}
