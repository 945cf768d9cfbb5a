// SPDX-License-Identifier: GPL-2.0
/* Spends 0.2 s in three functions with frames of different sizes, so that none can be unwound by another's
 * rule. */
#include <time.h>

#define WITH_FRAME(name, words)                          \
	static __attribute__((noinline)) long name(void) \
	{                                                \
		volatile long frame[words];              \
                                                         \
		for (int i = 0; i < 100000; i++)         \
			frame[i % (words)] = i;          \
		return frame[0];                         \
	}

WITH_FRAME(small, 32)
WITH_FRAME(medium, 128)
WITH_FRAME(large, 512)

int main(void)
{
	while (clock() < CLOCKS_PER_SEC / 5)
		small(), medium(), large();
	return 0;
}
