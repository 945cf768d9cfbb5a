// SPDX-License-Identifier: GPL-2.0
#include "lib/output-file.h"

#include <errno.h>
#include <fcntl.h>

#include "lib/file.h"
#include "lib/text.h"

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static struct error *output_file__open_draft(struct output_file *file, const struct output_config *config)
{
	char *target __free = realpath(config->path, NULL);
	mode_t mask = umask(0);

	umask(mask);
	TRY(draft__open(&file->draft, target ?: config->path));
	if (config->is_shared && fchmod(file->draft.fd, DEFFILEMODE & ~mask) && errno != EPERM)
		return error__from_errno(errno, "cannot create %s", config->path);
	outbuf__init_fd(&file->buffer, file->draft.fd);
	return NULL;
}

static struct error *output_file__open_special(struct output_file *file)
{
	int fd = open(file->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0)
		return error__from_errno(errno, "cannot write %s", file->path);
	outbuf__init_fd(&file->buffer, fd);
	file->is_special = true;
	return NULL;
}

struct error *output_file__open(struct output_file *file, const struct output_config *config,
				struct outbuf *standard_output)
{
	bool is_dash = text__equals(config->path, "-");
	struct stat existing, other;
	bool exists = !is_dash && !stat(config->path, &existing);

	if (exists && config->input && !stat(config->input, &other) && is_same_file(&existing, &other))
		return error__new("%s is the recording itself", config->path);

	/* /dev/stdout may lead to a file that the shell has opened, perhaps for appending. */
	if (is_dash || (exists && !fstat(STDOUT_FILENO, &other) && is_same_file(&existing, &other))) {
		*file = (struct output_file){ .out = standard_output };
		return NULL;
	}

	*file = (struct output_file){ .out = &file->buffer, .path = config->path };
	if (exists && !S_ISREG(existing.st_mode))
		return output_file__open_special(file);
	if (exists && !config->replaces)
		return error__hint(error__new("%s exists", config->path), "--force replaces it.");
	return output_file__open_draft(file, config);
}

struct error *output_file__commit(struct output_file *file)
{
	if (!file->path)
		return NULL;
	TRY(error__prefix(outbuf__flush(&file->buffer), "%s", file->path));
	return file->is_special ? NULL : draft__commit(&file->draft);
}

void output_file__exit(struct output_file *file)
{
	if (file->is_special)
		close(file->buffer.fd);
	outbuf__exit(&file->buffer);
	draft__exit(&file->draft);
}
