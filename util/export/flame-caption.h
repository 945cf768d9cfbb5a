/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/outbuf.h"

/*
 * A C++ or Rust name without its return type, template arguments and parameters, which would fill a frame
 * before the function is named. Any other name stays as it is. The caller frees it.
 */
char *flame_caption__of(const char *name) __must_check;
