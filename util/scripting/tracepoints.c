// SPDX-License-Identifier: GPL-2.0
/* A tracepoint's sample goes to the handler SYSTEM__NAME, with an argument for each field. */
#include <traceevent/event-parse.h>

#include "lib/escape.h"
#include "lib/text.h"
#include "util/data/tracepoint.h"
#include "util/scripting/python.h"

enum common_argument {
	COMMON_CPU,
	COMMON_SECS,
	COMMON_NSECS,
	COMMON_PID,
	COMMON_COMM,
	COMMON_CALLCHAIN,
	NR_COMMON,
};

/* The event's name and the context come first. */
#define NR_LEADING 2

struct tracepoint_handler {
	PyObject *name;
	const struct tep_format_field *pid;
	VEC(PyObject *) keys; /* for trace_unhandled: those of the common arguments, and then the fields' */

	/* The function that was called last, and what it takes. */
	PyObject *function;
	bool is_unhandled, wants_dict, skips_callchain;
};

char *tracepoint__handler_name(const struct tep_event *format)
{
	return xasprintf("%s__%s", format->system, format->name);
}

/* ---- The names of flags and values ---- */

/* The first field that an expression reads, or NULL. */
static const char *print_arg__field(const struct tep_print_arg *arg)
{
	if (arg && arg->type == TEP_PRINT_OP)
		return print_arg__field(arg->op.left) ?: print_arg__field(arg->op.right);
	if (arg && arg->type == TEP_PRINT_TYPE)
		return print_arg__field(arg->typecast.item);
	return arg && arg->type == TEP_PRINT_FIELD ? arg->field.name : NULL;
}

static void print_arg__find_named_values(const struct tep_print_arg *arg, named_values_vec *found)
{
	struct named_values values = {};

	if (!arg)
		return;
	if (arg->type == TEP_PRINT_OP) {
		print_arg__find_named_values(arg->op.left, found);
		print_arg__find_named_values(arg->op.right, found);
	} else if (arg->type == TEP_PRINT_TYPE) {
		print_arg__find_named_values(arg->typecast.item, found);
	} else if (arg->type == TEP_PRINT_FLAGS) {
		values = (struct named_values){ print_arg__field(arg->flags.field), arg->flags.delim ?: "",
						arg->flags.flags };
	} else if (arg->type == TEP_PRINT_SYMBOL) {
		values = (struct named_values){ print_arg__field(arg->symbol.field), NULL,
						arg->symbol.symbols };
	}
	if (values.field)
		vec__push(found, values);
}

void tracepoint__find_named_values(const struct tep_event *format, named_values_vec *found)
{
	for (const struct tep_print_arg *arg = format->print_fmt.args; arg; arg = arg->next)
		print_arg__find_named_values(arg, found);
}

/* The module Core has these functions. A value that the kernel has left as an enum's name has no number. */
static struct error *interpreter__define_names(struct interpreter *python, const struct tep_event *format,
					       PyObject *event)
{
	named_values_vec found __cleanup(vec__exit) = {};

	tracepoint__find_named_values(format, &found);
	vec__for_each(values, &found) {
		PyObject *field __py = py__text(values->field), *delimiter __py = py__text(values->delimiter);

		TRY(values->delimiter ?
			    interpreter__call(python, "define_flag_field", "(OOO)", event, field, delimiter) :
			    interpreter__call(python, "define_symbolic_field", "(OO)", event, field));
		for (const struct tep_print_flag_sym *name = values->names; name; name = name->next) {
			PyObject *text __py = py__text(name->str);
			char *end = NULL;
			unsigned long long number = name->value ? strtoull(name->value, &end, 0) : 0;

			if (name->value && end != name->value)
				TRY(interpreter__call(python,
						      values->delimiter ? "define_flag_value" :
									  "define_symbolic_value",
						      "(OOKO)", event, field, number, text));
		}
	}
	return NULL;
}

/* ---- Values ---- */

static bool bytes__are_text(struct sample_bytes bytes, size_t len)
{
	const char *text = (const char *)bytes.data;

	for (size_t at = 0; (at += escape__printable_prefix(text + at, len - at)) < len; at++) {
		if (!strchr("\t\n\v\f\r", text[at]))
			return false;
	}
	return len < bytes.size;
}

static PyObject *field__value(const struct tep_format_field *field, const struct sample *sample)
{
	struct sample_bytes bytes;
	size_t len;

	if (!(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC))) {
		u64 number = sample__field_number(sample, field);

		/* Scripts are written for upstream, which does not extend the sign of a narrow field. */
		if (field->size > 0 && field->size < (int)sizeof(number))
			return py__unsigned(number & (BIT(8 * field->size) - 1));
		return field->flags & TEP_FIELD_IS_SIGNED ? py__signed((s64)number) : py__unsigned(number);
	}

	bytes = sample__field_bytes(sample, field);
	len = bytes.size ? strnlen((const char *)bytes.data, bytes.size) : 0;
	if ((field->flags & TEP_FIELD_IS_STRING) && strstr(field->type, "char") && bytes.size &&
	    bytes__are_text(bytes, len))
		return py__text((const char *)bytes.data);
	return py__made(py.PyByteArray_FromStringAndSize(bytes.data, bytes.size));
}

static PyObject *interpreter__common_value(struct interpreter *python,
					   const struct tracepoint_handler *handler,
					   enum common_argument which, const struct resolved_sample *resolved)
{
	const struct sample *sample = resolved->sample;

	switch (which) {
	case COMMON_CPU:
		return py__signed(sample->cpu);
	case COMMON_SECS:
		return py__unsigned(sample->time / NSEC_PER_SEC);
	case COMMON_NSECS:
		return py__unsigned(sample->time % NSEC_PER_SEC);
	case COMMON_PID:
		return py__signed((s64)sample__field_number(sample, handler->pid));
	case COMMON_COMM:
		return sample_dicts__name(&python->dicts, resolved->task->comm);
	default:
		return sample_dicts__callchain(&python->dicts, resolved);
	}
}

/* ---- Handlers ---- */

static struct error *interpreter__add_handler(struct interpreter *python, const struct evsel *evsel,
					      struct tracepoint_handler **added)
{
	static const char *const common_keys[NR_COMMON] = { "common_cpu", "common_s",	 "common_ns",
							    "common_pid", "common_comm", "common_callchain" };
	char *name __free = tracepoint__handler_name(evsel->format);
	struct tracepoint_handler *handler = *added = xnew(struct tracepoint_handler);

	handler->name = py__text(name);
	handler->pid = evsel__field(evsel, "common_pid");
	array__for_each(key, common_keys)
		vec__push(&handler->keys, py__text(*key));
	for (const struct tep_format_field *field = evsel->format->format.fields; field; field = field->next)
		vec__push(&handler->keys, py__text(field->name));
	return interpreter__define_names(python, evsel->format, handler->name);
}

void interpreter__forget_tracepoints(struct interpreter *python)
{
	vec__for_each(slot, &python->tracepoints) {
		struct tracepoint_handler *handler = *slot;

		if (!handler)
			continue;
		py__putp(&handler->name);
		py__putp(&handler->function);
		vec__for_each(key, &handler->keys)
			py__putp(key);
		vec__exit(&handler->keys);
		free(handler);
	}
	vec__exit(&python->tracepoints);
}

/* -1 for what is no plain function, or takes any number. */
static long function__nr_parameters(PyObject *function)
{
	enum { CO_VARARGS = 4 };
	PyObject *code __py = py.PyObject_GetAttrString(function, "__code__");
	PyObject *count __py = code ? py.PyObject_GetAttrString(code, "co_argcount") : NULL;
	PyObject *flags __py = count ? py.PyObject_GetAttrString(code, "co_flags") : NULL;
	long nr = flags && !(py.PyLong_AsLong(flags) & CO_VARARGS) ? py.PyLong_AsLong(count) : -1;

	py.PyErr_Clear();
	return nr;
}

/* `position` counts from 0, and must be that of a parameter. */
static bool function__has_parameter(PyObject *function, long position, PyObject *name)
{
	PyObject *code __py = py.PyObject_GetAttrString(function, "__code__");
	PyObject *names __py = code ? py.PyObject_GetAttrString(code, "co_varnames") : NULL;
	PyObject *own = names ? py.PyTuple_GetItem(names, position) : NULL;
	bool is_same = own && !py.PyUnicode_Compare(own, name);

	py.PyErr_Clear();
	return is_same;
}

static long tracepoint_handler__nr_arguments(const struct tracepoint_handler *handler)
{
	return NR_LEADING + (handler->is_unhandled ? 1 : (long)handler->keys.nr);
}

/*
 * A function with one parameter more gets the sample's dictionary too. One with one less may be in the first
 * form of the interface, which had no callchain. But it may also be for a kernel that had one field less, and
 * then each field would go to the wrong parameter. Only the names tell.
 */
static void tracepoint_handler__choose(struct tracepoint_handler *handler, PyObject *function,
				       bool is_unhandled)
{
	long surplus;

	py__putp(&handler->function);
	handler->function = py__again(function);
	handler->is_unhandled = is_unhandled;
	surplus = function__nr_parameters(function) - tracepoint_handler__nr_arguments(handler);
	handler->wants_dict = surplus == 1;
	handler->skips_callchain = !is_unhandled && surplus == -1 &&
				   (handler->keys.nr == NR_COMMON ||
				    function__has_parameter(function, NR_LEADING + COMMON_CALLCHAIN,
							    handler->keys.at[NR_COMMON]));
}

static PyObject *interpreter__arguments(struct interpreter *python, const struct tracepoint_handler *handler,
					const struct resolved_sample *resolved)
{
	long nr = tracepoint_handler__nr_arguments(handler), position = NR_LEADING;
	bool wants_dict = handler->wants_dict, skips_callchain = handler->skips_callchain;
	PyObject *arguments = py__made(py.PyTuple_New(nr + wants_dict - skips_callchain));
	PyObject *fields = handler->is_unhandled ? py__made(py.PyDict_New()) : NULL, *callchain = NULL;
	const struct tep_format_field *field = resolved->sample->evsel->format->format.fields;

	py.PyTuple_SetItem(arguments, 0, py__again(handler->name));
	py.PyTuple_SetItem(arguments, 1, py__again(python->context));
	if (fields)
		py.PyTuple_SetItem(arguments, position++, fields);

	for (size_t i = 0; i < handler->keys.nr; i++) {
		PyObject *value;

		if (i == COMMON_CALLCHAIN && skips_callchain)
			continue;
		if (i < NR_COMMON) {
			value = interpreter__common_value(python, handler, i, resolved);
		} else {
			value = field__value(field, resolved->sample);
			field = field->next;
		}
		if (i == COMMON_CALLCHAIN && wants_dict)
			callchain = py__again(value);
		if (fields)
			py__set(fields, handler->keys.at[i], value);
		else
			py.PyTuple_SetItem(arguments, position++, value);
	}
	if (wants_dict)
		py.PyTuple_SetItem(arguments, position,
				   sample_dicts__describe(&python->dicts, resolved, callchain));
	return arguments;
}

struct error *interpreter__take_tracepoint(struct interpreter *python, const struct resolved_sample *resolved)
{
	const struct evsel *evsel = resolved->sample->evsel;
	struct tracepoint_handler **slot = vec__slot(&python->tracepoints, evsel->index), *handler;
	PyObject *own, *function;

	if (unlikely(!evsel->format))
		return error__new(
			"the recording lacks the format of %s, so a script cannot be given its fields",
			evsel->name);
	if (unlikely(!*slot))
		TRY(interpreter__add_handler(python, evsel, slot));
	handler = *slot;

	own = py__if_handler(py.PyDict_GetItem(python->globals, handler->name));
	function = own ?: py__if_handler(py.PyDict_GetItem(python->globals, python->unhandled_name));
	if (!function)
		return NULL;
	if (unlikely(function != handler->function || handler->is_unhandled != !own))
		tracepoint_handler__choose(handler, function, !own);
	return interpreter__invoke(python, function, interpreter__arguments(python, handler, resolved));
}
