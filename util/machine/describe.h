/* SPDX-License-Identifier: GPL-2.0 */
/* The way back from a machine to records. synth.h makes the same ones from /proc. */
#pragma once

#include "util/machine/machine.h"

/*
 * Appends the records after which a reader knows a process as the machine does, whatever it knew of that pid.
 */
void machine__describe_process(struct machine *machine, s32 pid, const struct sample *id, struct outbuf *out);
