/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This folder turns the arguments of system calls into text, and this header has what its files share.
 *
 * Each type of argument is a `struct arg_type` called arg_NAME. It is declared in types.h, and the rows of
 * util/trace/syscall-rows.c refer to it as NAME. The numbers come from the kernel's UAPI headers. They are
 * written out, since the recording's architecture need not be the one that we are built for.
 */
#pragma once

#include "util/trace/call.h"
#include "util/trace/decode/types.h"
#include "util/trace/pieces.h"

/* Of an array of structures. */
#define MAX_ITEMS_SHOWN 32

struct argument {
	const struct call *call;
	const struct arg_type *type;
	unsigned int index;
	u64 value;
	struct cursor pieces;	/* its latest copies */
	struct cursor at_entry; /* those from before the call */
	bool is_late;		/* the latest are from its exit */
};

/*
 * The name of `value` within the bits of `mask`. A row without a mask has the prefix of the names after it.
 * A list ends with a row that has no text.
 */
struct name {
	const char *text;
	u64 value, mask;
};

struct arg_type {
	void (*print)(const struct argument *arg, struct outbuf *out);
	bool (*applies)(const struct argument *arg); /* whether the call looks at it; NULL for always */
	const struct name *names;
	bool shows_zero;
	bool is_wide; /* otherwise the upper half of its register is ignored, unless it has a copy rule */

	struct copy_rule copy; /* a limit of 0 stands for the user's string limit */
	u8 words;	       /* in a unit, beyond its fixed bytes */
	u16 (*unit_in)(const struct syscall_abi *abi);
	bool is_array;
	bool is_on_request; /* copied only for --environment */
	bool needs_no_copy; /* otherwise an argument that was not copied is printed as an address */
};

/* clang-format off */
#define PREFIX(text) { #text }
#define FLAG(text, value) { #text, value, value }
#define BITS(text, value, mask) { #text, value, mask }
#define VALUE(text, value) { #text, value, UINT32_MAX }
#define NAMES(...) ((const struct name[]){ __VA_ARGS__, {} })
#define FLAGS_TYPE(type, ...) const struct arg_type arg_##type = { print_named, .names = NAMES(__VA_ARGS__) }
#define ENUM_TYPE(type, ...) \
	const struct arg_type arg_##type = { print_named, .names = NAMES(__VA_ARGS__), .shows_zero = true }
/* clang-format on */

/* For a pointer to one structure. */
#define READS(bytes) .copy = { COPY_ONE, COPY_AT_ENTRY, bytes }
#define FILLS(bytes) .copy = { COPY_ONE, COPY_AT_EXIT, bytes }

static inline struct cursor argument__memory(const struct argument *arg)
{
	return pieces__find(arg->pieces, PIECE_MAIN);
}

/* The argument that is `distance` places further on. */
static inline u64 argument__neighbour(const struct argument *arg, int distance)
{
	return arg->call->args[(int)arg->index + distance];
}

static inline u8 call__word_size(const struct call *call)
{
	return call->abi ? call->abi->arch->word_size : sizeof(u64);
}

static inline u64 argument__read_word(const struct argument *arg, struct cursor *in)
{
	return call__word_size(arg->call) == 4 ? cursor__u32(in) : cursor__u64(in);
}

static inline s64 argument__read_long(const struct argument *arg, struct cursor *in)
{
	return call__word_size(arg->call) == 4 ? (s32)cursor__u32(in) : (s64)cursor__u64(in);
}

/* ---- Parts that decoders share ---- */

/* "A|B|0x40": what has no name is left as a number. */
void print_names(const struct call *call, const struct name *names, u64 value, struct outbuf *out);
void print_named(const struct argument *arg, struct outbuf *out);
void print_constant(const struct call *call, const char *prefix, const char *name, struct outbuf *out);

void print_address(u64 address, struct outbuf *out);
void print_pointer(u64 pointer, struct outbuf *out); /* the same, but NULL for 0 */
void print_mode(const struct call *call, u32 mode, struct outbuf *out);
void print_descriptor(const struct call *call, s32 fd, struct outbuf *out);
void print_open_flags(const struct call *call, u64 flags, struct outbuf *out);

/* Quoted as strace does, with "..." after it if it is cut. The second stops at a NUL. */
void print_quoted(struct cursor bytes, bool is_cut, struct outbuf *out);
void print_text(struct cursor bytes, struct outbuf *out);

/* The same escapes without quotes, for a name between < and >. */
void print_bare(const char *text, size_t len, struct outbuf *out);

/* At most the string limit of a buffer that has `size` bytes in all. */
void print_buffer(const struct argument *arg, struct cursor bytes, u64 size, struct outbuf *out);

/* Where the call fills the buffers, only the first `filled_in_all` bytes are shown. */
void print_iovecs(const struct argument *arg, u64 count, u64 filled_in_all, struct outbuf *out);

/* "[a, b, ...]": the array that the argument points at, of `count` items in all. */
typedef void item_printer(const struct argument *arg, struct cursor *in, struct outbuf *out);
void print_array(const struct argument *arg, u64 count, item_printer *print_item, struct outbuf *out);

void print_int_item(const struct argument *arg, struct cursor *in, struct outbuf *out);

/* "[0 3]": the bits that are set. */
void print_members(struct cursor set, u32 nr_bits, struct outbuf *out);

/* A number, or the flags that the command asked for. */
void print_fcntl_result(const struct call *call, struct outbuf *out);

void print_timespec(const struct argument *arg, struct outbuf *out);
void print_int_in_memory(const struct argument *arg, struct outbuf *out);

/* "{ .si_signo: SEGV, .si_code: MAPERR, .si_addr: 0x10, ... }". A signal's own line has only the details. */
void print_siginfo(const struct call *call, struct cursor info, bool only_details, struct outbuf *out);

/* A real-time signal has only its number, as in "34" or "SIG34". */
void print_signal(const struct call *call, u32 signal, struct outbuf *out);

/* "exited with 0", "killed by SEGV, core dumped", and so on. */
void print_wait_status(const struct call *call, u32 status, struct outbuf *out);

void print_termios(const struct argument *arg, struct outbuf *out);
void print_timeval_item(const struct argument *arg, struct cursor *in, struct outbuf *out);
void print_sockaddr(const struct argument *arg, struct cursor in, struct outbuf *out);

/* The fields of a struct ucred. */
void print_credentials(struct cursor in, struct outbuf *out);

/* Of the socket options at a level, or NULL. */
const struct name *option_names(u32 level);

/* "::1", and "[::1]:80". The host is in network byte order. */
void print_host(u16 family, const void *host, struct outbuf *out);
void print_internet_endpoint(u16 family, const void *host, u16 port, struct outbuf *out);

/* "127.0.0.1:80", or a local socket's path. Returns false, and prints nothing, for any other address. */
bool print_endpoint(struct cursor sockaddr, struct outbuf *out);

/* These start a structure or go on with it, and print a field's label. Close it with fields__end(). */
struct fields {
	struct outbuf *out;
	bool has_begun;
};

struct outbuf *fields__add(struct fields *fields, const char *label);
void fields__end(struct fields *fields);
