// SPDX-License-Identifier: GPL-2.0
#include "util/sched/timehist-text.h"

#include "lib/text.h"
#include "util/session/named-frames.h"

void sched_task__put_name(const struct sched_task *task, struct outbuf *out)
{
	outbuf__puts(out, task->comm);
	if (sched_task__is_idle(task))
		return;
	outbuf__putc(out, '[');
	outbuf__signed(out, task->tid, 0);
	if (task->pid != task->tid && task->pid > 0) {
		outbuf__putc(out, '/');
		outbuf__signed(out, task->pid, 0);
	}
	outbuf__putc(out, ']');
}

void stack_texts__exit(struct stack_texts *texts)
{
	strpool__exit(&texts->pool);
	vec__exit(&texts->by_stack);
}

/* These are in every stack, and say nothing about why the task left. */
static bool is_scheduler_function(const char *name)
{
	return text__equals(name, "schedule") || text__equals(name, "__schedule") ||
	       text__starts_with(name, "preempt_schedule") || text__ends_with(name, "_sched_switch");
}

const char *stack_texts__get(struct stack_texts *texts, u32 stack)
{
	const char **known = vec__slot(&texts->by_stack, stack);
	struct outbuf text __outbuf = {};
	u32 depth = 0;

	if (*known)
		return *known;
	stack__for_each_frame(id, texts->frames, stack) {
		const struct frame *frame = frames__frame(texts->frames, id);
		struct named_frames names = frames__name(texts->frames, id, (struct naming){});
		const char *name = named_frames__collapse(&names).name;

		if (name && frame->cpumode == PERF_RECORD_MISC_KERNEL && is_scheduler_function(name))
			continue;
		if (depth == texts->max_depth)
			break;
		outbuf__puts(&text, depth++ ? " <- " : "");
		outbuf__puts(&text, name ?: "[unknown]");
	}
	return *known = strpool__intern(&texts->pool, outbuf__str(&text));
}
