// SPDX-License-Identifier: GPL-2.0
#include "util/trace/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/text.h"

struct error *trace_output__open(struct trace_output *output, const char *path)
{
	const struct output_file_config config = { .path = path,
						   .method = OUTPUT_TRUNCATE,
						   .links = FOLLOW_UNPLANTED_LINKS,
						   .mode = DEFFILEMODE,
						   .keeps_old = true };

	output->name = path ?: "standard error";
	if (!path || text__equals(path, "-")) {
		outbuf__init_fd(&output->text, path ? STDOUT_FILENO : STDERR_FILENO);
		return NULL;
	}
	TRY(output_file__open_fd(&config, &output->own_fd));
	outbuf__init_fd(&output->text, output->own_fd);
	return NULL;
}

/* A reader that has seen enough, as head does, is no failure. */
struct error *trace_output__finish(struct trace_output *output)
{
	outbuf__drain(&output->text);
	if (output->text.write_errno && output->text.write_errno != EPIPE)
		return error__from_errno(output->text.write_errno, "cannot write the trace to %s",
					 output->name);
	return NULL;
}

void trace_output__exit(struct trace_output *output)
{
	outbuf__exit(&output->text);
	closep(&output->own_fd);
}

static bool are_one_file(const char *path, const char *other)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(other, &b) && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

struct error *trace_output__check_spares(const char *path, const char *recording)
{
	char *old_path __free = xasprintf("%s.old", path);

	if (are_one_file(path, recording))
		return error__usage("-o names the recording that -i reads");
	if (are_one_file(old_path, recording))
		return error__usage("-o would move %s over the recording that -i reads", path);
	return NULL;
}
