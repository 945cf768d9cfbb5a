// SPDX-License-Identifier: GPL-2.0
/* Prints, for a few of its symbols, the name and the file offset at which the kernel mapped it. */
#include <stdio.h>
#include <stdlib.h>

int variable = 1;

static int local_function(int value)
{
	return value + variable;
}

int function(int value);
int function(int value)
{
	return local_function(value);
}

int __function(int value) __attribute__((alias("function")));
int weak_and_longer_function(int value) __attribute__((weak, alias("function")));

static void show(const char *name, unsigned long address)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[1024], *next;

	while (maps && fgets(line, sizeof(line), maps)) {
		unsigned long start = strtoul(line, &next, 16), end = strtoul(next + 1, &next, 16);

		if (address >= start && address < end)
			printf("%s %lu\n", name, address - start + strtoul(next + sizeof(" rwxp"), NULL, 16));
	}
}

int main(void)
{
	show("function", (unsigned long)function);
	show("local_function", (unsigned long)local_function);
	show("variable", (unsigned long)&variable);
	return 0;
}
