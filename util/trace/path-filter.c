// SPDX-License-Identifier: GPL-2.0
#include "util/trace/path-filter.h"

#include <unistd.h>

#include "util/trace/decode/decode.h"
#include "util/trace/descriptors.h"
#include "util/trace/effects.h"

void path_filter__add(struct path_filter *paths, const char *path)
{
	struct descriptors *none __cleanup(descriptors__putp) = descriptors__new();
	char *directory __free = getcwd(NULL, 0), *real __free = realpath(path, NULL);
	char *absolute __free = xasprintf("%s/%s", *path == '/' || !directory ? "" : directory, path);
	const char *forms[] = { absolute, real ?: absolute };

	array__for_each(form, forms) {
		struct outbuf name = {};

		path__resolve(none, CWD_FD, *form, &name);
		vec__push(&paths->names, outbuf__detach(&name));
	}
}

void path_filter__exit(struct path_filter *paths)
{
	string_vec__exit(&paths->names);
}

static void list_polled(struct cursor pollfds, u32_vec *fds)
{
	for (; cursor__has_array(&pollfds, 2, sizeof(u32)); cursor__skip(&pollfds, sizeof(u32)))
		vec__push(fds, cursor__u32(&pollfds));
}

static void list_selected(struct cursor set, u32 nr_bits, u32_vec *fds)
{
	for (u32 bit = 0; bit < nr_bits && bit / 8 < cursor__left(&set); bit++) {
		if (set.next[bit / 8] & BIT(bit % 8))
			vec__push(fds, bit);
	}
}

void call__list_descriptors(const struct call *call, u32_vec *fds)
{
	const struct syscall_arg *args = call->syscall->row->args;

	for (unsigned int i = 0; i < SYSCALL_MAX_ARGS && args[i].name; i++) {
		const struct arg_type *type = args[i].type;

		if (type == &arg_pollfds)
			list_polled(call__memory(call, i), fds);
		else if (type == &arg_fd_set)
			list_selected(call__memory(call, i), call->args[0], fds);
		else if (type == &arg_fd || type == &arg_dirfd || type == &arg_closed_fd ||
			 (type == &arg_mapped_fd && type->applies(&(struct argument){ call })))
			vec__push(fds, call->args[i]);
	}
}

static bool path_filter__match_argument(const struct path_filter *paths, const struct call *call,
					unsigned int index, const struct descriptors *descriptors)
{
	bool has_directory = index && call->syscall->row->args[index - 1].type == &arg_dirfd;
	struct cursor in = call__memory(call, index);
	const char *path = cursor__cstr(&in);
	struct outbuf name __outbuf = {};

	if (*path)
		path__resolve(descriptors, has_directory ? (s32)call->args[index - 1] : CWD_FD, path, &name);
	return string_vec__has(&paths->names, outbuf__str(&name));
}

bool path_filter__match(const struct path_filter *paths, const struct call *call,
			const struct descriptors *descriptors)
{
	u32_vec fds __cleanup(vec__exit) = {};

	for (unsigned int i = 0; i < SYSCALL_MAX_ARGS; i++) {
		if (call->syscall->row->args[i].type == &arg_path &&
		    path_filter__match_argument(paths, call, i, descriptors))
			return true;
	}
	call__list_descriptors(call, &fds);
	vec__for_each(fd, &fds) {
		if ((s32)*fd >= 0 &&
		    string_vec__has(&paths->names, descriptors__name(descriptors, (s32)*fd) ?: ""))
			return true;
	}
	return false;
}
