/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Users' own code in perf script: Python scripts, and filters that are shared objects.
 *
 * Both join a run of perf script through a struct script_hooks (util/ui/script/script.h). A *dlfilter* puts
 * itself at both ends of the chain of filters. A Python script is the run's *consumer*: it gets the samples
 *in place of the printer. Their interfaces are upstream's, as perf-script-python(1) and perf-dlfilter(1) give
 * them.
 *
 *	TRY(interpreter__attach(path, arguments, &host, &hooks, &python));
 *	TRY(dlfilter__attach(&filter_config, &host, &hooks, &dlfilter));
 *	TRY(script__run(&config, &hooks, session, out));
 *
 * The *exec path* is the folder with the scripts that come with perf, and with the modules that scripts
 *import. A *named script* is a pair of shell scripts there, NAME-record and NAME-report (catalog.h).
 */
#pragma once

#include "util/ui/script/script.h"

struct config;

/* What scripts and filters can ask about. All of it must outlive them. */
struct script_host {
	struct session *session;
	const struct script_config *script;
	struct itrace *itrace; /* of the session's configuration; a script may choose it as it begins */
	const struct config *config;
	struct outbuf *out;
};

/* ---- Python ---- */

struct interpreter;

/*
 * Loads libpython, runs the script's top level, and calls its trace_begin. `arguments` follow the script's
 * name in sys.argv. A process can do this only once. The caller deletes *result after a failure too.
 */
struct error *interpreter__attach(const char *path, struct args arguments, const struct script_host *host,
				  struct script_hooks *hooks, struct interpreter **result) __must_check;

/*
 * Ends the interpreter, which writes what the script has printed. `err` is the result so far, and is passed
 * on, unless it only stands for the script's call of sys.exit(). Then that sets *exit_status.
 */
struct error *interpreter__finish(struct interpreter *python, struct error *err, int *exit_status)
	__must_check;

void interpreter__delete(struct interpreter *python);
DEFINE_CLEANUP(struct interpreter, interpreter__delete)

/* Writes a script that prints each sample of these events. */
void starter_script__write(const struct evlist *evlist, struct outbuf *out);

/* ---- dlfilters ---- */

struct dlfilter_config {
	const char *file;
	string_vec arguments;
};

struct dlfilter;

/* Loads the filter, and calls its start(). The caller deletes *result after a failure too. */
struct error *dlfilter__attach(const struct dlfilter_config *config, const struct script_host *host,
			       struct script_hooks *hooks, struct dlfilter **result) __must_check;

/* Calls its stop(), if it was started. `dlfilter` may be NULL. */
struct error *dlfilter__stop(struct dlfilter *dlfilter) __must_check;

void dlfilter__delete(struct dlfilter *dlfilter);
DEFINE_CLEANUP(struct dlfilter, dlfilter__delete)

/* Lists the filters in the current folder and in the exec path. That loads each of them. */
void dlfilters__list(bool verbose, struct outbuf *out);
