// SPDX-License-Identifier: GPL-2.0
/* The calls in which a command says what the other arguments mean: fcntl, ioctl, prctl and futex. */
#include "util/trace/decode/decode.h"

#define FLOCK_SIZE 24
#define WINSIZE_SIZE 8
#define TASK_NAME_SIZE 16

/* How one command takes its argument. One that is not listed takes an address. */
struct command_operand {
	u32 command;
	void (*print)(const struct argument *arg, struct outbuf *out); /* NULL if it takes none */
	bool is_in_memory;
};

/* Stands for the command in the row that ends a list. */
#define ANY_COMMAND UINT32_MAX

static void print_as_address(const struct argument *arg, struct outbuf *out)
{
	print_address(arg->value, out);
}

static void print_as_int(const struct argument *arg, struct outbuf *out)
{
	outbuf__signed(out, (s32)arg->value, 0);
}

static void print_as_signal(const struct argument *arg, struct outbuf *out)
{
	print_names(arg->call, arg_signal.names, (u32)arg->value, out);
}

static void print_as_fd(const struct argument *arg, struct outbuf *out)
{
	print_descriptor(arg->call, (s32)arg->value, out);
}

static void print_fd_flags(const struct argument *arg, struct outbuf *out)
{
	print_names(arg->call, arg_fd_flags.names, (u32)arg->value, out);
}

static void print_status_flags(const struct argument *arg, struct outbuf *out)
{
	print_open_flags(arg->call, (u32)arg->value, out);
}

static void print_lease(const struct argument *arg, struct outbuf *out)
{
	print_names(arg->call, arg_lock_type.names, (u32)arg->value, out);
}

static void print_seals(const struct argument *arg, struct outbuf *out)
{
	print_names(arg->call, arg_seals.names, (u32)arg->value, out);
}

static void print_lock(const struct argument *arg, bool has_64_bits, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_names(arg->call, arg_lock_type.names, cursor__u16(&in), fields__add(&fields, "l_type"));
	print_names(arg->call, arg_whence.names, cursor__u16(&in), fields__add(&fields, "l_whence"));
	cursor__skip(&in, call__word_size(arg->call) - sizeof(u32));
	for (int i = 0; i < 2; i++)
		outbuf__signed(fields__add(&fields, i ? "l_len" : "l_start"),
			       has_64_bits ? (s64)cursor__u64(&in) : argument__read_long(arg, &in), 0);
	fields__end(&fields);
}

static void print_flock(const struct argument *arg, struct outbuf *out)
{
	print_lock(arg, false, out);
}

static void print_flock64(const struct argument *arg, struct outbuf *out)
{
	print_lock(arg, true, out);
}

static void print_winsize(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	outbuf__unsigned(fields__add(&fields, "ws_row"), cursor__u16(&in), 0);
	outbuf__unsigned(fields__add(&fields, "ws_col"), cursor__u16(&in), 0);
	fields__end(&fields);
}

static void print_task_name(const struct argument *arg, struct outbuf *out)
{
	print_text(argument__memory(arg), out);
}

static const struct command_operand fcntl_operands[] = {
	{ 0, print_as_int },	     /* DUPFD */
	{ 1 },			     /* GETFD */
	{ 2, print_fd_flags },	     /* SETFD */
	{ 3 },			     /* GETFL */
	{ 4, print_status_flags },   /* SETFL */
	{ 5, print_flock, true },    /* GETLK */
	{ 6, print_flock, true },    /* SETLK */
	{ 7, print_flock, true },    /* SETLKW */
	{ 8, print_as_int },	     /* SETOWN */
	{ 9 },			     /* GETOWN */
	{ 10, print_as_signal },     /* SETSIG */
	{ 11 },			     /* GETSIG */
	{ 12, print_flock64, true }, /* GETLK64 */
	{ 13, print_flock64, true }, /* SETLK64 */
	{ 14, print_flock64, true }, /* SETLKW64 */
	{ 36, print_flock64, true }, /* OFD_GETLK */
	{ 37, print_flock64, true }, /* OFD_SETLK */
	{ 38, print_flock64, true }, /* OFD_SETLKW */
	{ 1024, print_lease },	     /* SETLEASE */
	{ 1025 },		     /* GETLEASE */
	{ 1030, print_as_int },	     /* DUPFD_CLOEXEC */
	{ 1031, print_as_int },	     /* SETPIPE_SZ */
	{ 1032 },		     /* GETPIPE_SZ */
	{ 1033, print_seals },	     /* ADD_SEALS */
	{ 1034 },		     /* GET_SEALS */
	{ ANY_COMMAND, print_as_address },
};

static const struct command_operand ioctl_operands[] = {
	{ 0x5401, print_termios, true },	   /* TCGETS */
	{ 0x5402, print_termios, true },	   /* TCSETS */
	{ 0x5403, print_termios, true },	   /* TCSETSW */
	{ 0x5404, print_termios, true },	   /* TCSETSF */
	{ 0x540f, print_int_in_memory, true },	   /* TIOCGPGRP */
	{ 0x5410, print_int_in_memory, true },	   /* TIOCSPGRP */
	{ 0x5411, print_int_in_memory, true },	   /* TIOCOUTQ */
	{ 0x5413, print_winsize, true },	   /* TIOCGWINSZ */
	{ 0x5414, print_winsize, true },	   /* TIOCSWINSZ */
	{ 0x541b, print_int_in_memory, true },	   /* FIONREAD */
	{ 0x5421, print_int_in_memory, true },	   /* FIONBIO */
	{ 0x5422 },				   /* TIOCNOTTY */
	{ 0x5450 },				   /* FIONCLEX */
	{ 0x5451 },				   /* FIOCLEX */
	{ 0x5452, print_int_in_memory, true },	   /* FIOASYNC */
	{ 0x40049409, print_as_fd },		   /* FICLONE */
	{ 0x402c542b, print_termios, true },	   /* TCSETS2 */
	{ 0x402c542c, print_termios, true },	   /* TCSETSW2 */
	{ 0x402c542d, print_termios, true },	   /* TCSETSF2 */
	{ 0x802c542a, print_termios, true },	   /* TCGETS2 */
	{ 0x80045430, print_int_in_memory, true }, /* TIOCGPTN */
	{ ANY_COMMAND, print_as_address },
};

static const struct command_operand prctl_operands[] = {
	{ 1, print_as_signal },	       /* SET_PDEATHSIG */
	{ 2, print_as_address },       /* GET_PDEATHSIG */
	{ 3 },			       /* GET_DUMPABLE */
	{ 4, print_as_int },	       /* SET_DUMPABLE */
	{ 7 },			       /* GET_KEEPCAPS */
	{ 8, print_as_int },	       /* SET_KEEPCAPS */
	{ 15, print_task_name, true }, /* SET_NAME */
	{ 16, print_task_name, true }, /* GET_NAME */
	{ 21 },			       /* GET_SECCOMP */
	{ 23, print_as_int },	       /* CAPBSET_READ */
	{ 24, print_as_int },	       /* CAPBSET_DROP */
	{ 27 },			       /* GET_SECUREBITS */
	{ 28, print_as_address },      /* SET_SECUREBITS */
	{ 29, print_as_int },	       /* SET_TIMERSLACK */
	{ 30 },			       /* GET_TIMERSLACK */
	{ 36, print_as_int },	       /* SET_CHILD_SUBREAPER */
	{ 38, print_as_int },	       /* SET_NO_NEW_PRIVS */
	{ ANY_COMMAND, print_as_address },
};

static const struct command_operand *operands__find(const struct command_operand *operand, u32 command)
{
	while (operand->command != ANY_COMMAND && operand->command != command)
		operand++;
	return operand;
}

/* The command is the argument before. */
static const struct command_operand *find_operand(const struct argument *arg)
{
	return operands__find(arg->type == &arg_fcntl_argument ? fcntl_operands :
			      arg->type == &arg_ioctl_argument ? ioctl_operands :
								 prctl_operands,
			      argument__neighbour(arg, -1));
}

/* None of the listed options looks further than its operand. */
static bool prctl_may_take_more(const struct argument *arg)
{
	return operands__find(prctl_operands, arg->call->args[0])->command == ANY_COMMAND;
}

static bool has_operand(const struct argument *arg)
{
	return find_operand(arg)->print;
}

static void print_operand(const struct argument *arg, struct outbuf *out)
{
	const struct command_operand *operand = find_operand(arg);

	if (operand->is_in_memory && !cursor__left(&arg->pieces))
		print_address(arg->value, out);
	else
		operand->print(arg, out);
}

#define OPERAND print_operand, has_operand, .shows_zero = true, .needs_no_copy = true

const struct arg_type arg_fcntl_argument = { OPERAND,
					     .copy = { COPY_ONE, COPY_AT_ENTRY | COPY_AT_EXIT, FLOCK_SIZE } };
const struct arg_type arg_ioctl_argument = { OPERAND,
					     .copy = { COPY_FOR_IOCTL, COPY_AT_EXIT, WINSIZE_SIZE } };
const struct arg_type arg_prctl_argument = { OPERAND,
					     .copy = { COPY_STRING, COPY_AT_EXIT, 1, TASK_NAME_SIZE + 1 } };

const struct arg_type arg_prctl_further = { print_as_address, prctl_may_take_more, .is_wide = true };

void print_fcntl_result(const struct call *call, struct outbuf *out)
{
	enum { GETFD = 1, GETFL = 3, GETLEASE = 1025, GET_SEALS = 1034 };
	u32 command = call->args[1];
	const struct arg_type *type = command == GETFD	   ? &arg_fd_flags :
				      command == GETLEASE  ? &arg_lock_type :
				      command == GET_SEALS ? &arg_seals :
							     NULL;

	if (command == GETFL)
		print_open_flags(call, call->result, out);
	else if (type)
		print_names(call, type->names, call->result, out);
	else
		outbuf__signed(out, call->result, 0);
}

/* ---- futex ---- */

#define FUTEX_COMMAND_MASK 0x7f

/* clang-format off */
ENUM_TYPE(futex_operation, PREFIX(FUTEX_),
	BITS(WAIT, 0, 0x7f), BITS(WAKE, 1, 0x7f), BITS(FD, 2, 0x7f), BITS(REQUEUE, 3, 0x7f),
	BITS(CMP_REQUEUE, 4, 0x7f), BITS(WAKE_OP, 5, 0x7f), BITS(LOCK_PI, 6, 0x7f), BITS(UNLOCK_PI, 7, 0x7f),
	BITS(TRYLOCK_PI, 8, 0x7f), BITS(WAIT_BITSET, 9, 0x7f), BITS(WAKE_BITSET, 10, 0x7f),
	BITS(WAIT_REQUEUE_PI, 11, 0x7f), BITS(CMP_REQUEUE_PI, 12, 0x7f), BITS(LOCK_PI2, 13, 0x7f),
	FLAG(PRIVATE_FLAG, 0x80), FLAG(CLOCK_REALTIME, 0x100));
/* clang-format on */

/* What each command takes after the operation: a value, a timeout or number, an address, a third value. */
static const char futex_arguments[][5] = {
	"vt--", "v---", "v---", "vna-", "vna3", "vna3", "-t--",
	"----", "----", "vt-3", "v--3", "vta-", "vna3", "-t--",
};

static char futex_use(const struct argument *arg)
{
	u32 command = arg->call->args[1] & FUTEX_COMMAND_MASK;

	return (command < ARRAY_SIZE(futex_arguments) ? futex_arguments[command] : "vna3")[arg->index - 2];
}

static bool futex_uses(const struct argument *arg)
{
	return futex_use(arg) != '-';
}

static void print_futex_timeout(const struct argument *arg, struct outbuf *out)
{
	if (futex_use(arg) == 'n')
		print_as_int(arg, out);
	else if (cursor__left(&arg->pieces))
		print_timespec(arg, out);
	else
		print_pointer(arg->value, out);
}

static void print_futex_third(const struct argument *arg, struct outbuf *out)
{
	if (arg->value == UINT32_MAX)
		print_constant(arg->call, "FUTEX_BITSET_", "MATCH_ANY", out);
	else
		print_address(arg->value, out);
}

const struct arg_type arg_futex_value = { print_as_int, futex_uses, .shows_zero = true };
const struct arg_type arg_futex_timeout = { print_futex_timeout, futex_uses, READS(0), .words = 2,
					    .needs_no_copy = true };
const struct arg_type arg_futex_second = { print_as_address, futex_uses, .is_wide = true };
const struct arg_type arg_futex_third = { print_futex_third, futex_uses };
