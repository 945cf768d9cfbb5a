// SPDX-License-Identifier: GPL-2.0
#include "util/ui/annotate/code-view.h"

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"

#define MIN_MNEMONIC_WIDTH 6
#define MAX_MNEMONIC_WIDTH 10 /* a few long ones must not push every operand away */
#define MAX_SHOWN_BYTES 16

struct code_style code_style__from(const struct annotate_config *config)
{
	struct code_style style = {
		.percent_type = config->percent_type,
		.source = tristate__or(config->source, true),
		.bytes = config->shows_bytes,
		.labelled = config->label_level,
		.line_numbers = config->shows_line_numbers,
		.jump_counts = config->shows_jump_counts,
		.hides_jumps = config->jump_arrows == TRISTATE_OFF,
		.addresses = config->offsets == TRISTATE_OFF,
	};

	if (config->shows_period)
		style.value = SHOW_PERIOD;
	else if (config->shows_nr_samples)
		style.value = SHOW_NR_SAMPLES;
	return style;
}

static int nr_digits(u64 number, u32 base)
{
	int digits = 1;

	for (; number >= base; number /= base)
		digits++;
	return digits;
}

void code_view__init(struct code_view *view, const struct annotation *annotation,
		     const struct code_style *style)
{
	*view = (struct code_view){ .annotation = annotation, .style = style };
	vec__for_each(instruction, &annotation->code.instructions) {
		int len = (int)strlen(instruction->mnemonic);

		if (len <= MAX_MNEMONIC_WIDTH)
			view->mnemonic_width = max(view->mnemonic_width, len);
		view->bytes_width = max(view->bytes_width, 3 * (int)min(instruction->size, MAX_SHOWN_BYTES));
		view->jumps_width = max(view->jumps_width, nr_digits(instruction->nr_jumps_in, 10));
	}
}

void code_view__print_percent_type(const struct code_view *view, struct outbuf *out)
{
	struct percent_type type = view->style->percent_type;

	outbuf__printf(out, "%s %s", type.is_global ? "global" : "local", type.of_hits ? "hits" : "period");
}

void code_view__print_events(const struct code_view *view, struct outbuf *out)
{
	const struct annotation *annotation = view->annotation;
	const struct evsel *leader = annotation->events.nr > 1 ? annotation->events.at->evsel->leader : NULL;
	bool has_braces = leader && leader->nr_members > 1;

	if (has_braces) {
		outbuf__escaped(out, leader->group_name ?: "anon group");
		outbuf__puts(out, " { ");
	}
	vec__for_each(event, &annotation->events)
		outbuf__printf(out, "%s%s", event == annotation->events.at ? "" : ", ", event->name);
	outbuf__puts(out, has_braces ? " }" : "");
}

void code_view__print_totals(const struct code_view *view, struct outbuf *out)
{
	const struct annotation *annotation = view->annotation;
	const struct evsel *first = annotation->events.nr ? annotation->events.at->evsel : NULL;
	struct counts sum = {};

	vec__for_each(event, &annotation->events)
		counts__add(&sum, event->in_symbol);
	outbuf__printf(out, "Samples: %" PRIu64 "  of event%s '", sum.nr_samples,
		       text__plural(annotation->events.nr));
	code_view__print_events(view, out);
	outbuf__puts(out, "', ");
	if (first && first->attr.freq)
		outbuf__printf(out, "%" PRIu64 " Hz, ", (u64)first->attr.sample_freq);
	outbuf__printf(out, "Event count (approx.): %" PRIu64, sum.period);
}

const char *code_view__value_header(const struct code_view *view)
{
	static const char *const headers[] = { "Percent", "Period", "Samples" };

	return headers[view->style->value];
}

int code_view__value_width(const struct code_view *view)
{
	int width = view->style->value == SHOW_PERIOD ? 11 : 7;

	vec__for_each(event, &view->annotation->events) {
		if (view->style->value != SHOW_PERCENT)
			width = max(width,
				    nr_digits(view->style->value == SHOW_PERIOD ? event->in_symbol.period :
										  event->in_symbol.nr_samples,
					      10));
	}
	return width;
}

void code_view__print_value(const struct code_view *view, u32 instruction, u32 member, struct outbuf *out)
{
	struct counts counts = annotation__counts(view->annotation, instruction, member);
	int width = code_view__value_width(view);

	if (view->style->value != SHOW_PERCENT)
		outbuf__unsigned(out, view->style->value == SHOW_PERIOD ? counts.period : counts.nr_samples,
				 width);
	else if (!counts.nr_samples && !counts.period)
		outbuf__padded(out, "0.00", width);
	else
		outbuf__printf(out, "%*.2f", width,
			       annotation__percent(view->annotation, instruction, member,
						   view->style->percent_type));
}

void code_view__print_sparse_value(const struct code_view *view, const struct annotation_line *line,
				   u32 member, struct outbuf *out)
{
	if (line->kind == LINE_INSTRUCTION &&
	    annotation__heat(view->annotation, line->instruction, view->style->percent_type) > 0)
		code_view__print_value(view, line->instruction, member, out);
	else
		outbuf__repeat(out, ' ', code_view__value_width(view));
}

static u64 code_view__label(const struct code_view *view, u64 start)
{
	return start + (view->style->addresses || view->style->verbatim ? view->annotation->code.address : 0);
}

static bool code_view__labels(const struct code_view *view, const struct instruction *instruction)
{
	const struct code_style *style = view->style;

	return instruction->nr_jumps_in || style->verbatim || style->addresses ||
	       style->labelled == LABEL_ALL ||
	       (style->labelled == LABEL_CALLS_TOO && instruction->flow == FLOW_CALL);
}

void code_view__print_label(const struct code_view *view, const struct annotation_line *line,
			    struct outbuf *out)
{
	const struct instruction *instruction = annotation__instruction(view->annotation, line->instruction);
	int width = nr_digits(code_view__label(view, view->annotation->code.size), 16);
	bool is_code = line->kind == LINE_INSTRUCTION;

	if (view->style->jump_counts && is_code && instruction->nr_jumps_in)
		outbuf__printf(out, "%*u ", view->jumps_width, instruction->nr_jumps_in);
	else if (view->style->jump_counts)
		outbuf__repeat(out, ' ', view->jumps_width + 1);

	if (is_code && code_view__labels(view, instruction)) {
		outbuf__hex(out, code_view__label(view, instruction->start), width);
		outbuf__putc(out, ':');
	} else {
		outbuf__repeat(out, ' ', width + 1);
	}
}

const char *code_view__arrow(const struct code_view *view, const struct annotation_line *line)
{
	const struct instruction *instruction = annotation__instruction(view->annotation, line->instruction);

	if (line->kind != LINE_INSTRUCTION || instruction->flow == FLOW_ONWARD)
		return " ";
	if (instruction->flow == FLOW_RETURN)
		return "←";
	if (instruction->target == NO_INSTRUCTION)
		return "→";
	return instruction->target > line->instruction ? "↓" : "↑";
}

static void print_verbatim_operands(const struct instruction *instruction, struct outbuf *out)
{
	outbuf__puts(out, instruction->operands);
	if (!instruction->refers)
		return;
	outbuf__puts(out, instruction->refers == REFERS_TO_DATA ? "        # " : "");
	outbuf__hex(out, instruction->referred, 0);
	if (instruction->referred_name)
		outbuf__printf(out, " <%s>", instruction->referred_name);
}

static void code_view__print_simple_operands(const struct code_view *view,
					     const struct instruction *instruction, struct outbuf *out)
{
	const char *operands = instruction->operands;

	if (instruction->target != NO_INSTRUCTION) {
		outbuf__puts(out, operands);
		outbuf__hex(out,
			    code_view__label(view, instruction->referred - view->annotation->code.address),
			    0);
	} else if (!instruction->referred_name) {
		print_verbatim_operands(instruction, out);
	} else if (instruction->refers == REFERS_TO_CODE) {
		outbuf__printf(out, "%s%s", operands, instruction->referred_name);
	} else {
		outbuf__write(out, operands, instruction->relative_at);
		outbuf__puts(out, instruction->referred_name);
		outbuf__puts(out, operands + instruction->relative_at + instruction->relative_len);
	}
}

static void code_view__print_instruction(const struct code_view *view, const struct instruction *instruction,
					 struct outbuf *out)
{
	bool verbatim = view->style->verbatim;

	if (view->style->bytes) {
		u32 size = min(instruction->size, MAX_SHOWN_BYTES);

		for (u32 i = 0; i < size; i++)
			outbuf__printf(out, "%02x ", view->annotation->code.bytes[instruction->start + i]);
		outbuf__repeat(out, ' ', view->bytes_width + 1 - 3 * (int)size);
	}

	if (!verbatim && strstr(instruction->mnemonic, "nop")) {
		outbuf__puts(out, "nop");
	} else if (!instruction->operands[0] && !instruction->refers) {
		outbuf__puts(out, instruction->mnemonic);
	} else {
		outbuf__padded(out, instruction->mnemonic,
			       verbatim ? -MIN_MNEMONIC_WIDTH : -view->mnemonic_width);
		outbuf__putc(out, ' ');
		if (verbatim)
			print_verbatim_operands(instruction, out);
		else
			code_view__print_simple_operands(view, instruction, out);
	}
}

void code_view__print_text(const struct code_view *view, const struct annotation_line *line,
			   struct outbuf *out)
{
	if (line->kind == LINE_INSTRUCTION) {
		const struct annotation *annotation = view->annotation;
		const struct instruction *instruction =
			annotation__instruction(annotation, line->instruction);

		code_view__print_instruction(view, instruction, out);
		if (annotation->branches.nr && instruction->flow != FLOW_ONWARD)
			instruction_branches__print(&annotation->branches.at[line->instruction], out);
	} else if (line->kind == LINE_INLINED) {
		outbuf__printf(out, "%s[%s]", view->style->line_numbers ? "     " : "", line->text);
	} else {
		if (view->style->line_numbers)
			outbuf__printf(out, "%-4u ", line->number);
		if (!line->text || view->style->locations)
			outbuf__printf(out, "%s:%u%s",
				       view->style->locations ? line->file : path__basename(line->file),
				       line->number, line->text ? "  " : "");
		outbuf__puts(out, line->text ?: "");
	}
}

void code_view__print_location(const struct code_view *view, u32 index, bool full_path, struct outbuf *out)
{
	const struct annotation *annotation = view->annotation;
	const struct instruction *instruction = annotation__instruction(annotation, index);
	const struct source_frame *frame = instruction->source ? instruction->source->at : NULL;

	if (frame && frame->file)
		outbuf__printf(out, "%s:%u", full_path ? frame->file : path__basename(frame->file),
			       frame->line);
	else
		outbuf__printf(out, "%s[%" PRIx64 "]", annotation->object->short_name,
			       annotation->code.address + instruction->start);
}
