// SPDX-License-Identifier: GPL-2.0
#include "util/annotate/sources.h"

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"

#define MAX_SOURCE_SIZE (256 * MB)
#define TAB_WIDTH 4

static char *relocate(const struct annotate_config *config, const char *path)
{
	if (!config->prefix)
		return xstrdup(path);

	path += strspn(path, "/");
	for (u32 i = 0; i < config->prefix_strip && strchr(path, '/'); i++) {
		path = strchr(path, '/');
		path += strspn(path, "/");
	}
	return xasprintf("%s/%s", config->prefix, path);
}

static void put_line(struct outbuf *out, char *line)
{
	char *text = text__trim(line);

	for (; *text && line < text; line++)
		outbuf__repeat(out, ' ', *line == '\t' ? TAB_WIDTH - (s64)out->len % TAB_WIDTH : 1);
	for (char *tab = text; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	outbuf__escaped(out, text);
}

static void put_line_with_tabs(struct outbuf *out, char *line)
{
	if (text__ends_with(line, "\r"))
		line[strlen(line) - 1] = 0;
	while (line) {
		outbuf__escaped(out, strsep(&line, "\t"));
		if (line)
			outbuf__putc(out, '\t');
	}
}

static void source_file__read(struct source_file *file, bool keeps_tabs, struct arena *arena)
{
	struct outbuf contents __outbuf = {}, escaped __outbuf = {};
	struct stat st;

	/* The path is the object's word. The kernel's files that never end claim to be empty, or huge. */
	if (stat(file->path, &st) || !st.st_size || (size_t)st.st_size > MAX_SOURCE_SIZE ||
	    error__discard(file__read(file->path, &contents)))
		return;

	file->is_found = true;
	file->modified = st.st_mtime;
	for (size_t i = 0; i < contents.len; i++) {
		if (!contents.data[i])
			contents.data[i] = ' ';
	}
	outbuf__putc(&contents, 0);
	for (char *rest = contents.data; rest && *rest;) {
		escaped.len = 0;
		(keeps_tabs ? put_line_with_tabs : put_line)(&escaped, strsep(&rest, "\n"));
		vec__push(&file->lines, arena__strdup(arena, outbuf__str(&escaped)));
	}
}

const struct source_file *sources__find(struct sources *sources, const char *path)
{
	u32 id = strpool__id(&sources->paths, path, strlen(path));

	if (id == sources->files.nr) {
		struct source_file *file = arena__new(&sources->arena, struct source_file);
		char *relocated __free = relocate(sources->config, path);

		file->id = id;
		file->path = arena__strdup(&sources->arena, relocated);
		source_file__read(file, sources->keeps_tabs, &sources->arena);
		vec__push(&sources->files, file);
	}
	return sources->files.at[id];
}

struct error *sources__caveat(const struct sources *sources, const struct source_file *file,
			      const struct object *object)
{
	char *path __free = escape__dup(file->path);
	struct stat st;

	if (!file->is_found)
		return error__hint(
			error__new("the source file %s was not found", path),
			"Pass --prefix with the folder that holds the sources, and --prefix-strip with "
			"the number of folders that it replaces.");
	if (!sources->config->prefix && object && object->kind == OBJECT_FILE && !stat(object->path, &st) &&
	    file->modified > st.st_mtime)
		return error__new("%s is newer than %s, so its lines may not match the code", path,
				  object->short_name);
	return NULL;
}

void sources__exit(struct sources *sources)
{
	vec__for_each(file, &sources->files)
		vec__exit(&(*file)->lines);
	vec__exit(&sources->files);
	strpool__exit(&sources->paths);
	arena__exit(&sources->arena);
}
