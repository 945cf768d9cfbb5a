// SPDX-License-Identifier: GPL-2.0
/*
 * churn ROUNDS MAPPINGS PROGRAM LIBRARY: what a busy server does to a profiler. In each round, which takes 50
 * ms, it starts a thread and a JIT process with new names, makes that many mappings of anonymous code, and
 * runs new copies of the program and of the library, which it then deletes. It prints a dot for each round.
 * Compiled with -DPART, it is the program and the library.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SPINS 200000
#define SPIN_NSEC 600000
#define ROUND_NSEC 50000000
#define PAGE 4096

static int64_t cpu_nsec(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* It lasts for two samples at the default rate, however fast the machine is. */
__attribute__((noinline)) void churn_spin(void)
{
	for (int64_t end = cpu_nsec() + SPIN_NSEC; cpu_nsec() < end;) {
		for (volatile int i = 0; i < SPINS; i++)
			;
	}
}

#ifdef PART
int main(void)
{
	churn_spin();
	return 0;
}
#else

/* It counts its argument down. */
#ifdef __aarch64__
static const uint32_t loop[] = { 0xf1000400, 0x54ffffe1, 0xd65f03c0 };
#define MACHINE EM_AARCH64
#else
static const uint8_t loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };
#define MACHINE EM_X86_64
#endif

static long this_round;

static void take_name(const char *kind)
{
	char name[32];

	snprintf(name, sizeof(name), "%s%ld", kind, this_round);
	prctl(PR_SET_NAME, name);
}

static void *run_thread(void *unused)
{
	take_name("thread");
	churn_spin();
	return unused;
}

static void *map_code(int fd)
{
	return mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
}

static void write_dump(const char *path, const void *code)
{
	const uint64_t address = (uintptr_t)code;
	const uint32_t pid = getpid();
	struct {
		uint32_t header[6];
		uint64_t header_time, flags;
		uint32_t kind, size;
		uint64_t time;
		uint32_t pid, tid;
		uint64_t addresses[2], code_size, index;
		char name[16];
		uint8_t code[16];
	} dump = { { 0x4A695444, 1, 40, MACHINE, 0, pid },
		   1,
		   0,
		   0,
		   88,
		   1,
		   pid,
		   pid,
		   { address, address },
		   16,
		   1,
		   "churn_compiled" };
	int fd = open(path, O_CREAT | O_RDWR, 0600);

	memcpy(dump.code, loop, sizeof(loop));
	if (write(fd, &dump, sizeof(dump)) < 0 || map_code(fd) == MAP_FAILED)
		_exit(1);
}

/* It lives for a round, as a profiler must be able to reach its dump. */
static void run_jit(void)
{
	char *code = map_code(-1), path[32];

	take_name("jit");
	memcpy(code, loop, sizeof(loop));
	__builtin___clear_cache(code, code + sizeof(loop));
	snprintf(path, sizeof(path), "jit-%d.dump", getpid());
	write_dump(path, code);
	for (int64_t end = cpu_nsec() + SPIN_NSEC; cpu_nsec() < end;)
		((void (*)(long))code)(SPINS);
	usleep(ROUND_NSEC / 2000);
	unlink(path);
	_exit(0);
}

static void copy(const char *from, const char *kind, char *to, size_t room)
{
	int in = open(from, O_RDONLY), out;

	snprintf(to, room, "./%s-%ld", kind, this_round);
	out = open(to, O_CREAT | O_WRONLY, 0700);
	while (sendfile(out, in, NULL, 1 << 20) > 0)
		;
	close(in);
	close(out);
}

static void run_round(int nr_mappings, const char *program, const char *library)
{
	char program_copy[32], library_copy[32];
	pthread_t thread;
	void *handle;

	copy(program, "program", program_copy, sizeof(program_copy));
	copy(library, "library", library_copy, sizeof(library_copy));
	if (!fork())
		run_jit();
	if (!fork())
		_exit(execl(program_copy, program_copy, NULL));
	handle = dlopen(library_copy, RTLD_NOW);
	if (!handle || pthread_create(&thread, NULL, run_thread, NULL))
		exit(1);
	((void (*)(void))dlsym(handle, "churn_spin"))();
	for (int i = 0; i < nr_mappings; i++)
		munmap(map_code(-1), PAGE);
	pthread_join(thread, NULL);
	while (wait(NULL) > 0)
		;
	dlclose(handle);
	unlink(program_copy);
	unlink(library_copy);
}

int main(int argc, char **argv)
{
	struct timespec next;

	if (argc != 5)
		return 2;

	/* A late round is not made up for, or the load would come in bursts on a busy machine. */
	for (; this_round < atol(argv[1]); this_round++) {
		clock_gettime(CLOCK_MONOTONIC, &next);
		run_round(atoi(argv[2]), argv[3], argv[4]);
		if (write(STDOUT_FILENO, ".", 1) < 0)
			return 1;
		next.tv_sec += (next.tv_nsec + ROUND_NSEC) / 1000000000;
		next.tv_nsec = (next.tv_nsec + ROUND_NSEC) % 1000000000;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
	}
	return 0;
}
#endif
