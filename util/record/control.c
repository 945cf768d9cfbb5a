// SPDX-License-Identifier: GPL-2.0
#include "util/record/control.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>

#include "lib/escape.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/event/open.h"

#define MAX_LINE_SIZE 4096

/* Clients read five bytes: the NUL is a part of it. */
#define ACKNOWLEDGEMENT "ack\n"

static const char *const verbs[] = { "enable", "disable", "snapshot", "stop", "ping", "evlist", NULL };

/* Holding both ends, we neither wait for the other side nor notice when one of its writers leaves. */
static struct error *open_fifo(const char *path, int *fd)
{
	struct stat st;

	if (!stat(path, &st) && !S_ISFIFO(st.st_mode))
		return error__hint(error__new("%s is not a FIFO", path), "mkfifo makes one.");
	*fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	return *fd < 0 ? error__from_errno(errno, "cannot open %s", path) : NULL;
}

static struct error *borrow_descriptor(const char *text, int *fd)
{
	u64 number;

	if (!text__to_u64(text, &number) || number > INT_MAX)
		return error__usage("'%s' is not a descriptor's number", text);
	*fd = fcntl((int)number, F_DUPFD_CLOEXEC, 0);
	return *fd < 0 ? error__from_errno(errno, "cannot use descriptor %s", text) : NULL;
}

struct error *control__open(struct control *control, const char *spec)
{
	string_vec ends __cleanup(string_vec__exit) = {};
	bool is_fifo = text__starts_with(spec, "fifo:");
	struct error *(*open_end)(const char *, int *) = is_fifo ? open_fifo : borrow_descriptor;

	*control = (struct control){ .is_open = true, .fd = -1, .ack_fd = -1 };
	if (is_fifo || text__starts_with(spec, "fd:"))
		text__split(strchr(spec, ':') + 1, ",", &ends);
	if (!ends.nr || ends.nr > 2)
		return error__usage("'%s' is neither fifo:COMMANDS[,ACKS] nor fd:COMMANDS[,ACKS]", spec);

	/* A descriptor that is not open must not come to mean our copy of the other. */
	if (!is_fifo && ends.nr > 1) {
		int probe __close = -1;

		TRY(borrow_descriptor(ends.at[1], &probe));
	}
	TRY(open_end(ends.at[0], &control->fd));
	return ends.nr > 1 ? open_end(ends.at[1], &control->ack_fd) : NULL;
}

void control__exit(struct control *control)
{
	if (control->is_open) {
		closep(&control->fd);
		closep(&control->ack_fd);
	}
	outbuf__exit(&control->unread);
	free(control->line);
	*control = (struct control){};
}

struct pollfd control__pollfd(const struct control *control)
{
	return (struct pollfd){ .fd = control->is_open ? control->fd : -1, .events = POLLIN };
}

/* Asks first, since the descriptor's blocking mode is shared with whoever gave it to us. */
void control__receive(struct control *control)
{
	struct pollfd ready = control__pollfd(control);
	char bytes[MAX_LINE_SIZE];
	ssize_t size;

	if (poll(&ready, 1, 0) <= 0)
		return;
	size = read(control->fd, bytes, sizeof(bytes));
	if (size > 0)
		outbuf__write(&control->unread, bytes, size);
	else if (!size || errno != EAGAIN)
		close(take_fd(&control->fd));
}

static bool is_verb(const char *text)
{
	int index;

	return !error__discard(option__choose(text, verbs, "command", &index));
}

/* A line ends with a newline or a NUL. Some clients send a bare verb with neither. */
static bool control__take_line(struct control *control)
{
	struct outbuf *unread = &control->unread;
	size_t len = strcspn(outbuf__str(unread), "\n"), used = min(len + 1, unread->len);

	if (len == unread->len && len < MAX_LINE_SIZE && !is_verb(unread->data))
		return false;
	replace_string(&control->line, xstrndup(unread->data, len));
	unread->len -= used;
	memmove(unread->data, unread->data + used, unread->len);
	return true;
}

bool control__next(struct control *control, struct control_command *command, struct log *log)
{
	while (control->unread.len && control__take_line(control)) {
		char *operand, *verb;
		struct error *err;
		int index;

		replace_string(&control->line, escape__dup(text__trim(control->line)));
		operand = control->line;
		verb = strsep(&operand, " ");
		if (!*verb)
			continue;
		err = option__choose(verb, verbs, "control command", &index);
		if (!err) {
			*command = (struct control_command){ index, operand ? text__trim(operand) : "" };
			return true;
		}
		log__error(log, LOG_LEVEL_WARNING, err);
		control__acknowledge(control);
	}
	return false;
}

void control_command__toggle_event(const struct control_command *command, const struct evlist *evlist,
				   struct log *log)
{
	bool is_known = false;

	evlist__for_each(evsel, evlist) {
		if (!text__equals(evsel->name, command->operand))
			continue;
		is_known = true;
		evsel__set_enabled(evsel, command->verb == CONTROL_ENABLE);
	}
	if (!is_known)
		log__warning(log, "cannot %s '%s': no event has that name", verbs[command->verb],
			     command->operand);
}

/* A client that does not read them must not hold the recording up. */
void control__acknowledge(struct control *control)
{
	struct pollfd room = { .fd = control->ack_fd, .events = POLLOUT };

	if (poll(&room, 1, 0) > 0 && (room.revents & POLLOUT))
		file__write_all(control->ack_fd, ACKNOWLEDGEMENT, sizeof(ACKNOWLEDGEMENT));
}

struct error *control__send(const char *spec, const char *command)
{
	char *paths __free = xstrdup(spec), *line __free = xasprintf("%s\n", command), *acks,
		    reply[sizeof("ack\n")];
	int fd __close = -1, ack_fd __close = -1;
	const char *commands;

	if (!text__starts_with(spec, "fifo:"))
		return error__usage("'%s' is not fifo:ctl[,ack]", spec);
	acks = paths + strlen("fifo:");
	commands = strsep(&acks, ",");
	fd = open(commands, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0 || (errno = file__write_all(fd, line, strlen(line))))
		return error__from_errno(errno, "cannot send '%s' to a recorder through %s", command,
					 commands);
	if (acks &&
	    ((ack_fd = open(acks, O_RDONLY | O_CLOEXEC)) < 0 || read(ack_fd, reply, sizeof(reply)) <= 0))
		return error__new("the recorder has not acknowledged '%s' through %s", command, acks);
	return NULL;
}
