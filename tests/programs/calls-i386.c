// SPDX-License-Identifier: GPL-2.0
/* A 32-bit x86 program that needs no library: build it with -m32 -nostdlib -static. */

static long call(long number, long first, long second, long third)
{
	long result;

	__asm__ volatile("int $0x80"
			 : "=a"(result)
			 : "a"(number), "b"(first), "c"(second), "d"(third)
			 : "memory");
	return result;
}

void _start(void);

void _start(void)
{
	enum { EXIT = 1, WRITE = 4, OPEN = 5, NANOSLEEP = 162, FSTAT64 = 197 };
	long pause[2] = { 0, 1000 };
	char stat[96];
	long fd = call(OPEN, (long)"out32", 0101, 0600);

	call(WRITE, fd, (long)"narrow", 6);
	call(FSTAT64, fd, (long)stat, 0);
	call(NANOSLEEP, (long)pause, 0, 0);
	call(EXIT, 0, 0, 0);
}
