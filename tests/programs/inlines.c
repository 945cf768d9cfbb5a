// SPDX-License-Identifier: GPL-2.0
/* Inlined calls in blocks, in cold code and in a nested function, for the tests that read DWARF. */
#include "inlines.h"

__attribute__((noinline)) static unsigned long tally_range(unsigned long from, unsigned long to)
{
	struct tally tally = { 0 };

#ifndef __clang__
	__attribute__((noinline)) void add_square(unsigned long value)
	{
		tally_add(&tally, value * value);
	}

	add_square(to);
#endif
	for (unsigned long value = from; value < to; value++) {
		if (value % 3) {
			unsigned long third = scramble(value / 3);

			tally_add(&tally, third);
		}
	}
	return tally.sum;
}

int main(int argc, char **argv)
{
	struct tally tally = { 0 };

	for (int i = 0; i < argc; i++)
		tally_add(&tally, tally_text(argv[i]) + tally_range(i, __builtin_strlen(argv[i])));
	__builtin_printf("%lu\n", tally.sum);
	return 0;
}
