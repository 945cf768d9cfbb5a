/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Shared by both units of the programs whose DWARF the tests read, so that dwz and LTO have work to do.
 * They include no system header, and so compile for any architecture.
 */
#pragma once

#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct tally {
	unsigned long sum, largest, smallest, count;
	const char *label;
	struct tally *next;
};

__attribute__((cold, noinline)) static void complain(unsigned long value)
{
	__builtin_printf("%lu is unlucky\n", value);
}

ALWAYS_INLINE unsigned long scramble(unsigned long value)
{
	if (value == 13) {
		complain(value);
		__builtin_abort();
	}
	return value * 2654435761u ^ value >> 7;
}

ALWAYS_INLINE void tally_add(struct tally *tally, unsigned long value)
{
	for (int round = 0; round < 3; round++) {
		unsigned long scrambled = scramble(value + tally->sum);

		if (scrambled > tally->largest)
			tally->largest = scrambled;
		tally->sum += scrambled;
	}
	tally->count++;
}

unsigned long tally_text(const char *text);
