// SPDX-License-Identifier: GPL-2.0
/* Turns a struct sample back into bytes. */
#include "util/data/sample.h"

static void put_u64_if(struct outbuf *out, u64 present, u64 value)
{
	if (present)
		outbuf__put_u64(out, value);
}

static void put_words(struct outbuf *out, const struct sample_words *words)
{
	outbuf__write(out, words->data, words->nr * sizeof(u64));
}

static void put_padded(struct outbuf *out, const struct sample_bytes *bytes, size_t size)
{
	outbuf__write(out, bytes->data, bytes->size);
	outbuf__repeat(out, 0, size - bytes->size);
}

static void sample__put_common(const struct sample *sample, struct outbuf *out, u64 type)
{
	if (type & PERF_SAMPLE_TID) {
		outbuf__put_u32(out, sample->pid);
		outbuf__put_u32(out, sample->tid);
	}
	put_u64_if(out, type & PERF_SAMPLE_TIME, sample->time);
	put_u64_if(out, type & PERF_SAMPLE_ADDR, sample->addr);
	put_u64_if(out, type & PERF_SAMPLE_ID, sample->id);
	put_u64_if(out, type & PERF_SAMPLE_STREAM_ID, sample->stream_id);
	if (type & PERF_SAMPLE_CPU) {
		outbuf__put_u32(out, sample->cpu);
		outbuf__put_u32(out, 0);
	}
}

/* The padding counts as data, and aligns what follows the 32-bit size. */
static void sample__put_raw(const struct sample *sample, struct outbuf *out)
{
	u32 size = ALIGN_UP(sample->raw.size + sizeof(u32), sizeof(u64)) - sizeof(u32);

	outbuf__put_u32(out, size);
	put_padded(out, &sample->raw, size);
}

static void sample_branches__put(const struct sample_branches *branches, struct outbuf *out, u64 branch_type)
{
	outbuf__put_u64(out, branches->nr);
	put_u64_if(out, branch_type & PERF_SAMPLE_BRANCH_HW_INDEX, branches->hw_index);
	outbuf__write(out, branches->entries, branches->nr * sizeof(struct perf_branch_entry));
	put_words(out, &branches->counters);
}

static void sample_regs__put(const struct sample_regs *regs, struct outbuf *out)
{
	outbuf__put_u64(out, regs->abi);
	put_words(out, &regs->values);
}

static void sample__put_user_stack(const struct sample *sample, struct outbuf *out)
{
	u32 room = ALIGN_UP(max(sample->user_stack_room, sample->user_stack.size), sizeof(u64));

	outbuf__put_u64(out, room);
	put_padded(out, &sample->user_stack, room);
	put_u64_if(out, room, sample->user_stack.size);
}

void sample__put_record(const struct sample *sample, struct outbuf *out)
{
	const struct perf_event_attr *attr = &sample->evsel->attr;
	u16 misc = (sample->misc & ~PERF_RECORD_MISC_CPUMODE_MASK) | sample->cpumode;
	size_t start = record__begin(out, PERF_RECORD_SAMPLE, misc);
	u64 type = attr->sample_type;

	put_u64_if(out, type & PERF_SAMPLE_IDENTIFIER, sample->id);
	put_u64_if(out, type & PERF_SAMPLE_IP, sample->ip);
	sample__put_common(sample, out, type);
	put_u64_if(out, type & PERF_SAMPLE_PERIOD, sample->period);

	if (type & PERF_SAMPLE_READ)
		outbuf__write(out, sample->read.raw.data, sample->read.raw.size);
	if (type & PERF_SAMPLE_CALLCHAIN) {
		outbuf__put_u64(out, sample->callchain.nr);
		put_words(out, &sample->callchain);
	}
	if (type & PERF_SAMPLE_RAW)
		sample__put_raw(sample, out);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		sample_branches__put(&sample->branches, out, attr->branch_sample_type);
	if (type & PERF_SAMPLE_REGS_USER)
		sample_regs__put(&sample->user_regs, out);
	if (type & PERF_SAMPLE_STACK_USER)
		sample__put_user_stack(sample, out);

	put_u64_if(out, type & PERF_SAMPLE_WEIGHT_TYPE, sample->weight);
	put_u64_if(out, type & PERF_SAMPLE_DATA_SRC, sample->data_src);
	put_u64_if(out, type & PERF_SAMPLE_TRANSACTION, sample->transaction);
	if (type & PERF_SAMPLE_REGS_INTR)
		sample_regs__put(&sample->intr_regs, out);
	put_u64_if(out, type & PERF_SAMPLE_PHYS_ADDR, sample->phys_addr);
	put_u64_if(out, type & PERF_SAMPLE_CGROUP, sample->cgroup);
	put_u64_if(out, type & PERF_SAMPLE_DATA_PAGE_SIZE, sample->data_page_size);
	put_u64_if(out, type & PERF_SAMPLE_CODE_PAGE_SIZE, sample->code_page_size);
	if (type & PERF_SAMPLE_AUX) {
		outbuf__put_u64(out, sample->aux.size);
		outbuf__write(out, sample->aux.data, sample->aux.size);
	}
	record__end(out, start);
}

void sample__put_id(const struct sample *sample, struct outbuf *out)
{
	const struct perf_event_attr *attr = &sample->evsel->attr;

	if (!attr->sample_id_all)
		return;
	sample__put_common(sample, out, attr->sample_type & ~PERF_SAMPLE_ADDR);
	put_u64_if(out, attr->sample_type & PERF_SAMPLE_IDENTIFIER, sample->id);
}
