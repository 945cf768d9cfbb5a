/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The columns that are numbers. A new measure is a function of the sample, and a row for each of its columns.
 */
#pragma once

#include "util/hist/column.h"

/* Ends with a row that has no name. */
extern const struct column measure_columns[];

/* A sample's share of the time that passed: see parallelism.h. */
extern const struct measure latency_measure;
