/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The part of Python's stable ABI that we use. It is declared here and looked up when a script runs, so perf
 * needs no Python to be built or to start, and one binary works with every version from 3.9 on.
 */
#pragma once

#include <stdarg.h>
#include <sys/types.h>

#include "lib/alloc.h"
#include "lib/error.h"

typedef struct python_object PyObject;

/* A PyMethodDef. */
struct python_method {
	const char *name;
	PyObject *(*call)(PyObject *self, PyObject *arguments);
	int flags;
	const char *doc;
};

#define METH_VARARGS 1
#define PY_FILE_INPUT 257

#define PYTHON_FUNCTIONS(X)                                                                    \
	X(void, Py_InitializeEx, int)                                                          \
	X(int, Py_FinalizeEx, void)                                                            \
	X(void, Py_IncRef, PyObject *)                                                         \
	X(void, Py_DecRef, PyObject *)                                                         \
	X(PyObject *, Py_CompileString, const char *, const char *, int)                       \
	X(PyObject *, Py_BuildValue, const char *, ...)                                        \
	X(PyObject *, Py_VaBuildValue, const char *, va_list)                                  \
	X(int, PyArg_ParseTuple, PyObject *, const char *, ...)                                \
	X(PyObject *, PyBool_FromLong, long)                                                   \
	X(PyObject *, PyByteArray_FromStringAndSize, const void *, ssize_t)                    \
	X(PyObject *, PyBytes_FromStringAndSize, const void *, ssize_t)                        \
	X(PyObject *, PyCFunction_NewEx, const struct python_method *, PyObject *, PyObject *) \
	X(int, PyCallable_Check, PyObject *)                                                   \
	X(void *, PyCapsule_GetPointer, PyObject *, const char *)                              \
	X(PyObject *, PyCapsule_New, void *, const char *, void *)                             \
	X(PyObject *, PyDict_Copy, PyObject *)                                                 \
	X(PyObject *, PyDict_GetItem, PyObject *, PyObject *)                                  \
	X(PyObject *, PyDict_GetItemString, PyObject *, const char *)                          \
	X(PyObject *, PyDict_New, void)                                                        \
	X(int, PyDict_SetItem, PyObject *, PyObject *, PyObject *)                             \
	X(int, PyDict_SetItemString, PyObject *, const char *, PyObject *)                     \
	X(void, PyErr_Clear, void)                                                             \
	X(int, PyErr_ExceptionMatches, PyObject *)                                             \
	X(void, PyErr_Fetch, PyObject **, PyObject **, PyObject **)                            \
	X(void, PyErr_NormalizeException, PyObject **, PyObject **, PyObject **)               \
	X(PyObject *, PyErr_Occurred, void)                                                    \
	X(void, PyErr_Print, void)                                                             \
	X(PyObject *, PyEval_EvalCode, PyObject *, PyObject *, PyObject *)                     \
	X(PyObject *, PyImport_AddModule, const char *)                                        \
	X(PyObject *, PyList_New, ssize_t)                                                     \
	X(int, PyList_Append, PyObject *, PyObject *)                                          \
	X(int, PyList_SetItem, PyObject *, ssize_t, PyObject *)                                \
	X(long, PyLong_AsLong, PyObject *)                                                     \
	X(PyObject *, PyLong_FromLongLong, long long)                                          \
	X(PyObject *, PyLong_FromUnsignedLongLong, unsigned long long)                         \
	X(PyObject *, PyModule_GetDict, PyObject *)                                            \
	X(PyObject *, PyObject_CallObject, PyObject *, PyObject *)                             \
	X(PyObject *, PyObject_GetAttrString, PyObject *, const char *)                        \
	X(int, PyObject_IsTrue, PyObject *)                                                    \
	X(int, PySys_SetObject, const char *, PyObject *)                                      \
	X(void, PySys_FormatStderr, const char *, ...)                                         \
	X(PyObject *, PyTuple_GetItem, PyObject *, ssize_t)                                    \
	X(PyObject *, PyTuple_New, ssize_t)                                                    \
	X(int, PyTuple_SetItem, PyObject *, ssize_t, PyObject *)                               \
	X(int, PyUnicode_Compare, PyObject *, PyObject *)                                      \
	X(PyObject *, PyUnicode_DecodeFSDefault, const char *)                                 \
	X(PyObject *, PyUnicode_DecodeUTF8, const char *, ssize_t, const char *)               \
	X(PyObject *, PyUnicode_InternFromString, const char *)

struct libpython {
#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
	PYTHON_FUNCTIONS(DECLARE)
#undef DECLARE
	PyObject *none, **system_exit;
};

/* The interpreter is the process's, and so is this. */
extern struct libpython py;

/* Fills in `py` from the library that PERF_LIBPYTHON names, or else from the system's. */
struct error *libpython__load(void) __must_check;

/* These return new references. Those that take an object take over the reference to it. */

static inline PyObject *py__made(PyObject *object)
{
	if (unlikely(!object))
		alloc__fail(0);
	return object;
}

static inline PyObject *py__again(PyObject *borrowed)
{
	py.Py_IncRef(borrowed);
	return borrowed;
}

static inline PyObject *py__unsigned(u64 value)
{
	return py__made(py.PyLong_FromUnsignedLongLong(value));
}

static inline PyObject *py__signed(s64 value)
{
	return py__made(py.PyLong_FromLongLong(value));
}

static inline PyObject *py__bytes(const void *data, size_t size)
{
	return py__made(py.PyBytes_FromStringAndSize(data ?: "", (ssize_t)size));
}

/* Bytes that are not UTF-8 become escapes. NULL becomes None. */
PyObject *py__text(const char *text);

/* The key is borrowed. */
static inline void py__set(PyObject *dict, PyObject *key, PyObject *value)
{
	if (unlikely(py.PyDict_SetItem(dict, key, value)))
		alloc__fail(0);
	py.Py_DecRef(value);
}

static inline void py__append(PyObject *list, PyObject *item)
{
	if (unlikely(py.PyList_Append(list, item)))
		alloc__fail(0);
	py.Py_DecRef(item);
}

static inline void py__putp(PyObject **object)
{
	if (*object)
		py.Py_DecRef(*object);
}

#define __py __cleanup(py__putp)
