// SPDX-License-Identifier: GPL-2.0
/* From a second thread, runs its arguments, or 'echo untouched' with strings in a page that is not resident.
 */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static const char strings[1 << 16] __attribute__((aligned(1 << 16))) = "/bin/echo\0untouched";

static void *run_program(void *context)
{
	char **argv = context;

	if (*argv)
		execv(*argv, argv);
	madvise((void *)strings, sizeof(strings), MADV_DONTNEED);
	execl(strings, strings + sizeof("/bin"), strings + sizeof("/bin/echo"), (char *)NULL);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	pthread_create(&thread, NULL, run_program, argv + (argc > 0));
	pthread_join(thread, NULL);
	return 1;
}
