// SPDX-License-Identifier: GPL-2.0
/* One row and one printer for each field. The blanks around each are upstream's. */
#include <time.h>

#include "util/data/tracepoint.h"
#include "util/ui/dump/describe.h"
#include "util/ui/script/line.h"

static bool line__has(const struct line *line, u64 fields)
{
	return line->layout->fields & fields;
}

static void print_comm(const struct line *line)
{
	if (unlikely(line->layout->is_narrow))
		outbuf__printf(line->out, "%8.8s", line->comm);
	else
		outbuf__padded(line->out, line->comm, line->layout->shows_stack ? 0 : 16);
	outbuf__putc(line->out, ' ');
}

static void print_pid(const struct line *line)
{
	outbuf__signed(line->out, line->sample->pid, 7);
	outbuf__putc(line->out, line__has(line, FIELD(TID)) ? '/' : ' ');
}

static void print_tid(const struct line *line)
{
	outbuf__signed(line->out, line->sample->tid, line__has(line, FIELD(PID)) ? -7 : 7);
	outbuf__putc(line->out, ' ');
}

static void print_cpu(const struct line *line)
{
	if (unlikely(line->layout->is_narrow)) {
		outbuf__printf(line->out, "%3d ", line->sample->cpu);
		return;
	}
	outbuf__putc(line->out, '[');
	if (line->sample->cpu < 0)
		outbuf__printf(line->out, "%03d", line->sample->cpu);
	else
		outbuf__zero_padded(line->out, line->sample->cpu, 3);
	outbuf__puts(line->out, "] ");
}

static const char *record__misc_flags(const struct record *rec)
{
	switch (rec->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return rec->misc & PERF_RECORD_MISC_MMAP_DATA ? "M" : "";
	case PERF_RECORD_COMM:
		return rec->misc & PERF_RECORD_MISC_COMM_EXEC ? "E" : "";
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		if (!(rec->misc & PERF_RECORD_MISC_SWITCH_OUT))
			return "";
		return rec->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? "Sp" : "S";
	default:
		return "";
	}
}

static void print_misc(const struct line *line)
{
	static const char *const modes[PERF_RECORD_MISC_CPUMODE_MASK + 1] = {
		[PERF_RECORD_MISC_KERNEL] = "K",     [PERF_RECORD_MISC_USER] = "U",
		[PERF_RECORD_MISC_HYPERVISOR] = "H", [PERF_RECORD_MISC_GUEST_KERNEL] = "G",
		[PERF_RECORD_MISC_GUEST_USER] = "g",
	};
	const char *mode = modes[line->sample->cpumode] ?: "";

	outbuf__printf(line->out, "%s%-*s", mode, 6 - (int)strlen(mode), record__misc_flags(line->record));
}

static void print_time_of_day(const struct line *line)
{
	struct cursor clocks = features__body(&line->session->reader->features, FEATURE_CLOCK_DATA);
	char text[sizeof("-2147483648-12-31 23:59:60")] = "";
	struct tm parts;
	time_t seconds;
	u64 wall;

	cursor__skip(&clocks, 2 * sizeof(u32));
	wall = cursor__u64(&clocks);
	wall += line->sample->time - cursor__u64(&clocks);

	seconds = (time_t)(wall / NSEC_PER_SEC);
	if (localtime_r(&seconds, &parts))
		strftime(text, sizeof(text), "%F %T", &parts);
	outbuf__printf(line->out, "%s.%0*" PRIu64 " ", text, line->decimals,
		       wall % NSEC_PER_SEC / (line->decimals == 9 ? 1 : NSEC_PER_USEC));
}

static void print_time(const struct line *line)
{
	outbuf__seconds(line->out, line->time, 5, line->decimals);
	outbuf__puts(line->out, ": ");
}

static void print_period(const struct line *line)
{
	outbuf__unsigned(line->out, line->sample->period, 10);
	outbuf__putc(line->out, ' ');
}

static void print_event(const struct line *line)
{
	outbuf__padded(line->out, line->sample->evsel->name, line->layout->event_width);
	outbuf__puts(line->out, ": ");
}

static void print_trace(const struct line *line)
{
	sample__print_tracepoint(line->sample, line->out);
}

static void print_addr(const struct line *line)
{
	struct frames *frames = line->resolved->frames;
	u32 frame;

	outbuf__hex(line->out, line->sample->addr, 16);
	if (!evsel__counts_faults(line->sample->evsel) ||
	    !line__has(line, FIELD(SYM) | FIELD(DSO) | FIELD(DSOFF)))
		return;

	frame = resolved_sample__frame_at(line->resolved, line->sample->addr);
	if (line__has(line, FIELD(SYM))) {
		outbuf__putc(line->out, ' ');
		frame__print_symbol(frames, frame, line__has(line, FIELD(SYMOFF)), line->out);
	}
	frame__print_object(frames__frame(frames, frame), line->layout->fields, line->out);
}

static void print_data_src(const struct line *line)
{
	u64 start = outbuf__position(line->out);
	int width;

	outbuf__hex(line->out, line->sample->data_src, 16);
	outbuf__putc(line->out, ' ');
	data_src__print(line->sample->data_src, line->out);

	width = (int)(outbuf__position(line->out) - start);
	line->layout->data_src_width = max(line->layout->data_src_width, width);
	outbuf__repeat(line->out, ' ', line->layout->data_src_width - width);
}

static void print_weight(const struct line *line)
{
	outbuf__unsigned(line->out, sample__weight(line->sample, 1), 16);
}

static void print_instruction_latency(const struct line *line)
{
	outbuf__unsigned(line->out, sample__weight(line->sample, 2), 16);
}

static void print_retire_latency(const struct line *line)
{
	outbuf__unsigned(line->out, sample__weight(line->sample, 3), 16);
}

static void print_cgroup(const struct line *line)
{
	outbuf__putc(line->out, ' ');
	outbuf__puts(line->out,
		     intmap__find(&line->session->machine->cgroups, line->sample->cgroup) ?: "unknown");
}

static void print_code(const struct line *line)
{
	struct frame_texts *texts = &line->printer->texts.at[line->layout->style];
	const struct resolved_sample *resolved = line->resolved;

	if (!line->layout->shows_stack) {
		frame_texts__print(texts, resolved->frames, resolved->leaf, line->out);
		return;
	}
	outbuf__putc(line->out, '\n');
	for (u32 i = 0; i < resolved->chain_length; i++) {
		if (!frame_texts__print(texts, resolved->frames, resolved->chain[i], line->out))
			break;
	}
}

void sample_regs__print(const struct sample_regs *regs, const struct arch *arch, struct outbuf *out)
{
	u64 value;

	for (unsigned int reg = 0; reg < 64; reg++) {
		if (!sample_regs__get(regs, reg, &value))
			continue;
		outbuf__padded(out, arch && reg < arch->nr_regs ? arch->regs[reg].name : "unknown", 5);
		outbuf__puts(out, ":0x");
		outbuf__hex(out, value, 0);
		outbuf__putc(out, ' ');
	}
}

static void print_regs(const struct line *line, const struct sample_regs *regs)
{
	if (regs->values.nr)
		outbuf__printf(line->out, " ABI:%" PRIu64 " ", regs->abi);
	sample_regs__print(regs, line->session->arch, line->out);
}

static void print_interrupt_regs(const struct line *line)
{
	print_regs(line, &line->sample->intr_regs);
}

static void print_user_regs(const struct line *line)
{
	print_regs(line, &line->sample->user_regs);
}

static void print_branch_end(const struct line *line, enum field form, u64 address)
{
	struct frames *frames = line->resolved->frames;
	u32 id = resolved_sample__frame_at(line->resolved, address);
	const struct frame *frame = frames__frame(frames, id);

	if (form == FIELD_BRSTACKSYM) {
		frame__print_symbol(frames, id, true, line->out);
	} else {
		if (form == FIELD_BRSTACKOFF && frame->map)
			address = object__is_in_kernel(frame->map->object) ? address - frame->map->start :
									     map__offset(frame->map, address);
		outbuf__puts(line->out, "0x");
		outbuf__hex(line->out, address, 0);
	}
	frame__print_object(frame, line->layout->fields, line->out);
}

static void print_branches(const struct line *line, enum field form)
{
	for (u32 i = 0; i < line->sample->branches.nr; i++) {
		struct perf_branch_entry entry = sample_branches__entry(&line->sample->branches, i);

		if (form != FIELD_BRSTACKSYM)
			outbuf__putc(line->out, ' ');
		print_branch_end(line, form, entry.from);
		outbuf__putc(line->out, '/');
		print_branch_end(line, form, entry.to);
		branch_flags__print(&entry, line->out);
	}
}

static void print_branch_addresses(const struct line *line)
{
	print_branches(line, FIELD_BRSTACK);
}

static void print_branch_symbols(const struct line *line)
{
	print_branches(line, FIELD_BRSTACKSYM);
}

static void print_branch_offsets(const struct line *line)
{
	print_branches(line, FIELD_BRSTACKOFF);
}

static void print_physical_address(const struct line *line)
{
	outbuf__hex(line->out, line->sample->phys_addr, 16);
}

static void print_page_size(const struct line *line, u64 size)
{
	outbuf__putc(line->out, ' ');
	page_size__print(size, line->out);
}

static void print_data_page_size(const struct line *line)
{
	print_page_size(line, line->sample->data_page_size);
}

static void print_code_page_size(const struct line *line)
{
	print_page_size(line, line->sample->code_page_size);
}

const struct field_spec field_specs[NR_FIELDS] = {
	[FIELD_COMM] = { "comm", print_comm },
	[FIELD_PID] = { "pid", print_pid },
	[FIELD_TID] = { "tid", print_tid },
	[FIELD_CPU] = { "cpu", print_cpu, PERF_SAMPLE_CPU, "--sample-cpu" },
	[FIELD_MISC] = { "misc", print_misc },
	[FIELD_TOD] = { "tod", print_time_of_day, PERF_SAMPLE_TIME, "-T" },
	[FIELD_TIME] = { "time", print_time, PERF_SAMPLE_TIME, "-T" },
	[FIELD_PERIOD] = { "period", print_period },
	[FIELD_EVENT] = { "event", print_event },
	[FIELD_FLAGS] = { "flags", line__print_flags },
	[FIELD_CALLINDENT] = { "callindent", line__print_call_indent },
	[FIELD_TRACE] = { "trace", print_trace },
	[FIELD_SYNTH] = { "synth", line__print_synth },
	[FIELD_ADDR] = { "addr", print_addr, PERF_SAMPLE_ADDR, "-d" },
	[FIELD_DATA_SRC] = { "data_src", print_data_src, PERF_SAMPLE_DATA_SRC, "-d" },
	[FIELD_WEIGHT] = { "weight", print_weight, PERF_SAMPLE_WEIGHT_TYPE, "-W" },
	[FIELD_INS_LAT] = { "ins_lat", print_instruction_latency, PERF_SAMPLE_WEIGHT_STRUCT, "-W" },
	[FIELD_RETIRE_LAT] = { "retire_lat", print_retire_latency, PERF_SAMPLE_WEIGHT_STRUCT, "-W" },
	[FIELD_CGROUP] = { "cgroup", print_cgroup, PERF_SAMPLE_CGROUP, "--all-cgroups" },
	[FIELD_IP] = { "ip", print_code },
	[FIELD_SYM] = { "sym" },
	[FIELD_SYMOFF] = { "symoff" },
	[FIELD_DSO] = { "dso" },
	[FIELD_DSOFF] = { "dsoff" },
	[FIELD_SRCLINE] = { "srcline" },
	[FIELD_TARGET] = { "addr", line__print_target },
	[FIELD_IREGS] = { "iregs", print_interrupt_regs, PERF_SAMPLE_REGS_INTR, "-I" },
	[FIELD_UREGS] = { "uregs", print_user_regs, PERF_SAMPLE_REGS_USER, "--user-regs" },
	[FIELD_BRSTACK] = { "brstack", print_branch_addresses, PERF_SAMPLE_BRANCH_STACK, "-b" },
	[FIELD_BRSTACKSYM] = { "brstacksym", print_branch_symbols, PERF_SAMPLE_BRANCH_STACK, "-b" },
	[FIELD_BRSTACKOFF] = { "brstackoff", print_branch_offsets, PERF_SAMPLE_BRANCH_STACK, "-b" },
	[FIELD_BRSTACKINSN] = { "brstackinsn", line__print_branch_path, PERF_SAMPLE_BRANCH_STACK, "-b" },
	[FIELD_BRSTACKINSNLEN] = { "brstackinsnlen", NULL, PERF_SAMPLE_BRANCH_STACK, "-b" },
	[FIELD_BRSTACKDISASM] = { "brstackdisasm", NULL, PERF_SAMPLE_BRANCH_STACK, "-b" },
	[FIELD_BPF_OUTPUT] = { "bpf-output", line__print_bpf_output },
	[FIELD_INSNLEN] = { "insnlen", line__print_insn_length },
	[FIELD_INSN] = { "insn", line__print_insn },
	[FIELD_DISASM] = { "disasm", line__print_disassembly },
	[FIELD_PHYS_ADDR] = { "phys_addr", print_physical_address, PERF_SAMPLE_PHYS_ADDR, "--phys-data" },
	[FIELD_DATA_PAGE_SIZE] = { "data_page_size", print_data_page_size, PERF_SAMPLE_DATA_PAGE_SIZE,
				   "--data-page-size" },
	[FIELD_CODE_PAGE_SIZE] = { "code_page_size", print_code_page_size, PERF_SAMPLE_CODE_PAGE_SIZE,
				   "--code-page-size" },
	[FIELD_IPC] = { "ipc", line__print_ipc },
	[FIELD_SRCCODE] = { "srccode", line__print_source_code },
	[FIELD_METRIC] = { "metric", line__print_metrics, PERF_SAMPLE_READ,
			   "a group, as in -e '{cycles,instructions}:S'" },
};
