// SPDX-License-Identifier: GPL-2.0
#include "util/hist/code-kind.h"

#include "lib/text.h"

enum code_kind code_kind__of(const struct frames *frames, const struct merge *merge, u32 id)
{
	const struct frame *frame = frames__frame(frames, id);
	const struct object *object = frame->map ? frame->map->object : NULL;

	if (merge__wait_kind(merge, id) != WAIT_NONE)
		return CODE_WAITING;
	if (frame->cpumode == PERF_RECORD_MISC_KERNEL || frame->cpumode == PERF_RECORD_MISC_GUEST_KERNEL)
		return CODE_KERNEL;

	/* `perf inject --jit` makes the files. */
	if (object && (object->kind == OBJECT_ANON || object->kind == OBJECT_RUNTIME ||
		       text__starts_with(object->short_name, "jitted-")))
		return CODE_JIT;
	return CODE_USER;
}

char *code_kind__stand_in(enum code_kind kind, const struct object *object)
{
	const char *name = kind == CODE_JIT ? "JIT" : object ? object->short_name : "unknown";

	return name[0] == '[' ? xstrdup(name) : xasprintf("[%s]", name);
}
