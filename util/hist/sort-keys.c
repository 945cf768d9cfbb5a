// SPDX-License-Identifier: GPL-2.0
#include "util/hist/sort-keys.h"

#include <ctype.h>

#include "lib/file.h"
#include "util/hist/trace-keys.h"

#define ADDRESS_DIGITS 16
#define TASK_ID_WIDTH 7

SAMPLE_KEY(comm_of, (uintptr_t)resolved->task->comm)
SAMPLE_KEY(tid_of, resolved->task->tid)
SAMPLE_KEY(tgid_of, resolved->task->pid)
SAMPLE_KEY(cpu_of, resolved->sample->cpu)
SAMPLE_KEY(time_of, resolved->sample->time - resolved->sample->time % state->config->time_quantum)
SAMPLE_KEY(socket_of, column_state__socket(state, resolved->sample))
SAMPLE_KEY(parallelism_of, parallelism__level(&state->parallelism))
SAMPLE_KEY(cgroup_of,
	   (uintptr_t)(intmap__find(&state->machine->cgroups, resolved->sample->cgroup) ?: "unknown"))

SAMPLE_KEY(cgroup_namespace_of,
	   (uintptr_t)(intmap__find(&state->cgroup_namespaces, (u32)resolved->task->tid) ?: "0/0x0"))

static u64 comm_without_digits(struct column_state *state, const struct column *column __maybe_unused,
			       const struct resolved_sample *resolved)
{
	for (const char *next = resolved->task->comm; *next; next++) {
		if (!isdigit((u8)*next))
			outbuf__putc(&state->hist_frames.text, *next);
		else if (!isdigit((u8)next[1]))
			outbuf__puts(&state->hist_frames.text, "<N>");
	}
	return hist_frames__intern_text(&state->hist_frames);
}

/* A sample after the task's exit must not take its name from all the earlier ones. */
static void print_task(s32 id, const struct thread *thread, struct outbuf *out)
{
	outbuf__signed(out, id, TASK_ID_WIDTH);
	outbuf__putc(out, ':');
	outbuf__puts(out, thread->own_comm ?: thread->comm);
}

static void print_thread(const struct cell *cell, struct outbuf *out)
{
	print_task((s32)cell->value, cell->thread, out);
}

static void print_process(const struct cell *cell, struct outbuf *out)
{
	const struct machine *machine = cell->state->machine;
	const struct thread *leader = machine ? machine__find_thread(machine, (s32)cell->value) : NULL;

	print_task((s32)cell->value, leader ?: cell->thread, out);
}

static void print_three_digits(const struct cell *cell, struct outbuf *out)
{
	outbuf__printf(out, "%.3d", (s32)cell->value);
}

static void print_time(const struct cell *cell, struct outbuf *out)
{
	outbuf__seconds(out, cell->value, 0, cell->state->config->nanoseconds ? 9 : 6);
}

static int time_width(const struct cell *cell)
{
	int width = cell->state->config->nanoseconds ? 11 : 8;

	for (u64 seconds = cell->value / NSEC_PER_SEC; seconds >= 10; seconds /= 10)
		width++;
	return max(width, cell->state->config->nanoseconds ? 16 : 12);
}

static void print_parent(const struct cell *cell, struct outbuf *out)
{
	outbuf__puts(out, cell__text(cell) ?: "[other]");
}

/* What is not known comes last. */
static int compare_optional_texts(const struct cell *a, const struct cell *b)
{
	return a->value && b->value ? cell__compare_texts(a, b) : COMPARE(!a->value, !b->value);
}

static u64 abbreviate_optional_text(const struct cell *cell)
{
	return cell->value ? cell__abbreviate_text(cell) : BIT(63);
}

static u64 object_of(struct hist_frames *table, const struct hist_frame *frame)
{
	const struct object *object = frame->object;

	if (!object)
		return 0;
	return (uintptr_t)strpool__intern(&table->names,
					  table->setup.config->verbose ? object->name : object->short_name);
}

static void print_object(const struct cell *cell, struct outbuf *out)
{
	outbuf__puts(out, cell__text(cell) ?: "[unknown]");
}

static int object_width(const struct cell *cell)
{
	return cell->value ? (int)strlen(cell__text(cell)) : ADDRESS_DIGITS;
}

static u64 function_of(struct hist_frames *table __maybe_unused, const struct hist_frame *frame)
{
	return frame->function;
}

static char origin_letter(const struct hist_frame *frame)
{
	static const char letters[] = {
		[OBJECT_FILE] = 'd',   [OBJECT_VDSO] = 'd',    [OBJECT_ANON] = 'j',    [OBJECT_KERNEL] = 'k',
		[OBJECT_MODULE] = 'K', [OBJECT_KSYMBOL] = 'k', [OBJECT_RUNTIME] = 'j',
	};

	if (!frame->object || !frame->symbol)
		return '!';
	return letters[frame->object->kind];
}

static const char *level_of(const struct hist_frame *frame)
{
	if (frame->in_guest)
		return frame->in_kernel ? "[g] " : "[u] ";
	return frame->in_kernel ? "[k] " : "[.] ";
}

static void print_function(const struct cell *cell, struct outbuf *out)
{
	const struct hist_frame *frame = cell->frame;

	if (cell->state->config->verbose)
		outbuf__printf(out, "%-#18" PRIx64 " %c ", frame->offset, origin_letter(frame));
	outbuf__puts(out, level_of(frame));
	if (frame->name)
		hist_frame__print_name(frame, out);
	else
		outbuf__wide_address(out, frame->offset);
}

static int compare_functions(const struct cell *a, const struct cell *b)
{
	const struct hist_frame *first = a->frame, *second = b->frame;

	if (first->name && second->name)
		return strcmp(first->name, second->name);
	return COMPARE(!first->name, !second->name) ?: COMPARE((s64)first->offset, (s64)second->offset);
}

static u64 abbreviate_function(const struct cell *cell)
{
	return cell->frame->name ? text__abbreviate(cell->frame->name) :
				   BIT(63) | (cell->frame->offset ^ BIT(63)) >> 1;
}

static int function_width(const struct cell *cell)
{
	const struct hist_frame *frame = cell->frame;

	if (cell->state->config->verbose)
		return -1;
	if (frame->name)
		return (int)(strlen(level_of(frame)) + hist_frame__name_width(frame));
	return (int)strlen(level_of(frame)) + ADDRESS_DIGITS + (frame->offset ? 2 : 0);
}

static u64 instruction_of(struct hist_frames *table, const struct hist_frame *frame)
{
	return hist_frames__instruction(table, frame);
}

static void print_instruction(const struct cell *cell, struct outbuf *out)
{
	const struct hist_frame *frame = cell->frame;

	print_function(cell, out);
	if (frame->symbol)
		outbuf__printf(out, "+0x%" PRIx64, frame->offset - frame->symbol->start);
}

static int compare_instructions(const struct cell *a, const struct cell *b)
{
	return compare_functions(a, b) ?: COMPARE(b->frame->offset, a->frame->offset);
}

static u64 line_of(struct hist_frames *table, const struct hist_frame *frame)
{
	struct outbuf *text = &table->text;

	if (hist_frame__print_line(frame, table->setup.config, text))
		return hist_frames__intern_text(table);
	if (frame->is_wait)
		outbuf__puts(text, frame->name);
	else if (frame->symbol)
		outbuf__printf(text, "%s+%" PRIu64, frame->symbol->name,
			       frame->offset - frame->symbol->start);
	else if (frame->object)
		outbuf__printf(text, "%s[%" PRIx64 "]", frame->object->short_name, frame->offset);
	else
		outbuf__puts(text, "??:0");
	return hist_frames__intern_text(table);
}

static u64 file_of(struct hist_frames *table, const struct hist_frame *frame)
{
	const char *file = frame->file ?: "";

	outbuf__puts(&table->text, table->setup.config->full_source_path ? file : path__basename(file));
	return hist_frames__intern_text(table);
}

static u64 address_of(struct hist_frames *table, const struct hist_frame *frame)
{
	return hist_frames__address(table, frame);
}

static void print_address(const struct cell *cell, struct outbuf *out)
{
	outbuf__printf(out, "%#" PRIx64, cell->value);
}

/* The kernel's come first. */
static int compare_addresses(const struct cell *a, const struct cell *b)
{
	return COMPARE((s64)a->value, (s64)b->value);
}

static u64 symbol_size_of(struct hist_frames *table __maybe_unused, const struct hist_frame *frame)
{
	return frame->symbol ? frame->symbol->end - frame->symbol->start : 0;
}

static u64 mapping_size_of(struct hist_frames *table, const struct hist_frame *frame)
{
	const struct map *map = frames__frame(table->setup.frames, frame->session_frame)->map;

	return map ? map->end - map->start : 0;
}

static void print_count(const struct cell *cell, struct outbuf *out)
{
	if (cell->value)
		outbuf__unsigned(out, cell->value, 0);
	else
		outbuf__puts(out, "unknown");
}

#define OF_SAMPLE(name_, header_, fn) \
	.name = (name_), .header = (header_), .kind = KEY_OF_SAMPLE, .of_sample = (fn)
#define OF_FRAME(name_, header_, fn) \
	.name = (name_), .header = (header_), .kind = KEY_OF_FRAME, .of_frame = (fn)

/* A name may be cut short, and then stands for the first row that it starts. */
const struct column sort_keys[] = {
	{ OF_SAMPLE("pid", "    Pid:Command", tid_of), .print = print_thread, .goes_by_thread = true },
	{ OF_SAMPLE("tid", "    Tid:Command", tid_of), .print = print_thread, .goes_by_thread = true },
	{ OF_SAMPLE("tgid", "   Tgid:Command", tgid_of), .print = print_process, .goes_by_thread = true },
	{ OF_SAMPLE("comm", "Command", comm_of), AS_TEXT, .is_machines_name = true, .goes_by_thread = true },
	{ OF_SAMPLE("comm_nodigit", "CommandNoDigit", comm_without_digits), AS_TEXT, .goes_by_thread = true,
	  .interns_text = true },
	{ OF_FRAME("dso", "Shared Object", object_of), .print = print_object,
	  .compare = compare_optional_texts, .abbreviate = abbreviate_optional_text, .width = object_width,
	  .goes_by_function = true },
	{ OF_FRAME("symbol", "Symbol", function_of), .print = print_function, .compare = compare_functions,
	  .abbreviate = abbreviate_function, .width = function_width, .goes_by_function = true,
	  .is_ragged = true },
	{ .name = "parent",
	  .header = "Parent symbol",
	  .kind = KEY_OF_STACK,
	  .print = print_parent,
	  .compare = compare_optional_texts },
	{ OF_SAMPLE("cpu", "CPU", cpu_of), .print = print_three_digits, .sample_fields = PERF_SAMPLE_CPU,
	  .remedy = "Record with --sample-cpu." },
	{ OF_SAMPLE("socket", "Socket", socket_of), .print = print_three_digits, .aligns_right = true,
	  .sample_fields = PERF_SAMPLE_CPU, .remedy = "Record with --sample-cpu." },
	{ OF_SAMPLE("parallelism", "Parallelism", parallelism_of), .print = print_count, .aligns_right = true,
	  .needs_switches = true },
	{ OF_FRAME("srcline", "Source:Line", line_of), AS_TEXT, .needs_lines = true, .is_ragged = true },
	{ OF_FRAME("srcfile", "Source File", file_of), AS_TEXT, .needs_lines = true, .is_ragged = true },
	{ OF_SAMPLE("trace", "Trace output", trace_key__of_sample), AS_TEXT, .interns_text = true,
	  .is_ragged = true },
	{ OF_FRAME("symbol_size", "Symbol size", symbol_size_of), .print = print_count,
	  .aligns_right = true },
	{ OF_FRAME("dso_size", "DSO size", mapping_size_of), .needs_mapping = true, .print = print_count,
	  .aligns_right = true },
	{ OF_SAMPLE("cgroup", "Cgroup", cgroup_of), AS_TEXT, .is_machines_name = true,
	  .sample_fields = PERF_SAMPLE_CGROUP, .remedy = "Record with --all-cgroups." },
	{ OF_SAMPLE("cgroup_id", "cgroup id (dev/inode)", cgroup_namespace_of), AS_TEXT, .is_ragged = true },
	{ OF_SAMPLE("time", "Time", time_of), .print = print_time, .width = time_width, .is_ragged = true,
	  .sample_fields = PERF_SAMPLE_TIME, .remedy = "Record with -T." },
	{ OF_FRAME("addr", "Address", address_of), .print = print_address, .compare = compare_addresses,
	  .min_width = ADDRESS_DIGITS + 2, .needs_mapping = true },
	{ OF_FRAME("symoff", "Symbol Offset", instruction_of), .print = print_instruction,
	  .compare = compare_instructions, .abbreviate = abbreviate_function, .is_ragged = true },
	{},
};
