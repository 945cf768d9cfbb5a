// SPDX-License-Identifier: GPL-2.0
/* Every field of a sample, as -D shows it. */
#include "lib/names.h"
#include "util/ui/dump/describe.h"
#include "util/ui/dump/fields.h"
#include "util/ui/dump/record.h"

static const struct {
	u64 value;
	const char *name;
} contexts[] = {
	{ PERF_CONTEXT_HV, "HV" },
	{ PERF_CONTEXT_KERNEL, "KERNEL" },
	{ PERF_CONTEXT_USER, "USER" },
	{ PERF_CONTEXT_GUEST, "GUEST" },
	{ PERF_CONTEXT_GUEST_KERNEL, "GUEST_KERNEL" },
	{ PERF_CONTEXT_GUEST_USER, "GUEST_USER" },
	{ KERNEL_CONTEXT_USER_DEFERRED, "USER_DEFERRED" },
};

static const char *const register_abis[] = { "none", "32-bit", "64-bit" };

/* The start of a line in a numbered list. */
static void dump_item(u32 index, u64 word, struct outbuf *out)
{
	outbuf__printf(out, "..... %2u: %016" PRIx64, index, word);
}

static void dump_line(u32 index, u64 word, struct outbuf *out)
{
	dump_item(index, word, out);
	outbuf__putc(out, '\n');
}

void callchain__dump(const struct sample_words *callchain, struct outbuf *out)
{
	outbuf__printf(out, "... FP chain: nr:%u\n", callchain->nr);
	for (u32 i = 0; i < callchain->nr; i++) {
		u64 word = load_u64(callchain->data, i);

		dump_item(i, word, out);
		array__for_each(context, contexts) {
			if (word == context->value)
				outbuf__printf(out, " (PERF_CONTEXT_%s)", context->name);
		}
		outbuf__putc(out, '\n');
	}
	if (callchain->nr > 1 && load_u64(callchain->data, callchain->nr - 2) == KERNEL_CONTEXT_USER_DEFERRED)
		outbuf__puts(out, "...... (deferred)\n");
}

/* Branches that are a call stack: the innermost callee, and then each caller. */
static void branches__dump_calls(const struct sample_branches *branches, u32 first_index, struct outbuf *out)
{
	for (u32 i = 0; i < branches->nr; i++) {
		struct perf_branch_entry call = sample_branches__entry(branches, i);

		if (!i)
			dump_line(first_index, call.to, out);
		dump_line(first_index + i + 1, call.from, out);
	}
}

/* The kernel's part of the callchain, with the call stack from the branches as its user part. */
static void sample__dump_lbr_chain(const struct sample *sample, struct outbuf *out)
{
	const struct sample_words *callchain = &sample->callchain;
	u32 nr_kept = 0;

	while (nr_kept < callchain->nr && load_u64(callchain->data, nr_kept) != PERF_CONTEXT_USER)
		nr_kept++;
	if (nr_kept++ == callchain->nr || !sample->branches.nr)
		return;

	outbuf__printf(out, "... LBR call chain: nr:%u\n", nr_kept + sample->branches.nr + 1);
	for (u32 i = 0; i < nr_kept; i++)
		dump_line(i, load_u64(callchain->data, i), out);
	branches__dump_calls(&sample->branches, nr_kept, out);
}

static void sample__dump_callchain(const struct sample *sample, struct outbuf *out)
{
	if (evsel__has_lbr_stack(sample->evsel))
		sample__dump_lbr_chain(sample, out);
	callchain__dump(&sample->callchain, out);
}

static void sample__dump_branches(const struct sample *sample, struct outbuf *out)
{
	const struct sample_branches *branches = &sample->branches;

	if (evsel__has_lbr_stack(sample->evsel)) {
		outbuf__printf(out, "... branch callstack: nr:%u\n", branches->nr ? branches->nr + 1 : 0);
		branches__dump_calls(branches, 0, out);
	} else {
		outbuf__printf(out, "... branch stack: nr:%u\n", branches->nr);
		for (u32 i = 0; i < branches->nr; i++) {
			struct perf_branch_entry branch = sample_branches__entry(branches, i);

			dump_item(i, branch.from, out);
			outbuf__printf(out, " -> %016" PRIx64 " ", (u64)branch.to);
			branch_flags__dump(&branch, out);
			outbuf__putc(out, '\n');
		}
	}
	if (branches->counters.nr)
		outbuf__printf(out, "... branch stack counters: nr:%u\n", branches->counters.nr);
	for (u32 i = 0; i < branches->counters.nr; i++)
		dump_line(i, load_u64(branches->counters.data, i), out);
}

static void sample_regs__dump(const struct sample_regs *regs, const char *label, const struct arch *arch,
			      struct outbuf *out)
{
	if (!regs->values.nr)
		return;
	outbuf__printf(out, "... %s regs: mask 0x%" PRIx64 " ABI %s\n", label, regs->mask,
		       names__find(NAMES(register_abis), regs->abi, "unknown"));
	for (unsigned int reg = 0; reg < 64; reg++) {
		u64 value;

		if (!sample_regs__get(regs, reg, &value))
			continue;
		if (arch && reg < arch->nr_regs)
			outbuf__printf(out, ".... %-5s", arch->regs[reg].name);
		else
			outbuf__printf(out, ".... #%-4u", reg);
		outbuf__printf(out, " 0x%016" PRIx64 "\n", value);
	}
}

static void sample__dump_weight(const struct sample *sample, struct outbuf *out)
{
	union perf_sample_weight weight = { .full = sample->weight };

	if (evsel__samples(sample->evsel, PERF_SAMPLE_WEIGHT_STRUCT))
		outbuf__printf(out, "... weight: %u,0x%x,0x%x\n", weight.var1_dw, weight.var2_w,
			       weight.var3_w);
	else if (evsel__samples(sample->evsel, PERF_SAMPLE_WEIGHT))
		outbuf__printf(out, "... weight: %" PRIu64 "\n", sample->weight);
}

static void dump_page_size(const char *label, u64 size, struct outbuf *out)
{
	outbuf__printf(out, " .. %s page size: ", label);
	if (size)
		print_whole_size(size, out);
	else
		outbuf__puts(out, "N/A");
	outbuf__putc(out, '\n');
}

static void sample_read__dump(const struct sample_read *read, struct outbuf *out)
{
	outbuf__puts(out, "... sample_read:\n");
	if (read->format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		outbuf__printf(out, "...... time enabled %016" PRIx64 "\n", read->time_enabled);
	if (read->format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		outbuf__printf(out, "...... time running %016" PRIx64 "\n", read->time_running);
	if (read->format & PERF_FORMAT_GROUP)
		outbuf__printf(out, ".... group nr %u\n", read->nr);
	for (u32 i = 0; i < read->nr; i++) {
		struct counter_value counter = sample_read__value(read, i);

		outbuf__printf(out, "..... id %016" PRIx64 ", value %016" PRIx64, counter.id, counter.value);
		if (read->format & PERF_FORMAT_LOST)
			outbuf__printf(out, ", lost %" PRIu64, counter.lost);
		outbuf__putc(out, '\n');
	}
}

void sample__dump(const struct sample *sample, const struct record *rec, const struct arch *arch,
		  struct outbuf *out)
{
	u64 fields = sample->evsel->attr.sample_type;

	outbuf__printf(out,
		       "PERF_RECORD_SAMPLE(IP, 0x%x): %d/%d: %#" PRIx64 " period: %" PRIu64 " addr: %#" PRIx64
		       "\n",
		       rec->misc, sample->pid, sample->tid, sample->ip, sample->period, sample->addr);
	if (fields & PERF_SAMPLE_CALLCHAIN)
		sample__dump_callchain(sample, out);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		sample__dump_branches(sample, out);
	sample_regs__dump(&sample->user_regs, "user", arch, out);
	sample_regs__dump(&sample->intr_regs, "intr", arch, out);

	/* The offset is that of the word which gives the dump's size. */
	if (fields & PERF_SAMPLE_STACK_USER)
		outbuf__printf(out, "... ustack: size %u, offset 0x%zx\n", sample->user_stack.size,
			       sample->user_stack.data - rec->data - sizeof(u64));
	sample__dump_weight(sample, out);
	if (fields & PERF_SAMPLE_DATA_SRC)
		outbuf__printf(out, " . data_src: 0x%" PRIx64 "\n", sample->data_src);
	if (fields & PERF_SAMPLE_PHYS_ADDR)
		outbuf__printf(out, " .. phys_addr: 0x%" PRIx64 "\n", sample->phys_addr);
	if (fields & PERF_SAMPLE_DATA_PAGE_SIZE)
		dump_page_size("data", sample->data_page_size, out);
	if (fields & PERF_SAMPLE_CODE_PAGE_SIZE)
		dump_page_size("code", sample->code_page_size, out);
	if (fields & PERF_SAMPLE_TRANSACTION)
		outbuf__printf(out, "... transaction: %" PRIx64 "\n", sample->transaction);
	if (fields & PERF_SAMPLE_READ)
		sample_read__dump(&sample->read, out);
}
