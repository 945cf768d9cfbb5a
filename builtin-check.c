// SPDX-License-Identifier: GPL-2.0
/* perf check feature: tell whether libraries and features are built in. */
#include "builtin.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/ui/version.h"

struct check_args {
	bool quiet;
};

#define OPTION_STRUCT struct check_args
static const struct option options[] = {
	OPT_BOOL('q', "quiet", quiet, "print nothing, and answer by the exit status"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf check",
	.usage = "[<options>] feature <feature>[,<feature>...]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static bool check_feature(struct invocation *run, const char *name, bool quiet)
{
	struct suggestion suggestion = { .typed = name };
	struct error *err;

	for (const struct build_option *option = build_options; option->name; option++) {
		if (!strcasecmp(name, option->name) || !strcasecmp(name, option->macro)) {
			if (!quiet)
				build_option__print(option, run->out);
			return option->on;
		}
		suggestion__consider(&suggestion, option->name);
	}
	err = error__hint(error__new("unknown feature '%s'", name),
			  "'perf version --build-options' lists them.");
	log__error(run->log, LOG_LEVEL_WARNING, suggestion__hint(&suggestion, "", err));
	return false;
}

struct error *cmd_check(struct invocation *run)
{
	string_vec names __cleanup(string_vec__exit) = {};
	struct check_args args = {};
	bool has_subcommand;

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, args.quiet, 0);
	has_subcommand = text__equals(args__shift(&run->args) ?: "", "feature");
	while (run->args.argc)
		text__split(args__shift(&run->args), ",", &names);
	if (!has_subcommand || !names.nr)
		return error__hint(
			error__usage("'perf check' needs the word feature, and then a feature's name"),
			"Usage: %s %s", syntax.name, syntax.usage);

	vec__for_each(name, &names) {
		if (!check_feature(run, *name, args.quiet))
			run->exit_status = EXIT_STATUS_FAILED;
	}
	return NULL;
}
