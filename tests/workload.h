/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Small programs with known behaviour, run by `perf test -w NAME [ARGS]`. Their arguments are numbers.
 *
 *	WORKLOAD(noploop, "[seconds]", "spin in one function")
 *	{
 *		workload__spin(workload__arg(args, 0, 1.0));
 *		return 0;
 *	}
 */
#pragma once

#include "lib/clock.h"
#include "lib/options.h"
#include "tests/test.h"

/*
 * For a function that a test looks for by name. The compiler may not inline it, merge it with another, or
 * call a specialised copy such as NAME.constprop.0.
 */
#if __has_attribute(noipa)
#define __keep_name __attribute__((noipa))
#else
#define __keep_name __attribute__((noinline, used))
#endif

struct workload_spec {
	const char *name;
	const char *usage; /* a [name] for each argument */
	const char *summary;
	int (*run)(const struct args *args); /* returns the exit status */
};

#define WORKLOAD(name, usage, summary)                                                              \
	static int workload_##name(const struct args *args);                                        \
	static const struct workload_spec spec_##name = { #name, usage, summary, workload_##name }; \
	REGISTER_IN("workloads", struct workload_spec, spec_##name);                                \
	static __keep_name int workload_##name(const struct args *args __maybe_unused)

struct error *workloads__run(const char *name, const struct args *args, int *exit_status) __must_check;
void workloads__list(struct outbuf *out);

double workload__arg(const struct args *args, int index, double fallback);

/* This thread's, in nanoseconds. Were it inlined, a rare sample of its caller would have a frame more. */
u64 workload__cpu_time(void);

/* Keeps a function's frame on the stack: without code after it, a last call could become a jump. */
#define KEEP_FRAME() __asm__ volatile("")

/*
 * Uses this much CPU time, in the caller's own code. A busy machine does not change the amount. As a
 * macro it adds no inlined frame.
 */
#define workload__spin(seconds)                                                 \
	for (u64 until_ = workload__cpu_time() + (u64)((seconds)*NSEC_PER_SEC); \
	     workload__cpu_time() < until_;)                                    \
		for (u32 spin_ = 0; spin_ < 500000; spin_++)                    \
	__asm__ volatile("" : "+r"(spin_))
