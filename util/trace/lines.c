// SPDX-License-Identifier: GPL-2.0
#include "util/trace/lines.h"

#include "util/session/named-frames.h"

#define DOTS_WIDTH 3 /* a begun call's dots end where the equals sign would stand */
#define STACK_INDENT 39

/* Output leaves in whole lines, so that those of a command that shares the terminal fall between them. */
#define DRAIN_SIZE (32 * KB)

/* %*.3f, which is too slow for twice a line. */
static __always_inline void print_msec(u64 nsec, int width, struct outbuf *out)
{
	u64 usec = (nsec + NSEC_PER_USEC / 2) / NSEC_PER_USEC;
	u64 msec = usec / 1000;
	u32 fraction = usec % 1000;
	int len = strlen("0.000");
	char *first, *next;

	/* Halfway between two, a double's last bit decides. */
	if (unlikely(nsec % NSEC_PER_USEC == NSEC_PER_USEC / 2)) {
		outbuf__printf(out, "%*.3f", width, (double)nsec / NSEC_PER_MSEC);
		return;
	}
	for (u64 limit = 10; limit <= msec; limit *= 10)
		len++;
	len = max(len, width);
	first = outbuf__append(out, len);
	memset(first, ' ', width);
	next = first + len;
	*--next = (char)('0' + fraction % 10);
	*--next = (char)('0' + fraction / 10 % 10);
	*--next = (char)('0' + fraction / 100);
	*--next = '.';
	do
		*--next = (char)('0' + msec % 10);
	while (msec /= 10);
}

/* "make/27743 ". Names are interned, and most lines are of the thread that the one before was of. */
static void lines__print_thread(struct lines *lines, const struct trace_task *task)
{
	struct outbuf *label = &lines->label;

	if (unlikely(!label->len || lines->label_tid != task->tid || lines->label_comm != task->comm)) {
		lines->label_tid = task->tid;
		lines->label_comm = task->comm;
		label->len = 0;
		if (tristate__or(lines->style->comms, true)) {
			outbuf__puts(label, task->comm);
			outbuf__putc(label, '/');
		}
		outbuf__signed(label, task->tid, 0);
		outbuf__putc(label, ' ');
	}
	outbuf__write(lines->out, label->data, label->len);
}

void lines__exit(struct lines *lines)
{
	outbuf__exit(&lines->label);
}

void lines__begin(struct lines *lines, const struct trace_task *task, u64 time, s32 cpu, const u64 *duration)
{
	const struct line_style *style = lines->style;
	struct outbuf *out = lines->out;

	if (tristate__or(style->times, true)) {
		if (time)
			print_msec(style->absolute_times ? time : time - min(time, lines->start_time), 10,
				   out);
		else
			outbuf__padded(out, "?", 10);
		outbuf__putc(out, ' ');
	}
	if (style->cpus)
		outbuf__printf(out, "[%03d] ", cpu);
	if (lines->has_durations && duration) {
		outbuf__putc(out, '(');
		print_msec(*duration, 6, out);
		outbuf__puts(out, " ms): ");
	} else if (lines->has_durations) {
		outbuf__puts(out, "(         ): ");
	}
	lines__print_thread(lines, task);
}

void lines__end(struct lines *lines)
{
	outbuf__putc(lines->out, '\n');
	lines->nr++;
	if (lines->out->has_fd && lines->out->len >= DRAIN_SIZE)
		outbuf__drain(lines->out);
}

static void print_call_text(const struct call *call, bool is_continued, s64 width, struct outbuf *out)
{
	u64 start = outbuf__position(out);

	if (is_continued)
		outbuf__puts(out, " ... [continued]: ");
	call__print_name(call, out);
	outbuf__putc(out, '(');
	if (is_continued)
		call__print_late_args(call, out);
	else
		call__print_args(call, out);
	outbuf__putc(out, ')');
	if (is_continued)
		outbuf__putc(out, ')');
	outbuf__repeat(out, ' ', width - (s64)(outbuf__position(out) - start));
}

void lines__print_begun(struct lines *lines, const struct trace_task *task)
{
	if (lines__are_full(lines))
		return;
	lines__begin(lines, task, task->entry_time, task->entry_cpu, NULL);
	print_call_text(&task->call, false, (s64)lines->style->call_width - 1 - DOTS_WIDTH, lines->out);
	outbuf__puts(lines->out, " ...");
	lines__end(lines);
}

void lines__print_task_name(struct lines *lines, s32 tid)
{
	const struct thread *thread = tid > 0 ? machine__find_thread(lines->session->machine, tid) : NULL;

	if (thread && thread->has_comm)
		outbuf__printf(lines->out, " (%s)", thread->comm);
}

void lines__print_call(struct lines *lines, const struct trace_task *task, const struct sample *exit)
{
	const struct call *call = &task->call;
	u64 duration = exit ? exit->time - min(exit->time, task->entry_time) : 0;

	if (lines__are_full(lines))
		return;
	lines__begin(lines, task, task->in_call ? task->entry_time : 0, exit ? exit->cpu : task->entry_cpu,
		     exit && task->in_call ? &duration : NULL);
	print_call_text(call, task->is_announced || !task->in_call, (s64)lines->style->call_width - 1,
			lines->out);
	outbuf__puts(lines->out, " = ");
	call__print_result(call, lines->out);
	if (call->has_result && call->syscall->row->result == RET_PID && !call->has_foreign_pids)
		lines__print_task_name(lines, (s32)call->result);
	lines__end(lines);
}

static void print_frame(struct frames *frames, u32 id, struct outbuf *out)
{
	struct named_frames names = frames__name(frames, id, (struct naming){ .inlines = true });
	const char *name = named_frames__collapse(&names).name;
	const struct frame *frame = frames__frame(frames, id);

	for (u32 level = 0; level + 1 < names.nr; level++)
		outbuf__printf(out, "%*s%s (inlined)\n", STACK_INDENT, "",
			       named_frames__at(&names, level).name ?: "[unknown]");
	outbuf__repeat(out, ' ', STACK_INDENT);
	if (name)
		outbuf__puts(out, name);
	else
		outbuf__printf(out, "[%#" PRIx64 "]", frame__shown_address(frame));
	outbuf__printf(out, " (%s)\n", frame->map ? frame->map->object->name : "[unknown]");
}

/* Even among the kernel's frames, the BPF program, which has no mapping, and its callers are left out. */
static bool lines__hide_frame_of_call(struct lines *lines, const struct frame *frame)
{
	const struct symbol *symbol;

	if (frame->cpumode != PERF_RECORD_MISC_KERNEL)
		return false;
	if (!lines->style->kernel_stacks || !frame->map)
		return true;
	symbol = frames__symbol(&lines->session->frames, frame->location);
	return symbol && (strstr(symbol->name, "bpf_prog_") || strstr(symbol->name, "bpf_trace_"));
}

void lines__print_stack(struct lines *lines, u32 stack, bool of_call)
{
	struct frames *frames = &lines->session->frames;

	stack__for_each_frame(id, frames, stack) {
		if (!of_call || !lines__hide_frame_of_call(lines, frames__frame(frames, id)))
			print_frame(frames, id, lines->out);
	}
}
