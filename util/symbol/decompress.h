/* SPDX-License-Identifier: GPL-2.0 */
/* Whole compressed files in memory: kernel modules, and MiniDebugInfo. */
#pragma once

#include "lib/outbuf.h"

/*
 * Appends what a gzip, xz or zstd stream holds. Fails for any other data, for a damaged stream, and for
 * one that expands beyond reason.
 */
bool decompress(const void *data, size_t len, struct outbuf *out);
