// SPDX-License-Identifier: GPL-2.0
/* perf daemon: run the recorders that the configuration names, in the background. */
#include <errno.h>

#include "builtin.h"
#include "lib/ini.h"
#include "lib/unicode.h"
#include "util/ui/config/files.h"
#include "util/ui/daemon.h"

struct daemon_args {
	const char *config, *base, *session, *separator;
	bool foreground;
	int verbose;
	struct daemon_server server;
};

static struct error *parse_separator(void *field, const char *arg, bool negated)
{
	*(const char **)field = negated ? NULL : arg ?: ",";
	return NULL;
}

#define OPTION_STRUCT struct daemon_args
static const struct option options[] = {
	OPT_STRING(0, "config", config, "file",
		   "read the sessions from this file, and not from the usual ones"),
	OPT_STRING(0, "base", base, "directory", "keep the daemon's and the sessions' files here"),
	OPT_BOOL('f', "foreground", foreground, "with start, do not go to the background"),
	OPT_STRING(0, "session", session, "name", "signal or ping only this session"),
	OPT_CALLBACK_ATTACHED('x', "field-separator", separator, "text", "list as CSV", parse_separator),
	OPT_COUNT('v', "verbose", verbose, "list each session's files too"),
	SETTING_STRING("daemon.base", base),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf daemon",
	.usage = "[<options>]\nstart [<options>]\nstop [<options>]\nsignal [<options>]\nping [<options>]",
	.options = options,
	.operands = OPERANDS_MIXED,
};

static const char *const subcommands[] = { "start", "stop", "signal", "ping", NULL };
enum { DAEMON_START, DAEMON_STOP, DAEMON_SIGNAL, DAEMON_PING, DAEMON_LIST };

static struct error *read_config(struct daemon_server *server, struct config *config)
{
	const char *path = container_of(server, struct daemon_args, server)->config;
	char *text __free = NULL;

	if (!path) {
		struct log silence = { .verbosity = LOG_LEVEL_ERROR - 1 };

		config__load(config, CONFIG_SCOPE_USUAL, &silence);
		config->log = NULL;
		return config->nr_skipped ?
			       error__new("the configuration has a bad line, which 'perf config' shows") :
			       NULL;
	}
	TRY(daemon__check_writers(path));
	TRY(unicode__read_file(path, &text));
	return ini__parse(text, path, config);
}

static struct error *find_base(struct daemon_args *args, const char *option, char **base)
{
	struct config config __cleanup(config__exit) = {};
	const char *path = args->base;

	if (args->config) {
		const struct setting *setting;

		TRY(read_config(&args->server, &config));
		setting = config__find(&config, "daemon.base");
		path = option ?: setting ? setting->value : NULL;
	}
	if (!path)
		return error__hint(error__usage("there is no base folder"),
				   "Set daemon.base, or pass --base.");
	*base = realpath(path, NULL);
	if (!*base)
		return error__hint(error__from_errno(errno, "cannot use %s as the base", path),
				   "mkdir makes it.");
	return daemon__check_writers(*base);
}

static struct error *start(struct daemon_args *args)
{
	struct error *err = daemon_server__open(&args->server);
	bool is_parent = false;

	if (!err && !args->foreground)
		err = daemon_server__detach(&args->server, &is_parent);
	if (!err && !is_parent)
		err = daemon_server__run(&args->server);
	daemon_server__exit(&args->server);
	return err;
}

static struct error *ask(const struct daemon_args *args, int subcommand, struct invocation *run)
{
	enum daemon_request request = subcommand == DAEMON_STOP	  ? REQUEST_STOP :
				      subcommand == DAEMON_SIGNAL ? REQUEST_SIGNAL :
								    REQUEST_LIST;
	struct daemon_answer answer __cleanup(daemon_answer__exit) = {};
	const char *base = args->server.base;

	TRY(daemon__ask(base, request, args->session, &answer));
	if (subcommand == DAEMON_LIST)
		daemon_answer__print(&answer, base, args->verbose, args->separator, run->out);
	vec__for_each(session, &answer.sessions) {
		bool is_well = subcommand == DAEMON_PING ? daemon_session__ping(session, base) :
							   session->pid || subcommand != DAEMON_SIGNAL;

		if (subcommand == DAEMON_PING)
			outbuf__printf(run->out, "%-4s %s\n", is_well ? "OK" : "FAIL", session->name);
		else if (!is_well)
			log__warning(run->log, "the session '%s' has ended", session->name);
		else if (subcommand == DAEMON_SIGNAL)
			outbuf__printf(run->out, "signal %d sent to session '%s [%d]'\n", SIGUSR2,
				       session->name, session->pid);
		run->exit_status |= !is_well;
	}
	return NULL;
}

struct error *cmd_daemon(struct invocation *run)
{
	struct daemon_args args = { .server = { .read_config = read_config, .log = run->log } };
	int subcommand = DAEMON_LIST;
	char *base __free = NULL;
	const char *configured;

	TRY(invocation__configure(run, &syntax, &args));
	configured = args.base;
	TRY(options__parse(&syntax, &run->args, &args, run->out));
	if (run->args.argc)
		TRY(option__choose(args__shift(&run->args), subcommands, "subcommand", &subcommand));
	if (run->args.argc)
		return error__usage("there can be only one subcommand");
	if (args.session && subcommand != DAEMON_SIGNAL && subcommand != DAEMON_PING)
		return error__usage("--session goes only with signal and ping");

	TRY(find_base(&args, args.base == configured ? NULL : args.base, &base));
	args.server.base = base;
	return subcommand == DAEMON_START ? start(&args) : ask(&args, subcommand, run);
}
