/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/session/session.h"
#include "util/ui/screen/screen.h"

/*
 * session__run() behind a progress bar. The user may stop early and go on with the part that was read,
 * which is logged; or quit, which returns &error__finished.
 */
struct error *session__run_on_screen(struct session *session, struct tool *tool, struct screen *screen)
	__must_check;
