// SPDX-License-Identifier: GPL-2.0
/* Has the symbols of a Python that does not exist, and spins in its interpreter for the CPU seconds given. */
#include <stdlib.h>
#include <time.h>

const unsigned long Py_Version = 0x036300f0;

void interpret(double seconds) __asm__("_PyEval_EvalFrameDefault");

__attribute__((noinline)) void interpret(double seconds)
{
	while ((double)clock() < seconds * CLOCKS_PER_SEC) {
		for (volatile int i = 0; i < 100000; i++)
			;
	}
}

int main(int argc, char **argv)
{
	interpret(argc > 1 ? strtod(argv[1], NULL) : 0);
	return 0;
}
