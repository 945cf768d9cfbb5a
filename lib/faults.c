// SPDX-License-Identifier: GPL-2.0
#include "lib/faults.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

static const int fault_signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT };

static struct {
	struct fault_hooks hooks;
	struct sigaction earlier[NSIG];
	atomic_bool has_zeroed;
	char stack[64 * KB]; /* for a crash that has used up the stack */
} faults;

static __thread sigjmp_buf *recovery_point;

/* Files are opened for reading, so only a private mapping can be made writable. */
static bool replace_private_page(void *address)
{
	size_t size = getpagesize();
	char *page = (char *)address - (uintptr_t)address % size;
	int saved_errno = errno, protection = PROT_READ | PROT_WRITE;
	bool is_replaced =
		!mprotect(page, size, protection) &&
		mmap(page, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;

	errno = saved_errno;
	return is_replaced;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	const struct sigaction *earlier = &faults.earlier[number];
	bool is_past_end = number == SIGBUS && info->si_code == BUS_ADRERR;

	if (is_past_end && replace_private_page(info->si_addr)) {
		faults.has_zeroed = true;
		return;
	}
	if (recovery_point && info->si_code > 0)
		siglongjmp(*recovery_point, 1);
	faults.hooks.clean_up();
	if (is_past_end)
		faults.hooks.give_up();
	if (earlier->sa_flags & SA_SIGINFO) /* a sanitizer's */
		earlier->sa_sigaction(number, info, context);
	signal(number, SIG_DFL);
	raise(number);
}

void faults__init(const struct fault_hooks *hooks)
{
	struct sigaction action = { .sa_sigaction = on_fault,
				    .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK };
	stack_t stack;

	faults.hooks = *hooks;
	if (!sigaltstack(NULL, &stack) && (stack.ss_flags & SS_DISABLE))
		sigaltstack(&(stack_t){ .ss_sp = faults.stack, .ss_size = sizeof(faults.stack) }, NULL);
	array__for_each(number, fault_signals)
		sigaction(*number, &action, &faults.earlier[*number]);
}

void faults__recover_at(sigjmp_buf *point)
{
	recovery_point = point;
}

void faults__release(void)
{
	array__for_each(number, fault_signals)
		signal(*number, SIG_DFL);
}

bool faults__have_zeroed(void)
{
	return faults.has_zeroed;
}
