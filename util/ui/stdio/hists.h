/* SPDX-License-Identifier: GPL-2.0 */
/* A table of entries as text, flat or as a hierarchy. */
#pragma once

#include "util/ui/table.h"

/* `table` is over `hists`, which gain the stats of a hierarchy's groups. */
void hists__print(struct hists *hists, const struct table *table, struct outbuf *out);
