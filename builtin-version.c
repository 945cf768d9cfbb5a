// SPDX-License-Identifier: GPL-2.0
/* perf version: show the version, and the libraries built in. */
#include "builtin.h"
#include "util/ui/version.h"

struct version_args {
	bool build_options;
};

#define OPTION_STRUCT struct version_args
static const struct option options[] = {
	OPT_BOOL(0, "build-options", build_options, "list the libraries and features built in"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf version",
	.usage = "[<options>]",
	.options = options,
};

struct error *cmd_version(struct invocation *run)
{
	struct version_args args = {};

	TRY(options__parse(&syntax, &run->args, &args, run->out));
	version__print(run->out, args.build_options);
	return NULL;
}
