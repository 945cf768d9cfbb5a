/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a probe records:
 *
 *	argument = [NAME=] value [:TYPE] [@user]  |  $vars  |  $params
 *	value	 = (VARIABLE | $retval) { ->FIELD | .FIELD | [INDEX] }  |  what the kernel itself takes
 */
#pragma once

#include "util/probe/variables.h"

/* Whether it needs debug information. */
bool probe_argument__names_variables(const char *argument);

/*
 * Appends a space and the argument's fetch, or one for each variable of $vars. If the variable is there but
 * has no value at this site, the error's errnum is ENODATA.
 */
struct error *site_variables__fetch(const struct site_variables *variables, const char *argument,
				    struct outbuf *out) __must_check;
