/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/compiler.h"

/*
 * A C++ or Rust name without its return type, template arguments and parameters, which would fill a frame or
 * a line before the function is named. Any other name stays as it is. The caller frees it.
 */
char *short_name__of(const char *name) __must_check;
