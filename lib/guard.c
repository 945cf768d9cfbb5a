// SPDX-License-Identifier: GPL-2.0
#include "lib/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/alloc.h"

#define CHILD_CPU_LIMIT_SEC 3

/* Each is a multiple of any page size. */
#define FENCED_ROOM (128 * KB)
#define FENCE_SIZE (128 * KB)

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };
static struct sigaction earlier_actions[NSIG];
static __thread sigjmp_buf *recovery_point;

bool guard__try_in_child(void (*work)(void *context), void *context)
{
	pid_t child = fork();
	int status = 0;

	if (!child) {
		array__for_each(fault, faults)
			signal(*fault, SIG_DFL);
		signal(SIGABRT, SIG_DFL);
		setrlimit(RLIMIT_CORE, &(struct rlimit){});
		setrlimit(RLIMIT_CPU, &(struct rlimit){ CHILD_CPU_LIMIT_SEC, CHILD_CPU_LIMIT_SEC });
		dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
		work(context);
		_exit(0);
	}
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return !status;
}

/*
 * For a fault outside guarded work, the earlier handler is put back. Returning then repeats the fault under
 * it.
 */
static void on_fault(int number)
{
	if (recovery_point)
		siglongjmp(*recovery_point, 1);
	sigaction(number, &earlier_actions[number], NULL);
}

static void catch_faults(void)
{
	struct sigaction action = { .sa_handler = on_fault, .sa_flags = SA_NODEFER };

	array__for_each(fault, faults)
		sigaction(*fault, &action, &earlier_actions[*fault]);
}

bool guard__run(void (*work)(void *context), void *context)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	sigjmp_buf here;

	pthread_once(&once, catch_faults);
	if (sigsetjmp(here, false)) {
		recovery_point = NULL;
		return false;
	}
	recovery_point = &here;
	work(context);
	recovery_point = NULL;
	return true;
}

void *guard__fenced_copy(const void *data, u16 size)
{
	static __thread u8 *room;
	size_t padded = ALIGN_UP((size_t)size + 1, sizeof(u64));

	if (!room) {
		room = mmap(NULL, FENCED_ROOM + FENCE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (room == MAP_FAILED || mprotect(room, FENCED_ROOM, PROT_READ | PROT_WRITE))
			alloc__fail(FENCED_ROOM);
	}
	memset(room + FENCED_ROOM - sizeof(u64), 0, sizeof(u64));
	return memcpy(room + FENCED_ROOM - padded, data, size);
}
