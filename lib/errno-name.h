/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

/*
 * "ENOENT" for ENOENT, or NULL if the number has no name. The C library can tell this only from glibc 2.32
 * on.
 */
const char *errno__name(int errnum);
