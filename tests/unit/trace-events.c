// SPDX-License-Identifier: GPL-2.0
/* The way of made-up calls from the BPF rings to the tracer. */
#include <traceevent/event-parse.h>
#include <unistd.h>

#include "tests/test.h"
#include "util/trace/calls.h"
#include "util/trace/ring-samples.h"

DECLARE_EMBEDDED(syscalls_bpf_o);

/* In the header of a ring's record. Old kernel headers lack them. */
#define RECORD_IS_BUSY (1U << 31)
#define RECORD_IS_DISCARDED (1U << 30)

/* It finishes the ring's one record, by discarding it, during the third drain. */
struct slow_writer {
	struct record_sink sink;
	u32 header[2];
	size_t nr_drains;
};

static struct error *slow_writer__deliver(struct record_sink *sink, const void *records __maybe_unused,
					  size_t size __maybe_unused)
{
	struct slow_writer *writer = container_of(sink, struct slow_writer, sink);

	if (++writer->nr_drains == 3)
		writer->header[0] = RECORD_IS_DISCARDED;
	return NULL;
}

TEST(trace_last_reports, "trace: the end waits for an unfinished report, and then drains again")
{
	struct bpf_load_config load = { .object = BPF_OBJECT(syscalls_bpf_o), .oldest_kernel = "5.13" };
	struct slow_writer writer = { { slow_writer__deliver }, { RECORD_IS_BUSY } };
	_Atomic unsigned long consumed = 0, produced = sizeof(writer.header);
	struct bpf_ring real;
	struct loaded_bpf *bpf __cleanup(loaded_bpf__deletep) = NULL;
	struct ring_samples samples __cleanup(ring_samples__exit) = {};

	ring_samples__size_maps(&samples, &load);
	if (error__discard(loaded_bpf__new(&load, &bpf)))
		test__skip("the BPF program cannot be loaded");
	samples.bpf = bpf;
	CHECK_OK(bpf_rings__add(&samples.rings, bpf, "ring0", getpagesize()));
	real = samples.rings.all.at[0];
	samples.rings.all.at[0] = (struct bpf_ring){ &consumed, &produced, (u8 *)writer.header, real.size };

	CHECK_OK(ring_samples__finish(&samples, &writer.sink));
	CHECK_EQ(writer.nr_drains, 4);
	CHECK_EQ(consumed, produced);
	samples.rings.all.at[0] = real;
}

TEST(trace_swapped_call, "trace: the arguments of a call are read in the recording's byte order")
{
	const struct tep_format_field number = { .offset = 8, .size = 8 },
				      args = { .offset = 16, .size = 48 };
	const u64 raw[8] = { 0, __builtin_bswap64(4), __builtin_bswap64(3), __builtin_bswap64(0x1000) };
	const struct sample sample = { .raw = { .data = (const void *)raw, .size = sizeof(raw) } };
	struct tracer tracer __cleanup(tracer__exit) = { .session = &(struct session){},
							 .selection = &(struct selection){} };
	struct trace_task *task = tasks__findnew(&tracer.tasks, 1, 1);

	syscalls__init(&tracer.syscalls, NULL);
	tracer__enter_call(&tracer, task, &sample,
			   &(struct raw_fields){ &number, &args, .is_swapped = true });
	CHECK_EQ(task->call.number, 4);
	CHECK_EQ(task->call.args[0], 3);
	CHECK_EQ(task->call.args[1], 0x1000);
}
