// SPDX-License-Identifier: GPL-2.0
#include "util/trace/effects.h"

#include <errno.h>

#include "lib/text.h"
#include "util/trace/decode/decode.h"
#include "util/trace/descriptors.h"
#include "util/trace/socket-names.h"

#define FLAG_CLOEXEC 0x80000
#define FLAG_TMPFILE 0x400000
#define FLAG_CLONE_FILES 0x400
#define RANGE_UNSHARE 0x2
#define RANGE_CLOEXEC 0x4

/* Longer than any path that the kernel resolves, escaped. Relative steps can pile up without end. */
#define MAX_NAME_LEN (16 * KB)

/* The arguments of one effect. `name` is empty, for building one. */
struct change {
	const struct effect *effect;
	const struct call *call;
	struct descriptors *descriptors;
	struct outbuf name;
};

struct effect {
	const char *syscall;
	void (*apply)(struct change *change);
	const char *label; /* what /proc would call the new descriptor */

	/* It closes on exec if this argument has these bits; or always, for ALWAYS. */
	u8 flags_arg;
	u32 cloexec_bits;
};

#define ALWAYS 0, UINT32_MAX

static bool change__closes_on_exec(const struct change *change)
{
	u32 bits = change->effect->cloexec_bits;

	return bits == UINT32_MAX || (change->call->args[change->effect->flags_arg] & bits);
}

static s32 change__fd(const struct change *change, unsigned int arg)
{
	return (s32)change->call->args[arg];
}

/* Gives `fd` the name that was built, or none if that is empty. */
static void change__name(struct change *change, s64 fd, bool closes_on_exec)
{
	bool is_known = change->name.len && change->name.len <= MAX_NAME_LEN;

	descriptors__set(change->descriptors, (s32)fd, is_known ? outbuf__str(&change->name) : NULL,
			 closes_on_exec);
}

static void change__name_result(struct change *change)
{
	change__name(change, change->call->result, change__closes_on_exec(change));
}

/* ---- Files ---- */

void path__resolve(const struct descriptors *descriptors, s32 dirfd, const char *path, struct outbuf *name)
{
	const char *directory = descriptors__name(descriptors, dirfd);

	if (*path != '/' && !directory && dirfd != CWD_FD)
		return;
	if (*path != '/' && !text__equals(directory ?: "", "/"))
		outbuf__puts(name, directory ?: ".");
	while (*path) {
		size_t len = strcspn(path, "/");

		if (len > 1 || (len && *path != '.')) {
			outbuf__putc(name, '/');
			print_bare(path, len, name);
		}
		path += len + (path[len] == '/');
	}
	if (!name->len)
		outbuf__putc(name, '/');
}

static void change__resolve(struct change *change, s32 dirfd, unsigned int path_arg)
{
	struct cursor in = call__memory(change->call, path_arg);
	const char *path = cursor__cstr(&in);

	if (!in.overrun)
		path__resolve(change->descriptors, dirfd, path, &change->name);
}

static void change__name_file(struct change *change, u64 flags)
{
	if (change->name.len && (flags & FLAG_TMPFILE))
		outbuf__puts(&change->name, "/(unnamed)");
	change__name(change, change->call->result, flags & FLAG_CLOEXEC);
}

static void opens(struct change *change)
{
	change__resolve(change, CWD_FD, 0);
	change__name_file(change, change->call->args[1]);
}

static void creates(struct change *change)
{
	change__resolve(change, CWD_FD, 0);
	change__name_file(change, 0);
}

static void opens_at(struct change *change)
{
	change__resolve(change, change__fd(change, 0), 1);
	change__name_file(change, change->call->args[2]);
}

static void opens_with_how(struct change *change)
{
	struct cursor how = call__memory(change->call, 2);

	change__resolve(change, change__fd(change, 0), 1);
	change__name_file(change, how.overrun ? FLAG_CLOEXEC : cursor__u64(&how));
}

static void changes_directory(struct change *change)
{
	change__resolve(change, CWD_FD, 0);
	change__name(change, CWD_FD, false);
}

static void makes_memory_file(struct change *change)
{
	struct cursor in = call__memory(change->call, 0);
	const char *name = cursor__cstr(&in);

	outbuf__puts(&change->name, "/memfd:");
	print_bare(name, strlen(name), &change->name);
	change__name_result(change);
}

static void makes_anonymous(struct change *change)
{
	outbuf__printf(&change->name, "anon_inode:%s", change->effect->label);
	change__name_result(change);
}

static void makes_pipe(struct change *change)
{
	struct cursor fds = call__memory(change->call, 0);

	for (int end = 0; end < 2 && cursor__has_array(&fds, 1, sizeof(u32)); end++)
		descriptors__set(change->descriptors, (s32)cursor__u32(&fds),
				 end ? "pipe:[write]" : "pipe:[read]", change__closes_on_exec(change));
}

/* ---- Duplicating and closing ---- */

static void change__duplicate(struct change *change, s64 to, bool closes_on_exec)
{
	if (to != change__fd(change, 0))
		descriptors__set(change->descriptors, (s32)to,
				 descriptors__name(change->descriptors, change__fd(change, 0)),
				 closes_on_exec);
}

static void duplicates(struct change *change)
{
	change__duplicate(change, change->call->result, change__closes_on_exec(change));
}

static void enters_directory(struct change *change)
{
	change__duplicate(change, CWD_FD, false);
}

static void change__mark(struct change *change, bool closes_on_exec)
{
	struct descriptor *descriptor = descriptors__find(change->descriptors, change__fd(change, 0));

	if (descriptor)
		descriptor->closes_on_exec = closes_on_exec;
}

static void controls_file(struct change *change)
{
	enum { DUPFD = 0, SETFD = 2, DUPFD_CLOEXEC = 1030 };
	u32 command = change->call->args[1];

	if (command == DUPFD || command == DUPFD_CLOEXEC)
		change__duplicate(change, change->call->result, command == DUPFD_CLOEXEC);
	else if (command == SETFD)
		change__mark(change, change->call->args[2] & 1);
}

static void controls_device(struct change *change)
{
	enum { KEEP_ON_EXEC = 0x5450, DROP_ON_EXEC = 0x5451 }; /* FIONCLEX and FIOCLEX */
	u32 request = change->call->args[1];

	if (request == KEEP_ON_EXEC || request == DROP_ON_EXEC)
		change__mark(change, request == DROP_ON_EXEC);
}

static void change__unshare(struct change *change)
{
	struct descriptors *shared = change->descriptors;

	change->descriptors = descriptors__copy(shared);
	descriptors__put(shared);
}

static void closes_range(struct change *change)
{
	const u64 *args = change->call->args;

	if (args[2] & RANGE_UNSHARE)
		change__unshare(change);
	descriptors__close_range(change->descriptors, args[0], args[1],
				 args[2] & RANGE_CLOEXEC ? CLOSE_ON_EXEC : CLOSE_NOW);
}

static void unshares(struct change *change)
{
	if (change->call->args[0] & FLAG_CLONE_FILES)
		change__unshare(change);
}

/* ---- Sockets. Their inodes are not in the events, so their kinds and addresses name them. ---- */

static void change__describe_socket(struct change *change)
{
	enum { STREAM = 1, DGRAM = 2 };
	u32 family = change->call->args[0], type = change->call->args[1] & 0xf,
	    protocol = change->call->args[2];
	bool is_internet = family == FAMILY_INET || family == FAMILY_INET6;

	outbuf__puts(&change->name, SOCKET_PREFIX);
	if (is_internet && type == STREAM && (!protocol || protocol == PROTOCOL_TCP))
		outbuf__puts(&change->name, "TCP");
	else if (is_internet && type == DGRAM && (!protocol || protocol == PROTOCOL_UDP))
		outbuf__puts(&change->name, "UDP");
	else
		print_names(change->call, arg_family.names, family, &change->name);
	outbuf__putc(&change->name, ']');
}

static void makes_socket(struct change *change)
{
	change__describe_socket(change);
	change__name_result(change);
}

static void makes_socket_pair(struct change *change)
{
	struct cursor fds = call__memory(change->call, 3);

	change__describe_socket(change);
	while (cursor__has_array(&fds, 1, sizeof(u32)))
		change__name(change, cursor__u32(&fds), change__closes_on_exec(change));
}

/* Builds a socket's name from both of its ends, if they came with the call. */
static bool change__read_ends(struct change *change)
{
	struct cursor in =
		pieces__find(pieces__of_arg(change->call->at_exit, NO_ARGUMENT), PIECE_SOCKET_ENDS);
	struct socket_ends ends;

	cursor__copy(&in, &ends, sizeof(ends));
	if (!in.overrun)
		socket_ends__print(&ends, change->effect->label, &change->name);
	return !in.overrun;
}

/* Builds the name of the socket in the first argument, with the address in the second if that is known. */
static const struct descriptor *change__address_socket(struct change *change)
{
	const struct descriptor *socket = descriptors__find(change->descriptors, change__fd(change, 0));
	struct outbuf endpoint __outbuf = {};

	if (!socket || !text__starts_with(socket->name, SOCKET_PREFIX))
		return NULL;
	if (print_endpoint(call__memory(change->call, 1), &endpoint))
		outbuf__printf(&change->name, "%.*s %s %s]", (int)strcspn(socket->name, " ]"), socket->name,
			       change->effect->label, outbuf__str(&endpoint));
	else
		outbuf__puts(&change->name, socket->name);
	return socket;
}

static void addresses(struct change *change)
{
	const struct descriptor *socket = change__address_socket(change);

	if (socket)
		change__name(change, change__fd(change, 0), socket->closes_on_exec);
}

static void connects(struct change *change)
{
	const struct descriptor *socket = descriptors__find(change->descriptors, change__fd(change, 0));

	if (socket && change__read_ends(change))
		change__name(change, change__fd(change, 0), socket->closes_on_exec);
	else if (change->effect->label)
		addresses(change);
}

/* A socket that was bound to port 0 is named by its real port once the program asks for it. */
static void learns_address(struct change *change)
{
	const char *name = descriptors__name(change->descriptors, change__fd(change, 0));

	if (name && strstr(name, " at ") && text__ends_with(name, ":0]"))
		addresses(change);
}

static void accepts(struct change *change)
{
	const struct descriptor *listener = change__read_ends(change) ? NULL : change__address_socket(change);

	/* A listener that only /proc has named has an inode there, which is not the new socket's. */
	if (listener && listener->name[strlen(SOCKET_PREFIX)] <= '9')
		change->name.len = 0;
	change__name_result(change);
}

/* close and clone have their effects before they return. */
static const struct effect effects[] = {
	{ "accept", accepts, "from" },
	{ "accept4", accepts, "from", 3, FLAG_CLOEXEC },
	{ "bind", addresses, "at" },
	{ "chdir", changes_directory },
	{ "clone" },
	{ "clone3" },
	{ "close" },
	{ "close_range", closes_range },
	{ "connect", connects, "to" },
	{ "creat", creates },
	{ "dup", duplicates },
	{ "dup2", duplicates },
	{ "dup3", duplicates, NULL, 2, FLAG_CLOEXEC },
	{ "epoll_create", makes_anonymous, "[eventpoll]" },
	{ "epoll_create1", makes_anonymous, "[eventpoll]", 0, FLAG_CLOEXEC },
	{ "eventfd", makes_anonymous, "[eventfd]" },
	{ "eventfd2", makes_anonymous, "[eventfd]", 1, FLAG_CLOEXEC },
	{ "fanotify_init", makes_anonymous, "[fanotify]", 0, 0x1 },
	{ "fchdir", enters_directory },
	{ "fcntl", controls_file },
	{ "fcntl64", controls_file },
	{ "getsockname", learns_address, "at" },
	{ "inotify_init", makes_anonymous, "inotify" },
	{ "inotify_init1", makes_anonymous, "inotify", 0, FLAG_CLOEXEC },
	{ "io_uring_setup", makes_anonymous, "[io_uring]", ALWAYS },
	{ "ioctl", controls_device },
	{ "listen", connects },
	{ "memfd_create", makes_memory_file, NULL, 1, 0x1 },
	{ "open", opens },
	{ "openat", opens_at },
	{ "openat2", opens_with_how },
	{ "perf_event_open", makes_anonymous, "[perf_event]", 4, 0x8 },
	{ "pidfd_open", makes_anonymous, "[pidfd]", ALWAYS },
	{ "pipe", makes_pipe },
	{ "pipe2", makes_pipe, NULL, 1, FLAG_CLOEXEC },
	{ "signalfd", makes_anonymous, "[signalfd]" },
	{ "signalfd4", makes_anonymous, "[signalfd]", 3, FLAG_CLOEXEC },
	{ "socket", makes_socket, NULL, 1, FLAG_CLOEXEC },
	{ "socketpair", makes_socket_pair, NULL, 1, FLAG_CLOEXEC },
	{ "timerfd_create", makes_anonymous, "[timerfd]", 1, FLAG_CLOEXEC },
	{ "unshare", unshares },
	{ "userfaultfd", makes_anonymous, "[userfaultfd]", 0, FLAG_CLOEXEC },
};

const struct effect *effect__find(const char *syscall_name)
{
	array__for_each(effect, effects) {
		if (text__equals(effect->syscall, syscall_name))
			return effect;
	}
	return NULL;
}

enum socket_source effect__socket(const struct effect *effect)
{
	if (effect && effect->apply == accepts)
		return SOCKET_IN_RESULT;
	return effect && effect->apply == connects ? SOCKET_IN_FIRST_ARG : NO_SOCKET;
}

/* Another thread can be given the number before close returns. */
void call__begin_effect(struct call *call, struct descriptors *descriptors)
{
	const char *name;

	if (call->syscall->row->args[0].type != &arg_closed_fd || (s32)call->args[0] < 0)
		return;
	name = descriptors__name(descriptors, (s32)call->args[0]);
	replace_string(&call->closed, name ? xstrdup(name) : NULL);
	descriptors__set(descriptors, (s32)call->args[0], NULL, false);
}

void call__apply_effect(const struct call *call, struct descriptors **descriptors)
{
	const struct effect *effect = call->syscall->effect;
	int errnum = call__errno(call);

	if (errnum && errnum != EINPROGRESS)
		return;
	if (effect && effect->apply) {
		struct change change = { effect, call, *descriptors };

		effect->apply(&change);
		*descriptors = change.descriptors;
		outbuf__exit(&change.name);
	} else if (call->syscall->row->result == RET_FD) {
		descriptors__set(*descriptors, (s32)call->result, NULL, false);
	}
}

bool call__shares_descriptors(const struct call *call)
{
	const struct arg_type *first = call->syscall->row->args[0].type;
	struct cursor in;

	if (first != &arg_clone_args)
		return first == &arg_clone_flags && (call->args[0] & FLAG_CLONE_FILES);
	in = call__memory(call, 0);
	return cursor__u64(&in) & FLAG_CLONE_FILES;
}
