// SPDX-License-Identifier: GPL-2.0
/* The second unit of inlines.c and inlines.cc. It is valid in both languages. */
#include "inlines.h"

unsigned long tally_text(const char *text)
{
	struct tally tally = { 0 };

	while (*text)
		tally_add(&tally, (unsigned char)*text++);
	return tally.sum + tally.largest;
}

#ifdef WITH_UNUSED
/* Once the linker has discarded it, it claims the addresses from 0 to far beyond the start of the real code.
 */
unsigned long unused(unsigned long value)
{
	struct tally tally = { 0 };

	tally_add(&tally, value);
	__asm__ volatile(".skip 0x1000" ::: "memory");
	tally_add(&tally, value);
	__asm__ volatile(".skip 0x8000" ::: "memory");
	return tally.sum;
}
#endif
