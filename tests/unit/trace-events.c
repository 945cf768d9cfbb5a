// SPDX-License-Identifier: GPL-2.0
/* The way of made-up calls from the lanes to the tracer. */
#include <linux/bpf.h>
#include <traceevent/event-parse.h>
#include <unistd.h>

#include "tests/test.h"
#include "util/trace/calls.h"
#include "util/trace/lanes.h"

struct made_report {
	u32 size, page_offset;
	struct stamp stamp;
	u64 raw;
};

/* Lets the first report be finished once the reader has found it unfinished. */
struct slow_writer {
	struct record_sink sink;
	struct made_report *reports;
	size_t nr_samples;
};

static struct error *slow_writer__deliver(struct record_sink *sink, const void *records, size_t size)
{
	struct slow_writer *writer = container_of(sink, struct slow_writer, sink);

	for (size_t at = 0; at < size; at += record__at((const u8 *)records + at).size)
		writer->nr_samples++;
	writer->reports[0].size &= ~BPF_RINGBUF_BUSY_BIT;
	return NULL;
}

TEST(trace_last_reports, "trace: the end waits for an unfinished report, and delivers those behind it")
{
	struct bpf_settings *settings __free = xnew(struct bpf_settings);
	u64 *head __free = xcalloc(2, getpagesize()), tail = 0;
	struct slow_writer writer = { { slow_writer__deliver }, (void *)((u8 *)head + getpagesize()) };
	struct evsel evsel = {};
	struct lanes lanes = { .size = getpagesize(), .enter = &evsel, .exit = &evsel, .epoll_fd = -1 };

	if (error__discard(copier__new(settings, 0, &lanes.copier)))
		test__skip("the BPF program cannot be loaded");
	writer.reports[1].size = sizeof(struct made_report) - BPF_RINGBUF_HDR_SZ;
	writer.reports[0].size = writer.reports[1].size | BPF_RINGBUF_BUSY_BIT;
	*head = 2 * sizeof(struct made_report);
	vec__push(&lanes.all, (struct lane){ &tail, head });

	CHECK_OK(lanes__finish(&lanes, &writer.sink));
	CHECK_EQ(writer.nr_samples, 2);
	CHECK_EQ(tail, *head);

	lanes.all.nr = 0; /* its memory is not mapped */
	lanes__exit(&lanes);
	copier__delete(lanes.copier);
}

TEST(trace_swapped_call, "trace: the arguments of a call are read in the recording's byte order")
{
	const struct tep_format_field number = { .offset = 8, .size = 8 },
				      args = { .offset = 16, .size = 48 };
	const u64 raw[8] = { 0, __builtin_bswap64(4), __builtin_bswap64(3), __builtin_bswap64(0x1000) };
	const struct sample sample = { .raw = { .data = (const void *)raw, .size = sizeof(raw) } };
	struct tracer tracer __cleanup(tracer__exit) = { .session = &(struct session){} };
	struct task *task = tasks__findnew(&tracer.tasks, 1, 1);

	syscalls__init(&tracer.syscalls, NULL);
	tracer__enter_call(&tracer, task, &sample,
			   &(struct raw_fields){ &number, &args, .is_swapped = true });
	CHECK_EQ(task->call.number, 4);
	CHECK_EQ(task->call.args[0], 3);
	CHECK_EQ(task->call.args[1], 0x1000);
}
