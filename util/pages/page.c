// SPDX-License-Identifier: GPL-2.0
#include "util/pages/page.h"

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"

DECLARE_EMBEDDED(head_html);
DECLARE_EMBEDDED(page_css);
DECLARE_EMBEDDED(page_js);

void page__begin(struct json *json, struct outbuf *out)
{
	outbuf__puts(out, EMBEDDED(head_html));
	outbuf__puts(out, "<script id=\"data\" type=\"application/json\">\n");
	*json = (struct json){ .out = out };
	json__begin_object(json, NULL);
}

/* Inline modules cannot import each other, so they are joined into one, without their imports. */
static void put_module(struct outbuf *out, const char *text)
{
	const char *import, *end;

	while ((import = strstr(text, "\nimport ")) && (end = strchr(import, ';'))) {
		outbuf__write(out, text, import - text);
		text = end + 1;
	}
	outbuf__puts(out, text);
}

void page__end(struct json *json, const struct page *page)
{
	struct outbuf *out = json->out;

	json__end_object(json);
	outbuf__printf(out, "\n</script>\n<style>\n%s%s</style>\n%s<script type=\"module\">\n",
		       EMBEDDED(page_css), page->style, page->body);
	put_module(out, EMBEDDED(page_js));
	for (const char *const *module = page->modules; *module; module++)
		put_module(out, *module);
	outbuf__puts(out, "</script>\n");
}

char *page__subject(const struct reader *reader)
{
	struct cursor in = features__body(&reader->features, FEATURE_CMDLINE);
	struct outbuf command __outbuf = {};
	bool in_command = false;

	for (u64 i = 0, nr = cursor__u32(&in); i < nr && !in.overrun; i++) {
		const char *word = feature__string(&in);

		if (in_command) {
			outbuf__repeat(&command, ' ', command.len > 0);
			outbuf__escaped(&command, command.len ? word : path__basename(word));
		}
		in_command |= text__equals(word, "--");
	}
	return command.len ? outbuf__detach(&command) : escape__dup(path__basename(reader__name(reader)));
}

struct error *picture_file__open(struct output_file *file, const char *path, const char *input,
				 struct outbuf *standard_output)
{
	/* Unlike a recording, a picture holds no memory of the program, and is made to be passed on. */
	const struct output_file_config config = { .path = path,
						   .links = FOLLOW_UNPLANTED_LINKS,
						   .mode = DEFFILEMODE,
						   .input = input,
						   .standard_output = standard_output };

	return output_file__open(file, &config);
}

struct error *picture_file__commit(struct output_file *file, struct log *log)
{
	TRY(output_file__commit(file));
	if (file->path)
		log__warning(log, "wrote %s", file->path);
	return NULL;
}
