// SPDX-License-Identifier: GPL-2.0
/*
 * Puts each source line before the instructions that were made from it, as often as the code returns to it.
 */
#include "lib/file.h"
#include "lib/text.h"
#include "util/annotate/annotation.h"
#include "util/hist/short-name.h"

/* How many lines without code, such as the start of a long statement, may lead up to one that has some. */
#define MAX_LEADING_LINES 4

struct interleaver {
	struct annotation *annotation;
	struct sources *sources;
	struct intmap taken; /* the lines that have code, or have been shown */
	const struct source_chain *previous;
	u32 instruction;
	const struct source_file *missing, *newest;
};

static bool texts_equal(const char *a, const char *b)
{
	return a == b || (a && b && text__equals(a, b));
}

static bool frames_equal(const struct source_frame *a, const struct source_frame *b)
{
	return a->line == b->line && texts_equal(a->file, b->file);
}

/* Whether both are in the same copy of the same function. NULL is the symbol's own code. */
static bool same_inlining(const struct source_chain *a, const struct source_chain *b)
{
	if ((a ? a->nr : 1) != b->nr)
		return false;
	for (u32 i = 1; i < b->nr; i++) {
		if (!frames_equal(&a->at[i], &b->at[i]) ||
		    !texts_equal(a->at[i - 1].function, b->at[i - 1].function))
			return false;
	}
	return true;
}

static bool has_line(const struct source_chain *chain)
{
	return chain && chain->nr && chain->at[0].file && chain->at[0].line;
}

/* Returns whether the line was free. */
static bool interleaver__take(struct interleaver *interleaver, const struct source_file *file, u32 number)
{
	return !intmap__set(&interleaver->taken, (u64)file->id << 32 | number, interleaver);
}

static void interleaver__add(struct interleaver *interleaver, struct annotation_line line)
{
	line.instruction = interleaver->instruction;
	vec__push(&interleaver->annotation->lines, line);
}

/* With their types, a chain of C++ names is several screens wide. */
static void print_short_name(const char *name, struct outbuf *out)
{
	char *short_name __free = short_name__of(name ?: "??");

	outbuf__puts(out, short_name);
}

static void interleaver__add_callers(struct interleaver *interleaver, const struct source_chain *chain)
{
	struct outbuf text __outbuf = {};

	print_short_name(chain->at[0].function, &text);
	for (u32 i = 1; i < chain->nr; i++) {
		const struct source_frame *caller = &chain->at[i];

		outbuf__puts(&text, i == 1 ? " inlined in " : ", in ");
		print_short_name(caller->function, &text);
		if (caller->file)
			outbuf__printf(&text, " at %s:%u", path__basename(caller->file), caller->line);
	}
	interleaver__add(interleaver,
			 (struct annotation_line){ .kind = LINE_INLINED,
						   .text = arena__strdup(&interleaver->annotation->code.text,
									 outbuf__str(&text)) });
}

/* Not if it is blank, a directive, or the end of something else. */
static bool may_lead(const char *text)
{
	return text && text[0] && text[0] != '}' && text[0] != '#' && !text__ends_with(text, ";") &&
	       !text__ends_with(text, "}");
}

static void interleaver__add_source(struct interleaver *interleaver, const struct source_frame *frame)
{
	const struct source_file *file = sources__find(interleaver->sources, frame->file);
	u32 first = frame->line;

	if (!file->is_found)
		interleaver->missing = interleaver->missing ?: file;
	else if (!interleaver->newest || file->modified > interleaver->newest->modified)
		interleaver->newest = file;

	while (frame->line - first < MAX_LEADING_LINES && may_lead(source_file__line(file, first - 1)) &&
	       interleaver__take(interleaver, file, first - 1))
		first--;
	for (u64 number = first; number <= frame->line; number++)
		interleaver__add(interleaver,
				 (struct annotation_line){ .kind = LINE_SOURCE,
							   .number = number,
							   .file = frame->file,
							   .text = source_file__line(file, number) });
}

static void interleaver__introduce(struct interleaver *interleaver, const struct source_chain *chain)
{
	const struct source_chain *previous = interleaver->previous;
	bool has_moved = !same_inlining(previous, chain);

	if (has_moved && chain->nr > 1)
		interleaver__add_callers(interleaver, chain);
	if (has_moved || !previous || !frames_equal(&previous->at[0], &chain->at[0]))
		interleaver__add_source(interleaver, &chain->at[0]);
	interleaver->previous = chain;
}

static struct error *interleaver__caveat(const struct interleaver *interleaver)
{
	const struct source_file *file = interleaver->missing ?: interleaver->newest;
	const struct object *object = interleaver->annotation->object;

	if (!file && text__ends_with(interleaver->annotation->symbol->name, "@plt"))
		return NULL;
	if (!file)
		return error__hint(error__new("no source lines are known for this code of %s", object->name),
				   "Compile it with -g, or install its debug package.");
	return sources__caveat(interleaver->sources, file, object);
}

void annotation__interleave(struct annotation *annotation, struct sources *sources)
{
	struct interleaver interleaver = { .annotation = annotation, .sources = sources };

	vec__for_each(instruction, &annotation->code.instructions) {
		const struct source_chain *chain = instruction->source;

		if (has_line(chain))
			interleaver__take(&interleaver, sources__find(sources, chain->at[0].file),
					  chain->at[0].line);
	}
	vec__for_each(instruction, &annotation->code.instructions) {
		if (has_line(instruction->source))
			interleaver__introduce(&interleaver, instruction->source);
		interleaver__add(&interleaver, (struct annotation_line){ .kind = LINE_INSTRUCTION });
		interleaver.instruction++;
	}
	if (!annotation->caveat && tristate__or(sources->config->source, true))
		annotation->caveat = interleaver__caveat(&interleaver);
	intmap__exit(&interleaver.taken);
}
