// SPDX-License-Identifier: GPL-2.0
/* Arguments that are whole in their registers. */
#include "util/trace/decode/decode.h"
#include "util/trace/descriptors.h"

#define OPEN_CREATES 0x400040 /* CREAT, or TMPFILE's own bit */
#define MMAP_FLAGS_ARG 3
#define MAP_IS_ANONYMOUS 0x20
#define REMAP_HAS_ADDRESS 0x6 /* FIXED, or DONTUNMAP */
#define BPF_HAS_COMMON_ATTRIBUTES 0x10000
#define MODE_TYPE_MASK 0170000
#define CLONE_SIGNAL_MASK 0xff

void print_address(u64 address, struct outbuf *out)
{
	if (address)
		outbuf__puts(out, "0x");
	outbuf__hex(out, address, 0);
}

void print_pointer(u64 pointer, struct outbuf *out)
{
	if (pointer)
		print_address(pointer, out);
	else
		outbuf__puts(out, "NULL");
}

void print_constant(const struct call *call, const char *prefix, const char *name, struct outbuf *out)
{
	if (call->style->shows_prefixes)
		outbuf__puts(out, prefix);
	outbuf__puts(out, name);
}

/* Prints the names that apply, each after a '|' if anything was put since `start`. Returns the rest. */
static u64 take_names(const struct call *call, const struct name *names, u64 value, u64 start,
		      struct outbuf *out)
{
	const char *prefix = "";
	u64 taken = 0;

	for (; names->text; names++) {
		if (!names->mask) {
			prefix = names->text;
		} else if ((value & names->mask) == names->value && !(taken & names->mask)) {
			if (outbuf__position(out) != start)
				outbuf__putc(out, '|');
			print_constant(call, prefix, names->text, out);
			taken |= names->mask;
		}
	}
	return value & ~taken;
}

static void print_unnamed(u64 rest, u64 start, struct outbuf *out)
{
	if (outbuf__position(out) != start) {
		if (!rest)
			return;
		outbuf__putc(out, '|');
	}
	print_address(rest, out);
}

void print_names(const struct call *call, const struct name *names, u64 value, struct outbuf *out)
{
	u64 start = outbuf__position(out), rest = take_names(call, names, value, start, out);
	bool is_unknown_member = outbuf__position(out) == start && names[!names->mask].mask == UINT32_MAX;

	if (is_unknown_member && (s32)value <= UINT8_MAX && (s32)value >= -UINT8_MAX)
		outbuf__signed(out, (s32)value, 0);
	else
		print_unnamed(rest, start, out);
}

void print_named(const struct argument *arg, struct outbuf *out)
{
	print_names(arg->call, arg->type->names, arg->value, out);
}

/* The bits that all architectures share, and then those of the call's own. */
static void print_arch_flags(const struct call *call, const struct name *shared, const struct name *x86,
			     const struct name *arm64, u64 value, struct outbuf *out)
{
	u64 start = outbuf__position(out);

	value = take_names(call, shared, value, start, out);
	print_unnamed(take_names(call, call->abi == &syscall_abi_arm64 ? arm64 : x86, value, start, out),
		      start, out);
}

struct outbuf *fields__add(struct fields *fields, const char *label)
{
	outbuf__puts(fields->out, fields->has_begun ? ", ." : "{ .");
	outbuf__puts(fields->out, label);
	outbuf__puts(fields->out, ": ");
	fields->has_begun = true;
	return fields->out;
}

void fields__end(struct fields *fields)
{
	outbuf__puts(fields->out, " }");
}

/* ---- Plain numbers ---- */

static void print_int(const struct argument *arg, struct outbuf *out)
{
	outbuf__signed(out, (s32)arg->value, 0);
}

static void print_unsigned(const struct argument *arg, struct outbuf *out)
{
	outbuf__unsigned(out, arg->value, 0);
}

static void print_long(const struct argument *arg, struct outbuf *out)
{
	outbuf__signed(out, call__word_size(arg->call) == 4 ? (s32)arg->value : (s64)arg->value, 0);
}

static void print_hex(const struct argument *arg, struct outbuf *out)
{
	print_address(arg->value, out);
}

static void print_pointer_arg(const struct argument *arg, struct outbuf *out)
{
	print_pointer(arg->value, out);
}

static void print_split_offset(const struct argument *arg, struct outbuf *out)
{
	outbuf__signed(out, (s64)(argument__neighbour(arg, 1) << 32 | arg->value), 0);
}

static bool never(const struct argument *arg __maybe_unused)
{
	return false;
}

const struct arg_type arg_int = { print_int };
const struct arg_type arg_int_or_zero = { print_int, .shows_zero = true };
const struct arg_type arg_pid = { print_int };
const struct arg_type arg_id = { print_int, .shows_zero = true };
const struct arg_type arg_unsigned = { print_unsigned };
const struct arg_type arg_unsigned_or_zero = { print_unsigned, .shows_zero = true };
const struct arg_type arg_hex = { print_hex };
const struct arg_type arg_long = { print_long, .is_wide = true };
const struct arg_type arg_offset = { print_long, .is_wide = true, .shows_zero = true };
const struct arg_type arg_size = { print_unsigned, .is_wide = true };
const struct arg_type arg_count = { print_unsigned, .is_wide = true, .shows_zero = true };
const struct arg_type arg_wide_hex = { print_hex, .is_wide = true };
const struct arg_type arg_pointer = { print_pointer_arg, .is_wide = true };
const struct arg_type arg_raw = { print_hex, .is_wide = true, .shows_zero = true };

/* A 32-bit process passes 64 bits in two registers. */
const struct arg_type arg_split_offset = { print_split_offset, .shows_zero = true };
const struct arg_type arg_upper_half = { .applies = never };

/* ---- Arguments that count only with a flag, and otherwise hold what the register happened to ---- */

static bool remaps_to_an_address(const struct argument *arg)
{
	return argument__neighbour(arg, -1) & REMAP_HAS_ADDRESS;
}

static bool has_common_attributes(const struct argument *arg)
{
	return arg->call->args[0] & BPF_HAS_COMMON_ATTRIBUTES;
}

const struct arg_type arg_remap_address = { print_pointer_arg, remaps_to_an_address, .is_wide = true };
const struct arg_type arg_bpf_common = { print_pointer_arg, has_common_attributes, .is_wide = true };
const struct arg_type arg_bpf_common_size = { print_unsigned, has_common_attributes };

/* ---- Descriptors ---- */

static void print_with_name(s32 fd, const char *name, struct outbuf *out)
{
	outbuf__signed(out, fd, 0);
	if (name) {
		outbuf__putc(out, '<');
		outbuf__puts(out, name);
		outbuf__putc(out, '>');
	}
}

void print_descriptor(const struct call *call, s32 fd, struct outbuf *out)
{
	print_with_name(fd, call->descriptors ? descriptors__name(call->descriptors, fd) : NULL, out);
}

static void print_fd(const struct argument *arg, struct outbuf *out)
{
	print_descriptor(arg->call, (s32)arg->value, out);
}

static void print_dirfd(const struct argument *arg, struct outbuf *out)
{
	if ((s32)arg->value == CWD_FD)
		print_constant(arg->call, "AT_FD", "CWD", out);
	else
		print_fd(arg, out);
}

static void print_closed_fd(const struct argument *arg, struct outbuf *out)
{
	if (arg->call->closed)
		print_with_name((s32)arg->value, arg->call->closed, out);
	else
		print_fd(arg, out);
}

static bool maps_a_file(const struct argument *arg)
{
	return !(arg->call->args[MMAP_FLAGS_ARG] & MAP_IS_ANONYMOUS);
}

const struct arg_type arg_fd = { print_fd, .shows_zero = true };
const struct arg_type arg_dirfd = { print_dirfd, .shows_zero = true };
const struct arg_type arg_closed_fd = { print_closed_fd, .shows_zero = true };
const struct arg_type arg_mapped_fd = { print_fd, maps_a_file, .shows_zero = true };
const struct arg_type arg_mapped_offset = { print_hex, maps_a_file, .is_wide = true };

/* ---- Modes and flags ---- */

/* clang-format off */
static const struct name file_types[] = { PREFIX(S_),
	VALUE(IFIFO, 0010000), VALUE(IFCHR, 0020000), VALUE(IFDIR, 0040000), VALUE(IFBLK, 0060000),
	VALUE(IFREG, 0100000), VALUE(IFLNK, 0120000), VALUE(IFSOCK, 0140000), {},
};

static const struct name open_flags[] = { PREFIX(O_),
	BITS(RDONLY, 0, 3), BITS(WRONLY, 1, 3), BITS(RDWR, 2, 3), FLAG(CREAT, 0x40), FLAG(EXCL, 0x80),
	FLAG(NOCTTY, 0x100), FLAG(TRUNC, 0x200), FLAG(APPEND, 0x400), FLAG(NONBLOCK, 0x800),
	FLAG(SYNC, 0x101000), FLAG(DSYNC, 0x1000), FLAG(ASYNC, 0x2000), FLAG(NOATIME, 0x40000),
	FLAG(CLOEXEC, 0x80000), FLAG(PATH, 0x200000), {},
};
static const struct name x86_open_flags[] = { PREFIX(O_),
	FLAG(DIRECT, 0x4000), FLAG(LARGEFILE, 0x8000), FLAG(TMPFILE, 0x410000), FLAG(DIRECTORY, 0x10000),
	FLAG(NOFOLLOW, 0x20000), {},
};
static const struct name arm64_open_flags[] = { PREFIX(O_),
	FLAG(DIRECT, 0x10000), FLAG(LARGEFILE, 0x20000), FLAG(TMPFILE, 0x404000), FLAG(DIRECTORY, 0x4000),
	FLAG(NOFOLLOW, 0x8000), {},
};

static const struct name protections[] = { PREFIX(PROT_),
	VALUE(NONE, 0), FLAG(READ, 0x1), FLAG(WRITE, 0x2), FLAG(EXEC, 0x4), FLAG(SEM, 0x8),
	FLAG(GROWSDOWN, 0x1000000), FLAG(GROWSUP, 0x2000000), {},
};
static const struct name arm64_protections[] = { PREFIX(PROT_), FLAG(BTI, 0x10), FLAG(MTE, 0x20), {} };

static const struct name map_flags[] = { PREFIX(MAP_),
	BITS(SHARED, 1, 0xf), BITS(PRIVATE, 2, 0xf), BITS(SHARED_VALIDATE, 3, 0xf), BITS(DROPPABLE, 8, 0xf),
	FLAG(FIXED, 0x10), FLAG(ANONYMOUS, 0x20), FLAG(GROWSDOWN, 0x100), FLAG(DENYWRITE, 0x800),
	FLAG(EXECUTABLE, 0x1000), FLAG(LOCKED, 0x2000), FLAG(NORESERVE, 0x4000), FLAG(POPULATE, 0x8000),
	FLAG(NONBLOCK, 0x10000), FLAG(STACK, 0x20000), FLAG(HUGETLB, 0x40000), FLAG(SYNC, 0x80000),
	FLAG(FIXED_NOREPLACE, 0x100000), {},
};
static const struct name x86_map_flags[] = { PREFIX(MAP_), FLAG(32BIT, 0x40), FLAG(ABOVE4G, 0x80), {} };

static const struct name no_names[] = { {} };
/* clang-format on */

void print_mode(const struct call *call, u32 mode, struct outbuf *out)
{
	if (mode & MODE_TYPE_MASK) {
		print_names(call, file_types, mode & MODE_TYPE_MASK, out);
		outbuf__putc(out, '|');
	}
	outbuf__printf(out, "%#03o", mode & 07777);
}

static void print_access_mode(const struct argument *arg, struct outbuf *out)
{
	const struct name *bare = NAMES(VALUE(F, 0), FLAG(R, 4), FLAG(W, 2), FLAG(X, 1));
	const struct name *whole = NAMES(VALUE(F_OK, 0), FLAG(R_OK, 4), FLAG(W_OK, 2), FLAG(X_OK, 1));

	print_names(arg->call, arg->call->style->shows_prefixes ? whole : bare, arg->value, out);
}

static void print_mode_arg(const struct argument *arg, struct outbuf *out)
{
	print_mode(arg->call, arg->value, out);
}

static bool creates_a_file(const struct argument *arg)
{
	return argument__neighbour(arg, -1) & OPEN_CREATES;
}

void print_open_flags(const struct call *call, u64 flags, struct outbuf *out)
{
	print_arch_flags(call, open_flags, x86_open_flags, arm64_open_flags, flags, out);
}

static void print_open_flags_arg(const struct argument *arg, struct outbuf *out)
{
	print_open_flags(arg->call, arg->value, out);
}

static void print_pipe_flags(const struct argument *arg, struct outbuf *out)
{
	print_arch_flags(arg->call, arg_new_fd_flags.names, x86_open_flags, arm64_open_flags, arg->value,
			 out);
}

static void print_protection(const struct argument *arg, struct outbuf *out)
{
	print_arch_flags(arg->call, protections, no_names, arm64_protections, arg->value, out);
}

static void print_map_flags(const struct argument *arg, struct outbuf *out)
{
	print_arch_flags(arg->call, map_flags, x86_map_flags, no_names, arg->value, out);
}

/* The low byte is the signal that the parent gets at the child's end. */
static void print_clone_flags(const struct argument *arg, struct outbuf *out)
{
	u64 bits = arg->value & ~CLONE_SIGNAL_MASK, signal = arg->value & CLONE_SIGNAL_MASK;

	if (bits)
		print_names(arg->call, arg_clone_bits.names, bits, out);
	if (bits && signal)
		outbuf__putc(out, '|');
	if (signal)
		print_names(arg->call, arg_signal.names, signal, out);
}

const struct arg_type arg_access_mode = { print_access_mode, .shows_zero = true };
const struct arg_type arg_mode = { print_mode_arg, .shows_zero = true };
const struct arg_type arg_creation_mode = { print_mode_arg, creates_a_file, .shows_zero = true };
const struct arg_type arg_open_flags = { print_open_flags_arg, .shows_zero = true };
const struct arg_type arg_pipe_flags = { print_pipe_flags };
const struct arg_type arg_protection = { print_protection, .shows_zero = true };
const struct arg_type arg_map_flags = { print_map_flags };
const struct arg_type arg_clone_flags = { print_clone_flags };
