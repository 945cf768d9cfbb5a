/* SPDX-License-Identifier: GPL-2.0 */
/* --switch-output-event: events that are not recorded. The kernel sends us SIGUSR2 at each of their hits. */
#pragma once

#include "util/record/capture.h"

/* Opens them on the capture's target, and turns them on. */
struct error *triggers__arm(struct evlist *triggers, const struct capture *capture) __must_check;

/* Call it before the capture ends, and SIGUSR2 becomes deadly again. */
void triggers__disarm(struct evlist *triggers);
