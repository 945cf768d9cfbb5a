/* SPDX-License-Identifier: GPL-2.0 */
/* The model's state machine, for model.c. */
#pragma once

#include "util/sched/model.h"

/* Applies an event that happened at model->now. */
void sched_model__apply(struct sched_model *model, const struct sched_event *event, s32 cpu, u32 stack);

/* Events were dropped up to `time` on that CPU, or for CPU_ANY, on any. */
void sched_model__apply_loss(struct sched_model *model, s32 cpu, u64 time);

/* Delivers the intervals that are still open. */
void sched_model__cut_intervals(struct sched_model *model);
