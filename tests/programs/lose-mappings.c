// SPDX-License-Identifier: GPL-2.0
/* Between two turns on the FIFO "turns", it overflows a ring with mappings and loads ./plugin. Then it runs
 * that. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

static void await_turn(void)
{
	int fd = open("turns", O_RDONLY);
	char byte;

	while (read(fd, &byte, 1) > 0)
		;
	close(fd);
}

int main(void)
{
	void *plugin;

	await_turn();
	for (int i = 0; i < 6000; i++)
		munmap(mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
	plugin = dlopen("./plugin", RTLD_NOW);
	close(open("turns", O_WRONLY));
	await_turn();
	for (int i = 0; i < 500; i++)
		((void (*)(void))dlsym(plugin, "in_plugin"))();
	return 0;
}
