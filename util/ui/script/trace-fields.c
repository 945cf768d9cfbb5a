// SPDX-License-Identifier: GPL-2.0
/*
 * The fields that tell of branches and instructions, as in a hardware trace. The blanks around each are
 * upstream's.
 */
#include "util/ui/script/line.h"

#define FLAGS_WIDTH 21
#define SYNTH_WIDTH 34
#define INDENT_STEP 4
#define CALL_COLUMN_STEP 32

/* Deeper calls are not indented any further. */
#define MAX_INDENT 512

static struct traced line__traced(const struct line *line)
{
	return line->resolved->traced ? *line->resolved->traced : (struct traced){};
}

static void line__pad_from(const struct line *line, u64 start, int width)
{
	outbuf__repeat(line->out, ' ', width - (s64)(outbuf__position(line->out) - start));
}

static const char *branch__name(u32 flags)
{
	static const struct {
		u32 flags;
		const char *name;
	} kinds[] = {
		{ BRANCH_CALL | BRANCH_ASYNC | BRANCH_INTERRUPT, "hw int" },
		{ BRANCH_CALL | BRANCH_INTERRUPT, "int" },
		{ BRANCH_RETURN | BRANCH_INTERRUPT, "iret" },
		{ BRANCH_CALL | BRANCH_SYSTEM, "syscall" },
		{ BRANCH_RETURN | BRANCH_SYSTEM, "sysret" },
		{ BRANCH_CALL, "call" },
		{ BRANCH_RETURN, "return" },
		{ BRANCH_CONDITIONAL, "jcc" },
		{ BRANCH_TX_ABORT, "tx abrt" },
		{ BRANCH_ASYNC, "async" },
		{ BRANCH_TAKEN, "jmp" },
	};

	array__for_each(kind, kinds) {
		if ((flags & kind->flags) == kind->flags)
			return kind->name;
	}
	return "";
}

void traced_flags__print(u32 flags, struct outbuf *out)
{
	u64 start = outbuf__position(out);

	if (flags & (BRANCH_TRACE_BEGIN | BRANCH_TRACE_END))
		outbuf__puts(out, flags & BRANCH_TRACE_BEGIN ? "tr strt " : "tr end  ");
	outbuf__puts(out, branch__name(flags));
	if (flags & BRANCH_IN_TX)
		outbuf__padded(out, "(x)", max(FLAGS_WIDTH - (int)(outbuf__position(out) - start), 0));
}

void line__print_flags(const struct line *line)
{
	u64 start;

	outbuf__puts(line->out, "  ");
	start = outbuf__position(line->out);
	traced_flags__print(line__traced(line).flags, line->out);
	line__pad_from(line, start, FLAGS_WIDTH);
	outbuf__putc(line->out, ' ');
}

static void line__print_caller_object(const struct line *line)
{
	const struct map *map = frames__frame(line->resolved->frames, line->resolved->leaf)->map;
	const char *name = map ? map->object->name : "[unknown]";
	struct line_layout *layout = line->layout;

	layout->object_width = max(layout->object_width, (int)strlen(name));
	outbuf__putc(line->out, '(');
	outbuf__padded(line->out, name, -layout->object_width);
	outbuf__puts(line->out, ")\t");
}

/* A call is named after where it goes, and a return after where it comes from, at the same depth. */
void line__print_call_indent(const struct line *line)
{
	struct traced traced = line__traced(line);
	struct frames *frames = line->resolved->frames;
	bool enters = traced.flags & (BRANCH_CALL | BRANCH_TRACE_BEGIN),
	     leaves = traced.flags & BRANCH_RETURN;
	u64 address = enters ? line->sample->addr : leaves ? line->sample->ip : 0, start;
	u32 frame = resolved_sample__frame_at(line->resolved, address);
	const struct symbol *symbol = frames__symbol(frames, frames__frame(frames, frame)->location);
	int *width = &line->layout->call_width;

	if ((line->layout->fields & (FIELD(DSO) | FIELD(IP) | FIELD(TARGET))) == FIELD(DSO))
		line__print_caller_object(line);
	start = outbuf__position(line->out);
	outbuf__repeat(line->out, ' ', min((traced.depth + leaves) * INDENT_STEP, MAX_INDENT));
	if (symbol)
		outbuf__puts(line->out, symbol->name);
	else if (address)
		outbuf__hex(line->out, address, 16);

	*width = max(*width, ALIGN_UP((int)(outbuf__position(line->out) - start) + 1, CALL_COLUMN_STEP));
	line__pad_from(line, start, line->layout->fields & FIELD(IP) ? *width : CALL_COLUMN_STEP);
}

static void print_ratio(u32 head, u32 khz, struct outbuf *out)
{
	u32 ratio = head & 0xff, nominal = head >> 16 & 0xff;

	outbuf__printf(out, " cbr: %2u freq: %4u MHz ", ratio, (khz + 500) / 1000);
	if (nominal)
		outbuf__printf(out, "(%3u%%) ", (100 * ratio + nominal / 2) / nominal);
}

void line__print_synth(const struct line *line)
{
	const struct perf_event_attr *attr = &line->sample->evsel->attr;
	struct cursor in = cursor__over(line->sample->raw.data, line->sample->raw.size);
	u64 start = outbuf__position(line->out);
	struct outbuf *out = line->out;
	u32 head = cursor__u32(&in);
	u64 payload = cursor__u64(&in);
	u32 low = payload;

	if (attr->type != EVENT_TYPE_SYNTH)
		return;
	if (attr->config == SYNTH_PTWRITE)
		outbuf__printf(out, " IP: %u payload: %#" PRIx64 " ", head & 1, payload);
	else if (attr->config == SYNTH_MWAIT)
		outbuf__printf(out, " hints: %#x extensions: %#x ", low & 0xff, (u32)(payload >> 32) & 3);
	else if (attr->config == SYNTH_PWRE)
		outbuf__printf(out, " hw: %u cstate: %u sub-cstate: %u ", low >> 7 & 1, low >> 12 & 0xf,
			       low >> 8 & 0xf);
	else if (attr->config == SYNTH_EXSTOP)
		outbuf__printf(out, " IP: %u ", head & 1);
	else if (attr->config == SYNTH_PWRX)
		outbuf__printf(out, " deepest cstate: %u last cstate: %u wake reason: %#x ", low & 0xf,
			       low >> 4 & 0xf, low >> 8 & 0xf);
	else if (attr->config == SYNTH_CBR)
		print_ratio(head, low, out);
	else if (attr->config == SYNTH_PSB)
		outbuf__printf(out, " psb offs: %#" PRIx64 " ", payload);
	line__pad_from(line, start, SYNTH_WIDTH);
}

void line__print_target(const struct line *line)
{
	outbuf__puts(line->out, " =>");
	frame_texts__print(&line->printer->texts.at[line->layout->target_style], line->resolved->frames,
			   resolved_sample__frame_at(line->resolved, line->sample->addr), line->out);
}

void line__print_insn_length(const struct line *line)
{
	u32 size;

	sampled_instructions__bytes(&line->printer->instructions, line->resolved, &size);
	outbuf__puts(line->out, " ilen: ");
	outbuf__unsigned(line->out, size, 0);
}

void line__print_insn(const struct line *line)
{
	static const char digits[] = "0123456789abcdef";
	u32 size;
	const u8 *bytes = sampled_instructions__bytes(&line->printer->instructions, line->resolved, &size);

	if (size)
		outbuf__puts(line->out, " insn:");
	for (u32 i = 0; i < size; i++)
		outbuf__write(line->out, (char[]){ ' ', digits[bytes[i] >> 4], digits[bytes[i] & 0xf] }, 3);
}

void line__print_disassembly(const struct line *line)
{
	const char *text = sampled_instructions__find(&line->printer->instructions, line->resolved)->text;

	if (text) {
		outbuf__puts(line->out, "\t\t");
		outbuf__puts(line->out, text);
	}
}
