/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Workloads whose instructions, shares, stacks and branches are known, for 'perf test hardware'. The name of
 * each function that does their work starts with "known_".
 */
#pragma once

#include "lib/compiler.h"

#define KNOWN_PREFIX "known_"

/* Where the loop is written in assembly, an iteration is four dependent additions, a decrement and a branch.
 */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
#define KNOWN_LOOP_INSTRUCTIONS 6
#endif

void known_loop(unsigned long nr_iterations);

/* Calls two short functions in turn. Their stacks are these, innermost frame first. */
void known_calls(unsigned long nr_turns);

#define KNOWN_STACK_NEAR "known_near known_calls"
#define KNOWN_STACK_FAR "known_far known_nest known_nest known_nest known_calls"

/* At random, three calls in four go to known_often(), and the others to known_seldom(). */
void known_branches(unsigned long nr_calls);

/* Each load misses the nearer caches, and lies in a buffer at this address. */
void known_loads(const void *start, unsigned long nr_loads);

#define KNOWN_BUFFER 0x60000000
#define KNOWN_BUFFER_SIZE (32 * MB)
