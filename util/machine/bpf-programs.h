/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "util/machine/synth.h"

/* A KSYMBOL record for each function of each BPF program that is loaded, if this user may list them. */
struct error *synth__bpf_programs(struct synth *synth) __must_check;
