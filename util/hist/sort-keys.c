// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "lib/file.h"
#include "util/hist/profile.h"
#include "util/hist/trace-keys.h"

#define ADDRESS_DIGITS 16
#define TASK_ID_WIDTH 7

void cell__print_text(const struct cell *cell, struct outbuf *out)
{
	outbuf__puts(out, cell__text(cell));
}

int cell__compare_texts(const struct cell *a, const struct cell *b)
{
	return strcmp(cell__text(a), cell__text(b));
}

#define SAMPLE_KEY(name, expression)                                                                        \
	static u64 name(struct profile *profile __maybe_unused, const struct column *column __maybe_unused, \
			const struct resolved_sample *resolved __maybe_unused)                              \
	{                                                                                                   \
		return (expression);                                                                        \
	}

SAMPLE_KEY(comm_of, (uintptr_t)resolved->task->comm)
SAMPLE_KEY(tid_of, resolved->task->tid)
SAMPLE_KEY(tgid_of, resolved->task->pid)
SAMPLE_KEY(cpu_of, resolved->sample->cpu)
SAMPLE_KEY(time_of, resolved->sample->time - resolved->sample->time % profile->config->time_quantum)
SAMPLE_KEY(socket_of, profile__socket(profile, resolved->sample))
SAMPLE_KEY(parallelism_of, parallelism__level(&profile->parallelism))
SAMPLE_KEY(cgroup_of,
	   (uintptr_t)(intmap__find(&profile->machine->cgroups, resolved->sample->cgroup) ?: "unknown"))

static u64 comm_without_digits(struct profile *profile, const struct column *column __maybe_unused,
			       const struct resolved_sample *resolved)
{
	for (const char *next = resolved->task->comm; *next; next++) {
		if (!isdigit((u8)*next))
			outbuf__putc(&profile->text, *next);
		else if (!isdigit((u8)next[1]))
			outbuf__puts(&profile->text, "<N>");
	}
	return profile__intern_text(profile);
}

static void print_task(s32 id, const char *comm, struct outbuf *out)
{
	outbuf__signed(out, id, TASK_ID_WIDTH);
	outbuf__putc(out, ':');
	outbuf__puts(out, comm);
}

static void print_thread(const struct cell *cell, struct outbuf *out)
{
	print_task((s32)cell->value, cell->thread->comm, out);
}

static void print_process(const struct cell *cell, struct outbuf *out)
{
	const struct machine *machine = cell->profile->machine;
	const struct thread *leader = machine ? machine__find_thread(machine, (s32)cell->value) : NULL;

	print_task((s32)cell->value, (leader ?: cell->thread)->comm, out);
}

static void print_three_digits(const struct cell *cell, struct outbuf *out)
{
	outbuf__printf(out, "%.3d", (s32)cell->value);
}

static void print_time(const struct cell *cell, struct outbuf *out)
{
	outbuf__seconds(out, cell->value, 0, cell->profile->config->nanoseconds ? 9 : 6);
}

static int time_width(const struct cell *cell)
{
	int width = cell->profile->config->nanoseconds ? 11 : 8;

	for (u64 seconds = cell->value / NSEC_PER_SEC; seconds >= 10; seconds /= 10)
		width++;
	return max(width, cell->profile->config->nanoseconds ? 16 : 12);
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

static u64 object_of(struct profile *profile, const struct site *site)
{
	const struct object *object = site->object;

	if (!object)
		return 0;
	return (uintptr_t)strpool__intern(&profile->sites.names,
					  profile->config->verbose ? object->name : object->short_name);
}

static void print_object(const struct cell *cell, struct outbuf *out)
{
	outbuf__puts(out, cell__text(cell) ?: "[unknown]");
}

static int object_width(const struct cell *cell)
{
	return cell->value ? (int)strlen(cell__text(cell)) : ADDRESS_DIGITS;
}

static u64 function_of(struct profile *profile __maybe_unused, const struct site *site)
{
	return site->function;
}

static char origin_letter(const struct site *site)
{
	static const char letters[] = {
		[OBJECT_FILE] = 'd',   [OBJECT_VDSO] = 'd',   [OBJECT_ANON] = 'j',
		[OBJECT_KERNEL] = 'k', [OBJECT_MODULE] = 'K', [OBJECT_KSYMBOL] = 'k',
	};

	if (!site->object || !site->symbol)
		return '!';
	return letters[site->object->kind];
}

static const char *level_of(const struct site *site)
{
	if (site->in_guest)
		return site->in_kernel ? "[g] " : "[u] ";
	return site->in_kernel ? "[k] " : "[.] ";
}

/* "%#.16llx", faster: a profile with broken stacks has little else. */
static void print_offset(u64 offset, struct outbuf *out)
{
	outbuf__puts(out, offset ? "0x" : "");
	outbuf__repeat(out, '0', __builtin_clzll(offset | 1) / 4);
	outbuf__hex(out, offset, 0);
}

static void print_function(const struct cell *cell, struct outbuf *out)
{
	const struct site *site = cell->site;

	if (cell->profile->config->verbose)
		outbuf__printf(out, "%-#18" PRIx64 " %c ", site->offset, origin_letter(site));
	outbuf__puts(out, level_of(site));
	if (site->name)
		site__print_name(site, out);
	else
		print_offset(site->offset, out);
}

static int compare_functions(const struct cell *a, const struct cell *b)
{
	const struct site *first = a->site, *second = b->site;

	if (first->name && second->name)
		return strcmp(first->name, second->name);
	return COMPARE(!first->name, !second->name) ?: COMPARE((s64)first->offset, (s64)second->offset);
}

static u64 instruction_of(struct profile *profile, const struct site *site)
{
	return sites__instruction(&profile->sites, site);
}

static void print_instruction(const struct cell *cell, struct outbuf *out)
{
	const struct site *site = cell->site;

	print_function(cell, out);
	if (site->symbol)
		outbuf__printf(out, "+0x%" PRIx64, site->offset - site->symbol->start);
}

static int compare_instructions(const struct cell *a, const struct cell *b)
{
	return compare_functions(a, b) ?: COMPARE(b->site->offset, a->site->offset);
}

static u64 line_of(struct profile *profile, const struct site *site)
{
	struct outbuf *text = &profile->text;

	if (site__print_line(site, profile->config, text))
		return profile__intern_text(profile);
	if (merge__wait_kind(&profile->merge, site->frame) != WAIT_NONE)
		outbuf__puts(text, site->name);
	else if (site->symbol)
		outbuf__printf(text, "%s+%" PRIu64, site->symbol->name, site->offset - site->symbol->start);
	else if (site->object)
		outbuf__printf(text, "%s[%" PRIx64 "]", site->object->short_name, site->offset);
	else
		outbuf__puts(text, "??:0");
	return profile__intern_text(profile);
}

static u64 file_of(struct profile *profile, const struct site *site)
{
	const char *file = site->file ?: "";

	outbuf__puts(&profile->text, profile->config->full_source_path ? file : path__basename(file));
	return profile__intern_text(profile);
}

static u64 address_of(struct profile *profile __maybe_unused, const struct site *site)
{
	return site->address;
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

static u64 symbol_size_of(struct profile *profile __maybe_unused, const struct site *site)
{
	return site->symbol ? site->symbol->end - site->symbol->start : 0;
}

static u64 mapping_size_of(struct profile *profile, const struct site *site)
{
	const struct map *map = frames__frame(profile->frames, site->frame)->map;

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
#define OF_SITE(name_, header_, fn) .name = (name_), .header = (header_), .kind = KEY_OF_SITE, .of_site = (fn)
#define AS_TEXT .print = cell__print_text, .compare = cell__compare_texts

/* A name may be cut short, and then stands for the first row that it starts. */
const struct column sort_keys[] = {
	{ OF_SAMPLE("pid", "    Pid:Command", tid_of), .print = print_thread },
	{ OF_SAMPLE("tid", "    Tid:Command", tid_of), .print = print_thread },
	{ OF_SAMPLE("tgid", "   Tgid:Command", tgid_of), .print = print_process },
	{ OF_SAMPLE("comm", "Command", comm_of), AS_TEXT },
	{ OF_SAMPLE("comm_nodigit", "CommandNoDigit", comm_without_digits), AS_TEXT, .interns_text = true },
	{ OF_SITE("dso", "Shared Object", object_of), .print = print_object,
	  .compare = compare_optional_texts, .width = object_width },
	{ OF_SITE("symbol", "Symbol", function_of), .print = print_function, .compare = compare_functions,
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
	{ OF_SITE("srcline", "Source:Line", line_of), AS_TEXT, .detail = DETAIL_LINES, .is_ragged = true },
	{ OF_SITE("srcfile", "Source File", file_of), AS_TEXT, .detail = DETAIL_LINES, .is_ragged = true },
	{ OF_SAMPLE("trace", "Trace output", trace_key__of_sample), AS_TEXT, .interns_text = true,
	  .is_ragged = true },
	{ OF_SITE("symbol_size", "Symbol size", symbol_size_of), .print = print_count, .aligns_right = true },
	{ OF_SITE("dso_size", "DSO size", mapping_size_of), .print = print_count, .aligns_right = true },
	{ OF_SAMPLE("cgroup", "Cgroup", cgroup_of), AS_TEXT, .sample_fields = PERF_SAMPLE_CGROUP,
	  .remedy = "Record with --all-cgroups." },
	{ OF_SAMPLE("time", "Time", time_of), .print = print_time, .width = time_width, .is_ragged = true,
	  .sample_fields = PERF_SAMPLE_TIME, .remedy = "Record with -T." },
	{ OF_SITE("addr", "Address", address_of), .print = print_address, .compare = compare_addresses,
	  .min_width = ADDRESS_DIGITS + 2 },
	{ OF_SITE("symoff", "Symbol Offset", instruction_of), .print = print_instruction,
	  .compare = compare_instructions, .is_ragged = true },
	{},
};
