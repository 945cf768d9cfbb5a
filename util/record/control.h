/* SPDX-License-Identifier: GPL-2.0 */
/* --control: another program sends commands, one a line, and may wait for each to be acknowledged. */
#pragma once

#include <poll.h>

#include "lib/log.h"
#include "lib/options.h"
#include "util/event/evlist.h"

enum control_verb {
	CONTROL_ENABLE,
	CONTROL_DISABLE,
	CONTROL_SNAPSHOT,
	CONTROL_STOP,
	CONTROL_PING,
	CONTROL_EVLIST
};

struct control_command {
	enum control_verb verb;
	const char *operand; /* "" for none; valid until the next command */
};

#define OPT_CONTROL(field)                                             \
	OPT_STRING(0, "control", field, "fifo:ctl[,ack]|fd:ctl[,ack]", \
		   "take commands, such as enable, disable and stop")

/* A zeroed channel never has a command. */
struct control {
	bool is_open;
	int fd, ack_fd; /* -1 once the sender is gone, and for no acknowledgements */
	struct outbuf unread;
	char *line;
};

/* `spec` is "fifo:COMMANDS[,ACKS]" or "fd:COMMANDS[,ACKS]". Call control__exit() even if this fails. */
struct error *control__open(struct control *control, const char *spec) __must_check;
void control__exit(struct control *control);

/* What to wait for. */
struct pollfd control__pollfd(const struct control *control);

/* Reads some of what has come, without waiting. */
void control__receive(struct control *control);

/* Takes the next command that was read. One that is unknown is logged and acknowledged. */
bool control__next(struct control *control, struct control_command *command, struct log *log);

/* Carries out an `enable` or a `disable` that names an event. */
void control_command__toggle_event(const struct control_command *command, const struct evlist *evlist,
				   struct log *log);

/* Call it once the command has taken effect. */
void control__acknowledge(struct control *control);

/* From the other end: sends a command through "fifo:COMMANDS[,ACKS]", and waits for its acknowledgement. */
struct error *control__send(const char *spec, const char *command) __must_check;
