// SPDX-License-Identifier: GPL-2.0
/* libFuzzer's entry point. $FUZZ_TARGET names the target. */
#include <stdlib.h>

#include "builtin.h"
#include "tests/fuzz/fuzz.h"

/* perf.c has the real table, but also a main(). */
const struct command commands[] = { {} };

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz_target__feed(fuzz_target__find(getenv("FUZZ_TARGET") ?: ""), data, size);
	return 0;
}
