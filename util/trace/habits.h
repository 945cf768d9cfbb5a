/* SPDX-License-Identifier: GPL-2.0 */
/* strace's flags that mean nothing here, or something else. Each is answered with what to use instead. */
#pragma once

#include "util/record/capture.h"

/* For OPT_INCLUDE() of any field. The usage does not list them. */
extern const struct option strace_options[];

/* Notices `-s 200` and `-tt`, which our own -s and -t take in their way. */
struct error *strace_habits__check(const struct capture_config *capture, bool has_summary) __must_check;
