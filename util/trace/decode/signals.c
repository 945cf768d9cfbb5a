// SPDX-License-Identifier: GPL-2.0
/* Signals: their sets, actions and details, and the changes of state that they cause. */
#include "util/trace/decode/decode.h"

#define NR_SIGNALS 64

/* A set that is nearly full is shown by what it lacks. */
static void print_signals(const struct call *call, u64 set, struct outbuf *out)
{
	bool is_inverted = __builtin_popcountll(set) > NR_SIGNALS / 2;

	outbuf__puts(out, is_inverted ? "~[" : "[");
	for (set = is_inverted ? ~set : set; set;) {
		print_names(call, arg_signal.names, __builtin_ctzll(set) + 1, out);
		set &= set - 1;
		outbuf__puts(out, set ? " " : "");
	}
	outbuf__putc(out, ']');
}

static void print_sigset(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	print_signals(arg->call, cursor__u64(&in), out);
}

static void print_sigaction(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);
	u64 handler = argument__read_word(arg, &in), flags = argument__read_word(arg, &in);
	struct fields fields = { out };

	if (handler <= 1)
		print_constant(arg->call, "SIG_", handler ? "IGN" : "DFL",
			       fields__add(&fields, "sa_handler"));
	else
		print_address(handler, fields__add(&fields, "sa_handler"));
	print_names(arg->call, arg_action_flags.names, (u32)flags, fields__add(&fields, "sa_flags"));
	argument__read_word(arg, &in); /* the restorer */
	print_signals(arg->call, cursor__u64(&in), fields__add(&fields, "sa_mask"));
	fields__end(&fields);
}

static void print_signal_stack(const struct argument *arg, struct outbuf *out)
{
	const struct name *flags =
		NAMES(PREFIX(SS_), FLAG(ONSTACK, 1), FLAG(DISABLE, 2), FLAG(AUTODISARM, 1u << 31));
	struct cursor in = argument__memory(arg);
	struct fields fields = { out };

	print_pointer(argument__read_word(arg, &in), fields__add(&fields, "ss_sp"));
	print_names(arg->call, flags, (u32)argument__read_word(arg, &in), fields__add(&fields, "ss_flags"));
	outbuf__unsigned(fields__add(&fields, "ss_size"), argument__read_word(arg, &in), 0);
	fields__end(&fields);
}

/* ---- siginfo_t ---- */

enum { ILL = 4, TRAP = 5, BUS = 7, FPE = 8, SEGV = 11, CHLD = 17, IO = 29, SYS = 31 };
enum {
	CHILD_EXITED = 1,
	FROM_KERNEL = 0x80,
	FROM_QUEUE = -1,
	FROM_TIMER = -2,
	FROM_MESSAGE = -3,
	FROM_IO = -5
};

/* clang-format off */
static const struct name common_codes[] = { PREFIX(SI_),
	VALUE(USER, 0), VALUE(KERNEL, 0x80), VALUE(QUEUE, -1u), VALUE(TIMER, -2u), VALUE(MESGQ, -3u),
	VALUE(ASYNCIO, -4u), VALUE(SIGIO, -5u), VALUE(TKILL, -6u), {},
};

/* The codes with which the kernel raises a signal itself. */
static const struct name *const own_codes[SYS + 1] = {
	[ILL] = NAMES(PREFIX(ILL_), VALUE(ILLOPC, 1), VALUE(ILLOPN, 2), VALUE(ILLADR, 3), VALUE(ILLTRP, 4),
		VALUE(PRVOPC, 5), VALUE(PRVREG, 6), VALUE(COPROC, 7), VALUE(BADSTK, 8)),
	[TRAP] = NAMES(PREFIX(TRAP_), VALUE(BRKPT, 1), VALUE(TRACE, 2), VALUE(BRANCH, 3), VALUE(HWBKPT, 4),
		VALUE(UNK, 5), VALUE(PERF, 6)),
	[BUS] = NAMES(PREFIX(BUS_), VALUE(ADRALN, 1), VALUE(ADRERR, 2), VALUE(OBJERR, 3), VALUE(MCEERR_AR, 4),
		VALUE(MCEERR_AO, 5)),
	[FPE] = NAMES(PREFIX(FPE_), VALUE(INTDIV, 1), VALUE(INTOVF, 2), VALUE(FLTDIV, 3), VALUE(FLTOVF, 4),
		VALUE(FLTUND, 5), VALUE(FLTRES, 6), VALUE(FLTINV, 7), VALUE(FLTSUB, 8), VALUE(FLTUNK, 14)),
	[SEGV] = NAMES(PREFIX(SEGV_), VALUE(MAPERR, 1), VALUE(ACCERR, 2), VALUE(BNDERR, 3), VALUE(PKUERR, 4),
		VALUE(MTEAERR, 8), VALUE(MTESERR, 9), VALUE(CPERR, 10)),
	[CHLD] = NAMES(PREFIX(CLD_), VALUE(EXITED, 1), VALUE(KILLED, 2), VALUE(DUMPED, 3), VALUE(TRAPPED, 4),
		VALUE(STOPPED, 5), VALUE(CONTINUED, 6)),
	[IO] = NAMES(PREFIX(POLL_), VALUE(IN, 1), VALUE(OUT, 2), VALUE(MSG, 3), VALUE(ERR, 4), VALUE(PRI, 5),
		VALUE(HUP, 6)),
	[SYS] = NAMES(PREFIX(SYS_), VALUE(SECCOMP, 1), VALUE(USER_DISPATCH, 2)),
};
/* clang-format on */

static u64 read_word(const struct call *call, struct cursor *in)
{
	return argument__read_word(&(struct argument){ call }, in);
}

static void add_sender(struct cursor *in, struct fields *fields)
{
	outbuf__signed(fields__add(fields, "si_pid"), (s32)cursor__u32(in), 0);
	outbuf__unsigned(fields__add(fields, "si_uid"), cursor__u32(in), 0);
}

static void add_own_details(const struct call *call, u32 signal, s32 code, struct cursor in,
			    struct fields *fields)
{
	switch (signal) {
	case CHLD:
		add_sender(&in, fields);
		if (code == CHILD_EXITED)
			outbuf__unsigned(fields__add(fields, "si_status"), cursor__u32(&in), 0);
		else
			print_names(call, arg_signal.names, cursor__u32(&in),
				    fields__add(fields, "si_status"));
		break;
	case IO:
		read_word(call, &in); /* the band */
		outbuf__signed(fields__add(fields, "si_fd"), (s32)cursor__u32(&in), 0);
		break;
	case SYS:
		print_pointer(read_word(call, &in), fields__add(fields, "si_call_addr"));
		outbuf__signed(fields__add(fields, "si_syscall"), (s32)cursor__u32(&in), 0);
		break;
	default:
		print_pointer(read_word(call, &in), fields__add(fields, "si_addr"));
	}
}

static void add_common_details(s32 code, struct cursor in, struct fields *fields)
{
	if (code == FROM_TIMER) {
		outbuf__signed(fields__add(fields, "si_timerid"), (s32)cursor__u32(&in), 0);
		outbuf__signed(fields__add(fields, "si_overrun"), (s32)cursor__u32(&in), 0);
	} else if (code <= 0 && code != FROM_IO) {
		add_sender(&in, fields);
	}
	if (code == FROM_QUEUE || code == FROM_TIMER || code == FROM_MESSAGE)
		outbuf__signed(fields__add(fields, "si_int"), (s32)cursor__u32(&in), 0);
}

/* Without BPF, a signal comes with nothing after its code. */
void print_siginfo(const struct call *call, struct cursor info, bool only_details, struct outbuf *out)
{
	struct fields fields = { out };
	u32 signal = cursor__u32(&info);
	const struct name *codes;
	s32 code;

	if (!signal) {
		outbuf__puts(out, "{}"); /* no child has changed */
		return;
	}
	cursor__skip(&info, sizeof(u32)); /* the errno */
	code = (s32)cursor__u32(&info);
	cursor__skip(&info, call__word_size(call) - sizeof(u32));
	codes = code > 0 && code < FROM_KERNEL && signal < ARRAY_SIZE(own_codes) ? own_codes[signal] : NULL;

	if (!only_details)
		print_names(call, arg_signal.names, signal, fields__add(&fields, "si_signo"));
	print_names(call, codes ?: common_codes, (u32)code, fields__add(&fields, "si_code"));
	if (cursor__left(&info) && codes)
		add_own_details(call, signal, code, info, &fields);
	else if (cursor__left(&info))
		add_common_details(code, info, &fields);
	outbuf__puts(out, only_details && cursor__left(&info) ? " }" : ", ... }");
}

static void print_siginfo_arg(const struct argument *arg, struct outbuf *out)
{
	print_siginfo(arg->call, argument__memory(arg), false, out);
}

/* ---- Statuses ---- */

void print_wait_status(const struct call *call, u32 status, struct outbuf *out)
{
	u32 signal = status & 0x7f, detail = status >> 8 & 0xff;

	if (status == 0xffff) {
		outbuf__puts(out, "continued");
	} else if (!signal) {
		outbuf__printf(out, "exited with %u", detail);
	} else {
		outbuf__puts(out, signal == 0x7f ? "stopped by " : "killed by ");
		print_signal(call, signal == 0x7f ? detail : signal, out);
		outbuf__puts(out, status & 0x80 ? ", core dumped" : "");
	}
}

void print_signal(const struct call *call, u32 signal, struct outbuf *out)
{
	if (signal > SYS && call->style->shows_prefixes)
		outbuf__puts(out, "SIG");
	print_names(call, arg_signal.names, signal, out);
}

static void print_wait_status_arg(const struct argument *arg, struct outbuf *out)
{
	struct cursor in = argument__memory(arg);

	if (!arg->call->result) {
		print_address(arg->value, out); /* no child has changed */
		return;
	}
	outbuf__putc(out, '[');
	print_wait_status(arg->call, cursor__u32(&in), out);
	outbuf__putc(out, ']');
}

const struct arg_type arg_siginfo = { print_siginfo_arg, READS(5 * sizeof(u32)), .words = 1 };
const struct arg_type arg_siginfo_out = { print_siginfo_arg, FILLS(5 * sizeof(u32)), .words = 1 };
const struct arg_type arg_sigset = { print_sigset, READS(sizeof(u64)) };
const struct arg_type arg_sigset_out = { print_sigset, FILLS(sizeof(u64)) };
const struct arg_type arg_sigaction_in = { print_sigaction, READS(sizeof(u64)), .words = 3 };
const struct arg_type arg_sigaction_out = { print_sigaction, FILLS(sizeof(u64)), .words = 3 };
const struct arg_type arg_signal_stack = { print_signal_stack, READS(0), .words = 3 };
const struct arg_type arg_signal_stack_out = { print_signal_stack, FILLS(0), .words = 3 };
const struct arg_type arg_wait_status = { print_wait_status_arg, FILLS(sizeof(u32)) };
