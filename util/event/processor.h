/* SPDX-License-Identifier: GPL-2.0 */
/* Which processor this is, in the terms of the kernel's event files. */
#pragma once

#include "lib/compiler.h"

/*
 * "GenuineIntel-6-8F-8", or Arm's MIDR as "0x00000000410fd4f0", or ""; PERF_CPUID overrides it. The caller
 * frees it.
 */
char *processor__id(void) __must_check;

/*
 * For x86 the pattern is a regular expression for the whole id, with or without its stepping. For Arm it is a
 * MIDR, which matches the same part from that revision on.
 */
bool processor__matches(const char *id, const char *pattern);
