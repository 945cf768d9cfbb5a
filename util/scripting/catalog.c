// SPDX-License-Identifier: GPL-2.0
#include "util/scripting/catalog.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/suggest.h"
#include "lib/text.h"
#include "util/record/signals.h"

#define REPORT_ENDING "-report"
#define NAME_WIDTH 36

/* Runs a shell script with PERF_EXEC_PATH and PERF set, and with this perf first in PATH. */
#define LAUNCHER "export PERF_EXEC_PATH=\"$0\" PERF=\"$1\" PATH=\"${1%/*}:$PATH\"; shift; exec /bin/sh \"$@\""

char *scripts__exec_path(void)
{
	static const char *const places[] = { "../libexec/perf", "source" };
	const char *chosen = getenv("PERF_EXEC_PATH");
	char *program __free = path__of_program();
	char *home __free = path__dirname(program);

	if (chosen && *chosen)
		return xstrdup(chosen);
	array__for_each(place, places) {
		char *relative __free = xasprintf("%s/%s", home, *place);
		char *found = realpath(relative, NULL);

		if (found)
			return found;
	}
	return take(home);
}

/* Of "" or "bin/". The caller frees it. */
static char *shipped_path(const char *folder, const char *name, const char *ending)
{
	char *exec_path __free = scripts__exec_path();

	return xasprintf("%s/scripts/python/%s%s%s", exec_path, folder, name, ending);
}

void folder__list(const char *folder, const char *ending, string_vec *paths)
{
	struct dirent **entries = NULL;
	int nr = scandir(folder, &entries, NULL, alphasort);

	for (int i = 0; i < nr; i++) {
		if (text__ends_with(entries[i]->d_name, ending))
			vec__push(paths, xasprintf("%s/%s", folder, entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

/* ---- Languages ---- */

static bool is_either(const char *word, const char *language, const char *extension)
{
	return !strcasecmp(word, language) || !strcasecmp(word, extension);
}

static struct error *check_language(const char *word, const char *argument)
{
	if (is_either(word, "python", "py"))
		return NULL;
	if (is_either(word, "perl", "pl"))
		return error__hint(error__new("Perl scripts are not supported"),
				   "Python scripts have the same handlers: see 'perf help script-python'.");
	return error__hint(error__usage("cannot tell the language of '%s'", argument),
			   "The name of a Python script ends in .py, or starts with python:.");
}

static const char *extension_of(const char *path)
{
	const char *dot = strrchr(path, '.');

	return dot ? dot + 1 : path;
}

struct error *script_file__find(const char *argument, char **path)
{
	const char *colon = strchr(argument, ':'), *name = argument;
	char *prefix __free = xstrndup(argument, colon ? colon - argument : 0);
	bool has_prefix = is_either(prefix, "python", "py") || is_either(prefix, "perl", "pl");
	char *shipped __free = NULL;

	TRY(check_language(has_prefix ? prefix : extension_of(argument), argument));
	if (has_prefix)
		name = colon + 1;
	shipped = shipped_path("", name, "");
	*path = access(name, F_OK) && !strchr(name, '/') && !access(shipped, F_OK) ? take(shipped) :
										     xstrdup(name);
	return NULL;
}

struct error *script_file__for_starter(const char *argument, const char **path)
{
	*path = strchr(argument, '.') ? argument : "perf-script.py";
	return check_language(extension_of(argument), argument);
}

void script_languages__list(struct outbuf *out)
{
	outbuf__printf(out,
		       "\nScripting language extensions (used in perf script -s [spec:]script.[spec]):\n\n"
		       "  %-42s [Python]\n  %-42s [Python]\n\n",
		       "Python", "py");
}

/* ---- Named scripts ---- */

void catalog__print_row(const char *name, const char *description, struct outbuf *out)
{
	char *escaped __free = escape__dup(name);

	outbuf__printf(out, "  %-*s ", NAME_WIDTH, escaped);
	outbuf__escaped(out, description);
	outbuf__putc(out, '\n');
}

char *named_script__comment(const char *path, const char *label)
{
	char *text __free = file__read_text("%s", path);
	string_vec lines __cleanup(string_vec__exit) = {};

	text__split(text ?: "", "\n", &lines);
	vec__for_each(line, &lines) {
		char *comment = **line == '#' ? text__trim(*line + 1) : NULL;

		if (comment && text__starts_with(comment, label))
			return xstrdup(text__trim(comment + strlen(label)));
	}
	return xstrdup("");
}

static void list_names(string_vec *names)
{
	char *folder __free = shipped_path("bin", "", "");

	folder__list(folder, REPORT_ENDING, names);
	vec__for_each(path, names) {
		const char *file = path__basename(*path);

		replace_string(path, xstrndup(file, strlen(file) - strlen(REPORT_ENDING)));
	}
}

void named_scripts__list(struct outbuf *out)
{
	string_vec names __cleanup(string_vec__exit) = {};

	list_names(&names);
	outbuf__puts(out, "List of available trace scripts:\n");
	vec__for_each(name, &names) {
		char *path __free = shipped_path("bin/", *name, REPORT_ENDING);
		char *description __free = named_script__comment(path, "description:");
		char *arguments __free = named_script__comment(path, "args:");
		char *usage __free = xasprintf("%s %s", *name, arguments);

		catalog__print_row(usage, description, out);
	}
}

static struct error *refuse_name(const char *name)
{
	struct error *err = error__usage("there is no script '%s'", name);
	string_vec names __cleanup(string_vec__exit) = {};
	struct suggestion suggestion = { .typed = name };

	if (strchr(name, ','))
		return error__hint(err, "Fields are chosen with -F; -f is --force.");
	if (!access(name, F_OK))
		return error__hint(err,
				   "To read a recording, name it with -i. To run a script, name it with -s.");
	list_names(&names);
	vec__for_each(known, &names)
		suggestion__consider(&suggestion, *known);
	return suggestion__hint(&suggestion, "", error__hint(err, "'perf script -l' lists the scripts."));
}

/* One half of a named script, as a process. */
struct step {
	string_vec words;
	pid_t pid; /* 0 unless it was started */
	int exit_status;
};

static void step__exit(struct step *step)
{
	string_vec__exit(&step->words);
}

static void step__add(struct step *step, const char *word)
{
	vec__push(&step->words, xstrdup(word));
}

/* Takes at most `nr` of the words. */
static void step__take(struct step *step, struct args *words, int nr)
{
	for (; nr && words->argc; nr--)
		step__add(step, args__shift(words));
}

static struct error *step__init(struct step *step, const char *name, const char *ending)
{
	step__add(step, "/bin/sh");
	step__add(step, "-c");
	step__add(step, LAUNCHER);
	vec__push(&step->words, scripts__exec_path());
	vec__push(&step->words, path__of_program());
	vec__push(&step->words, shipped_path("bin/", name, ending));
	return strchr(name, '/') || access(vec__last(&step->words), R_OK) ? refuse_name(name) : NULL;
}

/* `pipe_end` takes the place of the descriptor `replaced`, unless it is -1. */
static struct error *step__start(struct step *step, const struct signals *signals, int pipe_end, int replaced)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int errnum;

	vec__push(&step->words, NULL);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &signals->old_mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	if (pipe_end >= 0)
		posix_spawn_file_actions_adddup2(&actions, pipe_end, replaced);
	errnum = posix_spawn(&step->pid, step->words.at[0], &actions, &attributes, step->words.at, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return errnum ? error__from_errno(errnum, "cannot run %s", step->words.at[0]) : NULL;
}

static void step__wait(struct step *step, struct signals *signals)
{
	int status = step->pid ? signals__wait_for(signals, step->pid) : 0;

	step->exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/* A script whose name ends in "top" records the whole system, and takes all the words. */
static int nr_report_words(const char *name, const char *report_path, struct args words)
{
	char *arguments __free = named_script__comment(report_path, "args:");
	int nr = 0;

	for (const char *bracket = arguments; (bracket = strchr(bracket, '<')); bracket++)
		nr++;
	return text__ends_with(name, "top") ? max(nr, words.argc) : nr;
}

static struct error *run_alone(struct step *step, int *exit_status)
{
	struct signals signals __cleanup(signals__exit) = {};

	TRY(signals__init(&signals));
	TRY(step__start(step, &signals, -1, -1));
	step__wait(step, &signals);
	*exit_status = step->exit_status;
	return NULL;
}

/* A signal ends the recorder, after which the report has all that it needs. */
static struct error *run_live(struct step *record, struct step *report, int *exit_status)
{
	struct signals signals __cleanup(signals__exit) = {};
	struct error *err;
	int ends[2];

	TRY(signals__init(&signals));
	if (pipe2(ends, O_CLOEXEC))
		return error__from_errno(errno, "cannot make a pipe");
	err = step__start(record, &signals, ends[1], STDOUT_FILENO) ?:
		      step__start(report, &signals, ends[0], STDIN_FILENO);
	close(ends[0]);
	close(ends[1]);
	step__wait(record, &signals);
	step__wait(report, &signals);
	*exit_status = report->exit_status ?: record->exit_status;
	return err;
}

struct error *named_script__run(const struct named_script_config *config, struct args words, int *exit_status)
{
	struct step record __cleanup(step__exit) = {}, report __cleanup(step__exit) = {};
	bool only_records =
		text__starts_with("record", words.argv[0]) && text__starts_with(words.argv[0], "rec");
	bool only_reports =
		text__starts_with("report", words.argv[0]) && text__starts_with(words.argv[0], "rep");
	const char *verb = only_records || only_reports ? args__shift(&words) : NULL,
		   *name = args__shift(&words);
	struct args options = config->options;
	int nr_arguments;

	if (!name)
		return error__hint(error__usage("'perf script %s' needs the name of a script", verb),
				   "'perf script -l' lists the scripts.");
	if (!only_reports)
		TRY(step__init(&record, name, "-record"));
	if (!only_records)
		TRY(step__init(&report, name, REPORT_ENDING));
	if (config->has_input && !only_reports)
		return error__hint(error__usage("this records, and so takes no -i"),
				   "'perf script report %s' reads a recording.", name);
	if (config->all_cpus && !only_reports)
		step__add(&record, "-a");

	if (only_records) {
		if (options.argc)
			return error__hint(error__usage("'%s' is for reading a recording", options.argv[0]),
					   "The options of perf record go after '%s'.", name);
		step__take(&record, &words, words.argc);
		return run_alone(&record, exit_status);
	}

	nr_arguments = only_reports ? words.argc : nr_report_words(name, vec__last(&report.words), words);
	if (nr_arguments > words.argc)
		return error__hint(error__usage("the script '%s' needs %d argument%s", name, nr_arguments,
						text__plural(nr_arguments)),
				   "'perf script -l' shows them.");
	step__take(&report, &words, nr_arguments);
	step__take(&report, &options, options.argc);
	if (only_reports)
		return run_alone(&report, exit_status);

	step__add(&report, "-i");
	step__add(&report, "-");
	step__add(&record, "-q");
	step__add(&record, "-o");
	step__add(&record, "-");
	step__take(&record, &words, words.argc);
	return run_live(&record, &report, exit_status);
}
