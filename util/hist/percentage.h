/* SPDX-License-Identifier: GPL-2.0 */
/* The option --percentage, of the commands that filter a profile. */
#pragma once

#include "lib/options.h"

/* For OPT_CALLBACK() on hist_config.relative. */
option_parser option__percentage;
