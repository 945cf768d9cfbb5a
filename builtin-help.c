// SPDX-License-Identifier: GPL-2.0
/* perf help: list the commands, or show the manual of one. */
#include "builtin.h"
#include "lib/file.h"
#include "lib/text.h"

struct help_args {
	bool all, man;
};

#define OPTION_STRUCT struct help_args
static const struct option options[] = {
	OPT_BOOL('a', "all", all, "list all the commands (the default)"),
	OPT_BOOL('m', "man", man, "show the man page (the default)"),
	OPT_LACKING('i', "info"),
	OPT_LACKING('w', "web"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf help",
	.usage = "[<options>] [<command>]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static void print_commands(struct outbuf *out)
{
	outbuf__puts(out,
		     "\n usage: perf [--version] [--help] [OPTIONS] COMMAND [ARGS]\n\n The commands are:\n");
	for (const struct command *command = commands; command->name; command++) {
		if (command->run)
			outbuf__printf(out, "   %-15s %s\n", command->name, command->summary);
	}
	outbuf__puts(out,
		     "\n 'perf COMMAND -h' lists a command's options; 'perf help COMMAND' shows its manual.\n"
		     " 'perf help differences' compares this perf with upstream's.\n\n");
}

/*
 * The page that came with this binary, by its path: the one that man would find by name may be upstream's.
 * NULL if there is none.
 */
static char *find_page(const char *name)
{
	/* Installed, built in the source tree, and built with O=. */
	static const char *const man_dirs[] = { "../share/man", "build/man", "man" };
	static const char *const suffixes[] = { "", ".gz" };
	char *program __free = path__of_program();
	char *home __free = path__dirname(program);

	array__for_each(dir, man_dirs) {
		array__for_each(suffix, suffixes) {
			char *page __free =
				xasprintf("%s/%s/man1/%s%s.1%s", home, *dir,
					  text__starts_with(name, "perf") ? "" : "perf-", name, *suffix);

			if (!access(page, R_OK))
				return take(page);
		}
	}
	return NULL;
}

struct error *cmd_help(struct invocation *run)
{
	static const char *const topics[] = { "differences", "dlfilter", "perf", "script-python" };
	const struct command *command;
	struct help_args args = {};
	char *page __free = NULL;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (args.all || !run->args.argc) {
		print_commands(run->out);
		return NULL;
	}

	page = find_page(run->args.argv[0]);
	if (page)
		execlp("man", "man", "-l", page, (char *)NULL);

	/* There is no page, or no man. */
	array__for_each(topic, topics) {
		if (text__equals(run->args.argv[0], *topic))
			return error__hint(error__new("cannot show the page '%s'", *topic),
					   page ? "Install man." :
						  "It is not installed; 'make man' builds it.");
	}
	TRY(command__find(run->args.argv[0], &command));
	return command__ask(command, NULL, "-h", NULL, run->out);
}
