// SPDX-License-Identifier: GPL-2.0
#include "util/trace/call.h"

#include "lib/errno-name.h"
#include "util/trace/decode/decode.h"
#include "util/trace/effects.h"

#define FIRST_RESTART_ERRNO 512
#define LONGEST_WORD 16
#define NO_PIECES                  \
	{                          \
		no_bytes, no_bytes \
	}

static const u8 no_bytes[1];

/* These never reach a program: the call is made again, or fails with EINTR. */
static const char *const restart_errnos[] = {
	"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", NULL, "ERESTART_RESTARTBLOCK",
};

/* Here and for an argument, an initializer would become a string instruction, which is slow to start. */
void call__init(struct call *call, const struct syscall_table *table, s64 number,
		const struct call_style *style)
{
	static const struct call blank = { .at_entry = NO_PIECES, .at_exit = NO_PIECES, .chunks = NO_PIECES };

	*call = blank;
	call->syscall = syscall_table__at(table, number);
	call->abi = table->abi;
	call->number = number;
	call->style = style;
}

static __always_inline void argument__init(struct argument *arg, const struct call *call, unsigned int index)
{
	const struct arg_type *type = call->syscall->row->args[index].type;

	arg->call = call;
	arg->type = type;
	arg->index = index;
	arg->value = call->args[index];
	if (!type->copy.how) {
		arg->value = type->is_wide ? arg->value : (u32)arg->value;
		arg->pieces = arg->at_entry = (struct cursor)NO_PIECES;
		arg->is_late = false;
		return;
	}
	arg->at_entry = pieces__of_arg(call->at_entry, index);
	arg->pieces = pieces__of_arg(call->at_exit, index);
	arg->is_late = cursor__left(&arg->pieces);
	if (!arg->is_late)
		arg->pieces = arg->at_entry;
}

struct cursor call__memory(const struct call *call, unsigned int index)
{
	struct argument arg;

	argument__init(&arg, call, index);
	return argument__memory(&arg);
}

/* For a few letters, this is faster than to measure them and call memcpy(). */
static inline void put_word(const char *word, struct outbuf *out)
{
	char *first = outbuf__append(out, LONGEST_WORD), *next = first;

	while (*word && next < first + LONGEST_WORD)
		*next++ = *word++;
	out->len -= first + LONGEST_WORD - next;
	if (unlikely(*word))
		outbuf__puts(out, word);
}

void call__print_name(const struct call *call, struct outbuf *out)
{
	put_word(call->syscall->name ?: "syscall_", out);
	if (!call->syscall->name)
		outbuf__signed(out, call->number, 0);
}

static bool argument__is_shown(const struct argument *arg)
{
	const struct call_style *style = arg->call->style;

	/* Without its name, only its position tells which argument a value is, so the zeros stay. */
	return (arg->value || arg->type->shows_zero || style->shows_zeros ||
		!tristate__or(style->names, true)) &&
	       (!arg->type->applies || arg->type->applies(arg));
}

static void argument__print(const struct argument *arg, struct outbuf *out)
{
	if (arg->type->copy.how && !cursor__left(&arg->pieces) && !arg->type->needs_no_copy)
		print_pointer(arg->value, out);
	else
		arg->type->print(arg, out);
}

static void call__print_some_args(const struct call *call, bool only_late, struct outbuf *out)
{
	const struct syscall_arg *specs = call->syscall->row->args;
	bool has_begun = false;

	for (unsigned int i = 0; i < SYSCALL_MAX_ARGS && specs[i].name; i++) {
		struct argument arg;

		argument__init(&arg, call, i);
		if (!argument__is_shown(&arg) || (only_late && !arg.is_late))
			continue;
		if (has_begun)
			outbuf__puts(out, ", ");
		if (tristate__or(call->style->names, true)) {
			put_word(specs[i].name, out);
			outbuf__puts(out, ": ");
		}
		argument__print(&arg, out);
		has_begun = true;
	}
}

void call__print_args(const struct call *call, struct outbuf *out)
{
	call__print_some_args(call, false, out);
}

void call__print_late_args(const struct call *call, struct outbuf *out)
{
	call__print_some_args(call, true, out);
}

static const char *restart_errno_name(int errnum)
{
	unsigned int index = errnum - FIRST_RESTART_ERRNO;

	return index < ARRAY_SIZE(restart_errnos) ? restart_errnos[index] : NULL;
}

/* The architectures that we know number their errors alike. */
void errno__print_name(int errnum, struct outbuf *out)
{
	const char *name = restart_errno_name(errnum) ?: errno__name(errnum);

	outbuf__puts(out, name ?: "E");
	if (!name)
		outbuf__signed(out, errnum, 0);
}

void call__print_result(const struct call *call, struct outbuf *out)
{
	int errnum = call__errno(call);

	if (!call->has_result) {
		outbuf__putc(out, '?');
	} else if (errnum) {
		bool restarts = restart_errno_name(errnum);

		outbuf__puts(out, restarts ? "? " : "-1 ");
		errno__print_name(errnum, out);
		outbuf__puts(out, " (");
		outbuf__puts(out, restarts	      ? "Interrupted, may be restarted" :
				  errno__name(errnum) ? strerror(errnum) :
							"Unknown error");
		outbuf__putc(out, ')');
	} else if (call->syscall->row->result == RET_ADDRESS) {
		print_address(call__word_size(call) == 4 ? (u32)call->result : (u64)call->result, out);
	} else if (call->syscall->row->result == RET_MODE) {
		print_mode(call, call->result, out);
	} else if (call->syscall->row->result == RET_FCNTL) {
		print_fcntl_result(call, out);
	} else {
		outbuf__signed(out, call->result, 0);
	}
	if (unlikely(call->is_injected))
		outbuf__puts(out, " (INJECTED)");
}

struct call_plan syscall__plan(const struct syscall *syscall, const struct syscall_abi *abi,
			       const struct copy_options *options)
{
	const struct syscall_row *row = syscall->row;
	struct call_plan plan = { .is_wanted = syscall__is_traced(syscall),
				  .is_exec = row->result == RET_EXEC };

	if (!plan.is_wanted || options->only_counts)
		return plan;
	plan.socket = effect__socket(syscall->effect);
	for (unsigned int i = 0; i < SYSCALL_MAX_ARGS && row->args[i].name; i++) {
		const struct arg_type *type = row->args[i].type;
		struct copy_rule *rule = &plan.args[i];

		if (type->is_on_request && !options->with_environment)
			continue;
		*rule = type->copy;
		if (type->unit_in)
			rule->unit = type->unit_in(abi);
		else if (type->words)
			rule->unit += type->words * abi->arch->word_size;
		rule->limit = type->is_array ? MAX_ITEMS_SHOWN * rule->unit :
			      rule->limit    ?:
					       options->string_limit;
	}
	return plan;
}
