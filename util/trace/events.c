// SPDX-License-Identifier: GPL-2.0
#include "util/trace/events.h"

#include <sys/mman.h>
#include <traceevent/event-parse.h>

#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/trace/decode/decode.h"
#include "util/trace/selection.h"

#define NUMBER_FIELD "__syscall_nr"

/* ---- Page faults and other samples ---- */

static void lines__print_location(struct lines *lines, const struct resolved_sample *resolved)
{
	u32 id = resolved_sample__frame_at(resolved, resolved->sample->ip);
	const struct frame *frame = frames__frame(&lines->session->frames, id);
	const struct symbol *symbol = frames__symbol(&lines->session->frames, frame->location);

	if (frame->map && (lines->style->verbose || !symbol))
		outbuf__printf(lines->out, "%s@", frame->map->object->name);
	if (symbol)
		outbuf__printf(lines->out, "%s+0x%" PRIx64, symbol->name,
			       map__offset(frame->map, frame->address) - symbol->start);
	else
		outbuf__printf(lines->out, "0x%" PRIx64,
			       frame->map ? map__offset(frame->map, frame->address) : frame->address);
}

void lines__print_fault(struct lines *lines, const struct trace_task *task,
			const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;
	const struct map *map = maps__find(resolved->task->maps, sample->addr);
	struct outbuf *out = lines->out;

	lines__begin(lines, task, sample->time, sample->cpu, &(u64){ 0 });
	outbuf__puts(out, evsel__faults(sample->evsel) == FAULTS_MAJOR ? "majfault [" : "minfault [");
	lines__print_location(lines, resolved);
	outbuf__puts(out, "] => ");
	if (map)
		outbuf__printf(out, "%s@", map->object->name);
	outbuf__printf(out, "0x%" PRIx64 " (%c%c)", map ? map__offset(map, sample->addr) : sample->addr,
		       !map		     ? '?' :
		       map->prot & PROT_EXEC ? 'x' :
					       'd',
		       sample->cpumode == PERF_RECORD_MISC_KERNEL ? 'k' : '.');
}

/* ---- The tracepoints of single system calls ---- */

static bool is_string_field_of(const struct tep_format_field *field, const char *arg_name)
{
	const char *name = field->name;

	return text__starts_with(name, "__") && text__starts_with(name + 2, arg_name) &&
	       text__equals(name + 2 + strlen(arg_name), "_val");
}

static void put_string_piece(const struct sample *sample, const struct tep_format_field *field,
			     const struct syscall_arg *args, u8 arg, struct outbuf *pieces)
{
	struct sample_bytes bytes = sample__field_bytes(sample, field);
	struct piece_header header = { arg, PIECE_MAIN, min(bytes.size, MAX_PIECE_SIZE) };
	const struct copy_rule *rule = &args[arg].type->copy;

	/* An empty field is one that the kernel could not read. A buffer that it cuts ends with a NUL of its
	 * own. */
	if (!header.size || rule->when != COPY_AT_ENTRY)
		return;
	if (rule->how == COPY_COUNTED)
		header.size -= header.size !=
			       sample__field_number(sample, evsel__field(sample->evsel, args[arg + 1].name));
	outbuf__write(pieces, &header, sizeof(header));
	outbuf__write(pieces, bytes.data, header.size);
}

s64 sample__syscall_strings(const struct sample *sample, const struct syscall_table *table,
			    struct outbuf *pieces)
{
	s64 number = (s64)sample__field_number(sample, evsel__field(sample->evsel, NUMBER_FIELD));
	const struct syscall_arg *args = syscall_table__at(table, number)->row->args;

	for (const struct tep_format_field *field = sample->evsel->format->format.fields; field;
	     field = field->next) {
		for (u8 i = 0; i < SYSCALL_MAX_ARGS && args[i].name; i++) {
			if (is_string_field_of(field, args[i].name))
				put_string_piece(sample, field, args, i, pieces);
		}
	}
	return number;
}

static void print_syscall_fields(const struct sample *sample, const struct syscall_table *table,
				 const struct call_style *style, struct outbuf *out)
{
	const struct tep_format_field *field = evsel__field(sample->evsel, NUMBER_FIELD)->next;
	struct outbuf pieces __outbuf = {};
	struct call call;

	call__init(&call, table, sample__syscall_strings(sample, table, &pieces), style);
	call.at_entry = cursor__over(pieces.data, pieces.len);
	for (int i = 0; i < SYSCALL_MAX_ARGS && field; i++, field = field->next)
		call.args[i] = sample__field_number(sample, field);
	call__print_args(&call, out);
}

/* ---- Other tracepoints ---- */

static void print_array_field(const struct tep_format_field *field, struct cursor in, struct outbuf *out)
{
	size_t size = field->elementsize;

	if (field->flags & TEP_FIELD_IS_STRING && !strstr(field->type, "u8")) {
		in.end = in.next + strnlen((const char *)in.next, cursor__left(&in));
		print_quoted(in, false, out);
		return;
	}
	outbuf__putc(out, '[');
	for (const char *separator = ""; cursor__left(&in); separator = ", ") {
		outbuf__puts(out, separator);
		print_address(size == 8 ? cursor__u64(&in) :
			      size == 4 ? cursor__u32(&in) :
			      size == 2 ? cursor__u16(&in) :
					  cursor__u8(&in),
			      out);
	}
	outbuf__putc(out, ']');
}

/* A number that lies where the kernel does is an address, whatever its type. */
static void lines__print_number_field(struct lines *lines, const struct tep_format_field *field, u64 value)
{
	bool is_signed = field->flags & TEP_FIELD_IS_SIGNED;

	if ((field->flags & TEP_FIELD_IS_POINTER) || (!is_signed && value >> 48) ||
	    strstr(field->name, "flags") || strstr(field->name, "addr") || text__equals(field->name, "ip"))
		print_address(value, lines->out);
	else
		outbuf__signed(lines->out, (s64)value, 0);
	if (text__equals(field->type, "pid_t"))
		lines__print_task_name(lines, (s32)value);
}

static void lines__print_fields(struct lines *lines, const struct sample *sample)
{
	const char *separator = "";

	for (const struct tep_format_field *field = sample->evsel->format->format.fields; field;
	     field = field->next) {
		bool is_array = field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC);
		struct sample_bytes bytes = sample__field_bytes(sample, field);
		u64 value = sample__field_number(sample, field);

		if (!is_array && !value && !text__equals(field->name, "ret"))
			continue;
		outbuf__puts(lines->out, separator);
		print_bare(field->name, strlen(field->name), lines->out);
		outbuf__puts(lines->out, ": ");
		if (is_array)
			print_array_field(field, cursor__over(bytes.data, bytes.size), lines->out);
		else
			lines__print_number_field(lines, field, value);
		separator = ", ";
	}
}

void lines__print_event(struct lines *lines, const struct trace_task *task,
			const struct resolved_sample *resolved, const struct syscall_table *table,
			const struct call_style *style)
{
	const struct sample *sample = resolved->sample;
	const struct evsel *evsel = sample->evsel;

	lines__begin(lines, task, sample->time, sample->cpu, NULL);
	outbuf__write(lines->out, evsel->name,
		      evsel->format ? strcspn(evsel->name, "/") : strlen(evsel->name));
	outbuf__putc(lines->out, '(');
	if (!evsel->format)
		lines__print_location(lines, resolved);
	else if (lines->style->raw_tracepoints)
		sample__print_tracepoint(sample, lines->out);
	else if (text__starts_with(evsel->format->name, "sys_enter_") && evsel__field(evsel, NUMBER_FIELD))
		print_syscall_fields(sample, table, style, lines->out);
	else
		lines__print_fields(lines, sample);
	outbuf__putc(lines->out, ')');
}
