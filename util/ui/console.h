/* SPDX-License-Identifier: GPL-2.0 */
/* Standard output, and the log on standard error. */
#pragma once

#include <pthread.h>

#include "lib/color.h"
#include "lib/log.h"
#include "lib/outbuf.h"

struct console {
	struct outbuf out;
	struct log log;
	enum color_mode color_mode;
	bool wants_pager;
	pthread_t owner; /* the only thread that may touch `out` */
};

void console__init(struct console *console);
void console__exit(struct console *console);
