// SPDX-License-Identifier: GPL-2.0
#include "util/trace/habits.h"

#include <ctype.h>

#include "lib/text.h"

#define STRING_LIMIT_HINT "For strace's -s SIZE, use --string-limit SIZE. Here -s is the summary."

#define DEFINE_ANSWER(name, hint)                                                                       \
	static struct error *answer_##name(void *field __maybe_unused, const char *arg __maybe_unused,  \
					   bool negated __maybe_unused)                                 \
	{                                                                                               \
		return error__hint(error__new("it is a flag of strace's that perf trace lacks"), hint); \
	}

#define ANSWER(letter, name) \
	OPTION_ROW(letter, NULL, 0, OPTION_ARG_ATTACHED, NULL, NULL, answer_##name, false)

DEFINE_ANSWER(A, "An earlier file is kept as FILE.old. To append, use -o - and the shell's >>.")
DEFINE_ANSWER(b, "Children cannot be left at their exec. --no-inherit leaves them all out.")
DEFINE_ANSWER(d, "-v tells how the events are opened.")
DEFINE_ANSWER(E, "Put env NAME=VALUE before the command.")
DEFINE_ANSWER(I, "perf always ends at SIGINT, SIGTERM and SIGHUP.")
DEFINE_ANSWER(n, "Only unknown calls show their numbers.")
DEFINE_ANSWER(O, "No overhead is subtracted from the times.")
DEFINE_ANSWER(q, "--no-signals leaves out signals and ends, and --ptrace the notice of its use.")
DEFINE_ANSWER(r, "Each line has the time since the start. See also -T and --wall-clock.")
DEFINE_ANSWER(U, "--percentiles adds columns to the summary.")
DEFINE_ANSWER(w, "The summary always has wall-clock times.")
DEFINE_ANSWER(x, "Bytes are always escaped in octal, as strace does without -x.")
DEFINE_ANSWER(X, "The setting trace.show_prefix gives constants their whole names.")
DEFINE_ANSWER(Y, "Threads always have their names. --no-comm leaves them out.")
DEFINE_ANSWER(size, STRING_LIMIT_HINT)

/* The digits are for -s200. */
const struct option strace_options[] = {
	ANSWER('A', A),	   ANSWER('b', b),    ANSWER('d', d),	 ANSWER('E', E),    ANSWER('I', I),
	ANSWER('n', n),	   ANSWER('O', O),    ANSWER('q', q),	 ANSWER('r', r),    ANSWER('U', U),
	ANSWER('w', w),	   ANSWER('x', x),    ANSWER('X', X),	 ANSWER('Y', Y),    ANSWER('1', size),
	ANSWER('2', size), ANSWER('3', size), ANSWER('4', size), ANSWER('5', size), ANSWER('6', size),
	ANSWER('7', size), ANSWER('8', size), ANSWER('9', size), OPT_END(),
};

struct error *strace_habits__check(const struct capture_config *capture, bool has_summary)
{
	const char *program = capture->command[0];
	u64 size;

	if (has_summary && program && text__to_u64(program, &size))
		return error__hint(error__usage("'%s' is not a command", program), STRING_LIMIT_HINT);
	vec__for_each(tid, &capture->target.tids) {
		if (!isdigit((u8) * *tid))
			return error__hint(
				error__usage("'%s' is not a thread id", *tid),
				"For strace's -t and -tt, use --wall-clock; for -ttt, --wall-clock=epoch.");
	}
	return NULL;
}
