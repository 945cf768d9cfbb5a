/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The browser's host for a recording. Wall-clock time and the user's own code change what each sample counts
 * for, so their keys read the recording again. Each such *reading* is kept, and going back to one takes no
 * time.
 */
#pragma once

#include "util/ui/browser/browser.h"

struct reading {
	struct hist_config config;
	struct session *session;
	struct profile profile;
};

struct readings {
	struct browser_host host;
	const struct session *session;
	struct profile *first;
	struct reading *others[2][2]; /* by `wall`, and by `own_code` */
};

/* Call after `first` has had the session's samples. All the arguments must outlive the readings. */
void readings__init(struct readings *readings, const struct session *session, struct profile *first,
		    const struct annotate_config *annotate);
void readings__exit(struct readings *readings);
