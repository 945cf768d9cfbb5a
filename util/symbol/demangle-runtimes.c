// SPDX-License-Identifier: GPL-2.0
/* The names that libiberty does not know: Java's signatures, and OCaml's symbols. */
#include <ctype.h>

#include "lib/outbuf.h"
#include "lib/text.h"
#include "util/symbol/demangle.h"

/* "Ljava/util/List;". Returns what follows it, or NULL. */
static const char *put_java_class(const char *next, struct outbuf *out)
{
	size_t len = strcspn(++next, ";() ");

	if (!len || next[len] != ';')
		return NULL;
	for (size_t i = 0; i < len; i++)
		outbuf__putc(out, next[i] == '/' ? '.' : next[i]);
	return next + len + 1;
}

/* A field descriptor, as section 4.3 of the JVM's specification has it. Returns what follows it, or NULL. */
static const char *put_java_type(const char *next, struct outbuf *out)
{
	static const char letters[] = "BCDFIJSZ";
	static const char *const names[] = { "byte", "char", "double", "float",
					     "int",  "long", "short",  "boolean" };
	size_t nr_dimensions = strspn(next, "[");
	const char *letter;

	next += nr_dimensions;
	if (*next == 'L')
		next = put_java_class(next, out);
	else if (*next && (letter = strchr(letters, *next++)))
		outbuf__puts(out, names[letter - letters]);
	else
		return NULL;
	while (nr_dimensions--)
		outbuf__puts(out, "[]");
	return next;
}

char *java_signature__demangle(const char *raw)
{
	struct outbuf name __outbuf = {};
	const char *method = raw[0] == 'L' ? put_java_class(raw, &name) : NULL;
	const char *next = method ? strchr(method, '(') : NULL;

	if (!next)
		return NULL;
	outbuf__puts(&name, *method == '<' ? "" : ".");
	outbuf__write(&name, method, ++next - method);
	for (const char *separator = ""; next && *next != ')'; separator = ", ") {
		outbuf__puts(&name, separator);
		next = put_java_type(next, &name);
	}
	outbuf__putc(&name, ')');
	return next ? outbuf__detach(&name) : NULL;
}

char *ocaml_symbol__demangle(const char *raw)
{
	struct outbuf name = {};

	if (!text__starts_with(raw, "caml") || !isupper((u8)raw[strlen("caml")]))
		return NULL;
	for (raw += strlen("caml"); *raw; raw++) {
		if (raw[0] == '_' && raw[1] == '_') {
			outbuf__putc(&name, '.');
			raw++;
		} else if (raw[0] == '$' && isxdigit((u8)raw[1]) && isxdigit((u8)raw[2])) {
			outbuf__putc(&name, (char)strtol((char[]){ raw[1], raw[2], 0 }, NULL, 16));
			raw += 2;
		} else {
			outbuf__putc(&name, *raw);
		}
	}
	return outbuf__detach(&name);
}
