/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Files that the build makes part of the binary. A file's name, with _ for each . and -, names it:
 *
 *	DECLARE_EMBEDDED(syscalls_bpf_o);
 *	load(EMBEDDED(syscalls_bpf_o), EMBEDDED_SIZE(syscalls_bpf_o));
 *
 * A NUL follows the bytes, and does not count.
 */
#pragma once

#include <stddef.h>

#define DECLARE_EMBEDDED(name) extern const char embedded_start_##name[], embedded_end_##name[]
#define EMBEDDED(name) (embedded_start_##name)
#define EMBEDDED_SIZE(name) ((size_t)(embedded_end_##name - embedded_start_##name))
