/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that serve a Python script share. */
#pragma once

#include "util/scripting/libpython.h"

#include "util/scripting/sample-dicts.h"
#include "util/scripting/scripting.h"
#include "util/ui/script/instructions.h"
#include "util/ui/script/source-text.h"

struct database;
struct tep_print_flag_sym;
struct tracepoint_handler;

struct interpreter {
	struct script_consumer consumer;
	struct run_watcher watcher;
	struct script_host host;
	const char *path;
	bool is_running, has_exited;
	int exit_status;

	PyObject *globals; /* the script's; borrowed */
	PyObject *context; /* what scripts pass back to perf_trace_context */
	PyObject *process_event_name, *unhandled_name;
	const struct resolved_sample *current; /* while a handler runs for it */

	struct sample_dicts dicts;
	struct sampled_instructions instructions;
	struct source_texts sources;
	VEC(struct tracepoint_handler *) tracepoints; /* by event */
	struct database *database;		      /* NULL without perf_db_export_mode */
};

/* python.c */

/* The script's global of that name, borrowed; or NULL. */
static inline PyObject *interpreter__global(const struct interpreter *python, const char *name)
{
	return py.PyDict_GetItemString(python->globals, name);
}

/* A global that cannot be called is a variable of the script's, whatever its name. */
static inline PyObject *py__if_handler(PyObject *global)
{
	return global && py.PyCallable_Check(global) ? global : NULL;
}

/* Takes over the tuple of arguments. An exception is printed, and becomes an error. */
struct error *interpreter__invoke(struct interpreter *python, PyObject *handler, PyObject *arguments)
	__must_check;

/* Calls the handler of that name if the script has one. The format is a tuple's, for Py_BuildValue(). */
struct error *interpreter__call(struct interpreter *python, const char *name, const char *format, ...)
	__must_check;

/* tracepoints.c */
struct error *interpreter__take_tracepoint(struct interpreter *python, const struct resolved_sample *resolved)
	__must_check;
void interpreter__forget_tracepoints(struct interpreter *python);

/* The name of a tracepoint's handler, which the caller frees. */
char *tracepoint__handler_name(const struct tep_event *format) __must_check;

/* Where the print format shows a field by the names of its bits, or of its values. */
struct named_values {
	const char *field;
	const char *delimiter; /* between the names of bits; NULL for values */
	const struct tep_print_flag_sym *names;
};

typedef VEC(struct named_values) named_values_vec;

void tracepoint__find_named_values(const struct tep_event *format, named_values_vec *found);

/* context.c */
void interpreter__add_context_module(struct interpreter *python);
