/* SPDX-License-Identifier: GPL-2.0 */
/* A table of entries as text, flat or as a hierarchy. */
#pragma once

#include "util/ui/table.h"

void hists__print(struct hists *hists, const struct table_config *config, struct outbuf *out);
