// SPDX-License-Identifier: GPL-2.0
/* Spends its time at the end of call chains that are hard to unwind. Usage: stacks CPU_SECONDS_FOR_EACH */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static double seconds;

static double cpu_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#define REPEAT(times)                                                  \
	for (double until = cpu_time() + seconds; cpu_time() < until;) \
		for (int round = 0; round < (times); round++)

NOINLINE void spin(void)
{
	REPEAT(200000)
	KEEP_FRAME();
}

/* A frame of variable size, with a realigned stack, needs its frame pointer or an expression. */
NOINLINE void in_odd_frame(size_t size)
{
	_Alignas(64) char fixed[64];
	char *varying = __builtin_alloca(size);

	__asm__ volatile("" : : "r"(fixed), "r"(varying) : "memory");
	spin();
	KEEP_FRAME();
}

/* Like the dynamic loader's, its caller's frame hangs on a register that is no frame pointer. */
NOINLINE void hides_base(void)
{
#ifdef __x86_64__
	__asm__ volatile("xor %%ebx, %%ebx" ::: "rbx");
#endif
	spin();
	KEEP_FRAME();
}

#ifdef __x86_64__
void on_other_base(void);
__asm__(".pushsection .text; .globl on_other_base; .type on_other_base, @function\n"
	"on_other_base: .cfi_startproc\n"
	"push %rbx; .cfi_def_cfa_offset 16; .cfi_offset %rbx, -16\n"
	"mov %rsp, %rbx; .cfi_def_cfa_register %rbx\n"
	"and $-256, %rsp; call hides_base\n"
	"mov %rbx, %rsp; .cfi_def_cfa_register %rsp\n"
	"pop %rbx; .cfi_def_cfa_offset 8\n"
	"ret; .cfi_endproc; .size on_other_base, . - on_other_base; .popsection");
#else
NOINLINE void on_other_base(void)
{
	hides_base();
	KEEP_FRAME();
}
#endif

NOINLINE void in_handler(int number)
{
	(void)number;
	spin();
	KEEP_FRAME();
}

NOINLINE void raise_signal(void)
{
	signal(SIGUSR1, in_handler);
	raise(SIGUSR1);
	KEEP_FRAME();
}

NOINLINE int in_callback(const void *a, const void *b)
{
	spin();
	return *(const int *)a - *(const int *)b;
}

NOINLINE void sort_two(void)
{
	int values[] = { 2, 1 };

	qsort(values, 2, sizeof(*values), in_callback);
	KEEP_FRAME();
}

NOINLINE void read_clock(void)
{
	struct timespec now;

	REPEAT(5000)
	clock_gettime(CLOCK_MONOTONIC, &now);
}

/* A good part of this time is in the PLT stub. */
NOINLINE void call_library(const char *text)
{
	REPEAT(50000)
	{
		size_t len = strlen(text);

		__asm__ volatile("" : "+r"(text) : "r"(len) : "memory");
	}
}

NOINLINE void *in_thread(void *unused)
{
	spin();
	KEEP_FRAME();
	return unused;
}

/* The call to it is its caller's last instruction, so the return address is in the next function. */
NOINLINE __attribute__((noreturn)) void never_returns(void)
{
	spin();
	exit(0);
}

NOINLINE __attribute__((noreturn)) void ends_with_call(void)
{
	never_returns();
}

int main(int argc, char **argv)
{
	pthread_t thread;

	seconds = argc > 1 ? strtod(argv[1], NULL) : 0.1;
	in_odd_frame((size_t)argc * 100);
	on_other_base();
	raise_signal();
	sort_two();
	read_clock();
	call_library("");
	if (!pthread_create(&thread, NULL, in_thread, NULL))
		pthread_join(thread, NULL);
	ends_with_call();
}
