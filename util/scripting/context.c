// SPDX-License-Identifier: GPL-2.0
/* The module perf_trace_context, through which a script asks about the sample that it is handling. */
#include "arch/syscalls.h"
#include "lib/config.h"
#include "util/data/tracepoint.h"
#include "util/scripting/python.h"

/* Each function is bound to the context, so the one that a script passes is only counted. */
static struct interpreter *context__interpreter(PyObject *context)
{
	return py.PyCapsule_GetPointer(context, NULL);
}

static bool takes_only_context(PyObject *arguments)
{
	PyObject *context;

	return py.PyArg_ParseTuple(arguments, "O", &context);
}

static PyObject *common_field(PyObject *context, PyObject *arguments, const char *name)
{
	const struct resolved_sample *current = context__interpreter(context)->current;
	const struct sample *sample = current ? current->sample : NULL;

	if (!takes_only_context(arguments))
		return NULL;
	return py__signed(sample ? (s64)sample__field_number(sample, evsel__field(sample->evsel, name)) : 0);
}

static PyObject *common_pc(PyObject *context, PyObject *arguments)
{
	return common_field(context, arguments, "common_preempt_count");
}

static PyObject *common_flags(PyObject *context, PyObject *arguments)
{
	return common_field(context, arguments, "common_flags");
}

static PyObject *common_lock_depth(PyObject *context, PyObject *arguments)
{
	return common_field(context, arguments, "common_lock_depth");
}

static PyObject *perf_sample_insn(PyObject *context, PyObject *arguments)
{
	struct interpreter *python = context__interpreter(context);
	const u8 *bytes = NULL;
	u32 size = 0;

	if (!takes_only_context(arguments))
		return NULL;
	if (python->current)
		bytes = sampled_instructions__bytes(&python->instructions, python->current, &size);
	return size ? py__bytes(bytes, size) : py__again(py.none);
}

static struct named_frame interpreter__source_line(const struct interpreter *python)
{
	return python->current ? resolved_sample__source_line(python->current) : (struct named_frame){};
}

static PyObject *perf_sample_srcline(PyObject *context, PyObject *arguments)
{
	struct named_frame place = interpreter__source_line(context__interpreter(context));

	return takes_only_context(arguments) ? py.Py_BuildValue("(NI)", py__text(place.file), place.line) :
					       NULL;
}

static PyObject *perf_sample_srccode(PyObject *context, PyObject *arguments)
{
	struct interpreter *python = context__interpreter(context);
	struct named_frame place = interpreter__source_line(python);

	if (!takes_only_context(arguments))
		return NULL;
	return py.Py_BuildValue("(NIN)", py__text(place.file), place.line,
				py__text(source_texts__line(&python->sources, place.file, place.line)));
}

/* 0 if they are set now, 1 if they were before, and -1 if they make no sense. */
static PyObject *perf_set_itrace_options(PyObject *context, PyObject *arguments)
{
	const struct script_host *host = &context__interpreter(context)->host;
	const char *letters;
	struct error *err;
	PyObject *given;

	if (!py.PyArg_ParseTuple(arguments, "Os", &given, &letters))
		return NULL;
	if (host->itrace->decodes != TRISTATE_UNSET || session__decodes(host->session))
		return py__signed(1);
	err = error__prefix(option__itrace(host->itrace, letters, false), "perf_set_itrace_options");
	if (!err)
		return py__signed(0);
	log__error(host->session->log, LOG_LEVEL_WARNING, err);
	return py__signed(-1);
}

static PyObject *perf_config_get(PyObject *context, PyObject *arguments)
{
	const struct config *config = context__interpreter(context)->host.config;
	const struct setting *setting;
	const char *key;

	if (!py.PyArg_ParseTuple(arguments, "s", &key))
		return NULL;
	setting = config ? config__find(config, key) : NULL;
	return py__text(setting ? setting->value : NULL);
}

/* For the module Util. */
static PyObject *syscall_name(PyObject *context, PyObject *arguments)
{
	const struct syscall_abi *abi = arch__syscall_abi(context__interpreter(context)->host.session->arch);
	unsigned long long number;

	if (!py.PyArg_ParseTuple(arguments, "K", &number))
		return NULL;
	return py__text(abi && number < abi->nr_names ? abi->names[number] : NULL);
}

static const struct python_method functions[] = {
	{ "common_pc", common_pc, METH_VARARGS, "The tracepoint's preemption count." },
	{ "common_flags", common_flags, METH_VARARGS, "The tracepoint's flags." },
	{ "common_lock_depth", common_lock_depth, METH_VARARGS, "The tracepoint's lock depth." },
	{ "perf_sample_insn", perf_sample_insn, METH_VARARGS, "The bytes of the sample's instruction." },
	{ "perf_sample_srcline", perf_sample_srcline, METH_VARARGS,
	  "The sample's source file and line number." },
	{ "perf_sample_srccode", perf_sample_srccode, METH_VARARGS, "The same, and the text of the line." },
	{ "perf_set_itrace_options", perf_set_itrace_options, METH_VARARGS,
	  "Sets --itrace, unless it is set." },
	{ "perf_config_get", perf_config_get, METH_VARARGS, "The value of a key of the configuration." },
	{ "_syscall_name", syscall_name, METH_VARARGS,
	  "The name of a system call on the recording's machine." },
};

void interpreter__add_context_module(struct interpreter *python)
{
	PyObject *names = py.PyModule_GetDict(py__made(py.PyImport_AddModule("perf_trace_context")));

	python->context = py__made(py.PyCapsule_New(python, NULL, NULL));
	py.PyDict_SetItemString(names, "perf_script_context", python->context);
	array__for_each(row, functions) {
		PyObject *function __py = py__made(py.PyCFunction_NewEx(row, python->context, NULL));

		py.PyDict_SetItemString(names, row->name, function);
	}
}
