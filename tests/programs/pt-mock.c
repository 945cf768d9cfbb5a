// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into perf, this stands in for the kernel's driver of Intel PT. An event of MOCK_TYPE is opened as
 * a dummy, and its AUX area holds one sync point, with a core-to-bus ratio of 42, across the area's end.
 */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOCK_TYPE 4242
#define MAX_FDS 4096
#define BYTES_BEFORE_END 10

static const char trace[] = "\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\202\2\3\52\0\2\43";
static struct perf_event_mmap_page *controls[MAX_FDS];
static bool is_mocked[MAX_FDS];

static bool needs_driver(const struct perf_event_attr *attr)
{
	return attr->type == MOCK_TYPE || attr->aux_sample_size;
}

long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
	struct perf_event_attr dummy;
	long args[6], fd;
	va_list list;

	va_start(list, number);
	for (int i = 0; i < 6; i++)
		args[i] = va_arg(list, long);
	va_end(list);
	if (number != SYS_perf_event_open || !needs_driver((struct perf_event_attr *)args[0]))
		return real(number, args[0], args[1], args[2], args[3], args[4], args[5]);

	dummy = *(struct perf_event_attr *)args[0];
	dummy.size = sizeof(dummy);
	dummy.aux_sample_size = 0;
	dummy.type = PERF_TYPE_SOFTWARE;
	dummy.config = PERF_COUNT_SW_DUMMY;
	fd = real(number, &dummy, args[1], args[2], args[3], args[4]);
	if (fd >= 0 && fd < MAX_FDS)
		is_mocked[fd] = true;
	return fd;
}

void *mmap64(void *address, size_t size, int access, int flags, int fd, off64_t offset)
{
	void *(*real)(void *, size_t, int, int, int, off64_t) = dlsym(RTLD_NEXT, "mmap64");
	char *area;

	if (fd < 0 || fd >= MAX_FDS || !is_mocked[fd])
		return real(address, size, access, flags, fd, offset);
	if (!offset)
		return controls[fd] = real(address, size, access, flags, fd, offset);
	if (controls[fd]->aux_offset != (size_t)offset || controls[fd]->aux_size != size)
		return MAP_FAILED;

	area = real(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	controls[fd]->aux_head = controls[fd]->aux_tail = size - BYTES_BEFORE_END;
	for (size_t i = 0; i < sizeof(trace) - 1; i++)
		area[controls[fd]->aux_head++ % size] = trace[i];
	return area;
}
