// SPDX-License-Identifier: GPL-2.0
/* The structures of the calls on files and descriptors. */
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "util/trace/decode/decode.h"

#define STATX_MODE_AT 28
#define STATX_SIZE_AT 40
#define STATX_DEVICE_AT 128
#define FD_SET_SIZE 128
#define POLLFD_SIZE 8

static struct cursor memory_at(const struct argument *arg, size_t offset)
{
	struct cursor in = argument__memory(arg);

	cursor__skip(&in, offset);
	return in;
}

/* `device` has the major and the minor number, which count only for a device. */
static void print_status(const struct argument *arg, const char *prefix, size_t mode_at, size_t size_at,
			 const u32 *device, struct outbuf *out)
{
	struct cursor mode_in = memory_at(arg, mode_at), size = memory_at(arg, size_at);
	u16 mode = cursor__u16(&mode_in);

	outbuf__printf(out, "{ .%s_mode: ", prefix);
	print_mode(arg->call, mode, out);
	outbuf__printf(out, ", .%s_size: %" PRIu64, prefix, cursor__u64(&size));
	if (device && (S_ISCHR(mode) || S_ISBLK(mode)))
		outbuf__printf(out, ", .%s_rdev: %u:%u", prefix, device[0], device[1]);
	outbuf__puts(out, ", ... }");
}

static u16 stat_size(const struct syscall_abi *abi)
{
	return abi->stat.size_at + sizeof(u64);
}

static void print_stat(const struct argument *arg, struct outbuf *out)
{
	const struct syscall_abi *abi = arg->call->abi;
	struct cursor in = memory_at(arg, abi->stat.device_at);
	u64 device = cursor__u64(&in);

	print_status(arg, "st", abi->stat.mode_at, abi->stat.size_at, (u32[]){ major(device), minor(device) },
		     out);
}

/* An older perf has not copied as far as the device. */
static void print_statx(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = memory_at(arg, STATX_DEVICE_AT);
	u32 device[2];

	cursor__copy(&in, device, sizeof(device));
	print_status(arg, "stx", STATX_MODE_AT, STATX_SIZE_AT, in.overrun ? NULL : device, out);
}

static void print_statfs(const struct argument *arg, struct outbuf *out)
{
	static const char *const counts[] = { "f_bsize", "f_blocks", "f_bfree", "f_bavail" };
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_names(arg->call, arg_file_system.names, (u32)argument__read_word(arg, &in),
		    fields__add(&fields, "f_type"));
	array__for_each(label, counts)
		outbuf__unsigned(fields__add(&fields, *label), argument__read_word(arg, &in), 0);
	outbuf__puts(out, ", ... }");
}

static void print_open_how(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	u64 flags = cursor__u64(&in), mode = cursor__u64(&in), resolve = cursor__u64(&in);
	struct fields fields = { out };

	print_open_flags(arg->call, flags, fields__add(&fields, "flags"));
	if (mode)
		print_mode(arg->call, mode, fields__add(&fields, "mode"));
	if (resolve)
		print_names(arg->call, arg_resolve_flags.names, resolve, fields__add(&fields, "resolve"));
	fields__end(&fields);
}

void print_int_item(const struct argument *arg __maybe_unused, struct cursor *in, struct outbuf *out)
{
	outbuf__signed(out, (s32)cursor__u32(in), 0);
}

static void print_offset_item(const struct argument *arg __maybe_unused, struct cursor *in,
			      struct outbuf *out)
{
	outbuf__signed(out, (s64)cursor__u64(in), 0);
}

void print_int_in_memory(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, 1, print_int_item, out);
}

static void print_fd_pair(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, 2, print_int_item, out);
}

static void print_offset_pointer(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, 1, print_offset_item, out);
}

const struct arg_type arg_stat = { print_stat, FILLS(0), .unit_in = stat_size };
const struct arg_type arg_statx = { print_statx, FILLS(STATX_DEVICE_AT + sizeof(u64)) };
const struct arg_type arg_statfs = { print_statfs, FILLS(0), .words = 5 };
const struct arg_type arg_open_how = { print_open_how, READS(3 * sizeof(u64)) };
const struct arg_type arg_int_out = { print_int_in_memory, FILLS(sizeof(u32)) };
const struct arg_type arg_fd_pair = { print_fd_pair, FILLS(2 * sizeof(u32)) };
const struct arg_type arg_offset_pointer = { print_offset_pointer, READS(sizeof(u64)) };

/* ---- Waiting for descriptors ---- */

static void print_pollfd(const struct argument *arg, struct cursor *in, struct outbuf *out)
{
	struct fields fields = { out };
	u16 ready;

	print_descriptor(arg->call, (s32)cursor__u32(in), fields__add(&fields, "fd"));
	print_names(arg->call, arg_poll_events.names, cursor__u16(in), fields__add(&fields, "events"));
	ready = cursor__u16(in);
	if (ready && arg->is_late)
		print_names(arg->call, arg_poll_events.names, ready, fields__add(&fields, "revents"));
	fields__end(&fields);
}

static void print_pollfds(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, (u32)argument__neighbour(arg, 1), print_pollfd, out);
}

void print_members(struct cursor set, u32 nr_bits, struct outbuf *out)
{
	const char *separator = "";

	outbuf__putc(out, '[');
	for (u32 bit = 0; bit < nr_bits && bit / 8 < cursor__left(&set); bit++) {
		if (set.next[bit / 8] & BIT(bit % 8)) {
			outbuf__printf(out, "%s%u", separator, bit);
			separator = " ";
		}
	}
	outbuf__putc(out, ']');
}

/* Those that were asked about, and then those that are ready. */
static void print_fd_set(const struct argument *arg, struct outbuf *out)
{
	if (arg->is_late && cursor__left(&arg->at_entry)) {
		print_members(pieces__find(arg->at_entry, PIECE_MAIN), arg->call->args[0], out);
		outbuf__puts(out, " => ");
	}
	print_members(argument__memory(arg), arg->call->args[0], out);
}

static u16 epoll_event_size(const struct syscall_abi *abi)
{
	return abi->epoll_event_size;
}

static void print_epoll_item(const struct argument *arg, struct cursor *in, struct outbuf *out)
{
	struct fields fields = { out };

	print_names(arg->call, arg_epoll_flags.names, cursor__u32(in), fields__add(&fields, "events"));
	cursor__skip(in, arg->call->abi->epoll_event_size - sizeof(u32) - sizeof(u64));
	print_address(cursor__u64(in), fields__add(&fields, "data"));
	fields__end(&fields);
}

static void print_epoll_event(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	print_epoll_item(arg, &in, out);
}

static void print_epoll_events(const struct argument *arg, struct outbuf *out)
{
	print_array(arg, arg->call->result, print_epoll_item, out);
}

const struct arg_type arg_pollfds = { print_pollfds, .is_array = true,
				      .copy = { COPY_COUNTED, COPY_AT_ENTRY | COPY_AT_EXIT, POLLFD_SIZE } };
const struct arg_type arg_fd_set = { print_fd_set,
				     .copy = { COPY_ONE, COPY_AT_ENTRY | COPY_AT_EXIT, FD_SET_SIZE } };
const struct arg_type arg_epoll_event = { print_epoll_event, READS(0), .unit_in = epoll_event_size };
const struct arg_type arg_epoll_events = { print_epoll_events, .is_array = true, .unit_in = epoll_event_size,
					   .copy = { COPY_RETURNED, COPY_AT_EXIT } };
