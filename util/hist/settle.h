/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a configuration's defaults into decisions, by the events, and refuses what they cannot give. */
#pragma once

#include "util/hist/profile.h"

/* For profile__init(), which has set the configuration, the events, the frames and the machine. */
struct error *profile__settle(struct profile *profile) __must_check;
