// SPDX-License-Identifier: GPL-2.0
#include "lib/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/faults.h"

#define CHILD_CPU_LIMIT_SEC 3

/* Each is a multiple of any page size. */
#define FENCED_ROOM (128 * KB)
#define FENCE_SIZE (128 * KB)

bool guard__try_in_child(void (*work)(void *context), void *context)
{
	pid_t child = fork();
	int status = 0;

	if (!child) {
		faults__release();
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

bool guard__run(void (*work)(void *context), void *context)
{
	sigjmp_buf here;

	if (sigsetjmp(here, false)) {
		faults__recover_at(NULL);
		return false;
	}
	faults__recover_at(&here);
	work(context);
	faults__recover_at(NULL);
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
