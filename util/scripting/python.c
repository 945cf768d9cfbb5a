// SPDX-License-Identifier: GPL-2.0
/* The interpreter's life, and which of a script's handlers gets which record. */
#include "util/scripting/python.h"

#include <signal.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/scripting/catalog.h"
#include "util/scripting/database.h"

/* Runs before the script, with `exec_path` set. */
static const char prologue[] = "import os, sys\n"
			       "os.environ['PERF_EXEC_PATH'] = exec_path\n"
			       "sys.path.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])))\n";

static atomic_bool was_interrupted;

/* ---- Calls and exceptions ---- */

/* As Python does: a number is the status, and anything else but None is a message. */
static int take_exit_status(void)
{
	PyObject *type __py = NULL, *value __py = NULL, *traceback __py = NULL, *code __py = NULL;
	long status;

	py.PyErr_Fetch(&type, &value, &traceback);
	py.PyErr_NormalizeException(&type, &value, &traceback);
	code = py.PyObject_GetAttrString(value, "code");
	status = code && code != py.none ? py.PyLong_AsLong(code) : 0;
	if (!py.PyErr_Occurred())
		return (int)status;
	py.PyErr_Clear();
	py.PySys_FormatStderr("%S\n", code ?: value);
	return EXIT_STATUS_FAILED;
}

/* Takes over the result of some Python code, which is NULL after an exception. */
static struct error *interpreter__check(struct interpreter *python, PyObject *result)
{
	if (likely(result)) {
		py.Py_DecRef(result);
		return NULL;
	}
	python->has_exited = py.PyErr_ExceptionMatches(*py.system_exit);
	if (python->has_exited)
		python->exit_status = take_exit_status();
	else
		py.PyErr_Print();
	return error__new("the script %s failed", python->path);
}

struct error *interpreter__invoke(struct interpreter *python, PyObject *handler, PyObject *arguments)
{
	PyObject *held __py = py__again(handler); /* it may replace itself */
	PyObject *tuple __py = arguments;

	return interpreter__check(python, tuple ? py.PyObject_CallObject(held, tuple) : NULL);
}

struct error *interpreter__call(struct interpreter *python, const char *name, const char *format, ...)
{
	PyObject *handler = py__if_handler(interpreter__global(python, name)), *arguments;
	va_list values;

	if (!handler)
		return NULL;
	va_start(values, format);
	arguments = py.Py_VaBuildValue(format, values);
	va_end(values);
	return interpreter__invoke(python, handler, arguments);
}

/* ---- Records ---- */

static struct interpreter *tool__interpreter(struct tool *tool)
{
	return container_of(tool, struct interpreter, consumer.tool);
}

static struct error *interpreter__dispatch(struct interpreter *python, const struct resolved_sample *resolved)
{
	PyObject *handler, *arguments;

	if (evsel__is_tracepoint(resolved->sample->evsel))
		return interpreter__take_tracepoint(python, resolved);
	if (python->database)
		return database__add_sample(python->database, resolved);

	handler = py__if_handler(py.PyDict_GetItem(python->globals, python->process_event_name));
	if (!handler)
		return NULL;
	arguments = py__made(py.PyTuple_New(1));
	py.PyTuple_SetItem(arguments, 0,
			   sample_dicts__describe(&python->dicts, resolved,
						  sample_dicts__callchain(&python->dicts, resolved)));
	return interpreter__invoke(python, handler, arguments);
}

/* The recorder at the other end of a pipe has had the signal too, and still has records to send. */
static bool interpreter__should_stop(struct interpreter *python)
{
	if (likely(!was_interrupted) || !python->host.session->reader->size)
		return false;
	python->watcher.has_enough = true;
	return true;
}

static struct error *interpreter__take_sample(struct tool *tool, const struct resolved_sample *resolved)
{
	struct interpreter *python = tool__interpreter(tool);
	struct error *err;

	if (interpreter__should_stop(python))
		return NULL;
	python->current = resolved;
	err = interpreter__dispatch(python, resolved);
	python->current = NULL;
	return err;
}

/* The last arguments of this handler and the next name a guest and its CPU. */
static struct error *interpreter__take_switch(struct interpreter *python, const struct record *rec,
					      const struct sample *id)
{
	PyObject *out __py = NULL, *preempted __py = NULL;
	struct switch_record change;

	TRY(switch_record__parse(&change, rec));
	if (python->database)
		return database__add_switch(python->database, &change, id);
	out = py.PyBool_FromLong(change.out);
	preempted = py.PyBool_FromLong(change.preempted);
	return interpreter__call(python, "context_switch", "(KiiiiiiOOii)", (unsigned long long)id->time,
				 id->cpu, id->pid, id->tid, change.other_pid, change.other_tid, -1, out,
				 preempted, 0, -1);
}

static struct error *interpreter__take_trace_error(struct interpreter *python, const struct record *rec)
{
	struct cursor in = record__body(rec);
	u32 type = cursor__u32(&in), code = cursor__u32(&in), cpu = cursor__u32(&in);
	u32 pid = cursor__u32(&in), tid = cursor__u32(&in), has_time = cursor__u32(&in);
	unsigned long long ip = cursor__u64(&in), time = has_time ? cursor__u64(&in) : 0;
	PyObject *message __py = py__text(cursor__cstr(&in));

	return interpreter__call(python, "auxtrace_error", "(IIiiiKKOiii)", type, code, cpu, pid, tid, ip,
				 time, message, record__cpumode(rec), 0, 0);
}

static struct error *interpreter__take_throttle(struct interpreter *python, const struct record *rec,
						const struct sample *id)
{
	struct cursor in = record__body(rec);
	unsigned long long time = cursor__u64(&in), event = cursor__u64(&in), stream = cursor__u64(&in);

	return interpreter__call(python, rec->type == PERF_RECORD_THROTTLE ? "throttle" : "unthrottle",
				 "(KKKiii)", time, event, stream, id->cpu, id->pid, id->tid);
}

static struct error *interpreter__take_record(struct tool *tool, const struct record *rec,
					      const struct sample *id)
{
	struct interpreter *python = tool__interpreter(tool);

	if (interpreter__should_stop(python))
		return NULL;
	switch (rec->type) {
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return session__drops(python->host.session, id) ? NULL :
								  interpreter__take_switch(python, rec, id);
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		return interpreter__take_throttle(python, rec, id);
	case USER_RECORD_AUXTRACE_ERROR:
		return interpreter__take_trace_error(python, rec);
	case PERF_RECORD_COMM:
		return python->database ? database__note_comm(python->database, rec, id) : NULL;
	case PERF_RECORD_FORK:
		return python->database ? database__note_fork(python->database, rec, id) : NULL;
	default:
		return NULL;
	}
}

static struct error *interpreter__take_count(struct count_sink *sink, const struct counted *counted)
{
	struct interpreter *python = container_of(sink, struct interpreter, consumer.counts);
	char *name __free = xasprintf("stat__%s", counted->evsel->name);

	for (char *colon = name; (colon = strchr(colon, ':'));)
		*colon = '_';
	return interpreter__call(python, name, "(iiKKKK)", counted->cpu, counted->tid,
				 (unsigned long long)counted->time, (unsigned long long)counted->count.value,
				 (unsigned long long)counted->count.enabled,
				 (unsigned long long)counted->count.running);
}

static struct error *interpreter__end_round(struct count_sink *sink, u64 time)
{
	return interpreter__call(container_of(sink, struct interpreter, consumer.counts), "stat__interval",
				 "(K)", (unsigned long long)time);
}

static struct error *interpreter__end(struct tool *tool, struct session *session)
{
	struct interpreter *python = tool__interpreter(tool);

	if (python->watcher.has_enough)
		log__warning(session->log, "interrupted: the script has seen only a part of the recording");
	if (python->database)
		TRY(database__end(python->database));
	return interpreter__call(python, "trace_end", "()");
}

/* ---- Ctrl-C ends the reading, and lets the script print its results. The second one ends perf. ---- */

static void on_interrupt(int number __maybe_unused)
{
	was_interrupted = true;
}

static struct error *interpreter__watch(struct run_watcher *watcher,
					struct run_progress progress __maybe_unused)
{
	interpreter__should_stop(container_of(watcher, struct interpreter, watcher));
	return NULL;
}

static void catch_one_interrupt(void)
{
	struct sigaction once = { .sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART }, old;

	if (!sigaction(SIGINT, NULL, &old) && old.sa_handler != SIG_IGN)
		sigaction(SIGINT, &once, NULL);
}

/* ---- Starting and ending ---- */

static struct error *interpreter__run_text(struct interpreter *python, const char *text, const char *file,
					   PyObject *globals)
{
	PyObject *code __py = py.Py_CompileString(text, file, PY_FILE_INPUT);

	return interpreter__check(python, code ? py.PyEval_EvalCode(code, globals, globals) : NULL);
}

static struct error *interpreter__prepare(struct interpreter *python, struct args arguments)
{
	PyObject *argv __py = py__made(py.PyList_New(0));
	PyObject *path __py = py__made(py.PyUnicode_DecodeFSDefault(python->path));
	char *exec_path __free = scripts__exec_path();
	PyObject *scope __py = NULL;

	python->globals = py.PyModule_GetDict(py__made(py.PyImport_AddModule("__main__")));
	python->process_event_name = py__made(py.PyUnicode_InternFromString("process_event"));
	python->unhandled_name = py__made(py.PyUnicode_InternFromString("trace_unhandled"));
	sample_dicts__init(&python->dicts, &python->host);
	interpreter__add_context_module(python);

	py__append(argv, py__again(path));
	while (arguments.argc)
		py__append(argv, py__made(py.PyUnicode_DecodeFSDefault(args__shift(&arguments))));
	py.PySys_SetObject("argv", argv);
	py.PyDict_SetItemString(python->globals, "__file__", path);

	scope = py__made(py.Py_BuildValue("{sOsN}", "__builtins__",
					  interpreter__global(python, "__builtins__"), "exec_path",
					  py.PyUnicode_DecodeFSDefault(exec_path)));
	return interpreter__run_text(python, prologue, "<perf>", scope);
}

static bool interpreter__asks_for(const struct interpreter *python, const char *name)
{
	PyObject *setting = interpreter__global(python, name);

	return setting && py.PyObject_IsTrue(setting) > 0;
}

static void interpreter__make_consumer(struct interpreter *python)
{
	bool exports = interpreter__asks_for(python, "perf_db_export_mode");

	if (exports)
		python->database =
			database__new(python, interpreter__asks_for(python, "perf_db_export_callchains"),
				      interpreter__asks_for(python, "perf_db_export_calls"));
	python->consumer.counts = (struct count_sink){ interpreter__take_count, interpreter__end_round };
	python->consumer.tool = (struct tool){
		.sample = interpreter__take_sample,
		.record = interpreter__take_record,
		.end = interpreter__end,
		.may_lag = !exports,
		.wants_stacks = true,
	};
	python->watcher.watch = interpreter__watch;
}

struct error *interpreter__attach(const char *path, struct args arguments, const struct script_host *host,
				  struct script_hooks *hooks, struct interpreter **result)
{
	struct interpreter *python = *result = xnew(struct interpreter);
	struct outbuf text __outbuf = {};

	python->host = *host;
	python->path = path;
	TRY(file__read(path, &text));
	if (strlen(outbuf__str(&text)) != text.len)
		return error__new("%s is no Python script: it has NUL bytes", path);
	TRY(libpython__load());

	/* The script writes to standard output by itself. */
	TRY(outbuf__flush(host->out));
	py.Py_InitializeEx(0);
	python->is_running = true;
	TRY(interpreter__prepare(python, arguments));
	TRY(interpreter__run_text(python, outbuf__str(&text), path, python->globals));
	catch_one_interrupt();
	TRY(interpreter__call(python, "trace_begin", "()"));

	interpreter__make_consumer(python);
	hooks->consumer = &python->consumer;
	hooks->watcher = &python->watcher;
	return python->database ? database__begin(python->database) : NULL;
}

struct error *interpreter__finish(struct interpreter *python, struct error *err, int *exit_status)
{
	if (!python || !python->is_running)
		return err;
	if (python->has_exited) {
		error__delete(take(err));
		*exit_status = python->exit_status;
	}
	sample_dicts__exit(&python->dicts);
	interpreter__forget_tracepoints(python);
	py__putp(&python->process_event_name);
	py__putp(&python->unhandled_name);
	py__putp(&python->context);
	python->is_running = false;
	if (py.Py_FinalizeEx())
		return error__first(err, error__new("cannot write the output of %s", python->path));
	return err;
}

void interpreter__delete(struct interpreter *python)
{
	if (!python)
		return;
	error__delete(interpreter__finish(python, NULL, &(int){ 0 }));
	database__delete(python->database);
	sampled_instructions__exit(&python->instructions);
	source_texts__exit(&python->sources);
	free(python);
}
