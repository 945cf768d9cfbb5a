// SPDX-License-Identifier: GPL-2.0
#include "util/trace/lines.h"

#include "util/session/named-frames.h"
#include "util/trace/decode/decode.h"

#define TIME_WIDTH 10
#define NO_DURATION "(         ): "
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

static void lines__print_wall_clock(struct lines *lines, u64 nsec)
{
	enum wall_clock form = lines->style->wall_clock;
	time_t second = (time_t)(nsec / NSEC_PER_SEC);
	struct tm local = {};

	if (second != lines->second) {
		lines->second = second;
		localtime_r(&second, &local);
		strftime(lines->second_text, sizeof(lines->second_text),
			 form == WALL_CLOCK_TIME ? "%T" :
			 form == WALL_CLOCK_DATE ? "%FT%T" :
						   "%s",
			 &local);
	}
	outbuf__puts(lines->out, lines->second_text);
	outbuf__putc(lines->out, '.');
	outbuf__zero_padded(lines->out, nsec % NSEC_PER_SEC / NSEC_PER_USEC, 6);
}

static __always_inline void lines__print_time(struct lines *lines, u64 time, s32 cpu, int width)
{
	const struct line_style *style = lines->style;
	struct outbuf *out = lines->out;

	if (tristate__or(style->times, true)) {
		if (!time)
			outbuf__padded(out, "?", width);
		else if (style->wall_clock && lines->wall_clock_offset)
			lines__print_wall_clock(lines, time + lines->wall_clock_offset);
		else
			print_msec(style->absolute_times ? time : time - min(time, lines->start_time), width,
				   out);
		outbuf__putc(out, ' ');
	}
	if (style->cpus && cpu < 0)
		outbuf__puts(out, "[???] ");
	else if (style->cpus)
		outbuf__printf(out, "[%03d] ", cpu);
}

void lines__begin(struct lines *lines, const struct trace_task *task, u64 time, s32 cpu, const u64 *duration)
{
	struct outbuf *out = lines->out;

	lines__print_time(lines, time, cpu, TIME_WIDTH);
	if (lines->has_durations && duration) {
		outbuf__putc(out, '(');
		print_msec(*duration, 6, out);
		outbuf__puts(out, " ms): ");
	} else if (lines->has_durations) {
		outbuf__puts(out, NO_DURATION);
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
		     exit && trace_task__saw_entry(task) ? &duration : NULL);
	print_call_text(call, task->is_announced || !task->in_call, (s64)lines->style->call_width - 1,
			lines->out);
	outbuf__puts(lines->out, " = ");
	call__print_result(call, lines->out);
	if (call->has_result && call->syscall->row->result == RET_PID && !call->has_foreign_pids)
		lines__print_task_name(lines, (s32)call->result);
	lines__end(lines);
}

void lines__print_task_note(struct lines *lines, const char *comm, const struct sample *sample,
			    const struct task_note *note, size_t info_size)
{
	enum { STATUS_OF_STOP = 0x7f };
	const struct call_style style = { .shows_prefixes = true };
	const struct call context = { .abi = arch__syscall_abi(lines->session->arch), .style = &style };
	const char *mark = note->kind == NOTE_END ? "+++" : "---";
	struct outbuf *out = lines->out;

	outbuf__printf(out, "%s ", mark);
	lines__print_time(lines, sample->time, sample->cpu, TIME_WIDTH - (int)strlen("--- "));
	outbuf__repeat(out, ' ', lines->has_durations ? (s64)strlen(NO_DURATION) : 0);
	lines__print_thread(lines, &(struct trace_task){ .tid = (s32)note->tid, .comm = comm });
	if (note->kind == NOTE_SIGNAL) {
		print_signal(&context, note->status, out);
		outbuf__putc(out, ' ');
		print_siginfo(&context, cursor__over(note->info, info_size), true, out);
	} else {
		print_wait_status(&context,
				  note->kind == NOTE_STOP ? (u32)note->status << 8 | STATUS_OF_STOP :
							    (u32)note->status,
				  out);
	}
	outbuf__printf(out, " %s\n", mark);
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
