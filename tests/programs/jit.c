// SPDX-License-Identifier: GPL-2.0
/*
 * A JIT whose profile is exact in page faults: 100 in "first", 50 in "second" at the same address, and 25
 * more in "second" after it has moved. Build it with -O0.
 *
 *	jit map|dump [NR_IDLE_FUNCTIONS [FILE_TO_WAIT_FOR]]
 */
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define PAGE ((size_t)getpagesize())
#define SLOT 256
#define PREFIX_SIZE 16

enum { LOAD, MOVE, LINES };

extern const char __start_model[], __stop_model[];
extern const ElfW(Ehdr) __ehdr_start;

#define CODE_SIZE ((size_t)(__stop_model - __start_model))

static FILE *map, *dump;

__attribute__((section("model"), used)) static void touch(char *page)
{
	*page = 1;
}

static void put(uint64_t value, size_t size)
{
	fwrite(size == sizeof(value) ? (void *)&value : &(uint32_t){ value }, size, 1, dump);
}

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static void begin_record(int kind, size_t size)
{
	put(kind, 4);
	put(PREFIX_SIZE + size, 4);
	put(now(), 8);
}

static void begin_placement(int kind, size_t size, const char *code)
{
	begin_record(kind, 16 + size);
	put(getpid(), 4);
	put(getpid(), 4);
	put((uintptr_t)code, 8);
}

static void open_dump(const char *path)
{
	dump = fopen(path, "w+");
	put(0x4a695444, 4);
	put(1, 4);
	put(40, 4);
	put(__ehdr_start.e_machine, 4);
	put(0, 4);
	put(getpid(), 4);
	put(now(), 8);
	put(0, 8);
	mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0);
}

static void emit(char *code)
{
	memcpy(code, __start_model, CODE_SIZE);
	__builtin___clear_cache(code, code + CODE_SIZE);
}

static void compile(char *code, const char *name, int line)
{
	static int index;

	emit(code);
	if (map) {
		fprintf(map, "%lx %zx %s\n", (unsigned long)code, CODE_SIZE, name);
		return;
	}
	begin_record(LINES, 32 + sizeof("toy.js"));
	put((uintptr_t)code, 8);
	put(1, 8);
	put((uintptr_t)code, 8);
	put(line, 4);
	put(0, 4);
	fwrite("toy.js", sizeof("toy.js"), 1, dump);

	begin_placement(LOAD, 24 + strlen(name) + 1 + CODE_SIZE, code);
	put((uintptr_t)code, 8);
	put(CODE_SIZE, 8);
	put(index++, 8);
	fwrite(name, strlen(name) + 1, 1, dump);
	fwrite(code, CODE_SIZE, 1, dump);
}

static void move(const char *from, char *to)
{
	emit(to);
	if (map) {
		compile(to, "second", 0);
		return;
	}
	begin_placement(MOVE, 32, to);
	put((uintptr_t)from, 8);
	put((uintptr_t)to, 8);
	put(CODE_SIZE, 8);
	put(1, 8);
}

/* Changing the protection makes the kernel report the memory anew, over whatever was known of it. */
static void run(char *memory, const char *code, int nr_faults)
{
	char *pages =
		mmap(NULL, nr_faults * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, nr_faults * PAGE, MADV_NOHUGEPAGE);
	usleep(2000);
	for (int i = 0; i < nr_faults; i++) {
		mprotect(memory, PAGE, PROT_READ | PROT_EXEC | (i % 2 ? PROT_WRITE : 0));
		((void (*)(char *))code)(pages + i * PAGE);
	}
	mprotect(memory, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
	usleep(2000);
}

int main(int argc, char **argv)
{
	long nr_idle = argc > 2 ? atol(argv[2]) : 0;
	char *memory = mmap(NULL, (nr_idle + 2) * SLOT, PROT_READ | PROT_WRITE | PROT_EXEC,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int wants_map = argc > 1 && !strcmp(argv[1], "map");
	char name[64];

	snprintf(name, sizeof(name), wants_map ? "/tmp/perf-%d.map" : "jit-%d.dump", getpid());
	puts(name);
	if (wants_map)
		map = fopen(name, "w");
	else
		open_dump(name);

	for (long i = 0; i < nr_idle; i++) {
		snprintf(name, sizeof(name), "idle %ld", i);
		compile(memory + (i + 2) * SLOT, name, 1);
	}
	compile(memory, "first", 10);
	run(memory, memory, 100);
	compile(memory, "second", 20);
	run(memory, memory, 50);
	move(memory, memory + SLOT);
	run(memory, memory + SLOT, 25);

	while (argc > 3 && access(argv[3], F_OK))
		usleep(10000);
	return 0;
}
