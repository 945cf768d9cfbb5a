/* SPDX-License-Identifier: GPL-2.0 */
/* What perf.c and the commands share. A command is one builtin-*.c file and a row in perf.c. */
#pragma once

#include "lib/log.h"
#include "lib/options.h"
#include "lib/vec.h"

struct build_id_cache;
struct command;
struct console;
struct palette;
struct probe_maker;

struct invocation {
	struct args args;	       /* what follows the command's name */
	struct outbuf *out;	       /* standard output, which perf.c flushes */
	struct log *log;	       /* standard error */
	int exit_status;	       /* for a command that returns no error but has a status to pass on */
	struct config *config;	       /* the user's and the system's settings */
	struct console *console;       /* what `out` and `log` belong to; NULL without a user */
	const struct palette *palette; /* for screen__init(); or NULL */

	/*
	 * What perf's own options, the environment and the settings have chosen. A command passes these on.
	 */
	const struct build_id_cache *cache; /* for its struct symbol_config */
	const char
		*tracefs; /* for each struct evlist that it parses events into; NULL for the usual places */
	struct probe_maker *probes; /* for those whose events may be probes; util/probe/temporary.h has it */
};

/* Applies the SETTING() rows of a command's table. Call it once, before options__parse(), which then wins. */
struct error *invocation__configure(struct invocation *run, const struct command_syntax *syntax, void *target)
	__must_check;

/*
 * Takes the next word, which is one of the NULL-terminated names or its first three or more letters, and
 * gives its index. `syntax` is that of the command that has these subcommands.
 */
struct error *invocation__take_subcommand(struct invocation *run, const struct command_syntax *syntax,
					  const char *const *names, int *index) __must_check;

/* Words of a command line, which it borrows. */
typedef VEC(const char *) word_vec;

/* Puts the words before those that remain, to pass all to another command. run->args then lies in `words`. */
void invocation__prepend(struct invocation *run, word_vec *words);

/*
 * Runs perf script on what a subcommand's options have chosen, and the remaining words. `input` may be NULL.
 */
struct error *invocation__run_script(struct invocation *run, const char *input, bool force, bool dumps)
	__must_check;

/* Sends what is printed from now on through the pager, on a terminal. Not for live output or a workload. */
void invocation__page(struct invocation *run);

/* Whether text for another descriptor than standard output, such as standard error, should have colours. */
bool invocation__has_colors(const struct invocation *run, int fd);

/* Three letters are enough. `word` may be NULL. */
bool subcommand__is_named(const char *name, const char *word);

typedef struct error *command_fn(struct invocation *run);

struct command {
	const char *name;
	command_fn *run; /* NULL for a command of upstream's that we lack */
	const char *summary;
	bool shows_progress; /* it reads recordings, and prints only through `out` and `log` */
	bool ignores_config; /* no setting applies to it */
};

/* Ends with a row that has no name. */
extern const struct command commands[];

/* Fails for a name that is unknown, or that only upstream has. */
struct error *command__find(const char *name, const struct command **found) __must_check;

/*
 * Runs the command with an option that makes it print an answer and end, such as --list-opts, after a
 * subcommand if that is not NULL. It applies `config`, if that is not NULL.
 */
struct error *command__ask(const struct command *command, const char *subcommand, const char *option,
			   struct config *config, struct outbuf *answer) __must_check;

/* Lets every command apply `config`, so that what is used is marked, and a bad value is found. */
struct error *commands__try_config(struct config *config) __must_check;

/* `words` is a command line up to the cursor, without the program's name. completion/ reads the answer. */
void commands__complete(const struct command_syntax *main_syntax, const struct args *words,
			struct outbuf *out);

command_fn cmd_annotate, cmd_archive, cmd_bench, cmd_buildid_cache, cmd_buildid_list, cmd_c2c, cmd_check,
	cmd_config, cmd_daemon, cmd_data, cmd_diff, cmd_evlist, cmd_flamegraph, cmd_ftrace, cmd_help,
	cmd_inject, cmd_kallsyms, cmd_kmem, cmd_kwork, cmd_latency, cmd_list, cmd_lock, cmd_mem, cmd_probe,
	cmd_record, cmd_report, cmd_sched, cmd_script, cmd_stat, cmd_test, cmd_timechart, cmd_top, cmd_trace,
	cmd_version;
