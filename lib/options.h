/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Command-line options, as tables whose rows point into a struct:
 *
 *	#define OPTION_STRUCT struct report_args
 *	static const struct option options[] = {
 *		OPT_STRING('i', "input", input, "file", "read this recording"),
 *		OPT_LACKING('b', "branch-stack"),
 *		OPT_END(),
 *	};
 *
 * Long names may be cut to a unique prefix and turned off with --no-; short ones may be joined.
 */
#pragma once

#include "lib/outbuf.h"
#include "lib/vec.h"

enum option_arg {
	OPTION_ARG_NONE,
	OPTION_ARG_REQUIRED,
	OPTION_ARG_ATTACHED, /* optional, and only as --name=arg or -nARG */
	OPTION_ARG_OPTIONAL, /* also takes the next word, unless that starts with a dash */
};

/* A flag whose default is decided later. */
enum tristate { TRISTATE_UNSET, TRISTATE_OFF, TRISTATE_ON };

static inline bool tristate__or(enum tristate flag, bool fallback)
{
	return flag == TRISTATE_UNSET ? fallback : flag == TRISTATE_ON;
}

/* Stores one use of an option. `arg` is NULL when there is none, as always with --no-. */
typedef struct error *option_parser(void *field, const char *arg, bool negated);

struct option {
	char short_name;       /* or 0 */
	const char *long_name; /* or NULL */
	const char *arg_name;
	const char *help; /* NULL hides the row from the usage */
	enum option_arg arg;
	bool negatable;
	bool lacking;
	size_t offset;
	size_t plain_size; /* of a field that owns nothing, so that its value can be undone; or 0 */
	option_parser *parse;
	const struct option *table;
	const char *key;   /* of a row that is set by the configuration, not by the command line */
	const char *alias; /* the long name of the option that the key stands for, or NULL */
};

option_parser option__bool, option__tristate, option__count, option__string, option__int, option__u32,
	option__u64, option__size, option__double, option__list, option__ignore;

/* Fails to compile unless the field has the type. */
#define OPTION_OFFSET(field, type) \
	_Generic(&((OPTION_STRUCT *)0)->field, type * : offsetof(OPTION_STRUCT, field))

#define OPTION_ROW(s, l, offset_, arg_, arg_name_, help_, parse_, negatable_)                          \
	{                                                                                              \
		.short_name = (s), .long_name = (l), .offset = (offset_), .arg = (arg_),               \
		.arg_name = (arg_name_), .help = (help_), .parse = (parse_), .negatable = (negatable_) \
	}

#define OPTION_FLAG(s, l, field, type, help, parse) \
	OPTION_ROW(s, l, OPTION_OFFSET(field, type), OPTION_ARG_NONE, NULL, help, parse, true)
#define OPTION_VALUE(s, l, field, type, arg_name_, help_, parse_)                                \
	{                                                                                        \
		.short_name = (s), .long_name = (l), .offset = OPTION_OFFSET(field, type),       \
		.plain_size = sizeof(type), .arg = OPTION_ARG_REQUIRED, .arg_name = (arg_name_), \
		.help = (help_), .parse = (parse_), .negatable = true                            \
	}

#define OPT_BOOL(s, l, field, help) OPTION_FLAG(s, l, field, bool, help, option__bool)
#define OPT_TRISTATE(s, l, field, help) OPTION_FLAG(s, l, field, enum tristate, help, option__tristate)
#define OPT_COUNT(s, l, field, help) OPTION_FLAG(s, l, field, int, help, option__count)
#define OPT_STRING(s, l, field, arg, help) OPTION_VALUE(s, l, field, const char *, arg, help, option__string)
#define OPT_INT(s, l, field, arg, help) OPTION_VALUE(s, l, field, int, arg, help, option__int)
#define OPT_U32(s, l, field, arg, help) OPTION_VALUE(s, l, field, u32, arg, help, option__u32)
#define OPT_U64(s, l, field, arg, help) OPTION_VALUE(s, l, field, u64, arg, help, option__u64)
#define OPT_SIZE(s, l, field, arg, help) OPTION_VALUE(s, l, field, u64, arg, help, option__size)
#define OPT_DOUBLE(s, l, field, arg, help) OPTION_VALUE(s, l, field, double, arg, help, option__double)

/* Comma-separated and repeatable. An item file://PATH stands for the lines of that file. */
#define OPT_LIST(s, l, field, arg, help)                                                                 \
	OPTION_ROW(s, l, OPTION_OFFSET(field, string_vec), OPTION_ARG_REQUIRED, arg, help, option__list, \
		   false)

/* `parse` gets the field's address. The last three forms accept --no- too. */
#define OPT_CALLBACK(s, l, field, arg, help, parse) \
	OPTION_ROW(s, l, offsetof(OPTION_STRUCT, field), OPTION_ARG_REQUIRED, arg, help, parse, false)
#define OPT_CALLBACK_FLAG(s, l, field, help, parse) \
	OPTION_ROW(s, l, offsetof(OPTION_STRUCT, field), OPTION_ARG_NONE, NULL, help, parse, true)
#define OPT_CALLBACK_ATTACHED(s, l, field, arg, help, parse) \
	OPTION_ROW(s, l, offsetof(OPTION_STRUCT, field), OPTION_ARG_ATTACHED, arg, help, parse, true)
#define OPT_CALLBACK_OPTIONAL(s, l, field, arg, help, parse) \
	OPTION_ROW(s, l, offsetof(OPTION_STRUCT, field), OPTION_ARG_OPTIONAL, arg, help, parse, true)

/* The rows of another table, whose struct is `field`. Of two rows with one name, the first wins. */
#define OPT_INCLUDE(field, type, table_)                                \
	{                                                               \
		.offset = OPTION_OFFSET(field, type), .table = (table_) \
	}

/* An option of upstream's that can make no difference here. `arg` is NULL for a flag. The help says why. */
#define OPT_MOOT(s, l, arg, help)                                                           \
	OPTION_ROW(s, l, 0,                                                                 \
		   __builtin_types_compatible_p(typeof(arg), void *) ? OPTION_ARG_NONE :    \
								       OPTION_ARG_REQUIRED, \
		   arg, help, option__ignore, true)

/* An option of upstream's that we do not have. It is refused by name, and keeps prefixes stable. */
#define OPT_LACKING(s, l)                                                               \
	{                                                                               \
		.short_name = (s), .long_name = (l), .lacking = true, .negatable = true \
	}

/*
 * Keys of the configuration, which options__configure() applies in the order of their rows. The first form
 * stands for an option, whose flag takes a boolean; the others are for keys that are no option.
 */
#define SETTING(key_, long_name_)                    \
	{                                            \
		.key = (key_), .alias = (long_name_) \
	}

#define SETTING_ROW(key_, field, offset_, arg_, parse_)                                                     \
	{                                                                                                   \
		.key = (key_), .offset = (offset_),                                                         \
		.plain_size = sizeof(typeof(((OPTION_STRUCT *)0)->field)), .arg = (arg_), .parse = (parse_) \
	}

#define SETTING_BOOL(key, field) \
	SETTING_ROW(key, field, OPTION_OFFSET(field, bool), OPTION_ARG_NONE, option__bool)
#define SETTING_TRISTATE(key, field) \
	SETTING_ROW(key, field, OPTION_OFFSET(field, enum tristate), OPTION_ARG_NONE, option__tristate)
#define SETTING_U32(key, field) \
	SETTING_ROW(key, field, OPTION_OFFSET(field, u32), OPTION_ARG_REQUIRED, option__u32)
#define SETTING_STRING(key, field) \
	SETTING_ROW(key, field, OPTION_OFFSET(field, const char *), OPTION_ARG_REQUIRED, option__string)

/* If `parse` fails, the field gets its earlier bytes back. */
#define SETTING_CALLBACK(key, field, parse) \
	SETTING_ROW(key, field, offsetof(OPTION_STRUCT, field), OPTION_ARG_REQUIRED, parse)

/* For a boolean: `negated` tells `parse` that it is false. */
#define SETTING_CALLBACK_FLAG(key, field, parse) \
	SETTING_ROW(key, field, offsetof(OPTION_STRUCT, field), OPTION_ARG_NONE, parse)

#define OPT_END() \
	{         \
	}

struct command_syntax {
	const char *name;  /* "perf record" */
	const char *usage; /* what follows the name; one line for each form */
	const struct option *options;
	enum {
		OPERANDS_NONE,
		OPERANDS_MIXED,	  /* options may follow operands */
		OPERANDS_COMMAND, /* the first operand ends the options */
	} operands;
};

/* Words of a command line. argv[argc] is NULL. */
struct args {
	int argc;
	char **argv;
};

/* Removes the first word and returns it; NULL if there is none. */
static inline char *args__shift(struct args *args)
{
	if (!args->argc)
		return NULL;
	args->argc--;
	return *args->argv++;
}

/*
 * Stores the options among `args`, which excludes the command's own name, into `target`, and leaves
 * only the operands. For -h and the --list- queries it prints the answer to `out` and returns
 * &error__finished.
 */
struct error *options__parse(const struct command_syntax *syntax, struct args *args, void *target,
			     struct outbuf *out) __must_check;

struct config;

/* Stores what `config` has for the table's keys into `target`, and marks those settings as used. */
struct error *options__configure(const struct option *table, struct config *config, void *target)
	__must_check;

/* Finds `arg` among NULL-terminated names, or fails with the list. `what` says what they name. */
struct error *option__choose(const char *arg, const char *const *names, const char *what, int *index)
	__must_check;
